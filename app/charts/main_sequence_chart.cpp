#include "app/charts/main_sequence_chart.h"

#include <QPolygonF>
#include <algorithm>
#include <cmath>
#include <format>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "analysis/selection/series_label.h"
#include "app/charts/legend.h"
#include "app/charts/plot_axes.h"
#include "core/base/descriptive_statistics.h"
#include "core/base/text.h"

namespace gazewright::app {
namespace {

struct MainSequencePlot {
  struct Series {
    std::vector<Point> points;
    std::optional<analysis::MainSequence::PowerLaw> fit;
    QColor colour;
  };

  std::vector<Series> series;
  std::vector<LegendEntry> legend;
  PlotAxes axes;

  void drawFigure(QPainter& painter, const QRectF& area, const Palette& palette) const {
    constexpr int kCurveStepCount = 60;
    QRectF plot = PlotAxes::computePlotRect(area);
    plot.adjust(0, 0, 0, -computeLegendHeight(legend, area.right() - plot.left()));
    if (plot.isEmpty()) return;
    axes.drawAxes(painter, plot, palette);
    painter.save();
    painter.setClipRect(plot);
    painter.setPen(Qt::NoPen);
    for (const Series& cell : series) {
      painter.setBrush(applyAlpha(cell.colour, cell.points.size() > 500 ? 70 : 140));
      for (const Point point : cell.points) painter.drawEllipse(axes.mapToPlot(plot, point.x, point.y), 2.2, 2.2);
    }
    for (const Series& cell : series) {
      if (!cell.fit) continue;
      const auto [low, high] = std::ranges::minmax(cell.points | std::views::transform(&Point::x));
      QPolygonF curve;
      for (int step = 0; step <= kCurveStepCount; ++step) {
        const double amplitude_deg = std::lerp(low, high, 1.0 * step / kCurveStepCount);
        curve << axes.mapToPlot(plot, amplitude_deg,
                                cell.fit->coefficient * std::pow(amplitude_deg, cell.fit->exponent));
      }
      painter.setPen(QPen(palette.background, 4));
      painter.drawPolyline(curve);
      painter.setPen(QPen(cell.colour, 2));
      painter.drawPolyline(curve);
    }
    painter.restore();
    drawLegend(painter, {QPointF(plot.left(), area.top()), area.bottomRight()}, legend, palette);
  }
};

std::string formatMainSequenceLabel(const std::string& cell_label, const analysis::MainSequence& sequence) {
  std::string label = (cell_label.empty() ? "" : cell_label + ": ") + formatCount(sequence.points.size(), "saccade");
  if (sequence.fit) label += std::format(", {:.3g} × A^{:.2f}", sequence.fit->coefficient, sequence.fit->exponent);
  return label;
}

// A few artefacts must not compress the plot.
double computeAxisEnd(const MainSequencePlot& plot, double Point::* coordinate) {
  std::vector values(std::from_range, plot.series | std::views::transform(&MainSequencePlot::Series::points) |
                                          std::views::join | std::views::transform(coordinate));
  const double max_value = std::ranges::max(values);
  return 1.05 * std::min(max_value, 1.3 * computeQuantile(std::move(values), 0.99));
}

}  // namespace

Figure makeMainSequenceFigure(const analysis::Split& split, std::span<const analysis::MainSequence> sequences) {
  constexpr std::size_t kMaxPointCount = 4000;
  const auto first = std::ranges::find_if(sequences, [](const auto& sequence) { return !sequence.points.empty(); });
  if (first == sequences.end()) return {};
  const auto plot = std::make_shared<MainSequencePlot>();
  for (std::size_t index = 0; index < sequences.size(); ++index) {
    const analysis::MainSequence& sequence = sequences[index];
    if (sequence.points.empty() || sequence.measure != first->measure) continue;
    const auto stride = static_cast<std::ptrdiff_t>(1 + sequence.points.size() * sequences.size() / kMaxPointCount);
    plot->series.push_back(
        {{std::from_range, sequence.points | std::views::stride(stride)}, sequence.fit, getSeriesColour(index)});
    plot->legend.push_back({toQString(formatMainSequenceLabel(analysis::formatSeriesLabel(split, index), sequence)),
                            getSeriesColour(index)});
  }
  const bool has_velocities = first->measure == analysis::MainSequence::Measure::PeakVelocity;
  plot->axes = {
      {"Saccade amplitude A (°)", 0, computeAxisEnd(*plot, &Point::x)},
      {has_velocities ? "Peak velocity (°/s)" : "Saccade duration (ms)", 0, computeAxisEnd(*plot, &Point::y)}};
  return makeFigure(plot, {640, 400}, 260);
}

}  // namespace gazewright::app
