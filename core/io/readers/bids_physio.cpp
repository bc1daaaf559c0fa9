// Reader for BIDS 1.11 eye tracking: one `_physio.tsv.gz` per eye, with its sidecars, events and device events.

#include "core/io/readers/bids_physio.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <list>
#include <set>

#include "core/base/json.h"
#include "core/io/bids_paths.h"
#include "core/io/readers/column_inference.h"
#include "core/io/readers/vendor_table.h"

namespace gazewright::inline core {
namespace {

namespace fs = std::filesystem;
using Entities = std::set<std::string>;

// Returns the BIDS entities in the name of `file`: sub-01 and task-a for sub-01_task-a_physio.json.
Entities parseEntities(const Path& file) {
  Entities entities;
  const std::string name = file.filename().string();
  for (std::size_t start = 0, end = 0; (end = name.find('_', start)) != std::string::npos; start = end + 1) {
    entities.insert(name.substr(start, end - start));
  }
  return entities;
}

// Returns the directories from the dataset root down to the parent of `file`, or only the parent outside a dataset.
std::vector<Path> getDirectoryChain(const Path& file) {
  std::vector<Path> directories{fs::absolute(file).lexically_normal().parent_path()};
  while (directories.size() < 4 && !fs::exists(directories.front() / "dataset_description.json")) {
    directories.insert(directories.begin(), directories.front().parent_path());
  }
  return fs::exists(directories.front() / "dataset_description.json") ? directories : std::vector{directories.back()};
}

// Returns the files with `suffix` that apply to `file` by the BIDS inheritance principle, most specific last.
std::vector<Path> findApplicableFiles(const Path& file, const std::string& suffix) {
  const Entities file_entities = parseEntities(file);
  std::vector<Path> matches;
  for (const Path& directory : getDirectoryChain(file)) {
    const auto level_start = std::ssize(matches);
    for (const Path& candidate : fs::directory_iterator(directory)) {
      const bool has_suffix =
          candidate.filename() == suffix || candidate.string().ends_with(std::format("_{}", suffix));
      if (has_suffix && std::ranges::includes(file_entities, parseEntities(candidate))) matches.push_back(candidate);
    }
    std::ranges::sort(matches.begin() + level_start, matches.end(), {},
                      [](const Path& path) { return parseEntities(path).size(); });
  }
  return matches;
}

Json readSidecar(const Path& file, const std::string& suffix) {
  constexpr int kMaxDepth = 64;
  Json merged = Json::object();
  for (const Path& path : findApplicableFiles(file, suffix + ".json")) {
    const auto limit_depth = [&](int depth, auto /*event*/, auto& /*parsed*/) {
      if (depth > kMaxDepth) throw Error("{}: JSON nesting depth exceeds the limit of {}", path.string(), kMaxDepth);
      return true;
    };
    prefixErrors<Json::exception>(path, [&] { merged.update(Json::parse(readText(path), limit_depth)); });
  }
  return merged;
}

// Returns nullopt if the value at `pointer` is missing or not a number, such as "n/a".
std::optional<double> findJsonNumber(const Json& root, const std::string& pointer) {
  const Json::json_pointer json_pointer(pointer);
  return root.contains(json_pointer) && root[json_pointer].is_number() ? std::optional(root[json_pointer].get<double>())
                                                                       : std::nullopt;
}

std::string findJsonString(const Json& root, const std::string& pointer) {
  const Json::json_pointer json_pointer(pointer);
  return root.contains(json_pointer) && root[json_pointer].is_string() ? root[json_pointer].get<std::string>() : "";
}

// A headerless gzip-compressed table whose sidecar lists the column names.
struct CompressedTable {
  CompressedTable(const Path& path, const std::string& suffix, const Progress& progress)
      : sidecar(readSidecar(path, suffix)), rows(path, {[](auto /*cells*/) { return true; }, true, true}, progress) {}

  [[nodiscard]] CsvReader::Column findColumn(std::string_view name) const {
    for (std::size_t index = 0; index < rows.getHeader().size(); ++index) {
      if (findJsonString(sidecar, std::format("/Columns/{}", index)) == name) return index;
    }
    return std::nullopt;
  }

