#include "app/charts/time_course_chart.h"

#include <QPolygonF>
#include <QStringList>
#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <memory>
#include <ranges>
#include <utility>

#include "app/charts/legend.h"
#include "app/charts/plot_axes.h"

namespace gazewright::app {
namespace {

// Returns `values` without the bins that fewer than half of the subjects of `series` have.
analysis::BinValues removeSparseBins(analysis::BinValues values, const analysis::TimeCourseSummary::Series& series) {
  for (auto [value, count] : std::views::zip(values, series.subject_counts)) {
    if (2 * count < series.subject_means.size()) value.reset();
  }
  return values;
}

class TimeCoursePainter {
 public:
  TimeCoursePainter(analysis::TimeCourseSummary summary, TimeCourseStyle style)
      : summary_(std::move(summary)), style_(std::move(style)) {
    constexpr std::array kOriginNames{"the screen's onset", "the response", "the screen's offset"};
    const analysis::TimeBins& bins = summary_.bins;
    axes_.x = {QString("Time from %1 (ms)").arg(kOriginNames.at(std::to_underlying(bins.origin))), bins.from_ms,
               bins.getStartMs(bins.count)};
    const auto [low, high] = style_.value_range.value_or(computeValueRange(summary_, style_.show_subjects));
    axes_.y = {toQString(summary_.value_label), low, high};
    std::size_t subject_count = 0;
    for (const Series& series : summary_.series) {
      subject_count = std::max(subject_count, series.subject_means.size());
      if (series.label.empty()) continue;
      legend_.push_back({toQString(std::format("{} (n = {})", series.label, series.subject_means.size())),
                         getColour(series), LegendEntry::Marker::Line});
    }
    if (subject_count <= 1) {
      note_ = "Mean over one subject's trials";
    } else {
      note_ = legend_.empty() ? QString("Mean over %1 subjects, with 95% CI").arg(subject_count)
                              : "Mean over subjects, with 95% CI";
    }
    const auto has_sparse_bins = [](const Series& series) {
      return removeSparseBins(series.mean, series) != series.mean;
    };
    if (std::ranges::any_of(summary_.series, has_sparse_bins)) note_ += "; dotted: under half of them";
  }

  void drawFigure(QPainter& painter, const QRectF& area, const Palette& palette) const {
    const QRectF plot = computePlotRect(area);
    if (plot.isEmpty()) return;
    const QRectF header(plot.left(), area.top(), plot.width(), kHeaderHeight - 2);
    painter.setFont(makeFigureFont(11));
    const double note_width = painter.fontMetrics().horizontalAdvance(note_) + 12;
    drawLabel(painter, header, Qt::AlignRight, note_, palette.muted);
    painter.setFont(makeFigureFont(12, QFont::DemiBold));
    drawLabel(painter, header.adjusted(0, 0, -note_width, 0), Qt::AlignLeft, style_.title, palette.foreground);
    axes_.drawAxes(painter, plot, palette);
    painter.save();
    painter.setClipRect(plot.adjusted(0, -1, 0, 1));
    drawZeroLines(painter, plot, palette);
    for (const TimeMark& mark : style_.marks) drawMark(painter, plot, mark, palette);
    for (const Series& series : summary_.series) drawSpread(painter, plot, series);
    for (const Series& series : summary_.series) {
      drawValues(painter, plot, series.mean, QPen(getColour(series), 1, Qt::DotLine));
      drawValues(painter, plot, removeSparseBins(series.mean, series), QPen(getColour(series), 2));
    }
    painter.restore();
    drawLegend(painter, {QPointF(plot.left(), area.top()), area.bottomRight()}, legend_, palette);
  }

  [[nodiscard]] std::optional<Figure::HitTarget> hitTest(QPointF point, const QRectF& area) const {
    const QRectF plot = computePlotRect(area);
    if (plot.isEmpty() || !plot.contains(point)) return std::nullopt;
    const analysis::TimeBins& bins = summary_.bins;
    const double position = (point.x() - plot.left()) / plot.width() * static_cast<double>(bins.count);
    const std::size_t bin = std::min(static_cast<std::size_t>(position), bins.count - 1);
    std::string text = std::format("{:g} to {:g} ms", bins.getStartMs(bin), bins.getStartMs(bin + 1));
    for (const Series& series : summary_.series) {
      if (!series.mean[bin]) continue;
      text += std::format("\n{}: {:.3g} (n = {})", series.label.empty() ? "Mean" : series.label, *series.mean[bin],
                          series.subject_counts[bin]);
    }
    return Figure::HitTarget{.text = toQString(text), .column_index = bin};
  }

 private:
  using Series = analysis::TimeCourseSummary::Series;
  static constexpr double kHeaderHeight = 18;

  [[nodiscard]] static QColor getColour(const Series& series) { return getSeriesColour(series.cell_index); }

  [[nodiscard]] QRectF computePlotRect(const QRectF& area) const {
    const QRectF plot = PlotAxes::computePlotRect(area.adjusted(0, kHeaderHeight, 0, 0));
    return plot.adjusted(0, 0, 0, -computeLegendHeight(legend_, area.right() - plot.left()));
  }

