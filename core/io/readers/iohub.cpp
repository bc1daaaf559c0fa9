// Reader for the HDF5 data store of PsychoPy's ioHub. Times are in seconds. Gaze is in the units of the PsychoPy
// window, from its centre with y up.

#include "core/io/readers/iohub.h"

#include <QTemporaryDir>
#include <algorithm>
#include <cmath>
#include <format>
#include <list>
#include <map>
#include <ranges>

#include "core/base/json.h"
#include "core/io/readers/byte_reader.h"
#include "core/io/readers/hdf5_tables.h"
#include "core/io/readers/vendor_table.h"

namespace gazewright::inline core {
namespace {

// Values of ioHub's EyeTrackerConstants.
constexpr double kIohubLeftEye = 21;
constexpr double kIohubRightEye = 22;

constexpr double kIohubPupilDiameterMm = 77;

constexpr std::size_t kMaxIohubVariables = 1000;
constexpr std::array kIohubSampleTables{"BinocularEyeSampleEvent", "GazepointSampleEvent", "MonocularEyeSampleEvent"};

// A table that extractHdf5Tables() wrote. An absent one has no rows.
class IohubTable : public VendorTable {
 public:
  IohubTable(const Path& directory, std::string_view name, const Progress& progress = {})
      : VendorTable(findFile(directory / std::format("{}.tsv", name)), {{"sessionid"}}, progress) {}

  // Skips the events that ioHub's online filters derive from other events.
  [[nodiscard]] bool readEvent() {
    while (readRow()) {
      if (getNumber(filter_column_).value_or(0) == 0) return true;
    }
    return false;
  }
  [[nodiscard]] double getSessionId() const { return getRequiredNumber(session_column_); }
  [[nodiscard]] double getTimeS() const { return getRequiredNumber(time_column_); }
  [[nodiscard]] Eye getEye() const {
    const auto code = getNumber(eye_column_);
    return code == kIohubLeftEye ? Eye::Left : code == kIohubRightEye ? Eye::Right : Eye::Mean;
  }

 private:
  static Path findFile(const Path& path) { return std::filesystem::exists(path) ? path : "/dev/null"; }

  Column session_column_ = findColumnByStem({"sessionid"});
  Column time_column_ = findColumnByStem({"time"});
  Column filter_column_ = findColumnByStem({"filterid"});
  Column eye_column_ = findColumnByStem({"eye"});
};

class IohubSampleTable : public IohubTable {
 public:
  using IohubTable::IohubTable;

  // Returns the positions in window units. Sets `pupil_unit` if the sample has a diameter in mm.
  [[nodiscard]] TrackerSample getEyes(PupilUnit& pupil_unit) const {
    // `status` has a decimal digit for each eye, left first, which is at least 2 if that eye is lost. Early tracker
    // interfaces write 255 instead, and a pupil size of 0 for a lost eye.
    const double status = getNumber(status_column_).value_or(0);
    const std::array eye_statuses{status, status / 10, std::fmod(status, 10)};
    TrackerSample sample;
    for (const auto& [columns, eye_status, eye] :
         std::views::zip(eyes_, eye_statuses, std::array{getEye(), Eye::Left, Eye::Right})) {
      if (!columns.x) continue;
      const std::size_t measure_index = getNumber(columns.pupil_types[1]) == kIohubPupilDiameterMm ? 1 : 0;
      const auto pupil_size = getNumber(columns.pupil_sizes[measure_index]);
      if (status < 100 ? eye_status >= 2 : pupil_size == 0) continue;
      sample[eye] = {readPoint(*this, columns.x, columns.y), pupil_size};
      if (getNumber(columns.pupil_types[measure_index]) == kIohubPupilDiameterMm) pupil_unit = PupilUnit::Millimetres;
    }
    return sample;
  }

  // Returns the time at which ioHub received the sample, or nullopt if it is not recorded.
  [[nodiscard]] std::optional<double> getLoggedTimeS() const {
    const auto time_s = getNumber(logged_time_column_);
    return time_s > 0 ? time_s : std::nullopt;
  }

 private:
  struct EyeColumns {
    Column x;
    Column y;
    std::array<Column, 2> pupil_sizes;
    std::array<Column, 2> pupil_types;
  };

