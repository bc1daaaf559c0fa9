#pragma once

#include <QPainter>
#include <memory>

#include "analysis/evaluation/analysis.h"
#include "analysis/models/common/conspicuity/map_scorer.h"
#include "app/charts/style.h"

namespace gazewright::app {

// An image with its conspicuity maps and the scoring options.
struct MapScene {
  struct ImageData {
    std::shared_ptr<const analysis::Analysis> analysis;  // Owns the data that `scorer` references.
    analysis::MapScorer scorer;
    QImage display_image;

    // Reads the image file and computes its maps, so call it off the GUI thread.
    ImageData(std::shared_ptr<const analysis::Analysis> source_analysis, std::size_t image_index);
  };

  std::shared_ptr<const ImageData> image_data;  // Null if there is nothing to show.
  QString message;                              // Shown if `image_data` is null.
  analysis::Selector selector = analysis::Selector::WinnerTakeAll;
  std::optional<std::size_t> scanpath_index;  // nullopt selects all subjects.
};

// An image, optionally with a map, its predicted points and a line of scores. May be created and drawn on any thread.
struct MapCard {
  // Tile omits the fixations. Reference has the same size and shows them.
  enum class Style { Tile, Reference, Full };

  MapScene scene;
  QImage heat_image;
  Scanpath predicted_points;
  QString score_text;              // Such as "Sp 0.43   D′ 1.20".
  QString missing_d_prime_reason;  // Empty unless there is a map whose D' is undefined.

  [[nodiscard]] QString formatScoreLine(Style style) const;
  void drawMapCard(QPainter& painter, const QRectF& card, const QString& title, Style style) const;

 private:
  void drawMarkers(QPainter& painter, const QRectF& area, Style style) const;
};

// These two require `scene.image_data`. The first returns a card for each of the kMapCount maps.
[[nodiscard]] std::vector<MapCard> scoreAllMaps(const MapScene& scene, const Progress& progress);
[[nodiscard]] MapCard scoreMixture(const MapScene& scene, const analysis::MapWeights& weights);

}  // namespace gazewright::app