  Json sidecar;
  CsvReader rows;
};

// Reads the samples of one eye.
struct EyeSampleReader : CompressedTable {
  EyeSampleReader(const Path& file, const ColumnMapping& mapping, const Progress& progress)
      : CompressedTable(file, "physio", progress),
        path(file),
        time_unit(mapping.time_unit ? mapping.time_unit : parseTimeUnit(findJsonString(sidecar, "/timestamp/Units"))),
        rate_hz(findJsonNumber(sidecar, "/SamplingFrequency")),
        eye(findJsonString(sidecar, "/RecordedEye") == "left"    ? Eye::Left
            : findJsonString(sidecar, "/RecordedEye") == "right" ? Eye::Right
                                                                 : Eye::Mean) {
    if (!(time_unit && time_column) && !(rate_hz > 0)) {
      throw Error("{}: SamplingFrequency in the sidecar is missing or not positive", file.string());
    }
    if (!rows.getHeader().empty() && (!x_column || !y_column)) {
      throw Error("{}: x_coordinate or y_coordinate is missing from the table or from Columns in its sidecar",
                  file.string());
    }
    readSample();
    if (time_ms) first_ms = *time_ms;
    first_timestamp = time_ms ? rows.getNumber(time_column).value_or(0) : 0;
  }

  // If timestamps have no unit, derives the time from the row index and `rate_hz`, since BIDS rows are equidistant.
  void readSample() {
    const double row_index = read_row_count++;
    if (!rows.readRow()) return time_ms.reset();
    const auto timestamp = time_unit ? rows.getNumber(time_column) : std::nullopt;
    time_ms = timestamp ? toMilliseconds(*timestamp, *time_unit) : first_ms + row_index * 1000 / rate_hz.value_or(1);
    last_timestamp = rows.getNumber(time_column).value_or(last_timestamp);
    last_ms = *time_ms;
  }

  [[nodiscard]] std::optional<Point> getPosition() const { return readPoint(rows, x_column, y_column); }

  // Converts a value of the timestamp column to milliseconds.
  [[nodiscard]] double convertTimestampToMs(double timestamp) const {
    if (time_unit) return toMilliseconds(timestamp, *time_unit);
    return last_timestamp > first_timestamp
               ? (timestamp - first_timestamp) * last_ms / (last_timestamp - first_timestamp)
               : 0;
  }