  [[nodiscard]] EyeColumns findEyeColumns(const std::string& prefix) const {
    const auto find_column = [&](const char* stem) { return findColumnByStem({prefix + stem}); };
    return {find_column("gazex"),
            find_column("gazey"),
            {find_column("pupilmeasure1"), find_column("pupilmeasure2")},
            {find_column("pupilmeasure1type"), find_column("pupilmeasure2type")}};
  }

  Column status_column_ = findColumnByStem({"status"});
  Column logged_time_column_ = findColumnByStem({"loggedtime"});
  std::array<EyeColumns, 3> eyes_{findEyeColumns(""), findEyeColumns("left"), findEyeColumns("right")};
};

struct IohubSession {
  std::string subject;
  Variables variables;
  std::vector<std::pair<double, std::string>> messages;  // Time in ms, and text.
  std::vector<RecordedTrial> trials;
  std::string unit;  // PsychoPy's name for it. Empty if unknown.
  PartialScreenGeometry screen;
  bool has_gaze = false;
};

std::optional<PositionUnit> parsePsychopyUnit(std::string_view name) {
  if (name == "pix") return PositionUnit::Pixels;
  if (name.starts_with("deg")) return PositionUnit::Degrees;
  const auto entry = std::ranges::find(kPositionUnits.names, name);
  if (entry == kPositionUnits.names.end()) return std::nullopt;
  return static_cast<PositionUnit>(entry - kPositionUnits.names.begin());
}

class IohubReader {
 public:
  IohubReader(Path directory, RecordingBuilder& builder) : directory_(std::move(directory)), builder_(&builder) {}

  void readTables() {
    readSessionMetadata();
    readMessages();
    readConditionVariables();
    readSamples();
    readFixations();
    for (auto& [id, session] : sessions_) {
      if (!session.has_gaze) continue;
      selectSession(id);
      for (const auto& [time_ms, text] : session.messages) builder_->addMessage(time_ms, text);
      if (!session.trials.empty()) builder_->getRecording().trials = std::move(session.trials);
      for (RecordedTrial& trial : builder_->getRecording().trials) {
        for (const auto& [name, value] : session.variables) {
          if (!trial.variables.contains(name)) trial.variables[name] = value;
        }
      }
    }
    if (unitless_count_ == 0) return;
    // No other PsychoPy unit reaches 100 on a screen.
    if (large_count_ > unitless_count_ / 4) {
      builder_->addWarning("the file does not specify the window's units; the positions are large, so they are pixels");
    } else {
      builder_->getFile().missing_parameters.push_back(
          {"the units of the PsychoPy window are unknown", "--map position_unit=height (or norm, cm, deg, px)"});
    }
  }

 private:
  void readSessionMetadata() {
    IohubTable table(directory_, "session_meta_data");
    std::map<double, std::string> codes;
    while (table.readRow()) {
      IohubSession& session = sessions_[table.getSessionId()];
      codes[table.getSessionId()] = table.getText(table.findColumnByStem({"code"}));
      const auto is_top_level = [](int depth, Json::parse_event_t, Json&) { return depth <= 1; };
      const Json variables = Json::parse(table.getText(table.findColumnByStem({"uservariables"})), is_top_level, false);
      if (!variables.is_object()) continue;
      if (variables.size() > kMaxIohubVariables) {
        throw Error("{}: variable count is {}, and the limit is {}", table.formatLocation(), variables.size(),
                    kMaxIohubVariables);
      }
      for (const auto& [name, value] : variables.items()) {
        if (value.is_structured() || value.is_null()) continue;
        const std::string& text = session.variables[name] = value.is_string() ? value.get<std::string>() : value.dump();
        constexpr std::array kSubjectKeys{"participant", "participantid", "subject", "subjectid"};
        if (std::ranges::contains(kSubjectKeys, ColumnName(name).stem)) session.subject = text;
      }
    }
    for (auto& [id, session] : sessions_) {
      if (sessions_.size() == 1 || !session.subject.empty()) continue;
      session.subject = codes[id].empty() ? formatValue(id) : codes[id];
      builder_->addWarning("the sessions name no participant, so each session code is a subject");
    }
  }

