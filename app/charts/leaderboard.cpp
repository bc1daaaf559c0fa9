#include "app/charts/leaderboard.h"

#include <map>

#include "app/charts/legend.h"

namespace gazewright::app {
namespace {

constexpr double kRowHeight = 30;
constexpr double kHeaderHeight = 26;
constexpr double kFooterHeight = 50;

struct ScoreEstimate {
  double mean = 0;
  double low = 0;
  double high = 0;
};

struct ScorePanel {
  QString title;
  std::optional<double> chance;
  std::optional<double> ceiling;
  std::map<std::string, ScoreEstimate> estimates;  // Keyed by predictor name.
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
};

struct PredictorRow {
  std::string name;
  QColor colour;
};

class LeaderboardPainter {
 public:
  explicit LeaderboardPainter(const analysis::Leaderboard& leaderboard) {
    using enum analysis::MetricId;
    const std::map<analysis::MetricId, const char*> titles{{Sp, "Sp"},
                                                           {MpdObject, "MPD, objects (lower is better)"},
                                                           {ScanMatch, "ScanMatch"},
                                                           {Nss, "NSS"},
                                                           {Auc, "AUC-Judd"}};
    for (const analysis::Ranking& ranking : leaderboard.rankings) {
      if (titles.contains(ranking.metric)) addPanel(ranking, titles.at(ranking.metric));
    }
  }

  [[nodiscard]] double computeHeight(double row_height) const {
    return kHeaderHeight + kFooterHeight + 20 + row_height * static_cast<double>(rows_.size());
  }
  [[nodiscard]] bool empty() const { return panels_.empty(); }

  void drawFigure(QPainter& painter, const QRectF& area, const Palette& palette) const {
    const double label_width = measureMaxLabelWidth(labels_, 280) + 8;
    const double row_pitch =
        std::min(1.5 * kRowHeight, (area.height() - kHeaderHeight - kFooterHeight) / static_cast<double>(rows_.size()));
    const QRectF body_rect(area.left(), area.top() + kHeaderHeight, area.width(),
                           row_pitch * static_cast<double>(rows_.size()));
    for (int row = 0; row < labels_.size(); ++row) {
      const QRectF row_rect(body_rect.left(), body_rect.top() + row * row_pitch, body_rect.width(), row_pitch);
      if (row % 2 == 0) painter.fillRect(row_rect, applyAlpha(palette.grid, 110));
      drawLabel(painter, {row_rect.topLeft() + QPointF(4, 0), QSizeF(label_width, row_pitch)}, Qt::AlignLeft,
                labels_[row], palette.foreground);
    }
    const double panel_width = (body_rect.width() - label_width) / static_cast<double>(panels_.size());
    for (double panel_index = 0; const ScorePanel& panel : panels_) {
      drawPanel(painter, panel,
                {body_rect.left() + label_width + panel_width * panel_index++ + 14, body_rect.top(), panel_width - 20,
                 body_rect.height()},
                palette);
    }
    using enum LegendEntry::Marker;
    drawLegend(painter, {area.topLeft(), QPointF(area.right(), body_rect.bottom() + kFooterHeight)},
               {{"model", getSeriesColour(1)},
                {"people", getSeriesColour(0)},
                {"baseline", kBaselineColour},
                {"chance", palette.muted, Line},
                {"human ceiling", getSeriesColour(0), Line},
                {"mean over images, with 95% CI", getSeriesColour(1), Line}},
               palette);
  }

 private:
  static constexpr QColor kBaselineColour{0x8a, 0x96, 0xa0};

  void addRow(const analysis::RankingEntry& entry) {
    using enum analysis::PredictorRole;
    const bool is_human = entry.role == Ceiling || entry.role == TopAnchor;
    rows_.push_back(
        {entry.name, entry.role == Model ? getSeriesColour(1) : (is_human ? getSeriesColour(0) : kBaselineColour)});
    labels_.push_back(toQString(entry.name));
    if (const std::size_t fitted_count = entry.fitted_image_count.value_or(0); fitted_count > 0)
      labels_.back() += QString(" (fitted to %1 of %2 images)").arg(fitted_count).arg(entry.estimate.image_count);
  }

