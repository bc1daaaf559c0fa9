#include "app/charts/matrix.h"

#include "analysis/tables/table_format.h"
#include "app/charts/legend.h"

namespace gazewright::app {
namespace {

constexpr double kTitleHeight = 20;
constexpr QSizeF kMaxCellSize(84, 44);
constexpr double kMaxDrawnCells = 5000;  // A larger matrix is drawn as one image.

class MatrixPainter {
 public:
  MatrixPainter(analysis::LabelledMatrix matrix, MatrixStyle style)
      : matrix_(std::move(matrix)), style_(std::move(style)) {
    for (const std::optional<double> value : matrix_.values) {
      if (!value || !std::isfinite(*value)) continue;
      scale_.low = std::min(scale_.low, *value);
      scale_.high = std::max(scale_.high, *value);
    }
    if (!hasValues()) return;
    scale_.low = std::min(scale_.low, style_.scale_min.value_or(HUGE_VAL));
    scale_.high = std::max(scale_.high, style_.scale_max.value_or(-HUGE_VAL));
  }

  [[nodiscard]] bool hasValues() const { return scale_.high >= scale_.low; }

  [[nodiscard]] QSizeF computePreferredSize() const {
    const double cell_width = std::clamp(1000 / column_count_, 4.0, 64.0);
    return {std::max(520.0, kTitleHeight + row_label_width_ + cell_width * column_count_ + 20),
            kTitleHeight + computeHeaderHeight(cell_width) + std::min(cell_width, 32.0) * row_count_ +
                ColourScale::kHeight + 20};
  }

  // Returns the height at which every row label fits, or 0 for more than 100 rows.
  [[nodiscard]] int computeMinHeight() const {
    return row_names_.size() > 100
               ? 0
               : qCeil(kTitleHeight + column_label_width_ + 13.0 * row_count_ + ColourScale::kHeight + 20);
  }

  void drawFigure(QPainter& painter, const QRectF& area, const Palette& palette) const {
    const QRectF grid = computeGridRect(area);
    if (grid.isEmpty()) return;
    row_count_* column_count_ > kMaxDrawnCells ? drawCellsAsImage(painter, grid, palette)
                                               : drawCells(painter, grid, palette);
    painter.setPen(QPen(getSeriesColour(1), 2));
    painter.setBrush(Qt::NoBrush);
    for (const auto& [row, column] : style_.outlined_cells)
      painter.drawRect(
          computeCellRect(grid, static_cast<qsizetype>(row), static_cast<qsizetype>(column)).adjusted(1, 1, -2, -2));
    drawLabels(painter, grid, palette);
    const double header_height = computeHeaderHeight(computeCellRect(grid, 0, 0).width());
    painter.setFont(makeFigureFont(12, QFont::DemiBold));
    drawLabel(painter, {grid.left(), grid.top() - header_height - kTitleHeight, grid.width(), kTitleHeight},
              Qt::AlignHCenter, style_.column_title, palette.muted);
    drawVerticalLabel(painter, {grid.left() - row_label_width_ - kTitleHeight, grid.top(), kTitleHeight, grid.height()},
                      Qt::AlignHCenter, style_.row_title, palette.muted);
    const double left = std::max(area.left(), std::min(grid.left() - 10, area.right() - 480));
    scale_.drawColourBar(
        painter, {QPointF(left, area.top()), QPointF(area.right(), grid.bottom() + ColourScale::kHeight)}, palette);
  }

  [[nodiscard]] std::optional<Figure::HitTarget> hitTest(QPointF point, const QRectF& area) const {
    const QRectF grid = computeGridRect(area);
    if (!grid.contains(point)) return std::nullopt;
    const QRectF first_cell = computeCellRect(grid, 0, 0);
    const auto row = std::min<qsizetype>((point.y() - grid.top()) / first_cell.height(), row_names_.size() - 1);
    const auto column = std::min<qsizetype>((point.x() - grid.left()) / first_cell.width(), column_names_.size() - 1);
    return Figure::HitTarget{
        QString("%1 → %2: %3").arg(row_names_[row], column_names_[column], formatCellText(row, column)),
        static_cast<std::size_t>(row), static_cast<std::size_t>(column)};
  }

 private:
  [[nodiscard]] QString formatCellText(qsizetype row, qsizetype column) const {
    return toQString(analysis::formatCell(matrix_.getCell(row, column)));
  }

  // Column labels are drawn vertically if they are wider than `cell_width`.
  [[nodiscard]] double computeHeaderHeight(double cell_width) const {
    return column_label_width_ <= cell_width + 4 ? 20 : column_label_width_;
  }

  [[nodiscard]] QRectF computeGridRect(const QRectF& area) const {
    const double left = kTitleHeight + row_label_width_;
    const double width = std::min(area.width() - left, kMaxCellSize.width() * column_count_);
    const double top = kTitleHeight + computeHeaderHeight(width / column_count_);
    const double available_height = area.height() - top - ColourScale::kHeight;
    const double height = std::min(available_height, kMaxCellSize.height() * row_count_);
    return {area.left() + left + (area.width() - left - width) / 2, area.top() + top + (available_height - height) / 2,
            width, height};
  }

