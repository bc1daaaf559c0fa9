#include "app/charts/figure_grid.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

namespace gazewright::app {
namespace {

struct FigureGrid {
  static constexpr double kTitleHeight = 22;
  static constexpr double kGap = 16;

  std::vector<TitledFigure> panels;
  std::vector<std::size_t> source_indices;  // Of each panel, before the empty ones were removed.
  std::size_t column_count = 1;
  std::size_t row_count = 1;
  double max_row_height = 0;  // Keeps a title close to a figure that centres itself.

  [[nodiscard]] QRectF computePanelRect(const QRectF& area, std::size_t index) const {
    const QSizeF pitch((area.width() + kGap) / static_cast<double>(column_count),
                       std::min((area.height() + kGap) / static_cast<double>(row_count), max_row_height));
    const std::size_t row_index = index / column_count;
    return {area.left() + pitch.width() * static_cast<double>(index % column_count),
            area.top() + pitch.height() * static_cast<double>(row_index) + kTitleHeight, pitch.width() - kGap,
            pitch.height() - kGap - kTitleHeight};
  }

  void drawFigure(QPainter& painter, const QRectF& area, const Palette& palette) const {
    for (std::size_t index = 0; index < panels.size(); ++index) {
      const QRectF box = computePanelRect(area, index);
      painter.save();
      painter.setFont(makeFigureFont(12, QFont::DemiBold));
      drawLabel(painter, {box.left(), box.top() - kTitleHeight, box.width(), kTitleHeight - 4}, Qt::AlignLeft,
                panels[index].title, palette.foreground);
      painter.setFont(makeFigureFont());
      panels[index].figure.paint(painter, box, palette);
      painter.restore();
    }
  }

  [[nodiscard]] std::optional<Figure::HitTarget> hitTest(QPointF point, const QRectF& area) const {
    for (std::size_t index = 0; index < panels.size(); ++index) {
      const QRectF box = computePanelRect(area, index);
      if (!box.contains(point) || !panels[index].figure.hit_test) continue;
      auto target = panels[index].figure.hit_test(point, box);
      if (target) target->panel_index = source_indices[index];
      return target;
    }
    return std::nullopt;
  }
};

}  // namespace

Figure arrangeFigures(std::vector<TitledFigure> panels, std::size_t max_column_count) {
  constexpr int kMinPanelHeight = 200;
  if (panels.size() == 1 && panels.front().title.isEmpty()) return std::move(panels.front().figure);
  const auto panel_count = static_cast<std::size_t>(
      std::ranges::count_if(panels, [](const TitledFigure& panel) { return static_cast<bool>(panel.figure); }));
  if (panel_count == 0) return {};
  const auto grid = std::make_shared<FigureGrid>();
  QSizeF panel_size;
  int panel_min_height = kMinPanelHeight;
  bool requires_gui_thread = false;
  for (std::size_t index = 0; index < panels.size() && grid->panels.size() < kMaxGridPanels; ++index) {
    const Figure& figure = panels[index].figure;
    if (!figure) continue;
    panel_size = panel_size.expandedTo(figure.size);
    panel_min_height = std::max(panel_min_height, figure.min_height);
    requires_gui_thread |= figure.requires_gui_thread;
    grid->panels.push_back(std::move(panels[index]));
    grid->source_indices.push_back(index);
  }
  const std::size_t shown_count = grid->panels.size();
  if (shown_count < panel_count)
    grid->panels.front().title += QString(" (the first %1 of %2 panels)").arg(shown_count).arg(panel_count);
  grid->row_count = (shown_count + max_column_count - 1) / max_column_count;
  grid->column_count = (shown_count + grid->row_count - 1) / grid->row_count;
  grid->max_row_height = 1.3 * panel_size.height() + FigureGrid::kTitleHeight + FigureGrid::kGap;
  const auto row_count = static_cast<double>(grid->row_count);
  Figure figure = makeFigure(grid,
                             {panel_size.width() * static_cast<double>(grid->column_count),
                              (panel_size.height() + FigureGrid::kTitleHeight) * row_count},
                             qRound((panel_min_height + FigureGrid::kTitleHeight) * row_count));
  figure.requires_gui_thread = requires_gui_thread;
  figure.footnote = grid->panels.front().figure.footnote;
  return figure;
}

}  // namespace gazewright::app