  void addPanel(const analysis::Ranking& ranking, const QString& title) {
    ScorePanel panel{title, ranking.chance, ranking.ceiling.mean};
    for (const analysis::RankingEntry& entry : ranking.entries) {
      if (!entry.estimate.mean || entry.kind == analysis::Predictor::Kind::Surrogate) continue;
      const double mean = *entry.estimate.mean;
      const ScoreEstimate estimate{mean, entry.estimate.ci_low.value_or(mean), entry.estimate.ci_high.value_or(mean)};
      panel.estimates[entry.name] = estimate;
      panel.low = std::min({panel.low, estimate.low, panel.chance.value_or(mean), panel.ceiling.value_or(mean)});
      panel.high = std::max({panel.high, estimate.high, panel.chance.value_or(mean), panel.ceiling.value_or(mean)});
      if (!std::ranges::contains(rows_, entry.name, &PredictorRow::name)) addRow(entry);
    }
    if (panel.estimates.empty()) return;
    const double padding = std::max(0.05 * (panel.high - panel.low), 1e-3);
    panel.low -= padding;
    panel.high += padding;
    panels_.push_back(std::move(panel));
  }

  void drawPanel(QPainter& painter, const ScorePanel& panel, const QRectF& box, const Palette& palette) const {
    const QRectF plot_rect = box.adjusted(0, 0, -34, 0);
    const auto map_to_x = [&](double value) {
      return plot_rect.left() + plot_rect.width() * (value - panel.low) / (panel.high - panel.low);
    };
    painter.setFont(makeFigureFont(11, QFont::DemiBold));
    drawLabel(painter, {box.left(), box.top() - kHeaderHeight, box.width() + 16, kHeaderHeight - 4}, Qt::AlignLeft,
              panel.title, palette.foreground);
    painter.setFont(makeFigureFont(11));
    painter.setPen(QPen(palette.muted, 1));
    painter.drawLine(plot_rect.bottomLeft(), plot_rect.bottomRight());
    for (const double tick : computeTicks(panel.low, panel.high, std::max(3.0, plot_rect.width() / 30))) {
      painter.drawLine(QLineF(map_to_x(tick), plot_rect.bottom(), map_to_x(tick), plot_rect.bottom() + 3));
      drawLabel(painter, {map_to_x(tick) - 25, plot_rect.bottom() + 4, 50, 14}, Qt::AlignHCenter, formatTick(tick),
                palette.muted);
    }
    for (const auto& [value, colour] :
         {std::pair(panel.chance, palette.muted), std::pair(panel.ceiling, getSeriesColour(0))}) {
      painter.setPen(QPen(colour, 1, Qt::DashLine));
      if (value) painter.drawLine(QLineF(map_to_x(*value), plot_rect.top(), map_to_x(*value), plot_rect.bottom()));
    }
    const double row_pitch = plot_rect.height() / static_cast<double>(rows_.size());
    for (double row = 0; const auto& [name, colour] : rows_) {
      const double y = plot_rect.top() + row_pitch * (row++ + 0.5);
      const auto estimate_it = panel.estimates.find(name);
      if (estimate_it == panel.estimates.end()) continue;
      const auto [mean, low, high] = estimate_it->second;
      painter.setPen(QPen(colour, 2));
      painter.setBrush(colour);
      painter.drawLine(QLineF(map_to_x(low), y, map_to_x(high), y));
      painter.drawEllipse(QPointF(map_to_x(mean), y), 3, 3);
      drawLabel(painter, {plot_rect.right(), y - 8, 34, 16}, Qt::AlignRight, QString::number(mean, 'f', 2),
                palette.foreground);
    }
  }

  std::vector<ScorePanel> panels_;
  std::vector<PredictorRow> rows_;  // In the order of the first panel.
  QStringList labels_;
};

}  // namespace

Figure makeLeaderboardFigure(const analysis::Leaderboard& leaderboard) {
  const auto content = std::make_shared<const LeaderboardPainter>(leaderboard);
  if (content->empty()) return {};
  return makeFigure(content, {1100, content->computeHeight(kRowHeight)}, qRound(content->computeHeight(18)));
}

}  // namespace gazewright::app
