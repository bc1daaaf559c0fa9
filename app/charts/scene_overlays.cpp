#include "app/charts/scene_overlays.h"

#include <QPainterPath>

namespace gazewright::app {
namespace {

constexpr QColor kShadowColour(20, 35, 46, 190);

// Liang-Barsky clipping. Returns a null line if `line` is entirely outside `box`.
QLineF clipLine(const QLineF& line, const QRectF& box) {
  double t_min = 0;
  double t_max = 1;
  for (const auto& [delta, edge_distance] :
       {std::pair(-line.dx(), line.x1() - box.left()), std::pair(line.dx(), box.right() - line.x1()),
        std::pair(-line.dy(), line.y1() - box.top()), std::pair(line.dy(), box.bottom() - line.y1())}) {
    if (delta == 0 && edge_distance < 0) return {};
    if (delta < 0) t_min = std::max(t_min, edge_distance / delta);
    if (delta > 0) t_max = std::min(t_max, edge_distance / delta);
  }
  return t_min < t_max ? QLineF(line.pointAt(t_min), line.pointAt(t_max)) : QLineF();
}

// Draws separate segments, which Qt renders many times faster than one long path.
void drawLines(QPainter& painter, const QList<QPolygonF>& lines_px, const PanelFrame& frame,
               std::initializer_list<QPen> pens) {
  QList<QLineF> segments;
  for (const QPolygonF& line_px : lines_px) {
    for (const auto& [from, to] : frame.view_from_image.map(line_px) | std::views::pairwise) {
      if (const QLineF segment = clipLine({from, to}, frame.area); !segment.isNull()) segments.push_back(segment);
    }
  }
  for (QPen pen : pens) {
    pen.setCapStyle(Qt::FlatCap);
    painter.setPen(pen);
    painter.drawLines(segments);
  }
}

// Returns the rectangle for `text`, clamped to `area`, and sets the tag font on `painter`.
QRectF layoutTag(QPainter& painter, QPointF centre, const QString& text, const QRectF& area) {
  painter.setFont(makeFigureFont(10, QFont::DemiBold));
  return centreWithin({0, 0, std::min(160.0, QFontMetricsF(painter.font()).horizontalAdvance(text)) + 10, 15}, centre,
                      area);
}

void drawTag(QPainter& painter, const QRectF& tag, const QString& text, const QColor& colour) {
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawRoundedRect(tag, 4, 4);
  drawLabel(painter, tag.adjusted(4, 0, -4, 0), Qt::AlignHCenter, text, Qt::white);
}

void drawGaze(QPainter& painter, const ScanpathLayer& layer, const PanelFrame& frame) {
  if (layer.gaze_px.empty()) return;
  drawLines(painter, {layer.gaze_px}, frame, {QPen(kShadowColour, 3), QPen(Qt::white, 1.4)});
  const QPointF current_point = frame.view_from_image.map(layer.gaze_px.back());
  if (!frame.area.contains(current_point)) return;
  painter.setBrush(Qt::NoBrush);
  for (const QPen& pen : {QPen(Qt::white, 6), QPen(layer.colour, 3)}) {
    painter.setPen(pen);
    painter.drawEllipse(current_point, 19, 19);
  }
}

}  // namespace

void drawAois(QPainter& painter, std::span<const AoiOutline> aois, const PanelFrame& frame) {
  constexpr double kMinWidthForLabels = 380;
  for (const AoiOutline& aoi : aois) {
    drawLines(painter, aoi.lines, frame, {QPen(QColor(0, 0, 0, 130), 3.5), QPen(QColor(255, 255, 255, 240), 1.6)});
  }
  if (frame.area.width() < kMinWidthForLabels) return;
  QRegion labelled_region;
  for (const AoiOutline& aoi : aois) {
    const QRectF visible_rect = frame.view_from_image.mapRect(aoi.bounds) & frame.area;
    if (visible_rect.isEmpty()) continue;
    const QPointF label_anchor = frame.view_from_image.map(aoi.label_anchor);
    const QPointF centre = frame.area.contains(label_anchor)
                               ? label_anchor + QPointF(0, 4)
                               : QPointF(visible_rect.center().x(), visible_rect.bottom());
    QRectF tag = layoutTag(painter, centre, aoi.name, frame.area);
    if (labelled_region.intersects(tag.toRect())) tag.translate(0, tag.height() + 1);
    if (labelled_region.intersects(tag.toRect()) || tag.bottom() > frame.area.bottom() + 1) continue;
    labelled_region += tag.toRect();
    drawTag(painter, tag, aoi.name, kShadowColour);
  }
}

void drawDiscs(QPainter& painter, const ScanpathLayer& layer, const PanelFrame& frame) {
  if (layer.disc_radius_px <= 0) return;
  const double radius = layer.disc_radius_px * frame.view_from_image.m11();
  QPainterPath panel_path;
  panel_path.addRect(frame.area);
  painter.setPen(QPen(layer.colour, 1.2));
  painter.setBrush(applyAlpha(layer.colour, 50));
  for (const Fixation& fixation : layer.path.fixations) {
    QPainterPath disc;
    disc.addEllipse(frame.view_from_image.map(toQPointF(fixation.position_px)), radius, radius);
    painter.drawPath(frame.area.contains(disc.boundingRect()) ? disc : disc & panel_path);
  }
}

void drawScanpath(QPainter& painter, const ScanpathLayer& layer, const PanelFrame& frame) {
  const bool is_model = layer.path.kind == ViewerKind::Model;
  const double radius_at_250_ms = std::clamp(frame.area.width() / 70, 4.0, 11.0);
  const bool is_numbered = layer.is_numbered && radius_at_250_ms >= 7;
  QList<QPolygonF> lines;
  for (const Fixation& fixation : layer.path.fixations) {
    if (lines.empty() || fixation.after_loss) lines.emplace_back();
    lines.back().push_back(toQPointF(fixation.position_px));
  }
  drawLines(painter, lines, frame,
            {QPen(QColor(255, 255, 255, 120), 3.2), QPen(layer.colour, 1.6, is_model ? Qt::DashLine : Qt::SolidLine)});

  painter.setFont(makeFigureFont(10, QFont::DemiBold));
  for (const auto& [index, fixation] : std::views::enumerate(layer.path.fixations)) {
    const double radius = radius_at_250_ms * std::sqrt(std::clamp(fixation.duration_ms.value_or(180) / 250,
                                                                  is_numbered ? 0.4 : 0.1, 25.0));
    QRectF marker_rect(0, 0, 2 * radius, 2 * radius);
    marker_rect.moveCenter(frame.view_from_image.map(toQPointF(fixation.position_px)));
    if (!frame.area.contains(marker_rect.center())) continue;
    const bool is_hollow = !layer.is_matched.empty() && !layer.is_matched[index];
    painter.setBrush(applyAlpha(is_hollow ? QColor(Qt::white) : layer.colour, 215));
    painter.setPen(QPen(is_hollow ? layer.colour : QColor(Qt::white), 1.2));
    is_model ? painter.drawRect(marker_rect) : painter.drawEllipse(marker_rect);
    if (!is_numbered) continue;
    painter.setPen(getContrastingColour(is_hollow ? QColor(Qt::white) : layer.colour));
    painter.drawText(marker_rect, Qt::AlignCenter | Qt::TextDontClip, QString::number(index + 1));
  }
  drawGaze(painter, layer, frame);
}

void drawArrow(QPainter& painter, const Arrow& arrow, const PanelFrame& frame) {
  const QLineF line = clipLine(frame.view_from_image.map(QLineF(arrow.from_px, arrow.to_px)), frame.area);
  if (line.length() < 4) return;
  const QPointF direction = QPointF(line.dx(), line.dy()) / line.length();
  const QPointF normal(-direction.y(), direction.x());
  const double half_width = 0.6 + 4.5 * arrow.weight;
  const double head_length = std::min(7 + 2 * half_width, line.length() / 2);
  // The offset to the right keeps the reverse arrow from overlapping this one.
  const QPointF lateral_offset = normal * (half_width + 2);
  const QPointF tail = line.p1() + direction * std::min(12.0, line.length() / 6) + lateral_offset;
  const QPointF tip = line.p2() - direction * std::min(12.0, line.length() / 6) + lateral_offset;
  const QPointF head_base = tip - direction * head_length;
  painter.setPen(QPen(applyAlpha(Qt::white, 200), 0.8));
  painter.setBrush(applyAlpha(getSeriesColour(1), qRound(130 + 120 * arrow.weight)));
  painter.drawPolygon(QPolygonF{
      {tail + normal * half_width, head_base + normal * half_width, head_base + normal * (2 * half_width + 2), tip,
       head_base - normal * (2 * half_width + 2), head_base - normal * half_width, tail - normal * half_width}});
  if (arrow.label.isEmpty()) return;
  const QRectF tag = layoutTag(painter, line.pointAt(0.55) + normal * (2 * half_width + 8), arrow.label, frame.area);
  drawTag(painter, tag, arrow.label, getSeriesColour(1).darker(125));
}

}  // namespace gazewright::app
