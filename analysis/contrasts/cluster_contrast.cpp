// Contrasts of time courses and of heat maps.

#include <algorithm>
#include <format>
#include <ranges>
#include <string>
#include <utility>

#include "analysis/contrasts/contrast_kinds.h"
#include "analysis/selection/split.h"
#include "core/base/text.h"

namespace gazewright::analysis {
namespace {

void runClusterTests(ContrastResult& result, const Analysis& analysis, const TrialFeatures& features,
                     std::size_t grid_width, const Progress& progress) {
  const auto run_test = [&](const PermutationPlan& plan, const PermutationOptions& options,
                            const Progress& test_progress, PermutationResult& test) {
    test.clusters = testClusters(plan, features, grid_width, options, test_progress);
  };
  runPermutationTests(result, analysis.getOptions().seed, run_test, progress);
}

// Throws Error, with the causes from `course.warnings`, if `course` has no trial or no bin.
void requireTimeCourseData(const TimeCourse& course, const ContrastSpec& spec) {
  if (!course.trials.empty() && course.bins.count > 0) return;
  std::string causes = joinText(course.warnings, " ");
  if (causes.ends_with('.')) causes.pop_back();
  throw Error("too few trials: no included trial has data for {} in the analysed time{}{}", spec.measure,
              causes.empty() ? "" : ". ", causes);
}

// Adds the fixations of `viewing`, weighted by their durations, to `density`, which covers an image of `size_px`.
void addViewingDensity(Density& density, const SelectedViewing& viewing, Size size_px) {
  Scanpath path = viewing.getScanpath();
  path.fixations.append_range(viewing.image->sources[viewing.scanpath_index].carry_over);
  density.add(rescaleScanpath(std::move(path), viewing.image->stimulus->size_px, size_px), Density::Weight::Duration);
}

}  // namespace

Box HeatMapDetails::computeBoundsPx(const Cluster& cluster) const {
  const Size grid = densities.front().getGridSize();
  const auto width = static_cast<std::size_t>(grid.width);
  const auto [left, right] = std::ranges::minmax(cluster.feature_indices |
                                                 std::views::transform([&](std::size_t cell) { return cell % width; }));
  const std::size_t top = cluster.feature_indices.front() / width;
  const std::size_t bottom = cluster.feature_indices.back() / width;
  const double cell_width_px = static_cast<double>(stimulus.size_px.width) / grid.width;
  const double cell_height_px = static_cast<double>(stimulus.size_px.height) / grid.height;
  return {static_cast<double>(left) * cell_width_px, static_cast<double>(top) * cell_height_px,
          static_cast<double>(right - left + 1) * cell_width_px,
          static_cast<double>(bottom - top + 1) * cell_height_px};
}

ContrastResult contrastTimeCourses(const Analysis& analysis, const ContrastSpec& spec, const Progress& progress) {
  const bool is_pupil = spec.getKind() == ContrastKind::Pupil;
  const AoiSelector aoi = spec.options.aoi.value_or(AoiSelector());
  const TimeCourse course = is_pupil ? computePupilChange(analysis, spec.options, progress.makeSubrange(0, 0.5))
                                     : computeLooks(analysis, aoi, spec.options);
  requireTimeCourseData(course, spec);
  ContrastResult result = startContrast(
      analysis, spec,
      course.trials | std::views::transform(&TimeCourse::Trial::viewing) | std::ranges::to<std::vector>());
  result.measure_label = is_pupil ? "the change in pupil size" : "the proportion of looks to " + aoi.formatLabel();
  result.value_label = course.value_label;
  result.warnings = course.warnings;
  const auto read_trial = [&](std::size_t trial_index, std::span<float> values, std::span<float> weights) {
    const BinValues& bins = course.trials[result.design.source_indices[trial_index]].values;
    for (std::size_t bin = 0; bin < bins.size(); ++bin) {
      values[bin] = static_cast<float>(bins[bin].value_or(0));
      weights[bin] = bins[bin] ? 1 : 0;
    }
  };
  runClusterTests(result, analysis, {course.bins.count, read_trial}, course.bins.count, progress.makeSubrange(0.5, 1));
  result.details =
      summariseTimeCourse(course, splitSelection(analysis.getStudy(), analysis.getSelection(), spec.variables));
  return result;
}

ContrastResult contrastHeatMaps(const Analysis& analysis, const ContrastSpec& spec, const Progress& progress) {
  const std::vector<SelectedViewing> viewings = analysis.getSelection().listViewings();
  ContrastResult result = startContrast(analysis, spec, viewings);
  const auto has_fixation = [&](std::size_t index) {
    const SelectedViewing& viewing = viewings[index];
    return !viewing.getScanpath().fixations.empty() ||
           !viewing.image->sources[viewing.scanpath_index].carry_over.empty();
  };
  if (std::ranges::none_of(result.design.source_indices, has_fixation))
    throw Error("too few trials: no included trial has a fixation in the analysed time");
  result.measure_label = result.value_label = "gaze density";
  const auto get_viewing = [&](std::size_t trial_index) { return viewings[result.design.source_indices[trial_index]]; };
  const ViewedImage& first_image = *get_viewing(0).image;
  const Size size_px = first_image.stimulus->size_px;
  const Density empty_density(size_px, requirePxPerDegree(first_image));
  if (result.design.images.size() > 1) {
    result.warnings.push_back(
        std::format("The maps pool {} by relative position. Choose one image to test its objects.",
                    formatCount(result.design.images.size(), "image")));
  }
  const auto read_trial = [&](std::size_t trial_index, std::span<float> values, std::span<float> weights) {
    Density density = empty_density;
    addViewingDensity(density, get_viewing(trial_index), size_px);
    density.normalise();
    std::ranges::copy(density.getCells(), values.begin());
    std::ranges::fill(weights, density.getMaxMagnitude() > 0 ? 1.0F : 0.0F);
  };
  runClusterTests(result, analysis, {empty_density.getCells().size(), read_trial}, empty_density.getGridSize().width,
                  progress);
  const FactorialDesign& design = result.design.factorial;
  HeatMapDetails details{*first_image.stimulus, std::vector(design.getCellCount(), empty_density)};
  for (std::size_t index = 0; index < design.getTrials().size(); ++index)
    addViewingDensity(details.densities[design.getTrials()[index].cell_index], get_viewing(index), size_px);
  for (Density& density : details.densities) density.normalise();
  result.details = std::move(details);
  return result;
}

}  // namespace gazewright::analysis
