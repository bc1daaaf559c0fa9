#include "app/charts/scene.h"

#include <QPaintEngine>

#include "analysis/aoi/outline.h"
#include "app/charts/scene_overlays.h"
#include "core/storage/images.h"

namespace gazewright::app {
namespace {

constexpr double kPanelGap = 8;

double computeTitleHeight(const Scene& scene) {
  return std::ranges::any_of(scene.panels, [](const Panel& panel) { return !panel.title.isEmpty(); }) ? 20 : 0;
}

double computeFooterHeight(const Scene& scene, double width) {
  return scene.colour_scale ? ColourScale::kHeight : computeLegendHeight(scene.legend, width);
}

void drawPyramidLevel(QPainter& painter, const ImagePyramid& pyramid, const QImage& overlay, const QRectF& image_rect) {
  const double required_width_px = image_rect.width() * painter.deviceTransform().m11();
  std::size_t level = 0;
  while (level + 1 < pyramid.levels.size() && pyramid.levels[level + 1].width() >= required_width_px) ++level;
  painter.drawImage(image_rect, pyramid.levels[level]);
  if (!overlay.isNull()) painter.drawImage(image_rect, overlay);
}

void drawBackground(QPainter& painter, const ImagePyramid& pyramid, const QImage& overlay, const PanelFrame& frame) {
  const QRectF image_rect = frame.view_from_image.mapRect(QRectF(QPointF(-0.5, -0.5), pyramid.size()));
  if (painter.paintEngine()->type() == QPaintEngine::Raster) {
    drawPyramidLevel(painter, pyramid, overlay, image_rect);
    return;
  }
  // Vector output embeds only the visible region, at no more than print resolution.
  const double scale = std::clamp(pyramid.size().width() / image_rect.width(), 1.0, 3.0);
  QImage cropped_image((frame.area.size() * scale).toSize(), QImage::Format_RGB32);
  cropped_image.fill(Qt::white);
  QPainter crop_painter(&cropped_image);
  crop_painter.setRenderHint(QPainter::SmoothPixmapTransform);
  crop_painter.scale(cropped_image.width() / frame.area.width(), cropped_image.height() / frame.area.height());
  drawPyramidLevel(crop_painter, pyramid, overlay, image_rect.translated(-frame.area.topLeft()));
  crop_painter.end();
  painter.drawImage(frame.area, cropped_image);
}

void drawScene(QPainter& painter, const Scene& scene, const QRectF& area, const Viewport& viewport,
               const Palette& palette) {
  const std::vector<PanelFrame> frames = layoutPanels(scene, area, viewport);
  for (const auto& [frame, panel] : std::views::zip(frames, scene.panels)) {
    painter.setFont(makeFigureFont(12, QFont::DemiBold));
    drawLabel(painter, {frame.area.left(), frame.area.top() - 20, frame.area.width(), 18}, Qt::AlignLeft, panel.title,
              palette.foreground);
    painter.save();
    painter.setClipRect(frame.area);
    drawBackground(painter, *scene.pyramid, panel.overlay, frame);
    drawAois(painter, scene.aois, frame);
    for (const ScanpathLayer& layer : panel.paths) drawDiscs(painter, layer, frame);
    for (const ScanpathLayer& layer : panel.paths) drawScanpath(painter, layer, frame);
    for (const Arrow& arrow : panel.arrows) drawArrow(painter, arrow, frame);
    painter.restore();
  }
  if (frames.empty()) return;
  const double unused_height =
      (area.height() - computeFooterHeight(scene, area.width())) - (frames.back().area.bottom() - area.top());
  const QRectF footer_area = area.adjusted(0, 0, 0, -unused_height);
  scene.colour_scale ? scene.colour_scale->drawColourBar(painter, footer_area, palette)
                     : drawLegend(painter, footer_area, scene.legend, palette);
}

// Returns a hatched placeholder of the recorded size, so that scanpaths and AOIs retain their positions.
QImage renderMissingImage(const Stimulus& stimulus) {
  const QSize size = QSize(stimulus.size_px.width, stimulus.size_px.height);
  QImage image(size.isEmpty() ? QSize(640, 480) : size, QImage::Format_RGB32);
  const Palette palette;
  image.fill(palette.background);
  QPainter painter(&image);
  painter.fillRect(image.rect(), QBrush(palette.grid, Qt::BDiagPattern));
  painter.setFont(makeFigureFont(std::max(9, image.width() / 24)));
  painter.setPen(palette.muted);
  painter.drawText(image.rect().adjusted(0, image.height() / 24, 0, 0), Qt::AlignHCenter | Qt::TextWordWrap,
                   "Image missing: " + toQString(stimulus.getName()));
  return image;
}

}  // namespace

AoiOutline::AoiOutline(const Aoi& aoi, Size image_px) : name(toQString(aoi.name)) {
  for (const Polygon& polygon : analysis::computeOutline(aoi.region, image_px)) {
    if (polygon.vertices.empty()) continue;
    QPolygonF& line = lines.emplace_back();
    for (const Point corner : polygon.vertices) line.push_back(toQPointF(corner));
    line.push_back(toQPointF(polygon.vertices.front()));
    bounds |= line.boundingRect();
  }
  for (const QPolygonF& line : lines) {
    if (line.boundingRect().bottom() < bounds.bottom() - 0.5) continue;
    QPolygonF bottom_vertices = line;
    bottom_vertices.removeIf([&](QPointF corner) { return corner.y() < bounds.bottom() - 2; });
    label_anchor = bottom_vertices.boundingRect().center();
  }
}

Scene loadScene(const Stimulus& stimulus, Cache& image_cache) {
  const auto read_pyramid = [&] {
    const QImage image = stimulus.is_missing ? renderMissingImage(stimulus) : readImage(stimulus.path);
    ImagePyramid pyramid{
        {image.convertToFormat(image.hasAlphaChannel() ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32)}};
    while (std::min(pyramid.levels.back().width(), pyramid.levels.back().height()) >= 256) {
      const QImage previous_level = pyramid.levels.back();
      pyramid.levels.push_back(
          previous_level.scaled(previous_level.size() / 2, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    }
    return pyramid;
  };
  Scene scene{.pyramid = image_cache.getOrCompute(
                  CacheKey().combineWith(stimulus.is_missing ? stimulus.path.string() : stimulus.hash), read_pyramid),
              .panels = {{}}};
  for (const Aoi& aoi : stimulus.aois) scene.aois.emplace_back(aoi, stimulus.size_px);
  return scene;
}

std::vector<PanelFrame> layoutPanels(const Scene& scene, const QRectF& area, const Viewport& viewport) {
  const auto panel_count = static_cast<int>(scene.panels.size());
  const QSizeF image_size = scene.pyramid->size();
  const QSizeF available_size(area.width() + kPanelGap,
                              area.height() - computeFooterHeight(scene, area.width()) + kPanelGap);
  const QSizeF cell_padding(kPanelGap, kPanelGap + computeTitleHeight(scene));
  int column_count = 1;
  double best_scale = 0;
  for (int candidate_column_count = 1; candidate_column_count <= panel_count; ++candidate_column_count) {
    const int row_count = (panel_count + candidate_column_count - 1) / candidate_column_count;
    const double scale =
        std::min((available_size.width() / candidate_column_count - cell_padding.width()) / image_size.width(),
                 (available_size.height() / row_count - cell_padding.height()) / image_size.height());
    if (scale > best_scale) std::tie(best_scale, column_count) = std::pair(scale, candidate_column_count);
  }
  std::vector<PanelFrame> frames;
  const QSizeF cell_size = image_size * best_scale + cell_padding;
  const int row_count = (panel_count + column_count - 1) / column_count;
  const QPointF origin = area.topLeft() + QPointF(available_size.width() - column_count * cell_size.width(),
                                                  available_size.height() - row_count * cell_size.height()) /
                                              2;
  for (int index = 0; index < panel_count && best_scale > 0; ++index) {
    const auto [row, column] = std::div(index, column_count);
    const QRectF panel(
        origin + QPointF(column * cell_size.width(), row * cell_size.height() + computeTitleHeight(scene)),
        image_size * best_scale);
    frames.push_back({panel, QTransform::fromTranslate(panel.center().x(), panel.center().y())
                                 .scale(best_scale * viewport.zoom, best_scale * viewport.zoom)
                                 .translate(0.5 - viewport.centre.x() * image_size.width(),
                                            0.5 - viewport.centre.y() * image_size.height())});
  }
  return frames;
}

Figure makeSceneFigure(Scene scene, const Viewport& viewport) {
  const auto panel_count = static_cast<double>(std::max<std::size_t>(scene.panels.size(), 1));
  const double column_count = panel_count <= 3 ? panel_count : std::ceil(std::sqrt(panel_count));
  const double width = panel_count == 1 ? 880 : 1100;
  const QSizeF image_size = scene.pyramid->size();
  const double panel_height =
      std::min(900.0, ((width + kPanelGap) / column_count - kPanelGap) * image_size.height() / image_size.width());
  const double height = std::ceil(panel_count / column_count) * (panel_height + kPanelGap + computeTitleHeight(scene)) -
                        kPanelGap + computeFooterHeight(scene, width);
  Figure figure{.size = {width + 20, std::ceil(height) + 20}, .footnote = scene.footnote};
  figure.paint = [scene = std::move(scene), viewport](QPainter& painter, const QRectF& area, const Palette& palette) {
    drawScene(painter, scene, area, viewport, palette);
  };
  return figure;
}

}  // namespace gazewright::app