  [[nodiscard]] QRectF computeCellRect(const QRectF& grid, qsizetype row, qsizetype column) const {
    const QSizeF size(grid.width() / column_count_, grid.height() / row_count_);
    return {
        grid.topLeft() + QPointF(static_cast<double>(column) * size.width(), static_cast<double>(row) * size.height()),
        size};
  }

  [[nodiscard]] QColor getCellColour(qsizetype row, qsizetype column, const Palette& palette) const {
    const auto value = analysis::getCellNumber(matrix_.getCell(row, column));
    return value ? scale_.getColour(*value) : palette.grid;
  }

  void drawCells(QPainter& painter, const QRectF& grid, const Palette& palette) const {
    painter.setFont(makeFigureFont(11));
    for (qsizetype row = 0; row < row_names_.size(); ++row) {
      for (qsizetype column = 0; column < column_names_.size(); ++column) {
        const QRectF box = computeCellRect(grid, row, column).adjusted(0, 0, -1, -1);
        const QColor colour = getCellColour(row, column, palette);
        painter.fillRect(box, colour);
        const QString text = formatCellText(row, column);
        painter.setPen(getContrastingColour(colour));
        if (box.height() >= 12 && box.width() >= 6.6 * static_cast<double>(text.size()))
          painter.drawText(box, Qt::AlignCenter, text);
        if (style_.crossed_out_cells.contains({row, column})) painter.drawLine(box.bottomLeft(), box.topRight());
      }
    }
  }

  void drawCellsAsImage(QPainter& painter, const QRectF& grid, const Palette& palette) const {
    QImage image(static_cast<int>(column_names_.size()), static_cast<int>(row_names_.size()), QImage::Format_RGB32);
    for (int row = 0; row < image.height(); ++row) {
      for (int column = 0; column < image.width(); ++column) {
        image.setPixelColor(column, row,
                            style_.crossed_out_cells.contains({row, column}) ? getSeriesColour(1)
                                                                             : getCellColour(row, column, palette));
      }
    }
    painter.drawImage(grid, image.scaled(grid.size().toSize().expandedTo(image.size())));
  }

  static void drawVerticalLabel(QPainter& painter, const QRectF& box, Qt::Alignment alignment, const QString& text,
                                const QColor& colour) {
    painter.save();
    painter.translate(box.bottomLeft());
    painter.rotate(-90);
    drawLabel(painter, {QPointF(), box.size().transposed()}, alignment, text, colour);
    painter.restore();
  }

  // Draws every n-th label if adjacent labels would overlap.
  void drawLabels(QPainter& painter, const QRectF& grid, const Palette& palette) const {
    constexpr double kLineHeight = 12;
    painter.setFont(makeFigureFont());
    const QSizeF size = computeCellRect(grid, 0, 0).size();
    for (qsizetype row = 0; row < row_names_.size(); row += qCeil(kLineHeight / size.height())) {
      drawLabel(
          painter,
          {grid.left() - row_label_width_, computeCellRect(grid, row, 0).top(), row_label_width_ - 6, size.height()},
          Qt::AlignRight, row_names_[row], palette.foreground);
    }
    const double header_height = computeHeaderHeight(size.width());
    for (qsizetype column = 0; column < column_names_.size(); column += qCeil(kLineHeight / size.width())) {
      const QRectF box(computeCellRect(grid, 0, column).left(), grid.top() - header_height, size.width(),
                       header_height - 4);
      column_label_width_ > size.width() + 4
          ? drawVerticalLabel(painter, box, Qt::AlignLeft, column_names_[column], palette.foreground)
          : drawLabel(painter, box, Qt::AlignHCenter, column_names_[column], palette.foreground);
    }
  }

  analysis::LabelledMatrix matrix_;
  MatrixStyle style_;
  ColourScale scale_{ColourScale::Ramp::Blues, style_.starts_at_zero ? 0 : HUGE_VAL, -HUGE_VAL, style_.value_title};
  QStringList row_names_ = toQStringList(matrix_.row_names);
  QStringList column_names_ = toQStringList(matrix_.column_names);
  double row_count_ = static_cast<double>(row_names_.size());
  double column_count_ = static_cast<double>(column_names_.size());
  double row_label_width_ = measureMaxLabelWidth(row_names_, 170) + 8;
  double column_label_width_ = measureMaxLabelWidth(column_names_, 130) + 8;
};

}  // namespace

Figure makeMatrixFigure(analysis::LabelledMatrix matrix, MatrixStyle style) {
  const auto content = std::make_shared<const MatrixPainter>(std::move(matrix), std::move(style));
  return content->hasValues() ? makeFigure(content, content->computePreferredSize(), content->computeMinHeight())
                              : Figure();
}

}  // namespace gazewright::app
