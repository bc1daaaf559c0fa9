#include "app/gui/design/screen_timeline.h"

#include <QDropEvent>
#include <QPainter>
#include <QScrollBar>
#include <QSignalBlocker>
#include <QStyledItemDelegate>
#include <QTimer>
#include <algorithm>
#include <utility>

#include "app/controller/design/screen_edits.h"
#include "app/gui/widgets/messages.h"
#include "app/gui/widgets/theme.h"

namespace gazewright::app {
namespace {

constexpr int kSummaryRole = Qt::UserRole;
constexpr int kSkippedRole = Qt::UserRole + 1;
constexpr int kProblemRole = Qt::UserRole + 2;
constexpr int kCardPaddingPx = 6;
constexpr int kArrowWidthPx = 16;
constexpr int kCardLineHeightPx = 17;
constexpr QSize kCardSize = ScreenTimeline::kThumbnailSize +
                            QSize(2 * kCardPaddingPx + kArrowWidthPx, 2 * kCardPaddingPx + 2 * kCardLineHeightPx + 6);

class ScreenCardDelegate final : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
    return kCardSize;
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const Palette palette = getWindowPalette();
    const QRect card = option.rect.adjusted(2, 3, 2 - kArrowWidthPx, -1);
    painter->save();
    painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    if (option.state.testFlag(QStyle::State_Selected)) {
      painter->setPen(QPen(kAccentColour, 1.5));
      painter->setBrush(applyAlpha(kAccentColour, 40));
      painter->drawRoundedRect(card, 6, 6);
    }
    const QRect frame(card.topLeft() + QPoint(kCardPaddingPx, kCardPaddingPx), ScreenTimeline::kThumbnailSize);
    paintThumbnail(*painter, frame, index, palette);
    QRect line(frame.left(), frame.bottom() + 3, frame.width(), kCardLineHeightPx);
    const auto draw_line = [&](int role, const QFont& font, const QColor& colour) {
      painter->setFont(font);
      painter->setPen(colour);
      painter->drawText(line, Qt::AlignVCenter,
                        painter->fontMetrics().elidedText(index.data(role).toString(), Qt::ElideRight, line.width()));
      line.translate(0, kCardLineHeightPx);
    };
    draw_line(Qt::DisplayRole, makeFigureFont(13, QFont::DemiBold), palette.foreground);
    draw_line(kSummaryRole, makeFigureFont(11), palette.muted);
    if (index.row() + 1 < index.model()->rowCount()) {
      const QPointF tip(card.right() + kArrowWidthPx / 2.0 + 3, frame.center().y());
      painter->setPen(QPen(palette.muted, 1.5));
      painter->drawPolyline(QPolygonF{tip + QPointF(-5, -5), tip, tip + QPointF(-5, 5)});
    }
    painter->restore();
  }

 private:
  static void paintThumbnail(QPainter& painter, const QRect& frame, const QModelIndex& index, const Palette& palette) {
    painter.fillRect(frame, palette.grid);
    const auto thumbnail = index.data(Qt::DecorationRole).value<QImage>();
    QRect area({}, thumbnail.size().scaled(frame.size(), Qt::KeepAspectRatio));
    area.moveCenter(frame.center());
    if (!thumbnail.isNull()) painter.drawImage(area, thumbnail);
    const auto draw_badge = [&](const QString& text, const QColor& colour, bool is_at_top) {
      painter.setFont(makeFigureFont(10, QFont::DemiBold));
      const QRect badge(frame.left(), is_at_top ? frame.top() : frame.bottom() - 15, frame.width(), 16);
      painter.fillRect(badge, colour);
      painter.setPen(Qt::white);
      painter.drawText(badge, Qt::AlignCenter, text);
    };
    if (index.data(kSkippedRole).toBool()) draw_badge("Skipped in this trial", QColor(0, 0, 0, 130), false);
    if (index.data(kProblemRole).toBool()) draw_badge("Has a problem", QColor(0xb3, 0x26, 0x1e), true);
  }
};

}  // namespace

ScreenTimeline::ScreenTimeline(std::function<void(int, int)> on_moved) : on_moved_(std::move(on_moved)) {
  setObjectName("timeline_of_screens");
  setItemDelegate(new ScreenCardDelegate(this));
  setFlow(LeftToRight);
  setDragDropMode(InternalMove);
  setHorizontalScrollMode(ScrollPerPixel);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setFixedHeight(kCardSize.height() + horizontalScrollBar()->sizeHint().height() + 2);
}

void ScreenTimeline::setScreens(std::span<const ScreenSpec> screens) {
  const QSignalBlocker signal_blocker(this);
  while (std::cmp_greater(count(), screens.size())) delete takeItem(count() - 1);
  for (int index = 0; const ScreenSpec& screen : screens) {
    if (index == count()) addItem("");
    QListWidgetItem* card = item(index++);
    const QString summary = toQString(formatScreenSummary(screen));
    card->setText(toQString(screen.name.getText()));
    card->setData(kSummaryRole, summary);
    card->setToolTip(escapeToolTip(card->text() + '\n' + summary));
  }
}

void ScreenTimeline::setThumbnail(int screen_index, const QImage& thumbnail, bool is_skipped) {
  if (QListWidgetItem* card = item(screen_index)) {
    card->setData(Qt::DecorationRole, thumbnail);
    card->setData(kSkippedRole, is_skipped);
  }
}

void ScreenTimeline::setProblems(std::span<const DesignProblem> problems) {
  for (int index = 0; index < count(); ++index) {
    const std::optional name(ScreenName(item(index)->text().toStdString()));
    item(index)->setData(kProblemRole, std::ranges::contains(problems, name, &DesignProblem::screen));
  }
}

// The owner reorders the screens, so the list must not move or remove the dragged item itself.
void ScreenTimeline::dropEvent(QDropEvent* event) {
  const int position_px = event->position().toPoint().x() + horizontalOffset();
  const int to_index = std::clamp(position_px / kCardSize.width(), 0, std::max(0, count() - 1));
  event->setDropAction(Qt::IgnoreAction);
  event->accept();
  stopAutoScroll();
  setState(NoState);
  QTimer::singleShot(0, this, [this, from_index = currentRow(), to_index] { on_moved_(from_index, to_index); });
}

}  // namespace gazewright::app
