#include "core/io/readers/aoi_hit_reader.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "core/base/containers.h"

namespace gazewright::inline core {

AoiHitReader::AoiHitReader(const VendorTable& table, TableColumns& columns, RecordingBuilder& builder)
    : table_(&table),
      columns_(&columns),
      builder_(&builder),
      names_column_(columns.assign("aoi_names", table.findColumnByStem({"aoinames"}))) {
  // The columns are named "AOI hit [STIMULUS - NAME]" in Pro Lab, and "AOI[NAME]Hit" in Studio 3.
  for (std::size_t index = 0; index < table.getHeader().size(); ++index) {
    std::string_view name = table.getHeader()[index];
    const std::size_t open_index = name.find('[');
    const std::size_t close_index = name.rfind(']');
    if (open_index >= close_index || close_index >= name.size()) continue;
    if (ColumnName(name.substr(0, open_index)).stem + ColumnName(name.substr(close_index + 1)).stem != "aoihit")
      continue;
    name = name.substr(open_index + 1, close_index - open_index - 1);
    if (name.contains(" - ")) name.remove_prefix(name.rfind(" - ") + 3);
    hit_columns_.push_back({index, std::string(name)});
    columns.assign(std::string(name) + "_hit_ms", index);
  }
}

std::vector<std::string> AoiHitReader::readHits() {
  std::vector<std::string> hits;
  for (const auto& [index, aoi_name] : hit_columns_) {
    // -1 or an empty cell means that the AOI is inactive.
    const std::optional<double> flag = table_->getNumber(index);
    if (flag == 0) totals_ms_.try_emplace(aoi_name);
    if (flag == 1) appendIfAbsent(hits, aoi_name);
  }
  constexpr std::size_t kMaxListedNames = 100;
  for (const auto part : std::views::split(table_->getText(names_column_), ',') | std::views::take(kMaxListedNames)) {
    const std::string_view name = trimWhitespace(std::string_view(part));
    if (!name.empty() && name != "Content") appendIfAbsent(hits, std::string(name));  // "Content" is the whole medium.
  }
  return hits;
}

void AoiHitReader::readRow(double time_ms) {
  constexpr double kMaxIntervalMs = 100;  // A longer one is a pause of the recording.
  if (hit_columns_.empty() && !names_column_) return;
  const double elapsed_ms = time_ms - std::exchange(previous_time_ms_, time_ms);
  const bool is_same_trial = trial_ == columns_->getCurrentTrial();
  if (is_same_trial && elapsed_ms >= 0 && elapsed_ms <= kMaxIntervalMs) interval_ms_ = elapsed_ms;
  for (const std::string& name : hits_) totals_ms_[name] += interval_ms_;
  if (!is_same_trial) {
    storeTotals();
    const auto previous_trial = std::exchange(trial_, columns_->getCurrentTrial());
    if (previous_trial && trial_ && previous_trial->recording_index != trial_->recording_index) hits_.clear();
  }
  std::vector<std::string> hits = trial_ ? readHits() : std::vector<std::string>();
  for (const std::string& name : hits_) {
    if (!is_same_trial || !std::ranges::contains(hits, name)) builder_->addMessage(time_ms, "AOI_EXIT " + name);
  }
  for (const std::string& name : hits) {
    if (!is_same_trial || !std::ranges::contains(hits_, name)) builder_->addMessage(time_ms, "AOI_ENTER " + name);
  }
  hits_ = std::move(hits);
}

void AoiHitReader::storeTotals() {
  // The totals do not apply to trials that are cut by messages.
  const ReadOptions& options = builder_->getOptions();
  if (trial_ && options.trial_start_pattern.empty() && options.trial_end_pattern.empty()) {
    RecordedTrial& trial = builder_->getFile().recordings[trial_->recording_index].trials[trial_->trial_index];
    for (const auto& [name, total_ms] : totals_ms_)
      trial.variables[name + "_hit_ms"] = formatValue(std::round(total_ms * 1000) / 1000);
  }
  totals_ms_.clear();
}

void AoiHitReader::finish() {
  for (const std::string& name : hits_) totals_ms_[name] += interval_ms_;
  storeTotals();
}

}  // namespace gazewright::inline core
