#include "analysis/tables/aoi_columns.h"

#include <functional>
#include <vector>

namespace gazewright::analysis {
namespace {

template <auto Member>
Cell getAoiCell(const AoiMeasures& measures) {
  return std::invoke(Member, measures);
}

}  // namespace

std::span<const AoiMeasureColumn> getGeneralAoiColumns() {
  static const std::vector<AoiMeasureColumn> columns{
      {{"fixations", "The number of fixations on it"}, getAoiCell<&AoiMeasures::fixation_count>},
      {{"visits", "The number of visits to it"}, getAoiCell<&AoiMeasures::visit_count>},
      {{"revisits", "The number of returns after a fixation elsewhere"}, getAoiCell<&AoiMeasures::revisit_count>},
      {{"dwell", kMilliseconds, "Total time: the sum of its fixations, within the time window if there is one"},
       getAoiCell<&AoiMeasures::dwell_ms>},
      {{"first_fixation", kMilliseconds, "From the image's onset to that of the first fixation on it"},
       getAoiCell<&AoiMeasures::first_fixation_ms>},
      {{"fixations_before", "The number of fixations before that one"},
       getAoiCell<&AoiMeasures::first_fixation_index>}};
  return columns;
}

std::span<const AoiMeasureColumn> getReadingAoiColumns() {
  static const std::vector<AoiMeasureColumn> columns{
      {{"first_fixation_duration", kMilliseconds, "The duration of the first fixation on it. Empty if it was cut off"},
       getAoiCell<&AoiMeasures::first_fixation_duration_ms>},
      {{"first_run", kMilliseconds, "The sum of its fixations from first entering it until leaving it"},
       getAoiCell<&AoiMeasures::first_run_ms>},
      {{"first_pass", kMilliseconds, "First-pass time (gaze duration): as first_run_ms, but empty if it was skipped"},
       getAoiCell<&AoiMeasures::getFirstPassMs>},
      {{"go_past", kMilliseconds,
        "Go-past time: the sum of all fixations from first entering it until a later AOI is entered, or until the "
        "end. Empty if it was skipped"},
       getAoiCell<&AoiMeasures::go_past_ms>},
      {{"skipped", "1 if it was never fixated, or only after a later AOI. The order is that of the image's AOIs"},
       getAoiCell<&AoiMeasures::is_skipped>,
       true}};
  return columns;
}

}  // namespace gazewright::analysis
