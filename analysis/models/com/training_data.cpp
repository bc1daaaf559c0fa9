#include "analysis/models/com/training_data.h"

#include <opencv2/imgproc.hpp>

#include "analysis/models/com/feature_extractor.h"

namespace gazewright::analysis::com {
namespace {

constexpr double kSamplesPerLighting = 5;
constexpr int kShiftsPerSample = 3;

// An AOI in retina pixels.
struct LabelledObject {
  std::optional<std::size_t> class_index;
  bool is_horizontal = false;
  Point centre_px;
  std::vector<cv::Point> pixels;
};

struct ObjectMap {
  std::vector<LabelledObject> list;
  cv::Mat1i index_map;  // Index into `list`; -1 for background. The smallest overlapping AOI wins.
};

ObjectMap rasteriseAois(const Retina& retina, std::span<const Aoi> aois, const ClassGroups& groups) {
  std::vector<std::pair<double, const Aoi*>> by_area;
  for (const Aoi& aoi : aois) by_area.emplace_back(-computeArea(aoi.region), &aoi);
  std::ranges::sort(by_area);
  ObjectMap objects{{}, cv::Mat1i(retina.rgb.size(), -1)};
  for (const auto& [negated_area, aoi] : by_area) {
    for (const Polygon& polygon : toPolygons(aoi->region)) {
      std::vector<cv::Point> corners;
      corners.reserve(polygon.vertices.size());
      for (const Point corner : polygon.vertices) {
        corners.push_back(findNearestPixel(rescalePoint(corner, retina.image_px, retina.size()), retina.size()));
      }
      cv::fillPoly(objects.index_map, corners, static_cast<int>(objects.list.size()));
    }
    LabelledObject& object = objects.list.emplace_back();
    if (!aoi->object_class.empty()) object.class_index = groups.getClassIndex(aoi->object_class);
  }
  for (cv::Point pixel; pixel.y < retina.rgb.rows; ++pixel.y) {
    for (pixel.x = 0; pixel.x < retina.rgb.cols; ++pixel.x) {
      if (const int index = objects.index_map(pixel); index >= 0) objects.list[index].pixels.push_back(pixel);
    }
  }
  for (LabelledObject& object : objects.list) {
    if (object.pixels.empty()) continue;
    const cv::Scalar mean = cv::mean(object.pixels);
    const cv::Rect bounds = cv::boundingRect(object.pixels);
    object.centre_px = {mean[0], mean[1]};
    object.is_horizontal = bounds.width > bounds.height;
  }
  return objects;
}

// Applies a random gain and tint, and sometimes a blur.
cv::Mat3b augmentLighting(const cv::Mat3b& rgb, Random& random) {
  const double gain = random.sampleLogUniform(0.85, 1.12);
  cv::Mat3b lookup_table(1, 256);
  for (int channel = 0; channel < 3; ++channel) {
    const double channel_gain = gain * random.sampleLogUniform(0.97, 1.03);
    for (int value = 0; value < lookup_table.cols; ++value)
      lookup_table(value)[channel] = cv::saturate_cast<uchar>(value * channel_gain);
  }
  cv::Mat3b out;
  cv::LUT(rgb, lookup_table, out);
  if (random.sampleBernoulli(0.35)) cv::GaussianBlur(out, out, {5, 5}, random.sampleUniform(0.4, 0.9));
  return out;
}

std::vector<float> makeOneHot(std::size_t count, std::optional<std::size_t> index) {
  std::vector<float> values(count);
  if (index) values[*index] = 1;
  return values;
}

class ExampleSampler {
 public:
  ExampleSampler(const ObjectMap& objects, const SamplingOptions& sampling, Random random)
      : objects_(&objects), sampling_(&sampling), random_(random) {}

  void sampleImage(const cv::Mat3b& rgb, double samples_per_object) {
    const FeatureExtractor extractor(augmentLighting(rgb, random_), sampling_->window_px);
    training_data.background_fractions.push_back(
        static_cast<float>(extractor.getSegmentation().getBackgroundFraction()));
    const auto round_stochastically = [&](double mean) { return static_cast<int>(mean + random_.sampleUniform()); };
    for (const LabelledObject& object : objects_->list) {
      if (!object.class_index || object.pixels.empty()) continue;
      for (int remaining_count = round_stochastically(samples_per_object); remaining_count > 0; --remaining_count) {
        sampleObject(extractor, object);
        if (random_.sampleBernoulli(0.2)) sampleBackground(extractor);
      }
    }
  }

  TrainingData training_data;

 private:
  Point sampleOffset(double window_fraction) {
    return Point{random_.sampleNormal(), random_.sampleNormal()} * (window_fraction * sampling_->window_px);
  }

  WindowPose samplePose(Point centre_px) {
    constexpr double kMaxZoom = 1.12;
    return {centre_px, random_.sampleLogUniform(1 / kMaxZoom, kMaxZoom), toRadians(random_.sampleNormal(0, 4)),
            random_.sampleBernoulli(0.5)};
  }

  Point samplePixel(const LabelledObject& object) {
    const cv::Point pixel = object.pixels[random_.sampleIndex(object.pixels.size())];
    return Point(pixel.x, pixel.y);
  }

