#include "app/gui/run/screen_painter.h"

#include <QPainterPath>
#include <algorithm>
#include <cmath>

#include "app/gui/widgets/theme.h"
#include "experiment/display/rating_layout.h"

namespace gazewright::app {
namespace {

constexpr double kTargetDiameterDeg = 0.6;
constexpr double kCrossSizeDeg = 0.8;
constexpr int kMinTextHeightPx = 9;
constexpr QColor kPupilColour(0x00, 0x9e, 0x73);
constexpr QColor kCaptionBackground(20, 35, 46, 235);

// Integer coordinates are pixel corners in QPainter, but pixel centres in Point.
QPointF getPixelCentre(Point pixel) { return {pixel.x + 0.5, pixel.y + 0.5}; }

QRectF getScreenRect(const ScreenGeometry& geometry) {
  return {0, 0, 1.0 * geometry.size_px.width, 1.0 * geometry.size_px.height};
}

QRect getImageRect(const Placement& placement) {
  return {placement.left_px, placement.top_px, placement.displayed_px.width, placement.displayed_px.height};
}

void setTextHeight(QPainter& painter, double height_px) {
  QFont font = painter.font();
  font.setPixelSize(std::max(kMinTextHeightPx, qRound(height_px)));
  painter.setFont(font);
}

// A disc with a cross and a dot, the target with the most stable fixation (Thaler et al. 2013).
void paintTarget(QPainter& painter, Point position_px, const ScreenGeometry& geometry) {
  const double radius = kTargetDiameterDeg / 2 * geometry.getPxPerDegree();
  const QPointF centre = getPixelCentre(position_px);
  painter.setPen(Qt::NoPen);
  painter.setBrush(Qt::black);
  painter.drawEllipse(centre, radius, radius);
  painter.setPen(QPen(Qt::white, radius / 2.5, Qt::SolidLine, Qt::FlatCap));
  painter.drawLine(centre - QPointF(radius, 0), centre + QPointF(radius, 0));
  painter.drawLine(centre - QPointF(0, radius), centre + QPointF(0, radius));
  painter.setPen(Qt::NoPen);
  painter.drawEllipse(centre, radius / 4, radius / 4);
}

// Paints `text` in white on a dark panel at the bottom of `screen_rect`.
void paintCaption(QPainter& painter, const QString& text, const QRectF& screen_rect) {
  const double line_height_px = screen_rect.height() / 42;
  setTextHeight(painter, line_height_px);
  constexpr int kFlags = Qt::AlignHCenter | Qt::AlignBottom | Qt::TextWordWrap;
  const QRectF area = screen_rect.adjusted(2 * line_height_px, 0, -2 * line_height_px, -line_height_px);
  const QRectF text_rect = QFontMetricsF(painter.font()).boundingRect(area, kFlags, text);
  painter.setPen(Qt::NoPen);
  painter.setBrush(kCaptionBackground);
  painter.drawRoundedRect(text_rect.adjusted(-line_height_px, -line_height_px / 2, line_height_px, line_height_px / 2),
                          line_height_px / 3, line_height_px / 3);
  painter.setPen(Qt::white);
  painter.drawText(area, kFlags, text);
}

// A faint chequerboard with the mean brightness of the background. It marks the scene's extent, and has no content.
void paintMask(QPainter& painter, const Placement& placement, int background_grey) {
  constexpr int kColumnCount = 16;
  constexpr int kGreyAmplitude = 12;
  const QRect area = getImageRect(placement);
  const int side_px = (std::max(area.width(), area.height()) + kColumnCount - 1) / kColumnCount;
  for (int row = 0; row * side_px < area.height(); ++row) {
    for (int column = 0; column * side_px < area.width(); ++column) {
      const int grey =
          std::clamp(background_grey + ((row + column) % 2 == 0 ? kGreyAmplitude : -kGreyAmplitude), 0, 255);
      painter.fillRect(QRect(area.left() + column * side_px, area.top() + row * side_px, side_px, side_px) & area,
                       QColor(grey, grey, grey));
    }
  }
}

// Paints the part of `pixels`, an image at `image_rect`, that is inside `circle`.
void paintImageInCircle(QPainter& painter, const QImage& pixels, const QRect& image_rect, const QRectF& circle,
                        QColor background) {
  const QRect bounds = image_rect & circle.toAlignedRect();
  if (bounds.isEmpty()) return;
  QPainterPath outline;
  outline.addEllipse(circle);
  painter.save();
  painter.setClipPath(outline, Qt::IntersectClip);
  if (pixels.isNull() || pixels.hasAlphaChannel()) painter.fillRect(bounds, background);
  if (!pixels.isNull()) painter.drawImage(bounds.topLeft(), pixels, bounds.translated(-image_rect.topLeft()));
  painter.restore();
}

// Paints the background and the image. The background is omitted if an opaque image covers `area`.
void paintScene(QPainter& painter, const experiment::ScreenContent& screen, const QRect& area, QColor background) {
  if (!screen.image) return painter.fillRect(area, background);
  const auto& aperture = screen.aperture;
  const bool is_image_outside = !aperture || (aperture->is_mask && aperture->centre_px);
  const QImage& outer_pixels = is_image_outside ? screen.image->pixels : aperture->filler;
  const QRect image_rect = getImageRect(screen.image->placement);
  if (outer_pixels.isNull() || outer_pixels.hasAlphaChannel() || image_rect != area) painter.fillRect(area, background);
  if (!outer_pixels.isNull()) painter.drawImage(image_rect.topLeft(), outer_pixels);
  if (!aperture || !aperture->centre_px) return;
  QRectF circle(0, 0, 2 * aperture->radius_px, 2 * aperture->radius_px);
  circle.moveCenter(getPixelCentre(*aperture->centre_px));
  paintImageInCircle(painter, is_image_outside ? aperture->filler : screen.image->pixels, image_rect, circle,
                     background);
}

void paintCross(QPainter& painter, const ScreenGeometry& geometry, QColor colour) {
  const double radius = kCrossSizeDeg / 2 * geometry.getPxPerDegree();
  const QPointF centre = getPixelCentre(geometry.size_px.getCentre());
  painter.setPen(QPen(colour, std::max(2.0, radius / 5), Qt::SolidLine, Qt::FlatCap));
  painter.drawLine(centre - QPointF(radius, 0), centre + QPointF(radius, 0));
  painter.drawLine(centre - QPointF(0, radius), centre + QPointF(0, radius));
}

// Paints `text` in `area`, smaller than `height_px` if it does not fit otherwise.
void paintFittedText(QPainter& painter, const QString& text, const QRectF& area, double height_px,
                     Qt::Alignment alignment) {
  const int flags = alignment.toInt() | Qt::TextWordWrap | (text.isRightToLeft() ? Qt::TextForceRightToLeft : 0);
  setTextHeight(painter, height_px);
  while (painter.font().pixelSize() > kMinTextHeightPx) {
    const QSizeF size = painter.boundingRect(area, flags, text).size();
    if (size.height() <= area.height() && size.width() <= area.width()) break;
    // The height of wrapped text grows with the square of the font size.
    const double scale = std::min({0.95, std::sqrt(area.height() / size.height()), area.width() / size.width()});
    setTextHeight(painter, std::floor(scale * painter.font().pixelSize()));
  }
  painter.drawText(area, flags, text);
}

void paintRating(QPainter& painter, const experiment::RatingScale& scale, Size screen_px, QColor colour,
                 QColor background) {
  const double text_height_px = screen_px.height / 32.0;
  for (int index = 0; index < scale.point_count; ++index) {
    const QRectF button = experiment::getRatingButtonRect(index, scale.point_count, screen_px);
    painter.setPen(QPen(colour, text_height_px / 14));
    painter.setBrush(background);
    painter.drawRoundedRect(button, button.width() / 6, button.width() / 6);
    paintFittedText(painter, QString::number(index + 1), button, text_height_px, Qt::AlignCenter);
    if (scale.labels.empty()) continue;
    const bool has_labelled_neighbour = (index > 0 && !scale.labels[index - 1].empty()) ||
                                        (index + 1 < scale.point_count && !scale.labels[index + 1].empty());
    const double label_width_px = (has_labelled_neighbour ? 1.35 : 2.6) * button.width();
    const QRectF label_area(button.center().x() - label_width_px / 2, button.bottom() + text_height_px / 2,
                            label_width_px, 3 * text_height_px);
    paintFittedText(painter, toQString(scale.labels[index]), label_area, 0.75 * text_height_px,
                    Qt::AlignHCenter | Qt::AlignTop);
  }
  const QRectF hint_area(0.1 * screen_px.width, 0.84 * screen_px.height, 0.8 * screen_px.width, 0.1 * screen_px.height);
  paintFittedText(painter, toQString(scale.hint), hint_area, 0.65 * text_height_px, Qt::AlignCenter);
}

void paintSubjectText(QPainter& painter, const experiment::ScreenContent& screen, const QRectF& area, QColor colour) {
  if (screen.image || screen.mask) return paintCaption(painter, toQString(screen.text), area);
  QRectF text_area = area.adjusted(area.width() / 10, area.height() / 20, -area.width() / 10, -area.height() / 20);
  const bool is_above_centre = screen.rating || screen.has_cross;
  if (is_above_centre) text_area.setBottom(0.45 * area.height());
  painter.setPen(colour);
  paintFittedText(painter, toQString(screen.text), text_area, area.height() / 32,
                  Qt::AlignHCenter | (is_above_centre ? Qt::AlignBottom : Qt::AlignVCenter));
}

void paintValidation(QPainter& painter, const experiment::ScreenContent& screen, const ScreenGeometry& geometry) {
  const double px_per_degree = geometry.getPxPerDegree();
  const double line_height_px = geometry.size_px.height / 40.0;
  setTextHeight(painter, line_height_px);
  const auto draw_label = [&](Point position_px, const QString& text) {
    painter.drawText(QRectF(getPixelCentre(position_px), QSizeF()), Qt::AlignCenter | Qt::TextDontClip, text);
  };
  painter.setPen(QColor(0, 0, 0, 110));
  for (int point_number = 1; const Point point : screen.calibration_points_px)
    draw_label(point, QString::number(point_number++));
  for (const TargetQuality& target : screen.validation->targets) {
    paintTarget(painter, target.target_px, geometry);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(QColor(0, 0, 0, 90), 1.5, Qt::DashLine));
    painter.drawEllipse(getPixelCentre(target.target_px), px_per_degree, px_per_degree);
    if (target.gaze_px) {
      painter.setPen(QPen(getSeriesColour(1), line_height_px / 8));
      painter.setBrush(getSeriesColour(1));
      painter.drawLine(getPixelCentre(target.target_px), getPixelCentre(*target.gaze_px));
      painter.drawEllipse(getPixelCentre(*target.gaze_px), line_height_px / 7, line_height_px / 7);
    }
    painter.setPen(Qt::black);
    draw_label(target.target_px - Point{0, px_per_degree + line_height_px},
               target.accuracy_deg ? QString::number(*target.accuracy_deg, 'f', 2) + "°" : "no gaze");
  }
}

void paintEyeFeatures(QPainter& painter, const EyeFeatures& eye, double scale) {
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(getSeriesColour(4), 1.5));
  for (const Point glint : eye.glints) painter.drawEllipse(getPixelCentre(glint) * scale, 4, 4);
  if (!eye.pupil) return;
  painter.save();
  painter.setPen(QPen(kPupilColour.lighter(140), 2));
  painter.translate(getPixelCentre(eye.pupil->centre) * scale);
  painter.rotate(eye.pupil->angle_deg);
  painter.drawEllipse(QPointF(), eye.pupil->major * scale / 2, eye.pupil->minor * scale / 2);
  painter.restore();
}

}  // namespace

