#include "analysis/evaluation/looks.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <ranges>
#include <span>
#include <utility>

#include "core/base/text.h"

namespace gazewright::analysis {
namespace {

constexpr const char* kLooksLabel = "Proportion of looks";

// Returns the looks to each of `group_count` groups. `group_by_object` has an element per AOI and the background, which
// is `group_count` for none.
std::vector<BinValues> computeGroupLooks(const AlignedViewing& aligned, std::span<const std::size_t> group_by_object,
                                         std::size_t group_count, const TimeBins& bins) {
  constexpr double kMinOverlapMs = 1e-6;
  const Scanpath path{.viewer = aligned.viewing.getScanpath().viewer,
                      .px_per_degree = aligned.viewing.getScanpath().px_per_degree,
                      .fixations = getTimedFixations(aligned.viewing)};
  std::vector<std::size_t> group_by_fixation(path.fixations.size(), group_count);
  for (const Visit& visit : findVisits(*aligned.viewing.image, path))
    std::fill_n(&group_by_fixation[visit.first_fixation_index], visit.fixation_count,
                group_by_object[visit.object_index]);

  std::vector group_times_ms(group_count + 1, std::vector<double>(bins.count));
  std::vector<double> total_times_ms(bins.count);
  for (const auto& [fixation, group_index] : std::views::zip(path.fixations, group_by_fixation)) {
    if (!fixation.onset_ms || !fixation.duration_ms) continue;
    const double onset_ms = *fixation.onset_ms - aligned.origin_ms;
    const double from_ms = std::max({onset_ms, aligned.interval.from_ms, bins.from_ms});
    const double to_ms = std::min(onset_ms + *fixation.duration_ms, aligned.interval.to_ms);
    if (!(from_ms < to_ms)) continue;
    for (auto index = static_cast<std::size_t>((from_ms - bins.from_ms) / bins.bin_ms);
         index < bins.count && bins.getStartMs(index) < to_ms; ++index) {
      const double overlap_ms = std::min(to_ms, bins.getStartMs(index + 1)) - std::max(from_ms, bins.getStartMs(index));
      if (overlap_ms < kMinOverlapMs) continue;
      group_times_ms[group_index][index] += overlap_ms;
      total_times_ms[index] += overlap_ms;
    }
  }
  const auto to_proportion = [](double time_ms, double total_ms) {
    return total_ms > 0 ? std::optional(time_ms / total_ms) : std::nullopt;
  };
  std::vector<BinValues> looks;
  looks.reserve(group_count);
  for (const std::vector<double>& times_ms : std::span(group_times_ms).first(group_count))
    looks.emplace_back(std::from_range, std::views::zip_transform(to_proportion, times_ms, total_times_ms));
  return looks;
}

std::string getSelectorName(const AoiSelector& aoi) { return aoi.value.empty() ? aoi.formatArgument() : aoi.value; }

// Returns nullopt if the image has no AOI of `aoi`.
std::optional<BinValues> computeSelectorLooks(const AlignedViewing& aligned, const AoiSelector& aoi,
                                              const TimeBins& bins) {
  const std::vector<std::size_t> aoi_indices = aoi.findAoiIndices(aligned.viewing);
  if (aoi_indices.empty()) return std::nullopt;
  std::vector<std::size_t> group_by_object(aligned.viewing.image->stimulus->aois.size() + 1, 1);
  for (const std::size_t index : aoi_indices) group_by_object[index] = 0;
  return std::move(computeGroupLooks(aligned, group_by_object, 1, bins).front());
}

LookSummaries::Entry summariseCourse(const TimeCourse& course, const Split& split) {
  LookSummaries::Entry entry{course.name, summariseTimeCourse(course, split)};
  for (const TimeCourse::Trial& trial : course.trials) {
    for (const auto& value : trial.values) entry.total_looks += value.value_or(0);
  }
  return entry;
}

}  // namespace

std::vector<StateLooks> computeViewingLooks(const AlignedViewing& aligned, const States& states, const TimeBins& bins,
                                            const TimeCourseOptions& options) {
  std::vector<StateLooks> looks;
  if (options.aoi) {
    if (auto values = computeSelectorLooks(aligned, *options.aoi, bins))
      looks.push_back({getSelectorName(*options.aoi), std::move(*values)});
    return looks;
  }
  if (states.names.empty()) return looks;
  std::vector<BinValues> values = computeGroupLooks(aligned, states.state_by_object, states.names.size(), bins);
  looks.reserve(values.size());
  for (auto [name, state_values] : std::views::zip(states.names, values))
    looks.push_back({name, std::move(state_values)});
  return looks;
}

TimeCourse computeLooks(const Analysis& analysis, const AoiSelector& aoi, const TimeCourseOptions& options) {
  aoi.requireMatch(analysis.getSelection());
  Alignment alignment = alignViewings(analysis.getSelection(), options, DataExtent::Screen);
  const std::size_t unmatched_count = std::erase_if(
      alignment.viewings, [&](const AlignedViewing& aligned) { return aoi.findAoiIndices(aligned.viewing).empty(); });
  TimeCourse course{.name = getSelectorName(aoi),
                    .value_label = kLooksLabel,
                    .bins = makeTimeBins(alignment.viewings, options),
                    .warnings = std::move(alignment.warnings),
                    .is_proportion = true};
  if (unmatched_count > 0) course.warnings.push_back(aoi.formatUnmatchedWarning(unmatched_count));
  course.trials.reserve(alignment.viewings.size());
  for (const AlignedViewing& aligned : alignment.viewings)
    course.trials.push_back({aligned.viewing, computeSelectorLooks(aligned, aoi, course.bins).value()});
  return course;
}

LookSummaries summariseLooks(const Analysis& analysis, const TimeCourseOptions& options, const Progress& progress) {
  if (options.aoi) {
    const TimeCourse course = computeLooks(analysis, *options.aoi, options);
    return {{summariseCourse(course, analysis.getSplit())}, course.warnings};
  }
  const Alignment alignment = alignViewings(analysis.getSelection(), options, DataExtent::Screen);
  const TimeBins bins = makeTimeBins(alignment.viewings, options);
  // One state at a time, since all of them together can take gigabytes.
  struct StateViewing {
    const AlignedViewing* aligned = nullptr;
    const States* states = nullptr;
    std::size_t state_index = 0;
  };
  std::map<std::string, std::vector<StateViewing>> viewings_by_state;
  for (const AlignedViewing& aligned : alignment.viewings) {
    const States& states =
        analysis.getPooledStates(analysis.getImages()[aligned.viewing.image_index].coded, options.level);
    for (std::size_t index = 0; index < states.names.size(); ++index)
      viewings_by_state[states.names[index]].push_back({&aligned, &states, index});
  }
  std::vector names(std::from_range, std::views::keys(viewings_by_state));
  std::ranges::stable_sort(names, isNaturalLess);
  std::ranges::stable_partition(names, [](const std::string& name) { return name != kBackground; });
  const auto summarise_state = [&](std::size_t name_index) {
    TimeCourse course{.name = names[name_index], .value_label = kLooksLabel, .bins = bins, .is_proportion = true};
    for (const StateViewing& entry : viewings_by_state.at(course.name)) {
      const auto to_group = [&](std::size_t state_index) { return state_index == entry.state_index ? 0UZ : 1UZ; };
      const std::vector groups(std::from_range, entry.states->state_by_object | std::views::transform(to_group));
      course.trials.push_back(
          {entry.aligned->viewing, std::move(computeGroupLooks(*entry.aligned, groups, 1, bins).front())});
    }
    return summariseCourse(course, analysis.getSplit());
  };
  return {parallelMap(names.size(), summarise_state, progress), alignment.warnings};
}

}  // namespace gazewright::analysis
