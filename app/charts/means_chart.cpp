#include "app/charts/means_chart.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <memory>
#include <numbers>
#include <optional>
#include <ranges>
#include <utility>

#include "app/charts/legend.h"
#include "app/charts/plot_axes.h"

namespace gazewright::app {
namespace {

// On the x axis, each condition has a width of 1.
class MeansPainter {
 public:
  MeansPainter(std::vector<analysis::MeanGroup> groups, std::vector<std::string> subjects, const QString& value_title)
      : groups_(std::move(groups)), subjects_(std::move(subjects)) {
    constexpr double kGroupGap = 0.5;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    const auto include_value = [&](double value) {
      low = std::min(low, value);
      high = std::max(high, value);
    };
    for (const analysis::MeanGroup& group : groups_) {
      const double left = group_lefts_.emplace_back(group_lefts_.empty() ? 0 : axes_.x.high + kGroupGap);
      axes_.x.high = left + static_cast<double>(group.conditions.size());
      for (const analysis::ConditionMean& condition : group.conditions) {
        std::ranges::for_each(std::views::values(condition.mean_by_subject), include_value);
        const auto [ci_low, ci_high] = condition.interval.value_or(std::pair(condition.mean, condition.mean));
        include_value(ci_low);
        include_value(ci_high);
      }
    }
    const double padding = high > low ? 0.06 * (high - low) : 1;
    axes_.x.has_ticks = false;
    axes_.y = {value_title, low - padding, high + padding};
    for (const analysis::ConditionMean& condition : groups_.front().conditions)
      legend_.push_back({toQString(condition.label), getSeriesColour(legend_.size())});
  }

  [[nodiscard]] double getWidthInConditions() const { return axes_.x.high; }

  void drawFigure(QPainter& painter, const QRectF& area, const Palette& palette) const {
    const QRectF plot = computePlotRect(area);
    if (plot.isEmpty()) return;
    axes_.drawAxes(painter, plot, palette);
    const double condition_width = plot.width() / axes_.x.high;
    const bool has_legend = needsLegend(area);
    for (const auto& [group, left] : std::views::zip(groups_, group_lefts_)) {
      drawSubjects(painter, plot, group, left, palette);
      const QRectF first_box(axes_.mapToPlot(plot, left, 0).x(), plot.bottom() + 5, condition_width, 16);
      painter.setFont(makeFigureFont());
      for (std::size_t index = 0; index < group.conditions.size(); ++index) {
        drawMean(painter, plot, group.conditions[index], left + static_cast<double>(index), palette);
        if (has_legend) continue;
        drawLabel(painter, first_box.translated(static_cast<double>(index) * condition_width, 0), Qt::AlignHCenter,
                  toQString(group.conditions[index].label), palette.foreground);
      }
      painter.setFont(makeFigureFont(12, QFont::DemiBold));
      const double extra_width = condition_width * static_cast<double>(group.conditions.size() - 1);
      drawLabel(painter, first_box.adjusted(-8, 0, extra_width + 8, 0).translated(0, has_legend ? 0 : 18),
                Qt::AlignHCenter, toQString(group.label), palette.foreground);
    }
    if (has_legend) drawLegend(painter, {QPointF(plot.left(), area.top()), area.bottomRight()}, legend_, palette);
  }

  [[nodiscard]] std::optional<Figure::HitTarget> hitTest(QPointF point, const QRectF& area) const {
    double min_distance_px = 6;
    std::optional<Figure::HitTarget> target;
    const QRectF plot = computePlotRect(area);
    for (const auto& [group, left] : std::views::zip(groups_, group_lefts_)) {
      for (std::size_t index = 0; index < group.conditions.size(); ++index) {
        for (const auto& [subject, mean] : group.conditions[index].mean_by_subject) {
          const double distance_px = QLineF(point, mapSubjectMean(plot, left, index, subject, mean)).length();
          if (distance_px >= min_distance_px) continue;
          min_distance_px = distance_px;
          target = {toQString(std::format("{}, {}: {:.4g}", subjects_[subject], group.conditions[index].label, mean))};
        }
      }
    }
    return target;
  }

