#include "app/charts/com_trace_painter.h"

#include <QPainterPath>
#include <format>
#include <map>

#include "app/charts/figure.h"
#include "core/storage/images.h"

namespace gazewright::app {
namespace {

constexpr QColor kLabelBackground(20, 35, 46, 215);
constexpr QColor kHighlight(0xff, 0xd1, 0x3b);

// The dark outline gives contrast on any image.
void strokeWithOutline(QPainter& painter, const QPainterPath& path, QColor colour, double width) {
  painter.strokePath(path, QPen(QColor(0, 0, 0, 110), width + 2));
  painter.strokePath(path, QPen(colour, width));
}

QChar getCandidateLetter(std::size_t index) { return QChar('A' + static_cast<int>(index)); }

QString formatPrediction(const std::optional<analysis::com::Trace::Prediction>& prediction) {
  return prediction ? toQString(std::format("{} ({:.0f}%)", prediction->name, 100 * prediction->probability)) : "none";
}

}  // namespace

QString describeComStep(const analysis::com::Trace::Step& step) {
  if (step.candidates.empty()) return "Nothing in this image stands out, so the eye stays where it is.";
  QStringList lines;
  for (std::size_t index = 0; index < step.candidates.size(); ++index) {
    const analysis::com::Trace::Peak& peak = step.candidates[index];
    lines << getCandidateLetter(index) +
                 toQString(std::format(": height {:.2f}, {:.1f}° away{}", peak.height, peak.amplitude_deg,
                                       index == step.selected_index ? "  ✓" : ""));
  }
  lines << "" << "Hypothesis: " + formatPrediction(step.hypothesis) << "Network: " + formatPrediction(step.recognition)
        << "Answer: " + toQString(step.name);
  return lines.join('\n');
}

ComTracePainter::ComTracePainter(QPainter& painter, const QTransform& view_from_unit, const analysis::com::Trace& trace)
    : painter_(&painter), view_from_unit_(view_from_unit), trace_(&trace) {}

QPointF ComTracePainter::mapToView(Point image_px) const {
  return view_from_unit_.map(
      QPointF((image_px.x + 0.5) / trace_->image.width(), (image_px.y + 0.5) / trace_->image.height()));
}

void ComTracePainter::drawLabel(const QString& text, QPointF centre, QColor colour) {
  const QRectF box = centreWithin(painter_->fontMetrics().boundingRect(text).adjusted(-6, -2, 6, 2), centre,
                                  view_from_unit_.mapRect(QRectF(0, 0, 1, 1)));
  painter_->setPen(QPen(colour, 1.2));
  painter_->setBrush(kLabelBackground);
  painter_->drawRoundedRect(box, 4, 4);
  painter_->setPen(Qt::white);
  painter_->drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
}

void ComTracePainter::drawScanpath(std::size_t step_index) {
  QPainterPath polyline(mapToView(getImageSize(trace_->image).getCentre()));
  for (std::size_t index = 0; index < step_index; ++index) polyline.lineTo(mapToView(trace_->steps[index].fixation_px));
  strokeWithOutline(*painter_, polyline, QColor(255, 255, 255, 170), 1);
  painter_->setPen(QPen(Qt::white, 1));
  painter_->setBrush(kAccentColour);
  for (int index = 0; index < polyline.elementCount(); ++index)
    painter_->drawEllipse(QPointF(polyline.elementAt(index)), 3.5, 3.5);
}

void ComTracePainter::drawCandidates(std::size_t step_index) {
  const analysis::com::Trace::Step& step = trace_->steps[step_index];
  for (std::size_t index = 0; index < step.candidates.size(); ++index) {
    const bool is_selected = index == step.selected_index;
    QRectF marker_rect(0, 0, 16, 16);
    marker_rect.moveCenter(mapToView(step.candidates[index].position_px));
    painter_->setPen(QPen(is_selected ? kLabelBackground : kHighlight, 1.2));
    painter_->setBrush(is_selected ? kHighlight : kLabelBackground);
    painter_->drawEllipse(marker_rect);
    painter_->drawText(marker_rect, Qt::AlignCenter, getCandidateLetter(index));
  }
}

void ComTracePainter::drawInspection(std::size_t step_index) {
  const analysis::com::Trace::Step& step = trace_->steps[step_index];
  QPainterPath polyline(
      mapToView(step_index == 0 ? getImageSize(trace_->image).getCentre() : trace_->steps[step_index - 1].fixation_px));
  if (!step.candidates.empty()) polyline.lineTo(mapToView(step.candidates[step.selected_index].position_px));
  polyline.lineTo(mapToView(step.recentred_px));
  polyline.lineTo(mapToView(step.fixation_px));
  polyline.addEllipse(mapToView(step.fixation_px), 3, 3);
  const Point half_window_px{trace_->window_px / 2, trace_->window_px / 2};
  const QRectF window(mapToView(step.fixation_px - half_window_px), mapToView(step.fixation_px + half_window_px));
  polyline.addRect(window);
  strokeWithOutline(*painter_, polyline, kHighlight, 1.6);
  drawLabel(toQString(step.name), {window.center().x(), window.bottom()}, kHighlight);
}

void ComTracePainter::drawRecentringField() {
  painter_->fillRect(view_from_unit_.mapRect(QRectF(0, 0, 1, 1)), QColor(0, 0, 0, 70));
  std::map<std::size_t, std::vector<Point>> ends_px;
  for (const analysis::com::Trace::Shift& shift : trace_->shift_field) {
    painter_->setPen(QPen(QColor(255, 255, 255, shift.group_index ? 170 : 70), 1));
    painter_->drawLine(mapToView(shift.from_px), mapToView(shift.to_px));
    if (shift.group_index) ends_px[*shift.group_index].push_back(shift.to_px);
  }
  painter_->setPen(Qt::NoPen);
  for (const auto& [group_index, ends] : ends_px) {
    painter_->setBrush(getSeriesColour(group_index).lighter(120));
    for (const Point end : ends) painter_->drawEllipse(mapToView(end), 2.5, 2.5);
  }
  // Label each group at the end point with the most neighbours of the same group.
  for (const auto& [group_index, ends] : ends_px) {
    const auto count_neighbours = [&](Point end) {
      return std::ranges::count_if(ends, [&](Point other) { return distance(end, other) < trace_->window_px / 8; });
    };
    drawLabel(toQString(trace_->groups[group_index]),
              mapToView(std::ranges::max(ends, {}, count_neighbours)) + QPointF(0, 22),
              getSeriesColour(group_index).lighter(120));
  }
}

}  // namespace gazewright::app