  // The data store has no field for the window. PsychoPy's validation procedure describes it in messages.
  void readMessages() {
    IohubTable table(directory_, "MessageEvent");
    const auto text_column = table.findColumnByStem({"text"});
    const auto category_column = table.findColumnByStem({"category"});
    const auto offset_column = table.findColumnByStem({"msgoffset"});
    while (table.readEvent()) {
      IohubSession& session = sessions_[table.getSessionId()];
      const std::string_view text = table.getText(text_column);
      session.messages.emplace_back((table.getTimeS() + table.getNumber(offset_column).value_or(0)) * 1000, text);
      if (text.starts_with("display_units:")) session.unit = trimWhitespace(text.substr(text.find(':') + 1));
      if (table.getText(category_column) == "units" && session.unit.empty()) session.unit = text;
      if (text.starts_with("display_pix:")) {
        const auto [width, height] = parseNumberPair(text);
        session.screen.setResolution(width, height);
      }
    }
  }

  // A row of condition variables has no timestamp, so ioHub's examples store the times in TRIAL_START and TRIAL_END.
  void readConditionVariables() {
    IohubTable table(directory_, "EXP_CV_1");
    const auto start_column = table.findColumnByStem({"trialstart", "trialstarttime"});
    const auto end_column = table.findColumnByStem({"trialend", "trialendtime", "trialstop"});
    const auto id_column = table.findColumnByStem({"trialid"});
    while (table.readRow()) {
      const auto start_s = parseNumber(table.getText(start_column));
      const auto end_s = parseNumber(table.getText(end_column));
      if (!start_s || !end_s || !(std::abs(*start_s) + std::abs(*end_s) < 1e12)) {
        builder_->addWarning("skipped condition variables without the times TRIAL_START and TRIAL_END");
        continue;
      }
      std::vector<RecordedTrial>& trials = sessions_[table.getSessionId()].trials;
      trials.push_back({id_column ? std::string(table.getText(id_column)) : std::to_string(trials.size() + 1),
                        *start_s * 1000, *end_s * 1000});
      for (const auto& [index, name] : std::views::enumerate(table.getHeader())) {
        trials.back().variables[name] = table.getText(index);
      }
    }
  }

  // A tracker can fill several sample tables, which are merged by time.
  void readSamples() {
    std::list<IohubSampleTable> tables;
    for (const char* name : kIohubSampleTables) {
      if (!tables.emplace_back(directory_, name, builder_->getProgress()).readEvent()) tables.pop_back();
    }
    double delay_s = 0;
    while (!tables.empty()) {
      const auto table = std::ranges::min_element(
          tables, {}, [](const IohubTable& entry) { return std::pair(entry.getSessionId(), entry.getTimeS()); });
      selectSession(table->getSessionId());
      TrackerSample sample = table->getEyes(builder_->getRecording().pupil_unit);
      double time_s = table->getTimeS();
      const double logged_time_s = table->getLoggedTimeS().value_or(time_s);
      if (time_s < 0 || time_s > logged_time_s + 1) {
        time_s = logged_time_s - delay_s;
        builder_->addWarning("replaced sample times that are negative or after logged_time with estimates from it");
      }
      delay_s = logged_time_s - time_s;
      sample.time_ms = time_s * 1000;
      for (EyeSample& eye : sample.eyes) eye.position = convertPosition(eye.position);
      builder_->selectTrial("1", {}, sample.time_ms);  // Holds the session's variables.
      builder_->addSample(sample);
      if (!table->readEvent()) tables.erase(table);
    }
  }

  void readFixations() {
    IohubTable table(directory_, "FixationEndEvent");
    const auto duration_column = table.findColumnByStem({"duration"});
    const auto x_column = table.findColumnByStem({"averagegazex"});
    const auto y_column = table.findColumnByStem({"averagegazey"});
    while (table.readEvent()) {
      const double duration_s = table.getNumber(duration_column).value_or(0);
      if (duration_s <= 0 || table.getTimeS() < 0) {
        builder_->addWarning("skipped vendor fixations without a duration or with a negative time");
        continue;
      }
      selectSession(table.getSessionId());
      builder_->addFixation({table.getEye(), (table.getTimeS() - duration_s) * 1000, duration_s * 1000,
                             convertPosition(readPoint(table, x_column, y_column))});
    }
  }

