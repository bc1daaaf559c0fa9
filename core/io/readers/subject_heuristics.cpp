#include "core/io/readers/subject_heuristics.h"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>

#include "core/io/readers/vendor_table.h"

namespace gazewright::inline core {

SubjectHeuristics::SubjectHeuristics(const CsvReader& table, RecordingBuilder& builder,
                                     CsvReader::Column subject_column)
    : table_(&table),
      builder_(&builder),
      is_enabled_(!subject_column && !builder.getOptions().mapping.columns.contains(ColumnRole::Subject)) {
  constexpr std::array kCandidateStems{"id",   "name",     "code",      "user",          "vp",         "part",
                                       "file", "filename", "recording", "recordingname", "recordingid"};
  const auto& user_columns = builder.getOptions().mapping.columns;
  for (std::size_t column = 0; column < table.getHeader().size(); ++column) {
    const std::string& name = table.getHeader()[column];
    if (std::ranges::contains(kCandidateStems, ColumnName(name).stem) &&
        !std::ranges::contains(std::views::values(user_columns), toLowerCase(name), toLowerCase))
      candidates_.push_back({column});
  }
}

void SubjectHeuristics::addRow(std::string_view trial_id, std::string_view image, std::optional<double> time_ms) {
  constexpr double kMaxPauseMs = 300'000;
  if (!is_enabled_) return;
  const bool is_first_row = row_count_++ == 0;
  const bool is_new_trial = is_first_row || trial_.first != trial_id || trial_.second != image;
  const bool is_restart = time_ms && time_ms < previous_time_ms_;
  const bool is_same_clock =
      time_ms && previous_time_ms_ && *time_ms > *previous_time_ms_ && *time_ms < *previous_time_ms_ + kMaxPauseMs;
  if (time_ms) previous_time_ms_ = time_ms;
  if (is_new_trial) {
    trial_ = {std::string(trial_id), std::string(image)};
    const bool is_in_trial = !trial_id.empty() || !image.empty();
    if (is_in_trial && !seen_trials_.insert(trial_).second && !is_same_clock && recurrence_description_.empty()) {
      recurrence_description_ =
          std::format("trial {} starts again at data row {}", image.empty() ? trial_id : image, row_count_);
    }
  }
  for (Candidate& candidate : candidates_) {
    const std::string_view cell = table_->getText(candidate.column);
    const bool has_changed = !is_first_row && cell != candidate.value;
    if (is_first_row || has_changed) candidate.value = cell;
    candidate.differs_from_trials = candidate.differs_from_trials || (!is_first_row && has_changed != is_new_trial);
    if (!has_changed) continue;
    candidate.has_change_on_same_clock = candidate.has_change_on_same_clock || is_same_clock;
    if (++candidate.change_count == 1 && is_restart && !is_new_trial) {
      builder_->rejectFile(
          std::format("the timestamp decreases at data row {0}, where column {1} changes; give --map "
                      "subject={1} (or trial={1})",
                      row_count_, table_->getHeader()[candidate.column]));
    }
  }
}

void SubjectHeuristics::finish() {
  const auto candidate = std::ranges::find_if(candidates_, [&](const Candidate& entry) {
    return entry.change_count > 0 && !entry.has_change_on_same_clock && 2 * (entry.change_count + 1) <= row_count_ &&
           (entry.differs_from_trials || !recurrence_description_.empty());
  });
  if (candidate == candidates_.end() && recurrence_description_.empty()) return;
  const std::string name = candidate == candidates_.end() ? "NAME" : table_->getHeader()[candidate->column];
  builder_->getFile().missing_parameters.push_back(
      {std::format("{}, so the table may hold several subjects", recurrence_description_.empty()
                                                                     ? std::format("column {} has several values", name)
                                                                     : recurrence_description_),
       std::format("--map subject={} (or subject=none for one subject)", name)});
}

}  // namespace gazewright::inline core