void paintSubjectLayer(QPainter& painter, const experiment::ScreenContent& screen, const ScreenGeometry& geometry) {
  const QRectF area = getScreenRect(geometry);
  const QColor background(screen.background_grey, screen.background_grey, screen.background_grey);
  const QColor foreground = screen.background_grey < 110 ? Qt::white : Qt::black;
  paintScene(painter, screen, area.toRect(), background);
  if (screen.mask) paintMask(painter, *screen.mask, screen.background_grey);
  for (const experiment::ScreenOverlay& overlay : screen.overlays)
    painter.drawImage(overlay.top_left_px, overlay.pixels);
  if (screen.is_photodiode_white)
    painter.fillRect(QRectF(0, 0, area.height() / 18, area.height() / 18),
                     *screen.is_photodiode_white ? Qt::white : Qt::black);
  painter.setRenderHint(QPainter::Antialiasing);
  if (screen.target_px) paintTarget(painter, *screen.target_px, geometry);
  if (screen.has_cross) paintCross(painter, geometry, foreground);
  if (screen.rating) paintRating(painter, *screen.rating, geometry.size_px, foreground, background);
  if (!screen.text.empty()) paintSubjectText(painter, screen, area, foreground);
}

std::optional<char32_t> findMissingGlyph(const std::string& text) {
  const QFontMetrics metrics{QFont()};
  for (const char32_t character : toQString(text).toStdU32String()) {
    if (QChar::isLetterOrNumber(character) && !metrics.inFontUcs4(character)) return character;
  }
  return std::nullopt;
}