  void selectSession(double id) {
    if (session_ == &sessions_[id]) return;
    session_ = &sessions_[id];
    builder_->selectRecording(session_->subject, formatValue(id));
    if (std::exchange(session_->has_gaze, true)) return;
    const ColumnMapping& mapping = builder_->getOptions().mapping;
    std::string& unit = session_->unit;
    unit = mapping.position_unit ? kPositionUnits[*mapping.position_unit] : toLowerCase(unit);
    const std::optional<PositionUnit> position_unit = parsePsychopyUnit(unit);
    if (!position_unit) unit.clear();
    if (position_unit) builder_->reportMapping("position_unit", kPositionUnits[*position_unit]);
    Recording& recording = builder_->getRecording();
    recording.screen = session_->screen;
    recording.pupil_unit = mapping.pupil_unit.value_or(PupilUnit::Arbitrary);
    recording.coordinates = {position_unit.value_or(PositionUnit::Pixels), mapping.origin.value_or(Origin::Centre)};
  }

  // Also counts the positions whose unit is unknown.
  std::optional<Point> convertPosition(std::optional<Point> position) {
    if (!position) return position;
    const std::string& unit = session_->unit;
    if (unit.empty()) {
      ++unitless_count_;
      large_count_ += std::abs(position->x) > 100 || std::abs(position->y) > 100 ? 1 : 0;
    }
    if (unit != "deg") return position;
    // PsychoPy's "deg" is proportional to the distance on the screen, unlike "degFlat".
    return Point{toDegrees(std::atan(toRadians(position->x))), toDegrees(std::atan(toRadians(position->y)))};
  }

  Path directory_;
  RecordingBuilder* builder_;
  std::map<double, IohubSession> sessions_;
  IohubSession* session_ = nullptr;
  std::size_t unitless_count_ = 0;  // Positions in sessions of unknown unit.
  std::size_t large_count_ = 0;     // Those of them that exceed 100.
};

std::vector<Hdf5TableRequest> listIohubTables() {
  const std::string event_columns = "session_id,time,filter_id,";
  const std::string tracker_group = "/data_collection/events/eyetracker/";
  std::vector<Hdf5TableRequest> requests{
      {"/data_collection/session_meta_data", "session_id,code,user_variables"},
      {"/data_collection/condition_variables/EXP_CV_1", ""},
      {"/data_collection/events/experiment/MessageEvent", event_columns + "msg_offset,category,text"},
      {tracker_group + "FixationEndEvent", event_columns + "eye,duration,average_gaze_x,average_gaze_y"}};
  std::string sample_columns = event_columns + "logged_time,eye,status";
  for (const char* prefix : {"", "left_", "right_"}) {
    sample_columns += std::format(
        ",{0}gaze_x,{0}gaze_y,{0}pupil_measure1,{0}pupil_measure1_type,{0}pupil_measure2,{0}pupil_measure2_type",
        prefix);
  }
  for (const char* name : kIohubSampleTables) requests.push_back({tracker_group + name, sample_columns});
  return requests;
}

void readIohub(const Path& path, RecordingBuilder& builder) {
  requireMaxFileSize(path, 20);
  const QTemporaryDir temporary_directory;
  if (!temporary_directory.isValid()) {
    throw Error("cannot create a temporary directory: {}", temporary_directory.errorString().toStdString());
  }
  const Path directory = temporary_directory.path().toStdString();
  extractHdf5Tables(path, listIohubTables(), directory, builder.getProgress());
  if (!std::filesystem::exists(directory / "session_meta_data.tsv")) {
    throw Error("{}: the HDF5 file has no /data_collection/session_meta_data, so it is not from ioHub", path.string());
  }
  try {
    readIohubTables(directory, builder);
  } catch (const Error& error) {
    std::string_view message = error.what();
    if (!message.starts_with(directory.string())) throw;
    throw Error("{}, table {}", path.string(), message.substr(directory.string().size() + 1));
  }
}

}  // namespace

void readIohubTables(const Path& directory, RecordingBuilder& builder) { IohubReader(directory, builder).readTables(); }

extern constexpr RecordingFormat kIohub{
    "iohub", [](const Path& path) { return ByteReader(path).readBlock(8) == "\x89HDF\r\n\x1a\n"; }, readIohub};

}  // namespace gazewright::inline core
