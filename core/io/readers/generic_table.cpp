// Reader for any table of samples or fixations that a ColumnMapping describes.

#include "core/io/readers/generic_table.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <utility>

#include "core/base/csv_reader.h"
#include "core/base/text.h"
#include "core/io/readers/column_inference.h"
#include "core/io/readers/coordinate_heuristics.h"
#include "core/io/readers/mapping_resolver.h"
#include "core/io/readers/subject_heuristics.h"
#include "core/io/readers/table_columns.h"
#include "core/io/readers/timestamp_parser.h"

namespace gazewright::inline core {
namespace {

using Cells = std::span<const std::string_view>;

struct EyeRoles {
  ColumnRole x;
  ColumnRole y;
  ColumnRole pupil;
  ColumnRole valid;
};
// Indexed by Eye.
constexpr std::array<EyeRoles, 3> kEyeRoles{
    {{ColumnRole::X, ColumnRole::Y, ColumnRole::Pupil, ColumnRole::Valid},
     {ColumnRole::LeftX, ColumnRole::LeftY, ColumnRole::LeftPupil, ColumnRole::LeftValid},
     {ColumnRole::RightX, ColumnRole::RightY, ColumnRole::RightPupil, ColumnRole::RightValid}}};

bool isNumber(std::string_view cell) { return parseNumber(trimWhitespace(cell)).has_value(); }

bool hasPositionColumns(const ColumnMapping& user_mapping, Cells cells) {
  if (cells.size() < 2 || std::ranges::count_if(cells, isNumber) >= 2) return false;
  std::vector<std::string> header;
  for (const std::string_view cell : cells) header.emplace_back(trimWhitespace(cell));
  const ColumnMapping mapping = inferColumnMapping(user_mapping, header);
  const auto has_column = [&](ColumnRole role) {
    return mapping.columns.contains(role) && findColumnIndex(header, mapping.columns.at(role));
  };
  return std::ranges::any_of(kEyeRoles,
                             [&](const EyeRoles& roles) { return has_column(roles.x) && has_column(roles.y); });
}

// The header is the line with the x and y columns. If there is none, it is a non-numeric line above the first numeric
// row with at least as many cells.
CsvDialect detectDialect(const Path& path, const ColumnMapping& mapping) {
  CsvDialect by_position{[mapping](Cells cells) { return hasPositionColumns(mapping, cells); }};
  if (LineReader(path).readLine().value_or("").contains('\0')) {
    throw Error("{}: not a text file; export the recording as text, or save the workbook as CSV", path.string());
  }
  if (!CsvReader(path, by_position).getHeader().empty()) return by_position;
  const CsvDialect headerless{[](Cells cells) { return std::ranges::count_if(cells, isNumber) >= 2; }, true};
  const std::size_t column_count = CsvReader(path, headerless).getHeader().size();
  if (column_count == 0) {
    throw Error("{}: not a known recording format or a numeric table", path.string());
  }
  const CsvDialect by_column_count{
      [column_count](Cells cells) { return cells.size() >= column_count && std::ranges::none_of(cells, isNumber); }};
  const CsvReader header_reader(path, by_column_count);
  const bool is_above_data = header_reader.getPreamble().size() < CsvReader(path, headerless).getPreamble().size();
  return !header_reader.getHeader().empty() && is_above_data ? by_column_count : headerless;
}

ResolvedMapping resolveFileMapping(const Path& path, const CsvDialect& dialect, const ColumnMapping& user_mapping) {
  CsvReader table(path, dialect);
  return resolveColumnMapping(user_mapping, table);
}

class GenericTableReader {
 public:
  GenericTableReader(const Path& path, const CsvDialect& dialect, RecordingBuilder& builder)
      : table_(path, dialect, builder.getProgress()),
        resolved_(resolveFileMapping(path, dialect, builder.getOptions().mapping)),
        lost_position_(getMapping().parseLostPosition()),
        builder_(&builder),
        table_columns_(table_, builder) {
    for (const auto& [role, name] : getMapping().columns) {
      const CsvReader::Column column = findColumnIndex(table_.getHeader(), name);
      if (!column && name != ColumnMapping::kNone) {
        throw Error("{}: there is no column {} for {}; available columns: {}", path.string(), name, kColumnRoles[role],
                    joinText(table_.getHeader(), ", "));
      }
      if (column && std::ranges::count(table_.getHeader(), name) > 1) {
        throw Error("{}, line {}: duplicate column {} in the header", path.string(), table_.getPreamble().size() + 1,
                    name);
      }
      columns_[static_cast<std::size_t>(role)] = table_columns_.assign(kColumnRoles[role], column);
    }
  }

