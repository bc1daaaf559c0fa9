#include "analysis/models/centre/centre_model.h"

#include <opencv2/core.hpp>

#include "analysis/metrics/sp.h"
#include "analysis/models/common/disc_cover.h"

namespace gazewright::analysis {
namespace {

// Fixations are counted on a grid in normalised image coordinates, so that images of any size can be pooled.
constexpr int kCellsPerSide = 64;

cv::Mat1f countFixations(const ViewedImage& image) {
  SaliencyMap counts{cv::Mat1f::zeros(kCellsPerSide, kCellsPerSide), image.stimulus->size_px};
  for (const Point position_px : collectFixatedPositions(image)) ++counts.cells(counts.findCell(position_px));
  return counts.cells;
}

// The spacing leaves no gaps between discs of `radius_px`.
std::vector<Point> makeHexagonalLattice(Size size, double radius_px, std::size_t count) {
  const double spacing_px = std::sqrt(3.0) * radius_px;
  std::vector<Point> points{size.getCentre()};
  for (int ring = 1; points.size() < count && ring * spacing_px < size.width + size.height; ++ring) {
    for (int i = 0; i < 6 * ring; ++i) {
      const int side = i / ring;
      const Point corner = makeUnitVector(toRadians(60.0 * side)) * ring;
      const Point point =
          size.getCentre() + (corner + makeUnitVector(toRadians(60.0 * side + 120)) * (i % ring)) * spacing_px;
      if (size.contains(point)) points.push_back(point);
    }
  }
  return points;
}

class CentreModel final : public Model {
 public:
  explicit CentreModel(std::span<const ViewedImage> images) : all_counts_(kCellsPerSide, kCellsPerSide, 0.0F) {
    for (const ViewedImage& image : images) all_counts_ += countFixations(image);
  }

  [[nodiscard]] ModelId getId() const override { return BuiltinModel::Centre; }
  [[nodiscard]] std::string getSelectorName() const override { return "best cover"; }
  [[nodiscard]] bool isStationary() const override { return true; }

  [[nodiscard]] std::vector<Point> predictPoints(const ViewedImage& image, std::size_t count) const override {
    const double radius_px = kSpRadiusDeg * requirePxPerDegree(image);
    std::vector<Point> selected_points = DiscCover(countOtherImageFixations(image), radius_px).selectGreedily(count);
    // Lattice points fill the remainder if fewer than `count` discs cover all fixations.
    selected_points.append_range(makeHexagonalLattice(image.stimulus->size_px, radius_px, count));
    return repeatToLength(std::move(selected_points), count);
  }

  [[nodiscard]] QImage predictMap(const ViewedImage& image) const override {
    SaliencyMap map = countOtherImageFixations(image);
    if (cv::countNonZero(map.cells) > 0) {
      map.cells = DiscCover(map, kSpRadiusDeg * requirePxPerDegree(image)).getGainMap();
    } else {
      constexpr double kCentreCell = (kCellsPerSide - 1) / 2.0;
      map.cells.forEach([](float& value, const int* cell) {
        value = std::exp(-(square(cell[0] - kCentreCell) + square(cell[1] - kCentreCell)) /
                         (2 * square(kCellsPerSide / 4.0)));
      });
    }
    return map.toImage();
  }

 private:
  [[nodiscard]] SaliencyMap countOtherImageFixations(const ViewedImage& image) const {
    return {cv::Mat1f(all_counts_ - countFixations(image)), image.stimulus->size_px};
  }

  cv::Mat1f all_counts_;
};

}  // namespace

std::unique_ptr<const Model> makeCentreModel(const ModelContext& context) {
  return std::make_unique<CentreModel>(context.images);
}

}  // namespace gazewright::analysis
