#include "analysis/models/random/random_model.h"

#include "analysis/models/common/saliency_map.h"
#include "core/base/random.h"

namespace gazewright::analysis {
namespace {

std::vector<Point> samplePoints(const ViewedImage& image, std::size_t count, Random random) {
  const Size size = image.stimulus->size_px;
  std::vector<Point> points(count);
  for (Point& point : points)
    point = {random.sampleUniform(0, size.width - 1), random.sampleUniform(0, size.height - 1)};
  return points;
}

class RandomModel final : public Model {
 public:
  explicit RandomModel(std::uint64_t seed) : random_(seed) {}

  [[nodiscard]] ModelId getId() const override { return BuiltinModel::Random; }
  [[nodiscard]] std::string getSelectorName() const override { return "uniform draw"; }
  [[nodiscard]] bool isStationary() const override { return true; }

  [[nodiscard]] std::vector<Point> predictPoints(const ViewedImage& image, std::size_t count) const override {
    return samplePoints(image, count, random_.fork(image.stimulus->getName()));
  }

  [[nodiscard]] std::vector<Scanpath> sampleScanpaths(const ViewedImage& image, std::size_t count,
                                                      std::size_t sample_count) const override {
    return makeSeededSamples(random_, image, sample_count, [&](Random random) {
      return makeScanpath(image, toFixations(samplePoints(image, std::min(count, kMaxPoints), random)));
    });
  }

  [[nodiscard]] QImage predictMap(const ViewedImage& image) const override {
    constexpr int kCellsPerSide = 32;
    Random random = random_.fork(image.stimulus->getName());
    cv::Mat1f noise(kCellsPerSide, kCellsPerSide);
    for (float& value : noise) value = static_cast<float>(random.sampleUniform());
    return SaliencyMap{noise, image.stimulus->size_px}.toImage();
  }

 private:
  Random random_;
};

}  // namespace

std::unique_ptr<const Model> makeRandomModel(const ModelContext& context) {
  return std::make_unique<RandomModel>(context.seed);
}

}  // namespace gazewright::analysis
