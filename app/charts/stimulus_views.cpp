#include "app/charts/stimulus_views.h"

#include <format>
#include <map>
#include <ranges>
#include <set>

#include "analysis/evaluation/transitions.h"
#include "analysis/metrics/sp.h"

namespace gazewright::app {
namespace {

constexpr std::size_t kMaxNumberedViewers = 4;

struct HeatPanel {
  QString title;
  analysis::Density density;
};

QString formatGroupTitle(const DisplayedViewers& subjects) {
  return subjects.size() == 1 ? subjects.front().label : toQString(formatCount(subjects.size(), "subject"));
}

HeatPanel computeHeatPanel(const ViewSource& source, const DisplayedViewers& group,
                           const analysis::HeatMapOptions& options) {
  const auto names = group | std::views::transform(&DisplayedViewer::name) | std::ranges::to<std::vector>();
  return {formatGroupTitle(group), analysis::computeGazeDensity(source.analysis, source.image_index, names, options)};
}

QString appendCellTitle(const QString& text, const QString& cell_title) {
  return cell_title.isEmpty() ? text : QString("%1 (%2)").arg(cell_title, text);
}

// Returns the panel that a Difference subtracts. If that is the first cell, it is removed from `panels`.
HeatPanel takeSubtractedPanel(const ViewSource& source, const HeatView& view, std::vector<HeatPanel>& panels) {
  if (source.analysis.isSplit() && !view.subtracted_viewer) {
    const std::vector<CellViewers> cells = source.groupSubjectsByCell();
    if (cells.size() < 2) throw Error("A difference needs selected subjects of two cells on this image.");
    if (!view.panel_per_subject) panels.erase(panels.begin());
    return {toQString(source.analysis.getSplit().cells[cells.front().cell_index].label),
            computeHeatPanel(source, cells.front().subjects, view.options).density};
  }
  DisplayedViewers subtracted_viewers = listViewers(source.analysis);
  std::erase_if(subtracted_viewers, [&](const DisplayedViewer& viewer) {
    if (!viewer.hasScanpath(source.getImage())) return true;
    return view.subtracted_viewer
               ? viewer.name != *view.subtracted_viewer
               : viewer.is_model || std::ranges::contains(source.viewers, viewer.name, &DisplayedViewer::name);
  });
  if (subtracted_viewers.empty())
    throw Error("No viewer to subtract. Deselect some subjects, or choose a subject or model above.");
  return computeHeatPanel(source, subtracted_viewers, view.options);
}

std::vector<HeatPanel> computeHeatPanels(const ViewSource& source, const HeatView& view) {
  std::vector<HeatPanel> panels;
  const auto add_panel = [&](const DisplayedViewers& group, const QString& cell_title) {
    if (panels.size() == kMaxPanels) return;
    HeatPanel& panel = panels.emplace_back(computeHeatPanel(source, group, view.options));
    panel.title = appendCellTitle(panel.title, cell_title);
  };
  for (const CellViewers& cell : source.groupSubjectsByCell()) {
    if (!view.panel_per_subject) {
      add_panel(cell.subjects, cell.title);
      continue;
    }
    for (const DisplayedViewer& subject : cell.subjects) add_panel({subject}, cell.title);
  }
  for (const DisplayedViewer& viewer : source.viewers) {
    if (viewer.is_model) add_panel({viewer}, "");
  }
  if (panels.empty()) throw Error("Select a model, or a subject with a scanpath on this image.");
  if (view.kind != HeatView::Kind::Difference) return panels;

  const HeatPanel subtracted_panel = takeSubtractedPanel(source, view, panels);
  for (HeatPanel& panel : panels) {
    panel.density.subtract(subtracted_panel.density);
    panel.title += " minus " + subtracted_panel.title;
  }
  return panels;
}

// Returns a panel per cell, with the subjects of that cell and with each model. `panel` has a layer for
// each of `viewers`.
std::vector<Panel> splitScanpathPanel(const ViewSource& source, const Panel& panel, const DisplayedViewers& viewers) {
  std::vector<Panel> panels;
  for (const CellViewers& cell : source.groupSubjectsByCell() | std::views::take(kMaxPanels)) {
    Panel& cell_panel = panels.emplace_back(Panel{cell.title});
    for (const auto& [layer, viewer] : std::views::zip(panel.paths, viewers)) {
      if (viewer.is_model || source.findCellIndex(viewer) == cell.cell_index) cell_panel.paths.push_back(layer);
    }
    for (ScanpathLayer& layer : cell_panel.paths) layer.is_numbered = cell_panel.paths.size() <= kMaxNumberedViewers;
  }
  return panels.empty() ? std::vector{panel} : panels;
}

// Returns the arrows between the AOIs of `stimulus`, the most frequent first. Their weights are counts.
std::vector<Arrow> makeTransitionArrows(const Stimulus& stimulus, const analysis::TransitionMatrix& matrix) {
  std::map<std::string, QPointF> centres;
  for (const Aoi& aoi : stimulus.aois) centres[aoi.name] = toQPointF(computeCentroid(aoi.region));
  std::vector<Arrow> arrows;
  for (const auto& [transition, count] : matrix.getCounts()) {
    if (!centres.contains(transition.first) || !centres.contains(transition.second)) continue;
    arrows.push_back(
        {centres[transition.first], centres[transition.second], static_cast<double>(count), QString::number(count)});
  }
  std::ranges::stable_sort(arrows, std::greater(), &Arrow::weight);
  return arrows;
}

std::vector<Panel> makeTransitionPanels(const ViewSource& source, const std::optional<std::string>& viewer) {
  const Stimulus& stimulus = *source.getImage().stimulus;
  const analysis::CodedImage& image = source.analysis.getImages()[source.image_index].coded;
  std::map<std::size_t, analysis::TransitionMatrix> matrix_by_cell;
  for (std::size_t index = 0; index < image.getSubjectPaths().size() && !viewer; ++index) {
    if (const auto cell_index = source.analysis.getSplit().findCellIndex({&source.getImage(), index}))
      matrix_by_cell[*cell_index].add(image.getSubjectPaths()[index], image.getStates()[analysis::Level::Object]);
  }
  if (matrix_by_cell.empty() || !source.analysis.isSplit()) {
    const auto matrix = analysis::poolTransitions(source.analysis, analysis::Level::Object, viewer, stimulus.getName());
    return {{.title = viewer ? toQString(*viewer) : "All subjects", .arrows = makeTransitionArrows(stimulus, matrix)}};
  }
  std::vector<Panel> panels;
  for (const auto& [cell_index, matrix] : matrix_by_cell | std::views::take(kMaxPanels)) {
    panels.push_back({.title = toQString(source.analysis.getSplit().formatCellTitle(cell_index)),
                      .arrows = makeTransitionArrows(stimulus, matrix)});
  }
  return panels;
}

}  // namespace

QImage renderDensityOverlay(const analysis::Density& density, const ColourScale& scale) {
  QImage overlay(density.getGridSize().width, density.getGridSize().height, QImage::Format_ARGB32);
  auto* pixel = reinterpret_cast<QRgb*>(overlay.bits());
  for (const float value : density.getCells()) {
    const double fraction = scale.normaliseValue(value);
    QColor colour = scale.getColour(value);
    if (scale.ramp == ColourScale::Ramp::Brightness) {
      colour = QColor(0, 0, 0, qRound(225 * square(1 - fraction)));
    } else {
      // The minimum opacity mutes the image, so that its colours are not mistaken for density values.
      const bool is_diverging = scale.ramp == ColourScale::Ramp::Diverging;
      const double strength = is_diverging ? std::abs(2 * fraction - 1) : fraction;
      colour.setAlphaF(static_cast<float>(std::lerp(is_diverging ? 0.55 : 0.3, 0.85, std::min(1.0, 3 * strength))));
    }
    *pixel++ = colour.rgba();
  }
  return overlay.convertToFormat(QImage::Format_ARGB32_Premultiplied);
}

LegendEntry DisplayedViewer::makeLegendEntry() const {
  return {label, colour, is_model ? LegendEntry::Marker::Square : LegendEntry::Marker::Circle};
}

bool DisplayedViewer::hasScanpath(const analysis::ViewedImage& image) const {
  return is_model ||
         std::ranges::contains(image.scanpaths, name, [](const Scanpath& path) { return path.viewer.formatLabel(); });
}

QString formatViewerLabel(const Scanpath& path) {
  return toQString(path.viewer.formatLabel()) + (path.kind == ViewerKind::Simulated ? " (simulated)" : "");
}

DisplayedViewers listViewers(const analysis::Analysis& analysis) {
  constexpr std::size_t kReservedModelColourCount = 3;
  std::set<std::string> simulated_names;
  for (const analysis::ViewedImage& image : analysis.getSelection().images) {
    for (const Scanpath& path : image.scanpaths) {
      if (path.kind == ViewerKind::Simulated) simulated_names.insert(path.viewer.formatLabel());
    }
  }
  DisplayedViewers viewers;
  for (const std::string& name : analysis.getSelection().getViewerNames()) {
    const std::size_t colour_index = viewers.size() % (kSeriesColourCount - kReservedModelColourCount);
    viewers.push_back({name, toQString(name) + (simulated_names.contains(name) ? " (simulated)" : ""),
                       getSeriesColour(colour_index == 0 ? 0 : colour_index + kReservedModelColourCount)});
  }
  for (std::size_t index = 0; const auto& model : analysis.getModels()) {
    viewers.push_back({model->getName(), toQString(model->getName()), getSeriesColour(++index), true});
  }
  return viewers;
}

QString formatFootnote(const analysis::Analysis& analysis) {
  const std::string time_window = analysis.getOptions().selection.formatTimeWindow();
  QStringList parts{analysis.getSelection().countSimulatedSubjects() > 0
                        ? toQString(analysis.getSelection().formatWarnings().front())
                        : "",
                    time_window.empty() ? "" : toQString(std::format("Fixations {}.", time_window))};
  if (const std::string filters = analysis.getOptions().selection.formatFilters(); !filters.empty())
    parts << toQString(std::format("Only {}.", filters));
  return parts.join(' ').simplified();
}

Scene ViewSource::makeEmptyScene() const {
  Scene scene = loadScene(*getImage().stimulus, image_cache);
  scene.footnote = formatFootnote(analysis);
  return scene;
}

std::optional<std::size_t> ViewSource::findCellIndex(const DisplayedViewer& viewer) const {
  const auto index = viewer.is_model ? std::nullopt : getImage().findScanpathIndex(viewer.name);
  return index ? analysis.getSplit().findCellIndex({&getImage(), *index, image_index}) : std::nullopt;
}

std::vector<CellViewers> ViewSource::groupSubjectsByCell() const {
  std::map<std::size_t, DisplayedViewers> subjects_by_cell;
  for (const DisplayedViewer& viewer : viewers) {
    if (const auto cell_index = findCellIndex(viewer)) subjects_by_cell[*cell_index].push_back(viewer);
  }
  std::vector<CellViewers> cells;
  cells.reserve(subjects_by_cell.size());
  for (auto& [cell_index, subjects] : subjects_by_cell)
    cells.push_back({cell_index, toQString(analysis.getSplit().formatCellTitle(cell_index)), std::move(subjects)});
  return cells;
}

Scene makeScanpathScene(const ViewSource& source, bool side_by_side, const analysis::PairReport* sp_pair) {
  Scene scene = source.makeEmptyScene();
  if (side_by_side && !source.viewers.empty()) scene.panels.clear();
  DisplayedViewers drawn_viewers;
  for (const DisplayedViewer& viewer : source.viewers) {
    if (scene.panels.size() == kMaxPanels) break;
    const auto coded_path = source.analysis.findScanpath(source.image_index, viewer.name);
    LegendEntry entry = viewer.makeLegendEntry();
    if (!coded_path) entry.text += ": no scanpath here";
    if (const auto cell_index = source.findCellIndex(viewer); cell_index && side_by_side)
      entry.text = appendCellTitle(entry.text, toQString(source.analysis.getSplit().formatCellTitle(*cell_index)));
    side_by_side ? void(scene.panels.push_back({entry.text})) : scene.legend.push_back(entry);
    if (!coded_path) continue;
    ScanpathLayer layer{.path = coded_path->path,
                        .colour = viewer.colour,
                        .is_numbered = side_by_side || source.viewers.size() <= kMaxNumberedViewers};
    if (sp_pair && viewer.name == sp_pair->a.viewer.formatLabel()) {
      layer.is_matched = sp_pair->is_matched;
    } else if (sp_pair) {
      layer.path = sp_pair->b_for_sp;
      layer.disc_radius_px = analysis::kSpRadiusDeg * sp_pair->a.px_per_degree.value_or(0);
    }
    scene.panels.back().paths.push_back(std::move(layer));
    drawn_viewers.push_back(viewer);
  }
  if (source.analysis.isSplit() && !side_by_side && !sp_pair)
    scene.panels = splitScanpathPanel(source, scene.panels.front(), drawn_viewers);
  return scene;
}

Scene makeFixationScene(const ViewSource& source) {
  Scene scene = source.makeEmptyScene();
  for (const Scanpath& path : source.getImage().scanpaths) {
    scene.panels[0].paths.push_back({.path = path, .colour = getSeriesColour(0), .is_numbered = false});
    for (Fixation& fixation : scene.panels[0].paths.back().path.fixations)
      fixation = {.position_px = fixation.position_px, .duration_ms = 0, .after_loss = true};
  }
  return scene;
}

Scene makeHeatScene(const ViewSource& source, const HeatView& view) {
  using enum ColourScale::Ramp;
  const std::vector<HeatPanel> panels = computeHeatPanels(source, view);
  double peak = 0;
  for (const HeatPanel& panel : panels) peak = std::max(peak, panel.density.getMaxMagnitude());
  peak = view.scale_max.value_or(peak > 0 ? peak : 1);
  const bool is_difference = view.kind == HeatView::Kind::Difference;
  Scene scene = source.makeEmptyScene();
  scene.aois.clear();
  scene.panels.clear();
  scene.colour_scale = {
      std::array{Heat, Brightness, Diverging}[static_cast<int>(view.kind)], is_difference ? -peak : 0, peak,
      toQString(std::format("{}% of {} per square degree (σ = {:g}°)", is_difference ? "Difference in " : "",
                            view.options.weight == analysis::Density::Weight::Duration ? "viewing time" : "fixations",
                            view.options.sigma_deg))};
  for (const HeatPanel& panel : panels) {
    ColourScale scale = *scene.colour_scale;
    if (view.normalise_per_panel && panel.density.getMaxMagnitude() > 0)
      scale = {scale.ramp, is_difference ? -panel.density.getMaxMagnitude() : 0, panel.density.getMaxMagnitude()};
    scene.panels.push_back({panel.title, renderDensityOverlay(panel.density, scale)});
  }
  if (view.normalise_per_panel)
    scene.colour_scale = {scene.colour_scale->ramp, is_difference ? -1.0 : 0.0, 1, "Share of each panel's own peak"};
  return scene;
}

Scene makeTransitionScene(const ViewSource& source, const std::optional<std::string>& viewer) {
  constexpr std::size_t kMaxArrows = 30;
  constexpr std::size_t kMaxLabels = 10;
  Scene scene = source.makeEmptyScene();
  scene.panels = makeTransitionPanels(source, viewer);
  std::size_t arrow_count = 0;
  double max_weight = 0;
  for (const Panel& panel : scene.panels) {
    arrow_count = std::max(arrow_count, panel.arrows.size());
    if (!panel.arrows.empty()) max_weight = std::max(max_weight, panel.arrows.front().weight);
  }
  for (Panel& panel : scene.panels) {
    panel.arrows.resize(std::min(panel.arrows.size(), kMaxArrows));
    for (Arrow& arrow : panel.arrows) arrow.weight /= max_weight;
    for (Arrow& arrow : panel.arrows | std::views::drop(kMaxLabels)) arrow.label.clear();
    // The widest arrows are drawn last, on top.
    std::ranges::reverse(panel.arrows);
  }
  const QString count_text = arrow_count > kMaxArrows
                                 ? QString("the %1 most frequent of %2").arg(kMaxArrows).arg(arrow_count)
                                 : QString(arrow_count == 0 ? "none" : "all");
  scene.legend = {
      {QString("Transitions between AOIs: %1").arg(count_text), getSeriesColour(1), LegendEntry::Marker::Line}};
  return scene;
}

}  // namespace gazewright::app