  void readRows() {
    if (!checkRequiredColumns()) return;
    applyUnits();
    SubjectHeuristics subject_heuristics(table_, *builder_, getColumn(ColumnRole::Subject));
    while (table_.readRow()) {
      const std::optional<double> time_ms = readTimeMs();
      if (deferMessageRow(time_ms)) continue;
      if (!time_ms && !isFixationTable()) throw Error("{}: the timestamp is missing", table_.formatLocation());
      flushDeferredRows(time_ms);
      subject_heuristics.addRow(getLabel(ColumnRole::Trial), getLabel(ColumnRole::Image), time_ms);
      selectTrial(time_ms.value_or(0));
      isFixationTable() ? readFixation(time_ms) : readSample(*time_ms);
      previous_time_ms_ = time_ms;
    }
    flushDeferredRows(std::nullopt);
    builder_->reportTruncation(table_.getTruncationLine());
    table_columns_.finish();
    subject_heuristics.finish();
    coordinate_heuristics_.appendMissingParameters(getMapping(), !isFixationTable(),
                                                   builder_->getFile().missing_parameters);
    checkValidityColumn();
    if (isFixationTable() && unassigned_row_count_ > 0 && !builder_->getRecording().trials.empty()) {
      builder_->addWarning(
          std::format("skipped {} without a trial or image", formatCount(unassigned_row_count_, "fixation")));
    }
    if (getColumn(ColumnRole::Time) && !getMapping().time_unit) builder_->discardRateEstimate();
  }

 private:
  [[nodiscard]] const ColumnMapping& getMapping() const { return resolved_.mapping; }
  [[nodiscard]] CsvReader::Column getColumn(ColumnRole role) const { return columns_[static_cast<std::size_t>(role)]; }
  [[nodiscard]] bool isFixationTable() const { return getColumn(ColumnRole::Duration) || getColumn(ColumnRole::End); }
  [[nodiscard]] bool hasPosition(const EyeRoles& roles) const { return getColumn(roles.x) && getColumn(roles.y); }

  // Records missing parameters. Returns false if the rows cannot be read without them.
  bool checkRequiredColumns() {
    std::vector<MissingParameter>& missing_parameters = builder_->getFile().missing_parameters;
    const std::string column_names = joinText(table_.getHeader(), ", ");
    if (std::ranges::none_of(kEyeRoles, [&](const EyeRoles& roles) { return hasPosition(roles); })) {
      missing_parameters.push_back(
          {std::format("the time, x and y columns are unknown (available columns: {})", column_names),
           "--map time=NAME,x=NAME,y=NAME"});
      return false;
    }
    if (!getColumn(ColumnRole::Time) && !getColumn(ColumnRole::Duration) &&
        (isFixationTable() || !getMapping().rate_hz)) {
      missing_parameters.push_back({std::format("the time column is unknown (available columns: {})", column_names),
                                    "--map time=NAME (or rate_hz=RATE, or duration=NAME for fixations)"});
      return false;
    }
    if (getColumn(ColumnRole::Time) && !getMapping().time_unit) {
      missing_parameters.push_back({"the time unit is unknown", "--map time_unit=ms (or s, us, ns)"});
    } else if (getColumn(ColumnRole::Duration) && !getMapping().duration_unit) {
      missing_parameters.push_back({"the duration unit is unknown", "--map duration_unit=ms (or s, us, ns)"});
    }
    missing_parameters.append_range(resolved_.missing_parameters);
    return true;
  }

