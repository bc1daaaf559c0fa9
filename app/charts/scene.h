#pragma once

#include <QImage>
#include <memory>

#include "app/charts/legend.h"
#include "core/base/cache.h"
#include "core/gaze/scanpath.h"
#include "core/study/stimulus.h"

// A stimulus image with overlays, in one or more panels.
namespace gazewright::app {

[[nodiscard]] inline QPointF toQPointF(Point point) { return {point.x, point.y}; }

// An image at full resolution, followed by successively halved copies.
struct ImagePyramid {
  std::vector<QImage> levels;

  [[nodiscard]] QSize size() const { return levels.front().size(); }
  [[nodiscard]] std::size_t getByteSize() const { return levels.front().sizeInBytes() * 4 / 3; }
};

struct AoiOutline {
  QString name;
  QList<QPolygonF> lines;
  QRectF bounds;
  QPointF label_anchor;  // Centre of the bottom edge.

  AoiOutline(const Aoi& aoi, Size image_px);
};

struct ScanpathLayer {
  Scanpath path;
  QColor colour;
  std::vector<bool> is_matched;  // If not empty, unmatched fixations are drawn hollow.
  double disc_radius_px = 0;
  bool is_numbered = true;
  QPolygonF gaze_px;  // Replay only: the most recent gaze positions.
};

struct Arrow {
  QPointF from_px;
  QPointF to_px;
  double weight = 1;  // In [0, 1].
  QString label;
};

struct Panel {
  QString title;
  QImage overlay;  // Scaled to cover the image.
  std::vector<ScanpathLayer> paths;
  std::vector<Arrow> arrows;
};

struct Scene {
  std::shared_ptr<const ImagePyramid> pyramid;
  std::vector<AoiOutline> aois;
  std::vector<Panel> panels;
  std::vector<LegendEntry> legend;
  std::optional<ColourScale> colour_scale;
  QString footnote;
};

// Returns `stimulus` in one empty panel. Reads the image file unless it is in `image_cache`, so call it off the GUI
// thread.
[[nodiscard]] Scene loadScene(const Stimulus& stimulus, Cache& image_cache);

// The image region that every panel shows.
struct Viewport {
  double zoom = 1;
  QPointF centre{0.5, 0.5};  // As fractions of the image width and height.
};

struct PanelFrame {
  QRectF area;
  QTransform view_from_image;
};

[[nodiscard]] std::vector<PanelFrame> layoutPanels(const Scene& scene, const QRectF& area, const Viewport& viewport);
[[nodiscard]] Figure makeSceneFigure(Scene scene, const Viewport& viewport = {});

}  // namespace gazewright::app