  Path path;
  std::optional<TimeUnit> time_unit;
  std::optional<double> rate_hz;
  Eye eye;
  CsvReader::Column time_column = findColumn("timestamp");
  CsvReader::Column x_column = findColumn("x_coordinate");
  CsvReader::Column y_column = findColumn("y_coordinate");
  CsvReader::Column pupil_column = findColumn("pupil_size");
  CsvReader::Column padding_column = findColumn(kBidsPaddingColumn);
  std::optional<double> time_ms;  // Of the current row; nullopt at the end.
  double read_row_count = 0;
  double first_ms = 0;
  double last_ms = 0;
  double first_timestamp = 0;
  double last_timestamp = 0;
};

PupilUnit findPupilUnit(const Json& physio) {
  const std::string units = toLowerCase(findJsonString(physio, "/pupil_size/Units"));
  if (units == "mm" || units.starts_with("millimet")) return PupilUnit::Millimetres;
  if (units == "mm^2" || units == "mm2" || units == "mm²") return PupilUnit::SquareMillimetres;
  const std::string description = toLowerCase(findJsonString(physio, "/pupil_size/Description"));
  const bool is_area = description.contains("area");
  if (!is_area && parsePositionUnit(units) == PositionUnit::Pixels) return PupilUnit::CameraPixels;
  if (!description.contains("eyelink")) return PupilUnit::Arbitrary;
  if (is_area == description.contains("diameter")) return PupilUnit::EyeLink;
  return is_area ? PupilUnit::EyeLinkArea : PupilUnit::EyeLinkDiameter;
}

// Returns the Units of `column` in `sidecar`, or nullopt if it has none. Throws Error if they are not a unit of time.
std::optional<TimeUnit> findColumnTimeUnit(const Json& sidecar, std::string_view column, const Path& table_path) {
  const std::string units = findJsonString(sidecar, std::format("/{}/Units", column));
  const auto unit = parseTimeUnit(toLowerCase(units));
  if (!unit && !units.empty() && units != "n/a") {
    throw Error("{}: Units of {} in the sidecar is \"{}\", expected s, ms, us or ns", table_path.string(), column,
                units);
  }
  return unit;
}

// Returns the original name of a variable that exportBids wrote as `column`, and otherwise `column`.
std::string getVariableName(const Json& sidecar, const std::string& column) {
  const Json metadata = sidecar.value(column, Json());
  const std::string long_name = findJsonString(metadata, "/LongName");
  return !long_name.empty() && findJsonString(metadata, "/Description") == kBidsVariableDescriptionPrefix + long_name
             ? long_name
             : column;
}

void readParticipantVariables(const Path& root, RecordingBuilder& builder) {
  if (!fs::exists(root / "participants.tsv")) return;
  const Json sidecar = readSidecar(root / "participants.tsv", "participants");
  VendorTable table(root / "participants.tsv", {{"participantid"}});
  if (!table.hasHeader()) return;
  const auto [id_column, simulated_column] = table.findColumnsByStem({{"participantid"}, {"simulated"}});
  while (table.readRow()) {
    if (table.getText(id_column) != "sub-" + builder.getRecording().subject) continue;
    for (std::size_t index = 0; index < table.getHeader().size(); ++index) {
      if (index != id_column && index != simulated_column && table.getText(index) != "n/a")
        builder.setSubjectVariable(getVariableName(sidecar, table.getHeader()[index]), table.getText(index));
    }
  }
}

void readScreen(const Json& events, const Json& physio, RecordingBuilder& builder) {
  const auto get_length_mm = [&](const std::string& key) {
    const auto metres = findJsonNumber(events, "/StimulusPresentation/" + key);
    return metres ? std::optional(std::round(*metres * 1e9) / 1e6) : std::nullopt;
  };
  Recording& recording = builder.getRecording();
  recording.screen = {.width_mm = get_length_mm("ScreenSize/0"),
                      .height_mm = get_length_mm("ScreenSize/1"),
                      .distance_mm = get_length_mm("ScreenDistance/2")};
  if (!recording.screen.distance_mm) recording.screen.distance_mm = get_length_mm("ScreenDistance");
  recording.screen.setResolution(findJsonNumber(events, "/StimulusPresentation/ScreenResolution/0"),
                                 findJsonNumber(events, "/StimulusPresentation/ScreenResolution/1"));
  if (const std::string coordinate_system = findJsonString(physio, "/SampleCoordinateSystem");
      coordinate_system != "gaze-on-screen") {
    builder.rejectFile(std::format("SampleCoordinateSystem is \"{}\", expected \"gaze-on-screen\"", coordinate_system));
  }
  ColumnMapping mapping = builder.getOptions().mapping;
  const std::string corner = std::format("{} {}", findJsonString(events, "/StimulusPresentation/ScreenOrigin/0"),
                                         findJsonString(events, "/StimulusPresentation/ScreenOrigin/1"));
  if (!mapping.origin && (corner == "top left" || corner == "left top")) mapping.origin = Origin::TopLeft;
  if (!mapping.origin && (corner == "bottom left" || corner == "left bottom")) mapping.origin = Origin::BottomLeft;
  if (!mapping.position_unit) mapping.position_unit = parsePositionUnit(findJsonString(physio, "/x_coordinate/Units"));
  if (!mapping.origin) {
    builder.getFile().missing_parameters.push_back({"the origin of the positions, or the direction of y, is unknown",
                                                    "--map origin=centre (or centre-y-down, top-left, bottom-left)"});
  }
  if (!mapping.position_unit) {
    builder.getFile().missing_parameters.push_back(
        {"the position unit is unknown", "--map position_unit=px (or fraction, mm, deg)"});
  }
  recording.coordinates = {mapping.position_unit.value_or(PositionUnit::Pixels),
                           mapping.origin.value_or(Origin::TopLeft)};
  recording.pupil_unit = mapping.pupil_unit.value_or(findPupilUnit(physio));
}

// Returns the time, on the samples' clock, from which `events` count. BIDS defines it by the samples' StartTime, but
// some datasets have the tracker's clock there, or in the onsets.
double findEventOriginMs(const Path& path, const Json& sidecar, std::span<const Interval> events,
                         const EyeSampleReader& eye_reader, RecordingBuilder& builder) {
  const double start_time_s = findJsonNumber(eye_reader.sidecar, "/StartTime").value_or(0);
  const double standard_origin_ms = eye_reader.first_ms - start_time_s * 1000;
  if (events.empty() || builder.getRecording().sample_count == 0) return standard_origin_ms;
  const auto count_recorded = [&](double origin_ms) {
    return std::ranges::count_if(events, [&](const Interval& event) {
      return origin_ms + event.to_ms >= eye_reader.first_ms && origin_ms + event.from_ms <= eye_reader.last_ms;
    });
  };
  const auto standard_count = count_recorded(standard_origin_ms);
  if (findJsonString(sidecar, "/OnsetSource") == "timestamp" &&
      (events.front().from_ms >= eye_reader.first_ms || count_recorded(0) > standard_count))
    return 0;
  const bool is_start_time_a_timestamp =
      std::abs(standard_origin_ms) < 1 || std::abs(start_time_s - eye_reader.first_timestamp) < 1e-3;
  if (is_start_time_a_timestamp && 2 * standard_count < count_recorded(eye_reader.first_ms)) {
    builder.addWarning(
        std::format("StartTime is {}, which is the first timestamp, so the events count from the first sample",
                    formatValue(start_time_s)));
    return eye_reader.first_ms;
  }
  // The samples of an export are imported regardless of its events, which may all follow a loss of the tracker.
  if (standard_count == 0 && !eye_reader.padding_column &&
      std::ranges::any_of(events, [](const Interval& event) { return event.getDurationMs() > 0; })) {
    builder.rejectFile(std::format(
        "no event of {} is within the recording: the first onset is {} s, StartTime is {} s and the samples last {} s; "
        "correct StartTime, or set OnsetSource to \"timestamp\" for onsets on the tracker's clock",
        path.filename().string(), formatValue(events.front().from_ms / 1000), formatValue(start_time_s),
        formatValue((eye_reader.last_ms - eye_reader.first_ms) / 1000)));
  }
  return standard_origin_ms;
}

// The rows of an `_events.tsv` that have an onset.
struct EventTable : VendorTable {
  EventTable(const Path& path, const Json& sidecar)
      : VendorTable(path, {{"onset"}, {"duration"}}),
        onset_unit(findColumnTimeUnit(sidecar, "onset", path).value_or(TimeUnit::Seconds)),
        duration_unit(findColumnTimeUnit(sidecar, "duration", path).value_or(TimeUnit::Seconds)) {}

