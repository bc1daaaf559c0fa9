// Reader for Gazepoint Analysis gaze and fixation exports, and for Open Gaze logs with the same column names.

#include <cmath>
#include <format>
#include <ranges>

#include "core/base/descriptive_statistics.h"
#include "core/io/readers/table_columns.h"
#include "core/io/readers/vendor_table.h"

namespace gazewright::inline core {
namespace {

VendorTable openGazepointTable(const Path& path, const Progress& progress = {}) {
  return {path, {{"time"}, {"bpogx", "fpogx", "lpogx", "rpogx"}}, progress};
}

// A fixation export has the same columns as a gaze export, but only the last row of each fixation.
bool isFixationExport(const Path& path) {
  constexpr double kMinFixationStepS = 0.1;
  VendorTable table = openGazepointTable(path);
  const auto [time_column, id_column, valid_column] = table.findColumnsByStem({{"time"}, {"fpogid"}, {"fpogv"}});
  std::string previous_id;
  std::optional<double> previous_time_s;
  std::vector<double> steps_s;
  for (int row_index = 0; row_index < 20 && table.readRow(); ++row_index) {
    if ((id_column && table.getText(id_column) == previous_id) || table.getNumber(valid_column) == 0) return false;
    previous_id = table.getText(id_column);
    const auto time_s = table.getNumber(time_column);
    if (time_s && previous_time_s) steps_s.push_back(*time_s - *previous_time_s);
    previous_time_s = time_s;
  }
  return id_column ||
         (table.findColumnByStem({"fpogx"}) && !steps_s.empty() && computeMedian(steps_s) > kMinFixationStepS);
}

// The columns of one point of gaze. Invalid fields repeat their previous values, so only the flag identifies a loss.
struct PointOfGazeColumns {
  PointOfGazeColumns(const VendorTable& table, const std::string& prefix)
      : x(table.findColumnByStem({prefix + "pogx"})),
        y(table.findColumnByStem({prefix + "pogy"})),
        valid(table.findColumnByStem({prefix + "pogv"})) {}

  [[nodiscard]] std::optional<Point> readPosition(const VendorTable& table) const {
    return table.getNumber(valid) == 0 ? std::nullopt : readPoint(table, x, y);
  }

  CsvReader::Column x;
  CsvReader::Column y;
  CsvReader::Column valid;
};

// The stems of a pupil size and its flag, without the eye's letter.
struct GazepointPupilSource {
  std::string_view size_stem;
  std::string_view valid_stem;
  PupilUnit unit;
  double scale;
};

GazepointPupilSource findPupilSource(const VendorTable& table) {
  constexpr std::array<GazepointPupilSource, 3> kSources{{{"pmm", "pmmv", PupilUnit::Millimetres, 1},
                                                          {"pd", "pv", PupilUnit::CameraPixels, 1},
                                                          {"pupild", "pupilv", PupilUnit::Millimetres, 1000}}};
  const auto found = std::ranges::find_if(kSources, [&](const GazepointPupilSource& source) {
    return table.findColumnByStem({std::format("l{}", source.size_stem), std::format("r{}", source.size_stem)})
        .has_value();
  });
  return found == kSources.end() ? kSources.front() : *found;
}

class GazepointReader {
 public:
  GazepointReader(const Path& path, RecordingBuilder& builder)
      : table_(openGazepointTable(path, builder.getProgress())),
        builder_(&builder),
        columns_(table_, builder),
        gaze_{{{table_, "b"}, {table_, "l"}, {table_, "r"}}},
        fixation_(table_, "f"),
        pupil_source_(findPupilSource(table_)),
        id_column_(columns_.assign("fixation_id", table_.findColumnByStem({"fpogid"}))),
        start_column_(columns_.assign("fixation_onset", table_.findColumnByStem({"fpogs"}))),
        duration_column_(columns_.assign("fixation_duration", table_.findColumnByStem({"fpogd"}))),
        has_samples_(!isFixationExport(path)) {
    if (!gaze_[0].x && !gaze_[1].x && !gaze_[2].x) {
      // Without any column that delimits fixations, the filtered gaze is the only signal.
      has_samples_ = has_samples_ && !id_column_ && !start_column_ && !duration_column_;
      if (has_samples_) std::swap(gaze_[0], fixation_);
    }
    columns_.assignEye(Eye::Mean, gaze_[0].x, gaze_[0].y, {}, gaze_[0].valid);
    for (const auto& [eye, letter] : {std::pair(Eye::Left, 'l'), std::pair(Eye::Right, 'r')}) {
      const auto index = static_cast<std::size_t>(eye);
      pupil_columns_[index] = table_.findColumnByStem({std::format("{}{}", letter, pupil_source_.size_stem)});
      pupil_valid_columns_[index] =
          columns_.assign(std::format("{}_pupil_valid", kEyes[eye]),
                          table_.findColumnByStem({std::format("{}{}", letter, pupil_source_.valid_stem)}));
      columns_.assignEye(eye, gaze_[index].x, gaze_[index].y, pupil_columns_[index], gaze_[index].valid);
    }
    columns_.assign("fixation_x", fixation_.x);
    columns_.assign("fixation_y", fixation_.y);
    columns_.assign("fixation_valid", fixation_.valid);
    Recording& recording = builder.getRecording();
    recording.coordinates.unit = PositionUnit::Fraction;
    recording.pupil_unit = pupil_source_.unit;
    const std::string file_stem = path.stem().string();
    recording.subject = file_stem.substr(0, std::min(file_stem.rfind("_all_gaze"), file_stem.rfind("_fixations")));
  }

