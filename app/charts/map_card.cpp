#include "app/charts/map_card.h"

#include "analysis/metrics/sp.h"
#include "app/charts/card.h"
#include "core/storage/images.h"

namespace gazewright::app {
namespace {

// Returns a translucent overlay: dark for low values of `map`, through red to yellow for high ones.
QImage renderHeatImage(const analysis::SaliencyMap& map) {
  QImage heat_image = analysis::SaliencyMap{map.cells, {map.cells.cols, map.cells.rows}}.toImage();
  heat_image.convertTo(QImage::Format_Grayscale8);
  heat_image.reinterpretAsFormat(QImage::Format_Indexed8);
  QList<QRgb> colours;
  for (int level = 0; level < 256; ++level) {
    const auto compute_ramp = [level](int from, int to) {
      return std::clamp(255 * (level - from) / (to - from), 0, 255);
    };
    colours.push_back(qRgba(compute_ramp(10, 170), compute_ramp(110, 255) * 9 / 10,
                            30 + compute_ramp(0, 70) / 4 - compute_ramp(90, 200) / 4, 175));
  }
  heat_image.setColorTable(colours);
  return heat_image.convertToFormat(QImage::Format_ARGB32_Premultiplied);
}

QString formatScore(std::optional<double> value) { return value ? QString::number(*value, 'f', 2) : "–"; }

MapCard scoreMap(const MapScene& scene, const analysis::SaliencyMap& map) {
  const analysis::MapScore score = scene.image_data->scorer.scoreMap(map, scene.selector, scene.scanpath_index);
  const analysis::ExpectedDPrime d_prime = score.computeMeanDPrime();
  return {scene, renderHeatImage(map), score.points,
          QString("Sp %1   D′ %2")
              .arg(formatScore(score.summariseSp().getMean()), formatScore(analysis::toOptional(d_prime))),
          toQString(d_prime.error_or(""))};
}

}  // namespace

MapScene::ImageData::ImageData(std::shared_ptr<const analysis::Analysis> source_analysis, std::size_t image_index)
    : analysis(std::move(source_analysis)),
      scorer(analysis->getSelection().images[image_index]),
      display_image(readImage(scorer.getImage().stimulus->path)) {
  constexpr int kMaxSidePx = 2048;  // Limits the cost of rescaling the image in 17 views.
  if (std::max(display_image.width(), display_image.height()) > kMaxSidePx)
    display_image = display_image.scaled(kMaxSidePx, kMaxSidePx, Qt::KeepAspectRatio, Qt::SmoothTransformation);
}

std::vector<MapCard> scoreAllMaps(const MapScene& scene, const Progress& progress) {
  const auto& maps = scene.image_data->scorer.getMaps();
  return parallelMap(
      analysis::kMapCount, [&](std::size_t index) { return scoreMap(scene, maps[static_cast<int>(index)]); }, progress);
}

MapCard scoreMixture(const MapScene& scene, const analysis::MapWeights& weights) {
  return scoreMap(scene, scene.image_data->scorer.getMaps().combineMaps(weights));
}

QString MapCard::formatScoreLine(Style style) const {
  return style == Style::Full && !missing_d_prime_reason.isEmpty() ? score_text + " (" + missing_d_prime_reason + ")"
                                                                   : score_text;
}

void MapCard::drawMapCard(QPainter& painter, const QRectF& card, const QString& title, Style style) const {
  if (!scene.image_data) return drawCardMessage(painter, card, scene.message);
  drawCard(painter, card);
  const int font_size_px = style == Style::Full ? 15 : 11;
  painter.setFont(makeFigureFont(font_size_px));
  const QFontMetricsF metrics(painter.font());
  const QRectF content_area = card.adjusted(6, 2, -6, -2);
  painter.drawText(content_area, Qt::AlignTop | Qt::AlignHCenter,
                   metrics.elidedText(title, Qt::ElideRight, content_area.width()));
  painter.setFont(makeFigureFont(font_size_px, QFont::DemiBold));
  painter.setPen(Qt::white);
  painter.drawText(content_area, Qt::AlignBottom | Qt::AlignHCenter, formatScoreLine(style));

  const double line_height = metrics.height() + 3;
  const QRectF area =
      fitImageRect(scene.image_data->display_image, content_area.adjusted(0, line_height, 0, -line_height));
  drawResampled(painter, area, scene.image_data->display_image);
  if (!heat_image.isNull()) drawResampled(painter, area, heat_image);
  painter.setClipRect(area);
  drawMarkers(painter, area, style);
}

void MapCard::drawMarkers(QPainter& painter, const QRectF& area, Style style) const {
  const analysis::ViewedImage& image = scene.image_data->scorer.getImage();
  const double scale = area.width() / image.stimulus->size_px.width;
  const auto map_to_view = [&](const Fixation& fixation) {
    return area.topLeft() + QPointF(fixation.position_px.x + 0.5, fixation.position_px.y + 0.5) * scale;
  };
  const bool is_full_size = style == Style::Full;
  painter.setPen(QPen(QColor(0, 0, 0, 160), 1));
  painter.setBrush(QColor(0x56, 0xd4, 0xff));
  const double dot_radius = (scene.scanpath_index ? 5 : 3) * (is_full_size ? 1 : 0.6);
  for (std::size_t index = 0; style != Style::Tile && index < image.scanpaths.size(); ++index) {
    if (scene.scanpath_index.value_or(index) != index) continue;
    for (const Fixation& fixation : image.scanpaths[index].fixations) {
      if (area.contains(map_to_view(fixation))) painter.drawEllipse(map_to_view(fixation), dot_radius, dot_radius);
    }
  }
  const double sp_radius = analysis::kSpRadiusDeg * *image.px_per_degree * scale;
  const QPointF marker_half_size = is_full_size ? QPointF(9, 9) : QPointF(2, 2);
  for (int point_number = 1; const Fixation& point : predicted_points.fixations) {
    const QRectF marker_rect(map_to_view(point) - marker_half_size, map_to_view(point) + marker_half_size);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(Qt::white, 1.2, Qt::DashLine));
    if (is_full_size) painter.drawEllipse(map_to_view(point), sp_radius, sp_radius);
    painter.setBrush(Qt::white);
    painter.setPen(Palette().foreground);
    painter.drawRect(marker_rect);
    if (is_full_size) painter.drawText(marker_rect, Qt::AlignCenter, QString::number(point_number++));
  }
}

}  // namespace gazewright::app
