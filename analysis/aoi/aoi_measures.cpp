#include "analysis/aoi/aoi_measures.h"

#include <algorithm>
#include <functional>
#include <ranges>

namespace gazewright::analysis {
namespace {

std::size_t getEndIndex(const Visit& visit) { return visit.first_fixation_index + visit.fixation_count; }

// Returns whether only a tracking loss separates `visit` from `previous`.
bool isContinuation(const Visit& previous, const Visit& visit) {
  return previous.object_index == visit.object_index && getEndIndex(previous) == visit.first_fixation_index;
}

// Sets the measures of the first visit to an AOI, which is the first of `visits`. `aoi.is_skipped` must be set.
void measureFirstVisit(std::span<const Fixation> fixations, std::span<const Visit> visits, std::size_t aoi_count,
                       AoiMeasures& aoi) {
  const std::size_t first_index = visits.front().first_fixation_index;
  const auto sum_until = [&](std::size_t end_index) {
    return computeDwellMs(fixations.subspan(first_index, end_index - first_index));
  };
  aoi.first_fixation_index = first_index;
  aoi.first_fixation_ms = fixations[first_index].onset_ms;
  if (!fixations[first_index].is_truncated) aoi.first_fixation_duration_ms = fixations[first_index].duration_ms;
  const auto last_of_run = std::ranges::adjacent_find(visits, std::not_fn(isContinuation));
  aoi.first_run_ms = sum_until(getEndIndex(last_of_run == visits.end() ? visits.back() : *last_of_run));
  if (aoi.is_skipped) return;
  const auto later_visit = std::ranges::find_if(visits, [&](const Visit& visit) {
    return visit.object_index > visits.front().object_index && visit.object_index < aoi_count;
  });
  aoi.go_past_ms = sum_until(later_visit == visits.end() ? fixations.size() : later_visit->first_fixation_index);
}

}  // namespace

std::optional<double> computeDwellMs(std::span<const Fixation> fixations) {
  double sum_ms = 0;
  for (const Fixation& fixation : fixations) {
    if (!fixation.duration_ms) return std::nullopt;
    sum_ms += *fixation.duration_ms;
  }
  return sum_ms;
}

std::vector<AoiMeasures> measureAois(std::span<const Fixation> fixations, std::span<const Visit> visits,
                                     std::size_t aoi_count) {
  std::vector<AoiMeasures> measures(aoi_count + 1);
  std::size_t max_aoi_index = 0;
  for (std::size_t index = 0; index < visits.size(); ++index) {
    const Visit& visit = visits[index];
    AoiMeasures& aoi = measures[visit.object_index];
    if (++aoi.visit_count == 1) {
      aoi.is_skipped = visit.object_index < max_aoi_index;
      measureFirstVisit(fixations, visits.subspan(index), aoi_count, aoi);
    } else if (!isContinuation(visits[index - 1], visit)) {
      ++aoi.revisit_count;
    }
    if (visit.object_index < aoi_count) max_aoi_index = std::max(max_aoi_index, visit.object_index);
    aoi.fixation_count += visit.fixation_count;
    const auto dwell_ms = computeDwellMs(fixations.subspan(visit.first_fixation_index, visit.fixation_count));
    aoi.dwell_ms = aoi.dwell_ms && dwell_ms ? std::optional(*aoi.dwell_ms + *dwell_ms) : std::nullopt;
  }
  return measures;
}

std::vector<CarryOver> collectCarryOver(const ViewedImage& image, const Scanpath& path, const ScanpathSource* source) {
  if (!source || source->carry_over.empty()) return {};
  std::vector<CarryOver> parts;
  for (const Visit& visit : findVisits(image, {.px_per_degree = path.px_per_degree, .fixations = source->carry_over})) {
    const auto fixations = std::span(source->carry_over).subspan(visit.first_fixation_index, visit.fixation_count);
    parts.push_back({visit.object_index, fixations.front().onset_ms, computeDwellMs(fixations).value_or(0)});
  }
  return parts;
}

std::vector<AoiMeasures> measurePathAois(const ViewedImage& image, const Scanpath& path, std::span<const Visit> visits,
                                         const ScanpathSource* source) {
  std::vector<Fixation> fixations = path.fixations;
  estimateOnsets(fixations);
  auto measures = measureAois(fixations, visits, image.stimulus->aois.size());
  for (const CarryOver& part : collectCarryOver(image, path, source)) {
    if (auto& dwell_ms = measures[part.object_index].dwell_ms) *dwell_ms += part.dwell_ms;
  }
  return measures;
}

AoiMeasures measureAoiGroup(const SelectedViewing& viewing, std::span<const Visit> visits,
                            std::span<const std::size_t> aoi_indices) {
  const ViewedImage& image = *viewing.image;
  const Scanpath& path = viewing.getScanpath();
  std::vector group_visits(std::from_range, visits);
  for (Visit& visit : group_visits) {
    if (std::ranges::binary_search(aoi_indices, visit.object_index)) visit.object_index = aoi_indices.front();
  }
  AoiMeasures group = measureAois(path.fixations, group_visits, image.stimulus->aois.size())[aoi_indices.front()];
  const auto measures = measurePathAois(image, path, visits, &image.sources[viewing.scanpath_index]);
  group.revisit_count = 0;
  if (group.dwell_ms) group.dwell_ms = 0;
  for (const std::size_t index : aoi_indices) {
    group.revisit_count += measures[index].revisit_count;
    if (group.dwell_ms) *group.dwell_ms += measures[index].dwell_ms.value_or(0);
  }
  return group;
}

}  // namespace gazewright::analysis