  void applyUnits() {
    const ColumnMapping& mapping = getMapping();
    Recording& recording = builder_->getRecording();
    recording.coordinates = {mapping.position_unit.value_or(PositionUnit::Pixels), resolveOrigin(mapping)};
    recording.pupil_unit = mapping.pupil_unit.value_or(PupilUnit::Arbitrary);
    builder_->reportMapping("rows", isFixationTable() ? "fixations" : "samples");
    if (getColumn(ColumnRole::Time) && mapping.time_unit && !resolved_.has_timestamps)
      builder_->reportMapping("time_unit", kTimeUnits[*mapping.time_unit]);
    if (!getColumn(ColumnRole::Time) && !isFixationTable())
      builder_->reportMapping("rate_hz", formatValue(*mapping.rate_hz));
    if (getColumn(ColumnRole::Duration) && mapping.duration_unit)
      builder_->reportMapping("duration_unit", kTimeUnits[*mapping.duration_unit]);
    builder_->reportMapping("position_unit", kPositionUnits[recording.coordinates.unit]);
    builder_->reportMapping("origin", kOrigins[recording.coordinates.origin]);
    if (mapping.pupil_unit) builder_->reportMapping("pupil_unit", kPupilUnits[*mapping.pupil_unit]);
    if (!mapping.lost_sentinel.empty()) builder_->reportMapping("lost", mapping.lost_sentinel);
  }

  [[nodiscard]] std::string_view getLabel(ColumnRole role) const {
    const std::string_view text = table_.getText(getColumn(role));
    return isMissingCell(text) ? "" : text;
  }

  [[nodiscard]] std::optional<double> getNumber(ColumnRole role) const {
    const std::string_view text = table_.getText(getColumn(role));
    return text == "." || (!lost_position_ && text == getMapping().lost_sentinel) ? std::nullopt
                                                                                  : table_.getNumber(getColumn(role));
  }

  // Assumes nanoseconds if the unit is unknown, which keeps any timestamp in range so that rows can still be counted.
  std::optional<double> parseTimeMs(ColumnRole role) {
    if (resolved_.has_timestamps && role != ColumnRole::Duration) {
      const std::string_view text = getLabel(role);
      if (const auto time_ms = timestamp_parser_.parseMs(text); time_ms || text.empty()) return time_ms;
      throw Error("{}: {} \"{}\" is not an ISO 8601 timestamp", table_.formatLocation(), kColumnRoles[role], text);
    }
    const auto unit = role == ColumnRole::Duration ? getMapping().duration_unit : getMapping().time_unit;
    return getNumber(role).transform(std::bind_back(toMilliseconds, unit.value_or(TimeUnit::Nanoseconds)));
  }

  std::optional<double> readTimeMs() {
    if (getColumn(ColumnRole::Time) || isFixationTable()) return parseTimeMs(ColumnRole::Time);
    // A row of empty cells is a lost sample, and takes its interval.
    if (sample_count_ > 0) sample_count_ += table_.getSkippedRowCount();
    return static_cast<double>(sample_count_) * 1000 / *getMapping().rate_hz;
  }

  // A row with a new message and no gaze has its own timestamp, which may be ahead of the following samples.
  bool deferMessageRow(std::optional<double> time_ms) {
    const std::string_view text = getLabel(ColumnRole::Message);
    const auto has_gaze = [&](const EyeRoles& roles) {
      return !getLabel(roles.x).empty() || !getLabel(roles.valid).empty();
    };
    if (text.empty() || text == previous_message_ || !time_ms || std::ranges::any_of(kEyeRoles, has_gaze)) return false;
    deferred_messages_.push_back({*time_ms, std::string(text)});
    return true;
  }

