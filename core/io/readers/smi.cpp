// Reader for SMI IDF Converter, Event Detector and BeGaze text exports: samples or events, in old and new layouts.

#include <algorithm>
#include <format>
#include <limits>
#include <map>
#include <ranges>

#include "core/io/image_index.h"
#include "core/io/readers/table_columns.h"
#include "core/io/readers/vendor_table.h"

namespace gazewright::inline core {
namespace {

VendorTable openSampleTable(const Path& path, const Progress& progress = {}) {
  return {path,
          {{"time", "recordingtime"},
           {"lporx", "rporx", "bporx", "lrawx", "rrawx", "pointofregardleftx", "pointofregardrightx",
            "pointofregardbinocularx"}},
          progress};
}

VendorTable openEventTable(const Path& path, const Progress& progress = {}) {
  return {
      path, {{"eventtype", "eventstarttrialtime", "eventstartrawtime"}, {"locationx", "fixationpositionx"}}, progress};
}

void readPreamble(const VendorTable& table, RecordingBuilder& builder) {
  Recording& recording = builder.getRecording();
  recording.subject = table.getPreambleValue("subject");
  recording.rate_hz = parseNumber(table.getPreambleValue("samplerate"));
  const auto [width_px, height_px] = parseNumberPair(table.getPreambleValue("calibrationarea"));
  recording.screen.setResolution(width_px, height_px);
  const auto [width_mm, height_mm] = parseNumberPair(table.getPreambleValue("stimulusdimension"));
  recording.screen.width_mm = width_mm;
  recording.screen.height_mm = height_mm;
  recording.screen.distance_mm = parseNumberPair(table.getPreambleValue("headdistance"))[0];
  const std::string system_name =
      std::format("{} {}", table.getPreambleValue("systemid"), table.getPreambleValue("iviewxversion"));
  const bool is_head_mounted =
      table.findColumnByStem({"pointofregardbinocularx"}) && table.findColumnByStem({"videotime"});
  if (is_head_mounted || system_name.contains("ETG") || system_name.contains("HED")) {
    builder.rejectFile(kSceneCameraRejectionReason);
  }
}

std::string_view stripMessagePrefix(std::string_view cell) {
  constexpr std::string_view kPrefix = "# Message:";
  return trimWhitespace(cell.substr(cell.starts_with(kPrefix) ? kPrefix.size() : 0));
}

// Returns whether a message announces a stimulus that is not an image. It replaces the previous image on the screen.
bool isOtherMediaName(std::string_view text) {
  constexpr std::array kExtensions{".avi",  ".mp4", ".mov", ".wmv", ".mpg", ".mpeg", ".mkv", ".m4v",
                                   ".webm", ".flv", ".swf", ".pdf", ".rtf", ".htm",  ".html"};
  const std::string name = toLowerCase(text);
  return name.starts_with("http://") || name.starts_with("https://") ||
         std::ranges::any_of(kExtensions, [&](std::string_view extension) { return name.ends_with(extension); });
}

void excludeSmiMetadata(TableColumns& columns) {
  columns.excludeFromVariables(
      {"aoi",   "annotation", "aux",    "category", "color",  "content",  "event",      "export", "eye",   "fixation",
       "frame", "gaze",       "index",  "latency",  "lcr",    "rcr",      "ldia",       "rdia",   "lepos", "repos",
       "lgvec", "rgvec",      "lplane", "rplane",   "lraw",   "rraw",     "lvalid",     "rvalid", "mouse", "port",
       "pupil", "saccade",    "scroll", "time",     "timing", "tracking", "trialstart", "trigger"});
}

struct EyeColumns {
  EyeColumns(const VendorTable& table, const std::string& prefix, const std::string& side)
      : x(table.findColumnByStem({prefix + "porx", "pointofregard" + side + "x"})),
        y(table.findColumnByStem({prefix + "pory", "pointofregard" + side + "y"})),
        pupil_mm(table.findColumnByStem({prefix + "mappeddiameter", prefix + "pupildiameter", "pupildiameter" + side},
                                        {"mm"})),
        pupil_px(table.findColumnByStem({prefix + "diax", prefix + "dia", "pupilsize" + side + "x"}, {"px"})),
        event(table.findColumnByStem({prefix + "eventinfo", "category" + side})) {}

