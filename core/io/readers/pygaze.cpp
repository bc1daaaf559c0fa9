// Reader for the logs that PyGaze and OpenSesame write for Eye Tribe and Tobii trackers.

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <ranges>

#include "core/io/readers/byte_reader.h"
#include "core/io/readers/data_viewer_messages.h"
#include "core/io/readers/table_columns.h"
#include "core/io/readers/vendor_table.h"

namespace gazewright::inline core {
namespace {

enum class PygazeLayout { EyeTribe, Tobii, LegacyTobii };

VendorTable openPygazeTable(const Path& path, const Progress& progress = {}) {
  return {
      path, {{"timestamp"}, {"lrawx", "gazepointxleft"}, {"rrawx", "gazepointxright"}, {"state", "event"}}, progress};
}

// Tobii Studio and other Python wrappers use the same column names with other units, so the positions must match too.
std::optional<PygazeLayout> detectPygazeLayout(const VendorTable& table) {
  if (table.findColumnByStem({"lrawx"}) && table.findColumnByStem({"time"}) == 1) return PygazeLayout::EyeTribe;
  const auto event_column = table.findColumnByStem({"event"});
  const auto x_column = table.findColumnByStem({"gazepointxleft"});
  if (event_column == 1 && x_column == 2) return PygazeLayout::Tobii;
  if (event_column == 9 && x_column == 1 && table.getHeader().size() == 10) return PygazeLayout::LegacyTobii;
  return std::nullopt;
}

// Extracts the screen geometry and the trials from the reports and messages of a log.
class PygazeMessageParser {
 public:
  explicit PygazeMessageParser(RecordingBuilder& builder) : builder_(&builder) {}

  void parseReportLine(std::string_view line) {
    has_report_ = has_report_ || line.starts_with("pygaze ");
    PartialScreenGeometry& screen = builder_->getRecording().screen;
    const auto [first, second] = parseNumberPair(line);
    if (line.starts_with("display resolution") || line.starts_with("Recording resolution")) {
      screen.setResolution(first, second);
    } else if (line.starts_with("display size in cm") && first > 0 && second > 0) {
      // A report repeats the defaults unless the experimenter changed the settings.
      if (first == 33.8 && second == 27.1) return builder_->addWarning("ignored PyGaze's default display size");
      screen.width_mm = *first * 10;
      screen.height_mm = *second * 10;
    } else if (line.starts_with("distance between participant and display") && first > 0) {
      if (first == 57) return builder_->addWarning("ignored PyGaze's default viewing distance of 57 cm");
      screen.distance_mm = *first * 10;
    }
  }

  void parseMessage(double time_ms, std::string_view text) {
    builder_->addMessage(time_ms, text);
    parseReportLine(text);
    Tokenizer tokens(text);
    const std::string_view keyword = tokens.readToken();
    const std::string_view argument = tokens.getRemainder();
    const std::string_view variable = tokens.readToken();
    for (auto& [start_keyword, end_keyword, trials] : conventions_) {
      if (keyword == start_keyword) {
        trials.push_back({argument.empty() ? std::to_string(trials.size() + 1) : std::string(argument), time_ms,
                          std::numeric_limits<double>::infinity()});
      }
      if (trials.empty()) continue;
      RecordedTrial& trial = trials.back();
      if (keyword == end_keyword) trial.end_ms = std::min(trial.end_ms, time_ms);
      if (keyword == "var" && !variable.empty()) trial.variables[variable] = tokens.getRemainder();
      if (trial.variables.size() > kMaxVariableCount) {
        throw Error("{}: trial {} exceeds the limit of {} variables", builder_->getFile().path.string(), trial.id,
                    kMaxVariableCount);
      }
      if (keyword == "IMAGENAME" && !argument.empty()) trial.displays.push_back({time_ms, {{std::string(argument)}}});
    }
  }

  [[nodiscard]] bool hasReport() const { return has_report_; }

  // Uses the first convention that the log follows.
  [[nodiscard]] std::vector<RecordedTrial> buildTrials(double end_ms) {
    for (auto& [start_keyword, end_keyword, trials] : conventions_) {
      for (RecordedTrial& trial : trials) trial.end_ms = std::isinf(trial.end_ms) ? end_ms : trial.end_ms;
      if (!trials.empty()) return std::move(trials);
    }
    return {};
  }

 private:
  static constexpr std::size_t kMaxVariableCount = 10'000;

  struct TrialConvention {
    std::string_view start_keyword;
    std::string_view end_keyword;
    std::vector<RecordedTrial> trials;
  };

