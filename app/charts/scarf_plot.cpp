#include <algorithm>
#include <format>
#include <iterator>
#include <map>
#include <ranges>

#include "analysis/aoi/aoi_measures.h"
#include "analysis/evaluation/gaze_trace.h"
#include "app/charts/figure_grid.h"
#include "app/charts/stimulus_views.h"
#include "app/charts/time_axis.h"

namespace gazewright::app {
namespace {

struct ScarfPlot {
  struct Bar {
    double from = 0;
    double to = 0;
    std::size_t state_index = 0;
  };
  static constexpr double kRowHeight = 30;

  QStringList labels;
  std::vector<std::vector<Bar>> rows;
  std::vector<LegendEntry> states;
  bool use_time_axis = true;
  double axis_start = 0;
  double axis_end = 1;

  [[nodiscard]] TimeAxis makeTimeAxis(const QRectF& area) const {
    const double left = measureMaxLabelWidth(labels, 200) + 12;
    const double available_height = area.height() - computeLegendHeight(states, area.width() - left) - kAxisHeight - 20;
    const double height = std::min(available_height, 1.4 * kRowHeight * static_cast<double>(rows.size()));
    return {{area.left() + left, area.top(), area.width() - left - 14, height}, axis_start, axis_end};
  }

  [[nodiscard]] QRectF computeBarRect(const TimeAxis& time_axis, std::size_t row, const Bar& bar) const {
    const double row_pitch = time_axis.plot.height() / static_cast<double>(rows.size());
    return time_axis.mapToRect(bar.from, bar.to, time_axis.plot.top() + row_pitch * (static_cast<double>(row) + 0.1),
                               row_pitch * 0.8);
  }

  void drawFigure(QPainter& painter, const QRectF& area, const Palette& palette) const {
    const TimeAxis time_axis = makeTimeAxis(area);
    time_axis.drawAxis(painter, use_time_axis ? 1000 : 1, "", palette);
    drawLabel(painter, {time_axis.plot.left(), time_axis.plot.bottom() + kAxisHeight, time_axis.plot.width(), 18},
              Qt::AlignHCenter, use_time_axis ? "Time from the image's onset (s)" : "Visits", palette.foreground);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      painter.setFont(makeFigureFont());
      const QRectF row_rect = computeBarRect(time_axis, row, {});
      drawLabel(painter, {area.left(), row_rect.top(), time_axis.plot.left() - area.left() - 10, row_rect.height()},
                Qt::AlignRight, labels[static_cast<int>(row)], palette.foreground);
      painter.setFont(makeFigureFont(10));
      for (const Bar& bar : rows[row]) {
        const QRectF bar_rect = computeBarRect(time_axis, row, bar).adjusted(0, 0, -0.6, 0);
        const LegendEntry& state = states[bar.state_index];
        painter.fillRect(bar_rect, state.colour);
        if (bar_rect.width() > 26 || state.text.size() < bar_rect.width() / 8)
          drawLabel(painter, bar_rect.adjusted(2, 0, -2, 0), Qt::AlignHCenter, state.text,
                    getContrastingColour(state.colour));
      }
    }
    const double left = time_axis.plot.left();
    const double bottom = time_axis.plot.bottom() + kAxisHeight + 20 + computeLegendHeight(states, area.right() - left);
    drawLegend(painter, {QPointF(left, area.top()), QPointF(area.right(), bottom)}, states, palette);
  }

  [[nodiscard]] std::optional<Figure::HitTarget> hitTest(QPointF point, const QRectF& area) const {
    const TimeAxis time_axis = makeTimeAxis(area);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (const Bar& bar : rows[row]) {
        if (!computeBarRect(time_axis, row, bar).contains(point)) continue;
        return Figure::HitTarget{
            states[bar.state_index].text +
            (use_time_axis ? toQString(std::format("\n{:.0f} to {:.0f} ms", bar.from, bar.to)) : "")};
      }
    }
    return std::nullopt;
  }
};