  CsvReader::Column x;
  CsvReader::Column y;
  CsvReader::Column pupil_mm;
  CsvReader::Column pupil_px;
  CsvReader::Column event;
  std::size_t non_fixation_count = 0;  // Non-fixation samples so far; serves as the fixation id.
};

void readSamples(const Path& path, RecordingBuilder& builder) {
  VendorTable table = openSampleTable(path, builder.getProgress());
  readPreamble(table, builder);
  TableColumns columns(table, builder);
  const auto assign = [&](auto key, VendorTable::Names stems) {
    return columns.assign(key, table.findColumnByStem(stems));
  };
  const auto time_ms_column = assign(ColumnRole::Time, {"recordingtime"});
  const auto time_us_column = time_ms_column ? std::nullopt : assign(ColumnRole::Time, {"time"});
  std::array eyes{EyeColumns(table, "b", "binocular"), EyeColumns(table, "l", "left"), EyeColumns(table, "r", "right")};
  if (!eyes[0].x && !eyes[1].x && !eyes[2].x) {
    builder.rejectFile("it has raw pupil positions but no point of regard; export it again with the gaze position");
  }
  const bool has_pupil_mm = eyes[0].pupil_mm || eyes[1].pupil_mm || eyes[2].pupil_mm;
  const auto pupil_column = has_pupil_mm ? &EyeColumns::pupil_mm : &EyeColumns::pupil_px;
  builder.getRecording().pupil_unit = has_pupil_mm ? PupilUnit::Millimetres : PupilUnit::CameraPixels;
  for (const auto& [eye_index, eye] : std::views::enumerate(eyes)) {
    columns.assignEye(static_cast<Eye>(eye_index), eye.x, eye.y, eye.*pupil_column);
    columns.assign(std::format("{}_event", kEyes[static_cast<Eye>(eye_index)]), eye.event);
  }
  const auto type_column = assign("type", {"type"});
  const auto group_column = assign("type", {"categorygroup"});
  const auto trial_column = assign(ColumnRole::Trial, {"trial", "set"});
  const auto stimulus_column = assign(ColumnRole::Image, {"stimulus"});
  const auto subject_column = assign(ColumnRole::Subject, {"participant"});
  const auto message_column = type_column ? table.findColumnByStem({"trial", "set"}).value_or(*type_column) + 1
                                          : assign(ColumnRole::Message, {"content"});
  excludeSmiMetadata(columns);
  std::string announced_image;
  std::string announced_media;  // Has no image, so it is a trial of its own on a blank stimulus.
  while (table.readRow()) {
    const auto time = table.getText(0).starts_with('#')
                          ? std::nullopt
                          : table.getNumber(time_ms_column ? time_ms_column : time_us_column);
    if (!time) continue;
    TrackerSample sample{time_ms_column ? *time : *time / 1000};
    builder.selectRecording(table.getText(subject_column));
    if ((type_column && !table.hasText(type_column, "smp")) || (group_column && !table.hasText(group_column, "eye"))) {
      const std::string_view text = stripMessagePrefix(table.getText(message_column));
      if (!stimulus_column && (hasImageExtension(text) || isOtherMediaName(text))) {
        announced_image = hasImageExtension(text) ? text : "";
        announced_media = hasImageExtension(text) ? "" : text;
      }
      builder.addMessage(sample.time_ms, text);
      continue;
    }
    const bool is_blank = table.hasText(stimulus_column, "-") || table.hasText(stimulus_column, "noimage");
    columns.selectTrial(announced_media.empty() ? table.getText(trial_column) : announced_media,
                        stimulus_column && !is_blank ? table.getText(stimulus_column) : announced_image,
                        sample.time_ms);
    for (const auto& [eye_sample, eye] : std::views::zip(sample.eyes, eyes)) {
      const auto position = readPoint(table, eye.x, eye.y);
      if (position != Point()) eye_sample = {position, table.getNumber(eye.*pupil_column)};
    }
    builder.addSample(sample);
    for (const auto& [eye_index, eye] : std::views::enumerate(eyes)) {
      if (table.hasText(eye.event, "fixation") && eye.x) {
        builder.addFixationSample(std::to_string(eye.non_fixation_count), {static_cast<Eye>(eye_index), sample.time_ms},
                                  sample);
      } else {
        ++eye.non_fixation_count;
      }
    }
  }
  columns.finish();
  builder.reportTruncation(table.getTruncationLine());
}

// The events of one trial, on the file's clock.
struct SmiTrialEvents {
  RecordedTrial trial;
  double last_midpoint_ms = std::numeric_limits<double>::lowest();  // Of its fixations.
  std::vector<VendorFixation> fixations;
  std::vector<TimedMessage> messages;
};

void addSmiTrials(std::vector<SmiTrialEvents> trials, RecordingBuilder& builder) {
  std::ranges::sort(trials, {}, [](const SmiTrialEvents& events) { return events.trial.start_ms; });
  const auto overlaps_next = [](const SmiTrialEvents& events, const SmiTrialEvents& next) {
    return next.trial.start_ms < events.last_midpoint_ms;
  };
  const bool has_trial_clocks = std::ranges::adjacent_find(trials, overlaps_next) != trials.end();
  if (has_trial_clocks)
    std::ranges::sort(trials, isNaturalLess, [](const SmiTrialEvents& events) -> auto& { return events.trial.id; });
  for (SmiTrialEvents& events : trials) {
    RecordedTrial* trial = has_trial_clocks ? builder.selectTrial(events.trial.id, {}, events.trial.start_ms) : nullptr;
    if (trial) {
      trial->displays = events.trial.displays;
      for (RecordedDisplay& display : trial->displays) display.onset_ms += trial->start_ms - events.trial.start_ms;
    } else {
      builder.getRecording().trials.push_back(std::move(events.trial));
    }
    for (const VendorFixation& fixation : events.fixations) builder.addFixation(fixation);
    for (const TimedMessage& message : events.messages) builder.addMessage(message.time_ms, message.text);
  }
}

// The file has one header per event type, starting with fixations. Rows may be grouped by type.
void readEventList(VendorTable& table, TableColumns& columns, RecordingBuilder& builder) {
  const auto assign = [&](auto key, VendorTable::Names stems) {
    return columns.assign(key, table.findColumnByStem(stems));
  };
  const auto type_column = assign("type", {"eventtype"});
  const auto trial_column = assign(ColumnRole::Trial, {"trial"});
  const auto start_column = assign(ColumnRole::Time, {"start"});
  const auto duration_column = assign(ColumnRole::Duration, {"duration"});
  const auto x = assign(ColumnRole::X, {"locationx"});
  const auto y = assign(ColumnRole::Y, {"locationy"});
  const auto pupil_column = assign(ColumnRole::Pupil, {"avgpupilsizex"});
  builder.getRecording().pupil_unit = PupilUnit::CameraPixels;
  std::map<std::string, SmiTrialEvents, std::less<>> trials;
  while (table.readRow()) {
    const std::string type = toLowerCase(table.getText(type_column.value_or(0)));
    const bool is_fixation = type.starts_with("fixation");
    const auto start_us = is_fixation || type == "userevent" ? table.getNumber(start_column) : std::nullopt;
    if (!start_us) continue;
    const double onset_ms = *start_us / 1000;
    const std::string id(table.getText(trial_column));
    SmiTrialEvents& events = trials.try_emplace(id, SmiTrialEvents{{id, onset_ms, onset_ms}}).first->second;
    RecordedTrial& trial = events.trial;
    trial.start_ms = std::min(trial.start_ms, onset_ms);
    if (is_fixation) {
      const double duration_ms = table.getRequiredNumber(duration_column) / 1000;
      trial.end_ms = std::max(trial.end_ms, onset_ms + duration_ms);
      events.last_midpoint_ms = std::max(events.last_midpoint_ms, onset_ms + duration_ms / 2);
      events.fixations.push_back({parseEyeLabel(type.substr(8)), onset_ms, duration_ms, readPoint(table, x, y),
                                  table.getNumber(pupil_column)});
    } else {
      const std::string_view text = stripMessagePrefix(table.getText(*start_column + 1));
      if (hasImageExtension(text)) trial.displays.push_back({onset_ms, {{std::string(text)}}});
      if (isOtherMediaName(text)) trial.displays.push_back({onset_ms});
      events.messages.push_back({onset_ms, std::string(text)});
    }
  }
  addSmiTrials({std::from_range, trials | std::views::values | std::views::as_rvalue}, builder);
}

// Reads BeGaze event statistics, which have one row per event.
void readEventStatistics(VendorTable& table, TableColumns& columns, RecordingBuilder& builder) {
  const auto assign = [&](auto key, VendorTable::Names stems) {
    return columns.assign(key, table.findColumnByStem(stems));
  };
  const auto subject_column = assign(ColumnRole::Subject, {"participant"});
  const auto trial_column = assign(ColumnRole::Trial, {"trial"});
  const auto stimulus_column = assign(ColumnRole::Image, {"stimulus"});
  const auto eye_column = assign(ColumnRole::EyeLabel, {"eyelr", "eye"});
  const auto time_column = assign(ColumnRole::Time, {"eventstarttrialtime", "eventstartrawtime"});
  const bool has_trial_times = table.findColumnByStem({"eventstarttrialtime"}).has_value();
  const auto duration_column = assign(ColumnRole::Duration, {"eventduration"});
  const auto x = assign(ColumnRole::X, {"fixationpositionx"});
  const auto y = assign(ColumnRole::Y, {"fixationpositiony"});
  const auto pupil_column = assign(ColumnRole::Pupil, {"fixationaveragepupildiameter"});
  builder.getRecording().pupil_unit = PupilUnit::Millimetres;
  excludeSmiMetadata(columns);
  while (table.readRow()) {
    const auto position = readPoint(table, x, y);
    if (!position) continue;
    const double onset_ms = table.getRequiredNumber(time_column);
    builder.selectRecording(table.getText(subject_column));
    columns.selectTrial(table.getText(trial_column), table.getText(stimulus_column), has_trial_times ? 0 : onset_ms);
    builder.addFixation({parseEyeLabel(table.getText(eye_column)), onset_ms, table.getNumber(duration_column), position,
                         table.getNumber(pupil_column)});
  }
}

void readEvents(const Path& path, RecordingBuilder& builder) {
  VendorTable table = openEventTable(path, builder.getProgress());
  readPreamble(table, builder);
  TableColumns columns(table, builder);
  table.findColumnByStem({"locationx"}) ? readEventList(table, columns, builder)
                                        : readEventStatistics(table, columns, builder);
  columns.finish();
  builder.reportTruncation(table.getTruncationLine());
}

}  // namespace

extern constexpr RecordingFormat kSmiSamples{
    "smi-samples", [](const Path& path) { return openSampleTable(path).hasHeader(); }, readSamples};
extern constexpr RecordingFormat kSmiEvents{
    "smi-events", [](const Path& path) { return openEventTable(path).hasHeader(); }, readEvents};

}  // namespace gazewright::inline core