  [[nodiscard]] const LabelledObject* findObjectAt(Point point_px) const {
    const int index = objects_->index_map(findNearestPixel(point_px, getPlaneSize(objects_->index_map)));
    return index < 0 ? nullptr : &objects_->list[index];
  }

  void addHypothesisExample(const FeatureExtractor& extractor, Point point_px, const LabelledObject* object) {
    const ClassGroups& groups = *sampling_->groups;
    const auto group_index =
        object ? std::optional(groups.getGroupIndex(*object->class_index, object->is_horizontal)) : std::nullopt;
    training_data.hypothesis.addExample(extractor.computeEdgeFeatures(samplePose(point_px)),
                                        makeOneHot(groups.getGroups().size(), group_index));
    training_data.hypothesis_classes.push_back(object ? static_cast<int>(*object->class_index) : -1);
  }

  void addRecognitionExample(const FeatureExtractor& extractor, const ObjectRegion& region,
                             std::optional<std::size_t> class_index) {
    training_data.recognition.addExample(
        extractor.computeObjectFeatures(samplePose(region.centre_px + sampleOffset(0.012)), region.cluster),
        makeOneHot(sampling_->groups->getClasses().size(), class_index));
    training_data.region_areas_px.push_back(static_cast<float>(region.getAreaPx()));
  }

  void sampleObject(const FeatureExtractor& extractor, const LabelledObject& object) {
    for (int shift = 0; shift < kShiftsPerSample; ++shift) {
      const WindowPose pose = samplePose(samplePixel(object) + sampleOffset(shift == 0 ? 0.1 : 0.02));
      const LabelledObject* hit_object = findObjectAt(pose.centre_px);
      const Point offset = pose.toWindowOffset((hit_object ? hit_object : &object)->centre_px - pose.centre_px) /
                           (extractor.getRecentringSidePx() / 2);
      // Limit the step to half a window: deep inside a large object, only the direction to its centre is observable.
      const Point step = offset / std::max(1.0, norm(offset));
      training_data.recentring.addExample(extractor.computeEdgeFeatures(pose),
                                          std::array{static_cast<float>(step.x), static_cast<float>(step.y)});
    }
    addHypothesisExample(extractor, object.centre_px + sampleOffset(0.04), &object);
    // Re-centring may stop anywhere between the start and the object's centre. A cluster whose centroid lies on another
    // object would be classified as that object, so it is not used.
    const Point start_px = object.centre_px + (samplePixel(object) - object.centre_px) * random_.sampleUniform();
    const ObjectRegion region = extractor.findRegionAt(start_px);
    const LabelledObject* hit_object = findObjectAt(region.centre_px);
    addRecognitionExample(extractor, hit_object == &object ? region : ObjectRegion{start_px}, object.class_index);
  }

  void sampleBackground(const FeatureExtractor& extractor) {
    const Point point_px{random_.sampleUniform(0, objects_->index_map.cols - 1),
                         random_.sampleUniform(0, objects_->index_map.rows - 1)};
    const ObjectRegion region = extractor.findRegionAt(point_px);
    if (findObjectAt(point_px) != nullptr || findObjectAt(region.centre_px) != nullptr) return;
    addHypothesisExample(extractor, point_px, nullptr);
    addRecognitionExample(extractor, region, std::nullopt);
  }

  const ObjectMap* objects_;
  const SamplingOptions* sampling_;
  Random random_;
};

}  // namespace

TrainingData::RowCounts TrainingData::getRowCounts() const {
  return {recentring.inputs.rows, hypothesis.inputs.rows, recognition.inputs.rows, background_fractions.rows};
}

TrainingData TrainingData::sliceFirstRows(const RowCounts& row_counts) const {
  return {recentring.sliceFirstRows(row_counts[0]),   hypothesis.sliceFirstRows(row_counts[1]),
          recognition.sliceFirstRows(row_counts[2]),  hypothesis_classes.rowRange(0, row_counts[1]),
          region_areas_px.rowRange(0, row_counts[2]), background_fractions.rowRange(0, row_counts[3])};
}

void TrainingData::append(const TrainingData& other) {
  recentring.append(other.recentring);
  hypothesis.append(other.hypothesis);
  recognition.append(other.recognition);
  hypothesis_classes.push_back(static_cast<const cv::Mat&>(other.hypothesis_classes));
  region_areas_px.push_back(static_cast<const cv::Mat&>(other.region_areas_px));
  background_fractions.push_back(static_cast<const cv::Mat&>(other.background_fractions));
}

TrainingData sampleTrainingData(const Retina& retina, std::span<const Aoi> aois, const SamplingOptions& sampling,
                                Random random) {
  const ObjectMap objects = rasteriseAois(retina, aois, *sampling.groups);
  ExampleSampler sampler(objects, sampling, random);
  const double lighting_count = std::ceil(sampling.samples_per_object / kSamplesPerLighting);
  for (int lighting_index = 0; lighting_index < lighting_count; ++lighting_index)
    sampler.sampleImage(retina.rgb, sampling.samples_per_object / lighting_count);
  return std::move(sampler.training_data);
}

}  // namespace gazewright::analysis::com
