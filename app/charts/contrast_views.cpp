#include "app/charts/contrast_views.h"

#include <QImage>
#include <algorithm>
#include <format>
#include <memory>
#include <ranges>
#include <utility>
#include <variant>
#include <vector>

#include "analysis/contrasts/contrast_text.h"
#include "app/charts/figure_grid.h"
#include "app/charts/matrix.h"
#include "app/charts/means_chart.h"
#include "app/charts/stimulus_views.h"
#include "app/charts/time_course_chart.h"

namespace gazewright::app {
namespace {

// Returns the tests of effects, without those of pairs of conditions.
auto listEffectTests(const analysis::ContrastResult& result) {
  return result.permutation_tests | std::views::filter([](const auto& test) { return !test.level_pair; });
}

QString formatCondition(const analysis::FactorialDesign& design, std::size_t cell_index) {
  return toQString(design.formatCell(cell_index, design.getAllFactors()));
}

Figure makeContrastMeansFigure(const analysis::ContrastResult& result) {
  std::vector<analysis::MeanGroup> groups = result.mean_groups;
  if (groups.size() == 1 && groups.front().label.empty()) groups.front().label = result.spec.variables.front();
  return makeMeansFigure(std::move(groups), result.design.subjects,
                         toQString(analysis::capitaliseText(result.value_label)));
}

Figure makeTransitionContrastFigure(const analysis::ContrastResult& result,
                                    const analysis::TransitionDetails& details) {
  MatrixStyle style{.row_title = "from", .column_title = "to", .value_title = "Transition probability", .scale_max = 1};
  for (const analysis::PermutationResult& test : listEffectTests(result)) {
    for (const auto& [cell, outcome] : std::views::zip(details.cells, test.cells)) {
      if (outcome.p_value < analysis::kSignificanceLevel) style.outlined_cells.insert(cell);
    }
  }
  std::vector<TitledFigure> panels;
  panels.reserve(details.matrices.size());
  for (const analysis::LabelledMatrix& matrix : details.matrices)
    panels.push_back({formatCondition(result.design.factorial, panels.size()), makeMatrixFigure(matrix, style)});
  const std::size_t column_count = panels.size() == 3 ? 3 : 2;
  Figure figure = stackFigures(makeContrastMeansFigure(result), arrangeFigures(std::move(panels), column_count));
  figure.min_height = qRound(0.85 * figure.size.height());
  return figure;
}

// Each effect has a panel with its own clusters.
Figure makeCourseContrastFigure(const analysis::ContrastResult& result, const analysis::TimeCourseSummary& summary) {
  const analysis::FactorialDesign& design = result.design.factorial;
  std::vector<TitledFigure> panels;
  for (const analysis::PermutationResult& test : listEffectTests(result)) {
    TimeCourseStyle style{.show_subjects = true};
    for (const analysis::Cluster& cluster : test.clusters) {
      style.marks.push_back({{summary.bins.getStartMs(cluster.feature_indices.front()),
                              summary.bins.getStartMs(cluster.feature_indices.back() + 1)},
                             toQString(analysis::formatPValue(cluster.p_value)),
                             cluster.p_value < analysis::kSignificanceLevel});
    }
    panels.push_back({design.getFactors().size() > 1 ? toQString(design.formatEffect(test.effect)) : "",
                      makeTimeCourseFigure(summary, std::move(style))});
  }
  return arrangeFigures(std::move(panels), 1);
}

PixelMask makeClusterMask(const analysis::Cluster& cluster, Size grid, Size image_px) {
  PixelMask mask;
  for (const std::size_t cell : cluster.feature_indices) {
    const int row = static_cast<int>(cell) / grid.width;
    const int column = static_cast<int>(cell) % grid.width;
    const int left = column * image_px.width / grid.width;
    for (int y = row * image_px.height / grid.height; y < (row + 1) * image_px.height / grid.height; ++y)
      mask.runs.push_back({y, left, (column + 1) * image_px.width / grid.width - left});
  }
  std::ranges::sort(mask.runs);
  return mask;
}

Figure makeHeatContrastFigure(const analysis::ContrastResult& result, const analysis::HeatMapDetails& details) {
  const analysis::FactorialDesign& design = result.design.factorial;
  const Size size_px = details.stimulus.size_px;
  Scene scene;
  if (result.design.images.size() == 1) {
    Cache image_cache;
    scene.pyramid = loadScene(details.stimulus, image_cache).pyramid;
  } else {
    QImage background(size_px.width, size_px.height, QImage::Format_RGB32);
    background.fill(Qt::darkGray);
    scene.pyramid = std::make_shared<const ImagePyramid>(ImagePyramid{{background}});
  }
  double peak = 0;
  for (const analysis::Density& density : details.densities) peak = std::max(peak, density.getMaxMagnitude());
  const ColourScale scale{ColourScale::Ramp::Heat, 0, peak > 0 ? peak : 1, "Gaze (% per square degree)"};
  scene.colour_scale = scale;
  for (const analysis::Density& density : details.densities | std::views::take(kMaxPanels))
    scene.panels.push_back({formatCondition(design, scene.panels.size()), renderDensityOverlay(density, scale)});
  for (const analysis::PermutationResult& test : listEffectTests(result)) {
    for (const analysis::Cluster& cluster : test.clusters) {
      if (cluster.p_value >= analysis::kSignificanceLevel) continue;
      const std::string prefix = design.getFactors().size() > 1 ? design.formatEffect(test.effect) + ": " : "";
      scene.aois.emplace_back(Aoi{.name = prefix + analysis::formatPValue(cluster.p_value),
                                  .region = makeClusterMask(cluster, details.densities.front().getGridSize(), size_px)},
                              size_px);
    }
  }
  return makeSceneFigure(std::move(scene));
}

}  // namespace

Figure makeContrastFigure(const analysis::ContrastResult& result) {
  Figure figure;
  if (const auto* transitions = std::get_if<analysis::TransitionDetails>(&result.details)) {
    figure = makeTransitionContrastFigure(result, *transitions);
  } else if (const auto* course = std::get_if<analysis::TimeCourseSummary>(&result.details)) {
    figure = makeCourseContrastFigure(result, *course);
  } else if (const auto* maps = std::get_if<analysis::HeatMapDetails>(&result.details)) {
    figure = makeHeatContrastFigure(result, *maps);
  } else {
    figure = makeContrastMeansFigure(result);
  }
  figure.footnote = toQString(
      std::format("{}.{}", result.spec.formatTitle(), result.is_simulated ? " Includes simulated subjects." : ""));
  return figure;
}

std::string formatContrastCaption(const analysis::ContrastResult& result) {
  if (std::holds_alternative<analysis::ModelDetails>(result.details))
    return "Dots are single subjects, averaged over their trials. Bars are the model's means with 95% CIs.";
  if (std::holds_alternative<analysis::TransitionDetails>(result.details))
    return "Dots are single subjects in the cells that differ most. Bars and matrices are means over subjects, and "
           "framed cells differ.";
  if (std::holds_alternative<analysis::TimeCourseSummary>(result.details))
    return "Thin lines are single subjects. Bars above the time axis are clusters, and the shaded ones are "
           "significant.";
  if (std::holds_alternative<analysis::HeatMapDetails>(result.details))
    return "Each condition's gaze, pooled over its fixations by duration. Significant clusters are outlined.";
  return "Dots are single subjects, averaged over their pairs of scanpaths. Bars are means over all pairs.";
}

}  // namespace gazewright::app