  // Returns nullopt at the end of the table.
  std::optional<Interval> readEvent() {
    const auto round_to_ns = [](double time_ms) { return std::round(time_ms * 1e6) / 1e6; };
    while (readRow()) {
      const auto onset = getNumber(onset_column);
      if (!onset) continue;
      const double onset_ms = round_to_ns(toMilliseconds(*onset, onset_unit));
      return Interval{onset_ms,
                      onset_ms + round_to_ns(toMilliseconds(getNumber(duration_column).value_or(0), duration_unit))};
    }
    return std::nullopt;
  }

  TimeUnit onset_unit;
  TimeUnit duration_unit;
  Column onset_column = findColumnByStem({"onset"});
  Column duration_column = findColumnByStem({"duration"});
};

// Events with a positive duration become trials. If any has a stim_file, those without one are dropped.
void readEvents(const Path& path, const Json& sidecar, const EyeSampleReader& eye_reader, RecordingBuilder& builder) {
  std::vector<Interval> events;
  for (EventTable first_pass(path, sidecar); const auto event = first_pass.readEvent();) events.push_back(*event);
  const double origin_ms = findEventOriginMs(path, sidecar, events, eye_reader, builder);
  const Path root = getDirectoryChain(path).front();
  EventTable table(path, sidecar);
  const auto [type_column, stimulus_column] = table.findColumnsByStem({{"trialtype"}, {"stimfile"}});
  const auto placement_columns =
      std::apply([&](auto... names) { return table.findColumns(names...); }, kBidsPlacementColumns);
  const std::vector<std::string> variable_names(
      std::from_range, table.getHeader() | std::views::transform([&](const std::string& column) {
                         return getVariableName(sidecar, column);
                       }));
  std::vector<RecordedTrial>& trials = builder.getRecording().trials;
  while (const auto event = table.readEvent()) {
    if (table.getText(type_column) != "n/a") builder.addMessage(origin_ms + event->from_ms, table.getText(type_column));
    if (!(event->getDurationMs() > 0)) continue;
    RecordedTrial& trial = trials.emplace_back(
        RecordedTrial{std::to_string(trials.size() + 1), origin_ms + event->from_ms, origin_ms + event->to_ms});
    for (std::size_t index = 0; index < variable_names.size(); ++index) {
      if (index != table.onset_column && index != table.duration_column && table.getText(index) != "n/a")
        trial.variables[variable_names[index]] = table.getText(index);
    }
    const std::string_view stim_file = table.getText(stimulus_column);
    if (stim_file.empty() || stim_file == "n/a") continue;
    const Path image_path =
        prefixErrors(table.formatLocation(), [&] { return resolveBidsStimulusPath(root, stim_file); });
    trial.displays = {{trial.start_ms, {{image_path.string()}}}};
    readImagePlacement(&trial, table, placement_columns);
  }
  const auto is_blank = [](const RecordedTrial& trial) { return trial.displays.empty(); };
  if (!std::ranges::all_of(trials, is_blank)) std::erase_if(trials, is_blank);
}

struct DeviceEvent {
  double onset = 0;  // As in the table, until convertOnsetsToMs.
  std::optional<double> fixation_duration_ms;
  std::string message;
};

// `events` must be sorted by onset. OnsetSource names the samples' column that has the same unit, or is n/a for the
// indices of their rows.
void convertOnsetsToMs(std::span<DeviceEvent> events, const Path& path, const Json& sidecar,
                       const EyeSampleReader& eye_reader, const ColumnMapping& mapping) {
  const std::string source = findJsonString(sidecar, "/OnsetSource");
  if (source == "n/a" || (source.empty() && !eye_reader.time_column)) {
    EyeSampleReader rows(eye_reader.path, mapping, {});
    std::int64_t row_index = 0;
    for (DeviceEvent& event : events) {
      while (rows.time_ms && row_index + 1 <= event.onset) {
        rows.readSample();
        ++row_index;
      }
      const double excess_row_count = event.onset - row_index + (rows.time_ms ? 0 : 1);
      event.onset = rows.last_ms + excess_row_count * 1000 / rows.rate_hz.value_or(1000);
    }
  } else if (source == "timestamp" || source.empty()) {
    const auto unit = eye_reader.time_unit ? parseTimeUnit(findJsonString(sidecar, "/onset/Units")) : std::nullopt;
    for (DeviceEvent& event : events)
      event.onset = unit ? toMilliseconds(event.onset, *unit) : eye_reader.convertTimestampToMs(event.onset);
  } else {
    throw Error("{}: OnsetSource in the sidecar is \"{}\", expected \"timestamp\" or \"n/a\"", path.string(), source);
  }
}

// Returns the fixations and messages in `path`, sorted by their onsets in milliseconds.
std::vector<DeviceEvent> readDeviceEventTable(const Path& path, const EyeSampleReader& eye_reader,
                                              const ColumnMapping& mapping) {
  CompressedTable table(path, "physioevents", {});
  const auto [onset_column, duration_column, type_column, message_column] =
      std::array{table.findColumn("onset"), table.findColumn("duration"), table.findColumn("trial_type"),
                 table.findColumn("message")};
  const TimeUnit duration_unit = findColumnTimeUnit(table.sidecar, "duration", path).value_or(TimeUnit::Seconds);
  std::vector<DeviceEvent> events;
  while (table.rows.readRow()) {
    const auto onset = table.rows.getNumber(onset_column);
    if (!onset) continue;
    DeviceEvent event{*onset};
    if (table.rows.getText(message_column) != "n/a") event.message = table.rows.getText(message_column);
    if (table.rows.getText(type_column) == "fixation")
      event.fixation_duration_ms = toMilliseconds(table.rows.getNumber(duration_column).value_or(0), duration_unit);
    if (event.fixation_duration_ms || !event.message.empty()) events.push_back(std::move(event));
  }
  std::ranges::stable_sort(events, {}, &DeviceEvent::onset);
  convertOnsetsToMs(events, path, table.sidecar, eye_reader, mapping);
  std::erase_if(events, [](const DeviceEvent& event) { return !std::isfinite(event.onset); });
  return events;
}

// Fixation events have no position, so a second pass over the samples computes it.
void readDeviceEvents(const EyeSampleReader& eye_reader, RecordingBuilder& builder) {
  const std::vector<Path> files = findApplicableFiles(eye_reader.path, "physioevents.tsv.gz");
  if (files.empty()) return;
  std::vector<VendorFixation> fixations;
  for (const DeviceEvent& event : readDeviceEventTable(files.back(), eye_reader, builder.getOptions().mapping)) {
    builder.addMessage(event.onset, event.message);
    if (event.fixation_duration_ms) fixations.push_back({eye_reader.eye, event.onset, event.fixation_duration_ms});
  }
  EyeSampleReader sample_reader(eye_reader.path, builder.getOptions().mapping, {});
  for (VendorFixation& fixation : fixations) {
    Point sum;
    double sample_count = 0;
    for (; sample_reader.time_ms && *sample_reader.time_ms < fixation.onset_ms + *fixation.duration_ms;
         sample_reader.readSample()) {
      const auto position = sample_reader.getPosition();
      if (*sample_reader.time_ms < fixation.onset_ms || !position) continue;
      sum += *position;
      ++sample_count;
    }
    if (sample_count > 0) fixation.position = sum / sample_count;
    builder.addFixation(fixation);
  }
}

void mergeSamples(std::list<EyeSampleReader>& eye_readers, RecordingBuilder& builder) {
  while (true) {
    std::optional<double> time_ms;
    for (const EyeSampleReader& eye_reader : eye_readers)
      if (eye_reader.time_ms) time_ms = std::min(time_ms.value_or(*eye_reader.time_ms), *eye_reader.time_ms);
    if (!time_ms) return;
    TrackerSample sample{*time_ms};
    bool is_padding = true;
    for (EyeSampleReader& eye_reader : eye_readers) {
      if (!eye_reader.time_ms || *eye_reader.time_ms > *time_ms) continue;
      sample[eye_reader.eye] = {eye_reader.getPosition(), eye_reader.rows.getNumber(eye_reader.pupil_column)};
      is_padding = is_padding && eye_reader.rows.getText(eye_reader.padding_column) == "1";
      eye_reader.readSample();
    }
    if (!is_padding) builder.addSample(sample);
  }
}

void readBidsPhysio(const Path& path, RecordingBuilder& builder) {
  std::list<EyeSampleReader> eye_readers;
  for (const Path& file : findBidsEyeFiles(path)) {
    eye_readers.emplace_back(file, builder.getOptions().mapping,
                             eye_readers.empty() ? builder.getProgress() : Progress());
  }
  if (eye_readers.empty()) {
    throw Error("{}: no sidecar with PhysioType \"eyetrack\" applies to this file; import it from its BIDS dataset",
                path.string());
  }
  for (const std::string& entity : parseEntities(path)) {
    if (entity.starts_with("sub-")) builder.getRecording().subject = entity.substr(4);
  }
  readParticipantVariables(getDirectoryChain(path).front(), builder);
  builder.getRecording().rate_hz = eye_readers.front().rate_hz;
  const Json events = readSidecar(path, "events");
  readScreen(events, eye_readers.front().sidecar, builder);
  mergeSamples(eye_readers, builder);
  for (const EyeSampleReader& eye_reader : eye_readers) {
    builder.reportTruncation(eye_reader.rows.getTruncationLine());
    readDeviceEvents(eye_reader, builder);
  }
  if (const auto files = findApplicableFiles(path, "events.tsv"); !files.empty())
    readEvents(files.back(), events, eye_readers.front(), builder);
}

// The table has no header, so the format is detected from the file name.
bool isBidsPhysio(const Path& path) { return path.filename().string().ends_with("_physio.tsv.gz"); }

}  // namespace

extern constexpr RecordingFormat kBidsPhysio{"bids", isBidsPhysio, readBidsPhysio};

std::vector<Path> findBidsEyeFiles(const Path& physio) {
  const auto get_run_entities = [](const Path& file) {
    Entities entities = parseEntities(file);
    std::erase_if(entities, [](const std::string& entity) { return entity.starts_with("recording-"); });
    return entities;
  };
  const auto is_eye_tracking_file = [](const Path& file) {
    return isBidsPhysio(file) && findJsonString(readSidecar(file, "physio"), "/PhysioType") == "eyetrack";
  };
  std::vector<Path> files;
  if (!is_eye_tracking_file(physio)) return files;
  for (const Path& candidate : fs::directory_iterator(getDirectoryChain(physio).back())) {
    if (get_run_entities(candidate) == get_run_entities(physio) && is_eye_tracking_file(candidate))
      files.push_back(candidate);
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace gazewright::inline core