  // Adds the held sample unless the next row, at `next_ms`, completes it. Then adds the deferred messages that are
  // nearer to the previous row, since the next one may start another subject or clock.
  void flushDeferredRows(std::optional<double> next_ms) {
    if (held_sample_ &&
        (held_sample_->time_ms != next_ms || parseEyeLabel(getLabel(ColumnRole::EyeLabel)) == held_eye_))
      builder_->addSample(*std::exchange(held_sample_, std::nullopt));
    std::erase_if(deferred_messages_, [&](const TimedMessage& message) {
      if (previous_time_ms_ && next_ms && isMissingSample(message.time_ms, *next_ms)) {
        builder_->addSample({message.time_ms});
        previous_time_ms_ = message.time_ms;
      }
      if (next_ms &&
          (!previous_time_ms_ || std::abs(message.time_ms - *next_ms) < std::abs(message.time_ms - *previous_time_ms_)))
        return false;
      builder_->addMessage(message.time_ms, message.text);
      return true;
    });
  }

  // Returns whether a message row at `time_ms` is also the lost sample that follows the previous row.
  [[nodiscard]] bool isMissingSample(double time_ms, double next_ms) const {
    const std::optional<double> step_ms = resolved_.median_step_ms;
    return !isFixationTable() && !held_sample_ && step_ms &&
           std::abs(time_ms - *previous_time_ms_ - *step_ms) < 0.25 * *step_ms && next_ms - time_ms > 0.5 * *step_ms &&
           next_ms - time_ms < 1.5 * *step_ms;
  }

  void selectTrial(double time_ms) {
    const std::string_view subject = table_.getText(getColumn(ColumnRole::Subject));
    if (subject.empty() && has_subject_) {
      throw Error("{}: the subject is empty; repeat it in each row", table_.formatLocation());
    }
    has_subject_ = !subject.empty();
    builder_->selectRecording(subject, getLabel(ColumnRole::Sitting));
    const bool has_trials = getColumn(ColumnRole::Trial) || getColumn(ColumnRole::Image);
    is_new_trial_ = table_columns_.selectTrial(has_trials ? getLabel(ColumnRole::Trial) : "1",
                                               getLabel(ColumnRole::Image), time_ms) != nullptr;
    unassigned_row_count_ += table_columns_.getCurrentTrial() ? 0 : 1;
    for (const TimedMessage& message : std::exchange(deferred_messages_, {}))
      builder_->addMessage(message.time_ms, message.text);
    // A label that repeats in each sample is one message.
    const std::string_view message = getLabel(ColumnRole::Message);
    if (is_new_trial_ || isFixationTable() || message != previous_message_) builder_->addMessage(time_ms, message);
    previous_message_ = message;
  }

  [[nodiscard]] bool isValid(ColumnRole role) const {
    return !getColumn(role) || (!getLabel(role).empty() && table_.getBool(getColumn(role)));
  }

  TrackerSample readEyes() {
    TrackerSample sample;
    const bool is_valid = isValid(ColumnRole::Valid);
    has_validity_change_ = has_validity_change_ || (!is_new_trial_ && is_valid != was_valid_);
    has_invalid_gaze_ = has_invalid_gaze_ || (!is_valid && parseNumber(getLabel(ColumnRole::X)));
    was_valid_ = is_valid;
    if (!is_valid) return sample;
    for (std::size_t eye_index = 0; eye_index < kEyeRoles.size(); ++eye_index) {
      const EyeRoles& roles = kEyeRoles[eye_index];
      if (!isValid(roles.valid)) continue;
      if (!hasPosition(roles)) {
        if (sample[Eye::Mean].position) sample.eyes[eye_index].pupil_size = getNumber(roles.pupil);
        continue;
      }
      const auto x = getNumber(roles.x);
      const auto y = getNumber(roles.y);
      if (!x || !y || Point{*x, *y} == lost_position_) continue;
      coordinate_heuristics_.addPosition(static_cast<Eye>(eye_index), {*x, *y});
      sample.eyes[eye_index] = {Point{*x, *y}, getNumber(getColumn(roles.pupil) ? roles.pupil : ColumnRole::Pupil)};
    }
    return sample;
  }