  void readRows() {
    const auto time_column = columns_.assign(ColumnRole::Time, table_.findColumnByStem({"time"}));
    const auto subject_column =
        columns_.assign(ColumnRole::Subject, table_.findColumnByStem({"subject", "participant", "username"}));
    const auto trial_column = columns_.assign(ColumnRole::Trial, table_.findColumnByStem({"mediaid"}));
    const auto image_column = columns_.assign(ColumnRole::Image, table_.findColumnByStem({"medianame"}));
    const auto message_column = columns_.assign(ColumnRole::Message, table_.findColumnByStem({"user"}));
    // Gazepoint writes the columns of all its sensors, which are constant if one is not connected.
    columns_.excludeFromVariables({"cnt",  "time", "cx",      "cy",       "cs",   "kb",  "lp",  "rp",
                                   "leye", "reye", "bk",      "dial",     "gsr",  "hr",  "ibi", "ttl",
                                   "pix",  "aoi",  "saccade", "vidframe", "webx", "weby"});
    std::string previous_message;
    while (table_.readRow()) {
      const auto time_s = table_.getNumber(time_column);
      if (!time_s) continue;
      const TrackerSample sample = readSample(*time_s * 1000);
      const auto duration_s = table_.getNumber(duration_column_);
      const double onset_ms = 1000 * table_.getNumber(start_column_).value_or(*time_s - duration_s.value_or(0));
      builder_->selectRecording(table_.getText(subject_column));
      columns_.selectTrial(trial_column || image_column ? table_.getText(trial_column) : "1",
                           table_.getText(image_column), has_samples_ ? sample.time_ms : onset_ms);
      if (table_.getText(message_column) != previous_message)
        builder_->addMessage(sample.time_ms, previous_message = table_.getText(message_column));
      if (has_samples_) builder_->addSample(sample);
      readFixation(sample, onset_ms, duration_s.transform([](double seconds) { return seconds * 1000; }));
    }
    columns_.finish();
    builder_->reportTruncation(table_.getTruncationLine());
  }

 private:
  [[nodiscard]] TrackerSample readSample(double time_ms) const {
    TrackerSample sample{time_ms};
    if (gaze_[0].x && !gaze_[0].readPosition(table_)) return sample;
    for (std::size_t index = 0; index < gaze_.size(); ++index) {
      sample.eyes[index].position = gaze_[index].readPosition(table_);
      const auto size = table_.getNumber(pupil_columns_[index]);
      if (size && table_.getNumber(pupil_valid_columns_[index]) != 0)
        sample.eyes[index].pupil_size = *size * pupil_source_.scale;
    }
    return sample;
  }

  void readFixation(const TrackerSample& sample, double onset_ms, std::optional<double> duration_ms) {
    constexpr double kMaxOnsetJitterMs = 25;
    const auto position = fixation_.readPosition(table_);
    if (!position || (has_samples_ && !id_column_ && !start_column_ && !duration_column_)) return;
    // Without FPOGID, the rows of a fixation are those with its onset.
    if (!fixation_onset_ms_ || std::abs(onset_ms - *fixation_onset_ms_) > kMaxOnsetJitterMs) ++fixation_count_;
    fixation_onset_ms_ = onset_ms;
    const std::string id = id_column_ ? std::string(table_.getText(id_column_)) : std::to_string(fixation_count_);
    const VendorFixation fixation{Eye::Mean, onset_ms, duration_ms, position, sample.getEye(Eye::Mean).pupil_size};
    builder_->addFixationSample(id, fixation, sample);
  }

  VendorTable table_;
  RecordingBuilder* builder_;
  TableColumns columns_;
  std::array<PointOfGazeColumns, 3> gaze_;  // Indexed by Eye, like the pupil columns.
  PointOfGazeColumns fixation_;
  GazepointPupilSource pupil_source_;
  std::array<CsvReader::Column, 3> pupil_columns_;
  std::array<CsvReader::Column, 3> pupil_valid_columns_;
  CsvReader::Column id_column_;
  CsvReader::Column start_column_;
  CsvReader::Column duration_column_;
  bool has_samples_;
  std::optional<double> fixation_onset_ms_;
  std::size_t fixation_count_ = 0;
};

void readGazepoint(const Path& path, RecordingBuilder& builder) { GazepointReader(path, builder).readRows(); }

}  // namespace

extern constexpr RecordingFormat kGazepoint{
    "gazepoint", [](const Path& path) { return openGazepointTable(path).hasHeader(); }, readGazepoint};

}  // namespace gazewright::inline core