 private:
  // Returns whether the conditions' labels are too wide to go below them.
  [[nodiscard]] bool needsLegend(const QRectF& area) const {
    const auto labels = legend_ | std::views::transform(&LegendEntry::text) | std::ranges::to<QStringList>();
    return measureMaxLabelWidth(labels, HUGE_VAL) + 4 > PlotAxes::computePlotRect(area).width() / axes_.x.high;
  }

  [[nodiscard]] QRectF computePlotRect(const QRectF& area) const {
    const QRectF plot = PlotAxes::computePlotRect(area);
    return needsLegend(area) ? plot.adjusted(0, 0, 0, 14 - computeLegendHeight(legend_, plot.width())) : plot;
  }

  // A subject has the same horizontal offset in every condition. Multiples of the golden ratio spread them evenly.
  [[nodiscard]] QPointF mapSubjectMean(const QRectF& plot, double group_left, std::size_t condition_index,
                                       std::size_t subject, double mean) const {
    const double jitter = std::fmod(static_cast<double>(subject) * std::numbers::phi + 0.5, 1) - 0.5;
    const double jitter_width = std::min(0.5, 70 * axes_.x.high / plot.width());
    return axes_.mapToPlot(plot, group_left + static_cast<double>(condition_index) + 0.5 + jitter_width * jitter, mean);
  }

  void drawSubjects(QPainter& painter, const QRectF& plot, const analysis::MeanGroup& group, double left,
                    const Palette& palette) const {
    const bool is_crowded = subjects_.size() > 40;
    painter.setPen(QPen(applyAlpha(palette.muted, is_crowded ? 22 : 60), 1));
    for (std::size_t index = 1; index < group.conditions.size(); ++index) {
      for (const auto& [subject, mean] : group.conditions[index].mean_by_subject) {
        const auto previous = group.conditions[index - 1].mean_by_subject.find(subject);
        if (previous == group.conditions[index - 1].mean_by_subject.end()) continue;
        painter.drawLine(mapSubjectMean(plot, left, index - 1, subject, previous->second),
                         mapSubjectMean(plot, left, index, subject, mean));
      }
    }
    painter.setPen(Qt::NoPen);
    const double radius_px = is_crowded ? 2.4 : 3.2;
    for (std::size_t index = 0; index < group.conditions.size(); ++index) {
      painter.setBrush(applyAlpha(getSeriesColour(index), 160));
      for (const auto& [subject, mean] : group.conditions[index].mean_by_subject)
        painter.drawEllipse(mapSubjectMean(plot, left, index, subject, mean), radius_px, radius_px);
    }
  }

  void drawMean(QPainter& painter, const QRectF& plot, const analysis::ConditionMean& condition, double left,
                const Palette& palette) const {
    if (condition.mean_by_subject.empty()) return;
    const auto draw_bar = [&](double value, double half_width_px, double thickness_px) {
      const QPointF centre = axes_.mapToPlot(plot, left + 0.5, value);
      painter.setPen(QPen(palette.foreground, thickness_px, Qt::SolidLine, Qt::FlatCap));
      painter.drawLine(centre - QPointF(half_width_px, 0), centre + QPointF(half_width_px, 0));
      return centre;
    };
    draw_bar(condition.mean, std::min(24.0, 0.35 * plot.width() / axes_.x.high), 2.5);
    if (condition.interval)
      painter.drawLine(draw_bar(condition.interval->first, 6, 1.5), draw_bar(condition.interval->second, 6, 1.5));
  }

  std::vector<analysis::MeanGroup> groups_;
  std::vector<std::string> subjects_;
  std::vector<double> group_lefts_;
  PlotAxes axes_;
  std::vector<LegendEntry> legend_;
};

}  // namespace

Figure makeMeansFigure(std::vector<analysis::MeanGroup> groups, std::vector<std::string> subjects,
                       const QString& value_title) {
  if (groups.empty()) return {};
  const auto content = std::make_shared<const MeansPainter>(std::move(groups), std::move(subjects), value_title);
  return makeFigure(content, {std::clamp(100 + 60 * content->getWidthInConditions(), 560.0, 1100.0), 380}, 240);
}

}  // namespace gazewright::app