void paintOperatorLayer(QPainter& painter, const experiment::ScreenContent& screen,
                        const tracker::SourceStatus& source_status, const ScreenGeometry& geometry) {
  const QRectF area = getScreenRect(geometry);
  if (screen.validation) paintValidation(painter, screen, geometry);
  if (screen.show_eye && !source_status.eye_image.isNull()) {
    paintEye(painter, area.adjusted(0, area.height() * 0.16, 0, -area.height() * 0.26), source_status);
  }
  if (screen.prompt.empty()) return;
  QString text = toQString(screen.prompt);
  if (screen.show_eye && source_status.rate_hz)
    text.prepend(
        QString("%1 frames a second. %2\n").arg(*source_status.rate_hz, 0, 'f', 1).arg(toQString(source_status.alarm)));
  paintCaption(painter, text, area);
}

void paintEye(QPainter& painter, const QRectF& area, const tracker::SourceStatus& source_status) {
  QRectF frame(QPointF(), QSizeF(source_status.eye_image.size()).scaled(area.size(), Qt::KeepAspectRatio));
  frame.moveCenter(area.center());
  painter.save();
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  painter.drawImage(frame, source_status.eye_image);
  const double scale = frame.width() / source_status.eye_image.width();
  painter.translate(frame.topLeft());
  paintEyeFeatures(painter, source_status.eye, scale);
  if (source_status.second_eye) paintEyeFeatures(painter, *source_status.second_eye, scale);
  painter.restore();
}

}  // namespace gazewright::app