// If `name` is a colour name, returns that colour. Otherwise cycles through the series colours, lighter in every second
// cycle.
QColor getStateColour(const std::string& name, std::size_t index, analysis::Level level) {
  if (name == analysis::kBackground) return kNeutralColour;
  if (level == analysis::Level::Colour && name != "white" && name != "transparent" &&
      QColor::isValidColorName(toQString(name))) {
    static const std::map<std::string, std::size_t> series_indices{
        {"blue", 0}, {"red", 1}, {"green", 2}, {"orange", 4}};
    return series_indices.contains(name) ? getSeriesColour(series_indices.at(name)) : QColor(toQString(name));
  }
  const QColor colour = getSeriesColour(level == analysis::Level::Colour ? 5 + index % 7 : index);
  return index / kSeriesColourCount % 2 == 0 ? colour
                                             : QColor::fromHslF(colour.hslHueF(), colour.hslSaturationF() * 0.7F, 0.8F);
}

// Appends a row for `viewer`, if it has a scanpath on the image.
void addScarfRow(const ViewSource& source, const DisplayedViewer& viewer, const analysis::States& states,
                 ScarfPlot& plot) {
  const auto coded_path = source.analysis.findScanpath(source.image_index, viewer.name);
  if (!coded_path) return;
  const analysis::ViewedImage& image = source.getImage();
  plot.labels.push_back(viewer.label);
  auto& bars = plot.rows.emplace_back();
  if (const auto index = image.findScanpathIndex(viewer.name); index && plot.use_time_axis) {
    for (const auto& part : analysis::collectCarryOver(image, coded_path->path, &image.sources[*index])) {
      const double onset_ms = part.onset_ms.value_or(0);
      bars.push_back({onset_ms, onset_ms + part.dwell_ms, states.state_by_object[part.object_index]});
    }
  }
  const std::vector<Fixation> fixations = analysis::fillMissingTimes(coded_path->path).fixations;
  for (const analysis::Visit& visit : coded_path->visits) {
    const Fixation& last_fixation = fixations[visit.first_fixation_index + visit.fixation_count - 1];
    const auto visit_index = static_cast<double>(bars.size());
    bars.push_back({plot.use_time_axis ? *fixations[visit.first_fixation_index].onset_ms : visit_index,
                    plot.use_time_axis ? *last_fixation.onset_ms + *last_fixation.duration_ms : visit_index + 1,
                    states.state_by_object[visit.object_index]});
  }
  if (!bars.empty()) plot.axis_end = std::max(plot.axis_end, bars.back().to);
}

}  // namespace

Figure makeScarfPlotFigure(const ViewSource& source, analysis::Level level, bool use_time_axis) {
  const analysis::States& states = source.analysis.getImages()[source.image_index].coded.getStates()[level];
  if (states.names.empty()) return {};
  ScarfPlot empty_plot{.use_time_axis = use_time_axis};
  if (use_time_axis) empty_plot.axis_start = source.analysis.getOptions().selection.from_ms.value_or(0);
  empty_plot.axis_end = empty_plot.axis_start + 1;
  for (const std::string& name : states.names) {
    empty_plot.states.push_back(
        {toQString(name), getStateColour(name, empty_plot.states.size(), level), LegendEntry::Marker::Square});
  }
  std::vector<CellViewers> cells = source.groupSubjectsByCell();
  if (cells.empty()) cells.emplace_back();
  std::vector plots(cells.size(), empty_plot);
  double axis_end = 0;
  for (auto [plot, cell] : std::views::zip(plots, cells)) {
    std::ranges::copy_if(source.viewers, std::back_inserter(cell.subjects), &DisplayedViewer::is_model);
    for (const DisplayedViewer& viewer : cell.subjects) addScarfRow(source, viewer, states, plot);
    axis_end = std::max(axis_end, plot.axis_end);
  }
  const double width = plots.size() == 1 ? 1000 : 640;
  std::vector<TitledFigure> panels;
  for (auto [plot, cell] : std::views::zip(plots, cells)) {
    if (plot.rows.empty()) continue;
    plot.axis_end = axis_end;
    const auto row_count = static_cast<double>(plot.rows.size());
    const double footer_height =
        computeLegendHeight(plot.states, width - 30 - measureMaxLabelWidth(plot.labels, 200)) + kAxisHeight + 40;
    panels.push_back({cell.title, makeFigure(std::make_shared<const ScarfPlot>(std::move(plot)),
                                             {width, ScarfPlot::kRowHeight * row_count + footer_height},
                                             qRound(17 * row_count + footer_height))});
  }
  Figure figure = arrangeFigures(std::move(panels), 2);
  figure.footnote = formatFootnote(source.analysis);
  return figure;
}

}  // namespace gazewright::app