  RecordingBuilder* builder_;
  bool has_report_ = false;
  // From PyGaze's examples, OpenSesame's plugins, and the Eye Tribe wrapper.
  std::array<TrialConvention, 3> conventions_{
      {{"TRIALSTART", "TRIALEND"}, {"start_trial", "stop_trial"}, {"start_recording", "stop_recording"}}};
};

struct PygazeEyeColumns {
  CsvReader::Column x;
  CsvReader::Column y;
  CsvReader::Column pupil;
  CsvReader::Column validity;
};

std::array<PygazeEyeColumns, 3> assignPygazeColumns(const VendorTable& table, PygazeLayout layout,
                                                    RecordingBuilder& builder) {
  TableColumns columns(table, builder);
  columns.assign("time", table.findColumnByStem({"time", "timestamp"}));
  columns.assign("message", table.findColumnByStem({"event"}));
  const auto assign_eye = [&](const std::string& eye) {
    const auto assign_column = [&](const char* key, const char* eye_tribe_stem, const char* tobii_stem) {
      return columns.assign(eye + (eye.empty() ? "" : "_") + key,
                            table.findColumnByStem({eye.substr(0, 1) + eye_tribe_stem, tobii_stem + eye}));
    };
    return PygazeEyeColumns{assign_column("x", "rawx", "gazepointx"), assign_column("y", "rawy", "gazepointy"),
                            assign_column("pupil", "psize", "pupilsize"), assign_column("valid", "valid", "validity")};
  };
  // The legacy log has the binocular mean as a fraction of the screen, unlike each eye.
  const std::array eyes{layout == PygazeLayout::LegacyTobii ? PygazeEyeColumns() : assign_eye(""), assign_eye("left"),
                        assign_eye("right")};
  columns.finish();
  return eyes;
}

TrackerSample readPygazeEyes(const VendorTable& table, const std::array<PygazeEyeColumns, 3>& columns,
                             PygazeLayout layout) {
  const Point sentinel = layout == PygazeLayout::EyeTribe ? Point{0, 0} : Point{-1, -1};
  TrackerSample sample;
  for (auto&& [eye, eye_columns] : std::views::zip(sample.eyes, columns)) {
    const auto validity = table.getNumber(eye_columns.validity);
    const auto position = readPoint(table, eye_columns.x, eye_columns.y);
    const bool is_lost = position == sentinel || (layout == PygazeLayout::LegacyTobii ? validity > 1 : validity == 0);
    eye = {is_lost ? std::nullopt : position, table.getNumber(eye_columns.pupil)};
  }
  if (layout == PygazeLayout::Tobii && !sample[Eye::Left].position && !sample[Eye::Right].position) {
    sample[Eye::Mean].position.reset();
  }
  // The Eye Tribe's binocular pupil size can include the zero of a lost eye.
  if (sample[Eye::Left].pupil_size > 0 || sample[Eye::Right].pupil_size > 0) sample[Eye::Mean].pupil_size.reset();
  return sample;
}

void readPygaze(const Path& path, RecordingBuilder& builder) {
  constexpr double kBlockGapMs = 1000;
  requireMaxFileSize(path, 10);
  VendorTable table = openPygazeTable(path, builder.getProgress());
  const PygazeLayout layout = detectPygazeLayout(table).value();
  const bool is_eye_tribe = layout == PygazeLayout::EyeTribe;
  const auto columns = assignPygazeColumns(table, layout, builder);
  const CsvReader::Column event_column = is_eye_tribe ? 3 : table.findColumnByStem({"event"});
  const std::string file_stem = path.stem().string();
  builder.getRecording().subject = file_stem.substr(0, file_stem.rfind("_TOBII_output"));
  builder.getRecording().pupil_unit = is_eye_tribe ? PupilUnit::Arbitrary : PupilUnit::Millimetres;
  PygazeMessageParser parser(builder);
  for (const std::string& line : table.getPreamble()) parser.parseReportLine(line);

  double clock_offset_ms = 0;
  double last_sample_ms = -std::numeric_limits<double>::infinity();
  std::vector<std::string> pending_messages;  // The Eye Tribe wrapper has no time for messages before the first sample.
  while (table.readRow()) {
    const bool is_message = is_eye_tribe ? table.getText(0) == "MSG" : table.getText(columns[1].x).empty();
    const std::size_t time_column = is_eye_tribe ? (is_message ? 2 : 1) : 0;
    const auto time_ms = is_message ? parseNumber(table.getText(time_column)) : table.getRequiredNumber(time_column);
    if (!time_ms) {
      is_eye_tribe ? void(pending_messages.emplace_back(table.getText(event_column)))
                   : parser.parseReportLine(table.getText(0));
      continue;
    }
    for (const std::string& text : std::exchange(pending_messages, {})) parser.parseMessage(*time_ms, text);
    if (is_message) {
      parser.parseMessage(*time_ms + clock_offset_ms, table.getText(event_column));
      continue;
    }
    // The legacy log restarts its clock in each recording block, and lists the block's messages after its samples.
    if (layout == PygazeLayout::LegacyTobii && *time_ms == 0 && last_sample_ms > clock_offset_ms) {
      clock_offset_ms = std::ceil(last_sample_ms) + kBlockGapMs;
    }
    TrackerSample sample = readPygazeEyes(table, columns, layout);
    last_sample_ms = sample.time_ms = *time_ms + clock_offset_ms;
    builder.addSample(sample);
  }
  builder.reportTruncation(table.getTruncationLine());
  builder.getRecording().trials = parser.buildTrials(last_sample_ms + 1);

  const std::optional<Origin> origin = builder.getOptions().mapping.origin;
  builder.getRecording().coordinates.origin = origin.value_or(Origin::TopLeft);
  if (layout == PygazeLayout::LegacyTobii && !parser.hasReport() && !origin) {
    builder.getFile().missing_parameters.push_back(
        {"the log has no PyGaze report, and other programs write these columns with another origin",
         "--map origin=top-left (or centre)"});
  }
}

}  // namespace

extern constexpr RecordingFormat kPygaze{
    "pygaze", [](const Path& path) { return detectPygazeLayout(openPygazeTable(path)).has_value(); }, readPygaze};

}  // namespace gazewright::inline core