  // Calls draw_run(points) for each run of bins in which `values` has no gap. A point is at its bin's centre.
  void forEachRun(const QRectF& plot, const analysis::BinValues& values, const auto& draw_run) const {
    QPolygonF points;
    for (std::size_t bin = 0; bin <= values.size(); ++bin) {
      if (bin < values.size() && values[bin]) {
        points << axes_.mapToPlot(plot, summary_.bins.getStartMs(bin) + summary_.bins.bin_ms / 2, *values[bin]);
      } else if (!points.empty()) {
        draw_run(std::exchange(points, {}));
      }
    }
  }

  void drawValues(QPainter& painter, const QRectF& plot, const analysis::BinValues& values, const QPen& pen) const {
    painter.setPen(pen);
    painter.setBrush(pen.color());
    forEachRun(plot, values, [&](const QPolygonF& points) {
      points.size() == 1 ? painter.drawEllipse(points.front(), pen.widthF(), pen.widthF())
                         : painter.drawPolyline(points);
    });
  }

  void drawSpread(QPainter& painter, const QRectF& plot, const Series& series) const {
    if (style_.show_subjects) {
      const QPen pen(applyAlpha(getColour(series), series.subject_means.size() > 30 ? 35 : 70), 1);
      for (const analysis::BinValues& means : series.subject_means) drawValues(painter, plot, means, pen);
    }
    std::vector<QPolygonF> bands;
    forEachRun(plot, removeSparseBins(series.ci_low, series),
               [&](const QPolygonF& points) { bands.push_back(points); });
    std::size_t band_index = 0;
    painter.setPen(Qt::NoPen);
    painter.setBrush(applyAlpha(getColour(series), 50));
    forEachRun(plot, removeSparseBins(series.ci_high, series), [&](QPolygonF points) {
      std::ranges::reverse(points);
      painter.drawPolygon(bands.at(band_index++) << points);
    });
  }

  void drawZeroLines(QPainter& painter, const QRectF& plot, const Palette& palette) const {
    const QPointF origin = axes_.mapToPlot(plot, 0, 0);
    painter.setPen(QPen(palette.muted, 1, Qt::DashLine));
    if (axes_.x.low < 0 && axes_.x.high > 0)
      painter.drawLine(QLineF(origin.x(), plot.top(), origin.x(), plot.bottom()));
    if (axes_.y.low < 0) painter.drawLine(QLineF(plot.left(), origin.y(), plot.right(), origin.y()));
  }

  void drawMark(QPainter& painter, const QRectF& plot, const TimeMark& mark, const Palette& palette) const {
    const QRectF box(QPointF(axes_.mapToPlot(plot, mark.interval.from_ms, 0).x(), plot.top()),
                     QPointF(axes_.mapToPlot(plot, mark.interval.to_ms, 0).x(), plot.bottom()));
    painter.fillRect(QRectF(box.left(), box.bottom() - 5, box.width(), 4),
                     mark.is_emphasised ? palette.foreground : applyAlpha(palette.muted, 110));
    if (!mark.is_emphasised) return;
    painter.fillRect(box, applyAlpha(palette.muted, 28));
    painter.setFont(makeFigureFont(11));
    const QRectF label_box(0, 0, painter.fontMetrics().horizontalAdvance(mark.label) + 4, 16);
    drawLabel(painter, centreWithin(label_box, {box.center().x(), box.top() + 9}, plot), Qt::AlignHCenter, mark.label,
              palette.foreground);
  }

  analysis::TimeCourseSummary summary_;
  TimeCourseStyle style_;
  PlotAxes axes_;
  std::vector<LegendEntry> legend_;
  QString note_;
};

}  // namespace

ValueRange computeValueRange(const analysis::TimeCourseSummary& summary, bool show_subjects) {
  constexpr double kPaddingFraction = 0.06;
  ValueRange range;
  const auto include_value = [&](std::optional<double> value) {
    range = {std::min(range.low, value.value_or(0)), std::max(range.high, value.value_or(0))};
  };
  for (const analysis::TimeCourseSummary::Series& series : summary.series) {
    std::ranges::for_each(removeSparseBins(series.mean, series), include_value);
    if (show_subjects) std::ranges::for_each(series.subject_means | std::views::join, include_value);
    // The interval of two subjects, or of a sparse bin, is so wide that it would flatten the rest.
    for (const auto& [low, high, count] : std::views::zip(series.ci_low, series.ci_high, series.subject_counts)) {
      if (count <= 2 || 2 * count < series.subject_means.size()) continue;
      include_value(low);
      include_value(high);
    }
  }
  const double padding = range.high > range.low ? kPaddingFraction * (range.high - range.low) : 1;
  return {range.low < 0 ? range.low - padding : 0, range.high + padding};
}

Figure makeTimeCourseFigure(analysis::TimeCourseSummary summary, TimeCourseStyle style) {
  const auto has_mean = [](const analysis::TimeCourseSummary::Series& series) {
    return std::ranges::any_of(series.mean, [](const auto& mean) { return mean.has_value(); });
  };
  if (std::ranges::none_of(summary.series, has_mean)) return {};
  return makeFigure(std::make_shared<const TimeCoursePainter>(std::move(summary), std::move(style)), {640, 400}, 220);
}

}  // namespace gazewright::app