  // A column named "valid" may also be a condition, such as the validity of a cue.
  void checkValidityColumn() {
    if (has_validity_change_ || !has_invalid_gaze_ ||
        builder_->getOptions().mapping.columns.contains(ColumnRole::Valid) ||
        builder_->getRecording().trials.size() < 2)
      return;
    const std::string& name = getMapping().columns.at(ColumnRole::Valid);
    builder_->getFile().missing_parameters.push_back(
        {std::format("column {} is constant within each trial, so it may be a condition", name),
         std::format("--map valid=none (or valid={} if it marks lost samples)", name)});
  }

  void readSample(double time_ms) {
    ++sample_count_;
    TrackerSample sample = readEyes();
    sample.time_ms = time_ms;
    const Eye eye = parseEyeLabel(getLabel(ColumnRole::EyeLabel));
    if (eye == Eye::Mean) return builder_->addSample(sample);
    if (!held_sample_) held_eye_ = eye;
    held_sample_ = held_sample_.value_or(TrackerSample{time_ms});
    (*held_sample_)[eye] = sample.getEye(Eye::Mean);
    if (eye != held_eye_) builder_->addSample(*std::exchange(held_sample_, std::nullopt));
  }

  void readFixation(std::optional<double> onset_ms) {
    std::optional<double> duration_ms = parseTimeMs(ColumnRole::Duration);
    if (!getColumn(ColumnRole::Duration) && onset_ms)
      duration_ms = parseTimeMs(ColumnRole::End).transform([&](double end_ms) { return end_ms - *onset_ms; });
    if (duration_ms.value_or(0) < 0) {
      throw Error("{}: duration is {} ms, expected at least 0", table_.formatLocation(), formatValue(*duration_ms));
    }
    const EyeSample gaze = readEyes().getEye(Eye::Mean);
    builder_->addFixation({parseEyeLabel(getLabel(ColumnRole::EyeLabel)), onset_ms.value_or(0), duration_ms,
                           gaze.position, gaze.pupil_size},
                          onset_ms.has_value());
  }

  CsvReader table_;
  ResolvedMapping resolved_;
  std::optional<Point> lost_position_;
  RecordingBuilder* builder_;
  TableColumns table_columns_;
  std::array<CsvReader::Column, kColumnRoles.names.size()> columns_;
  CoordinateHeuristics coordinate_heuristics_;
  TimestampParser timestamp_parser_;
  std::vector<TimedMessage> deferred_messages_;
  std::optional<TrackerSample> held_sample_;  // Has only `held_eye_`, in a table with a row for each eye.
  Eye held_eye_ = Eye::Mean;
  std::string previous_message_;
  std::optional<double> previous_time_ms_;
  std::size_t sample_count_ = 0;
  std::size_t unassigned_row_count_ = 0;  // Rows that are in no trial.
  bool is_new_trial_ = false;
  bool has_subject_ = false;
  bool was_valid_ = true;
  bool has_validity_change_ = false;  // Within a trial.
  bool has_invalid_gaze_ = false;
};

bool isGenericTable(const Path& path) {
  return !CsvReader(path, {.is_table_start = [](Cells cells) { return hasPositionColumns({}, cells); },
                           .is_vendor_export = true})
              .getHeader()
              .empty();
}

void readGenericTable(const Path& path, RecordingBuilder& builder) {
  GenericTableReader(path, detectDialect(path, builder.getOptions().mapping), builder).readRows();
}

}  // namespace

extern constexpr RecordingFormat kGenericTable{"table", isGenericTable, readGenericTable};

TablePreview previewTable(const Path& path, const ColumnMapping& mapping, std::size_t max_rows) {
  const CsvDialect dialect = detectDialect(path, mapping);
  CsvReader table(path, dialect);
  TablePreview preview{.mapping = resolveFileMapping(path, dialect, mapping).mapping};
  preview.first_rows.setHeader(appendColumns({}, table.getHeader()));
  while (preview.first_rows.rows.size() < max_rows && table.readRow()) {
    std::vector<Cell>& cells = preview.first_rows.rows.emplace_back();
    for (std::size_t column_index = 0; column_index < table.getHeader().size(); ++column_index)
      cells.emplace_back(table.getText(column_index));
  }
  return preview;
}

}  // namespace gazewright::inline core
