#include "app/train/learned/training_samples.h"

#include <opencv2/imgproc.hpp>

#include "analysis/models/common/conspicuity/image_planes.h"
#include "analysis/models/common/density/oculomotor_bias.h"
#include "analysis/models/learned/feature_maps.h"
#include "core/storage/images.h"

namespace gazewright::train::learned {
namespace {

using namespace analysis;
using namespace analysis::learned;

constexpr double kStoredZoom = 1.25;
constexpr int kMaxPastedObjects = 4;
constexpr int kLabelSide = kCellSide / 2;

// Returns the transform from an image's pixels to those of a copy scaled by `x` and `y`.
cv::Matx33d makeScaling(double x, double y) { return {x, 0, (x - 1) / 2, 0, y, (y - 1) / 2, 0, 0, 1}; }
cv::Matx33d makeTranslation(cv::Point2d offset) { return {1, 0, offset.x, 0, 1, offset.y, 0, 0, 1}; }
cv::Matx23d toAffine(const cv::Matx33d& transform) { return transform.get_minor<2, 3>(0, 0); }
cv::Point2d operator*(const cv::Matx33d& transform, cv::Point2d point) {
  return toAffine(transform) * cv::Vec3d(point.x, point.y, 1);
}
cv::Point2d getCentre(cv::Size size) { return {(size.width - 1) / 2.0, (size.height - 1) / 2.0}; }

// Returns a random scale, stretch, reflection and rotation about the origin.
cv::Matx33d sampleDistortion(Random& random) {
  const double zoom = random.sampleLogUniform(0.68, 1.55) / kStoredZoom;
  const double stretch = random.sampleLogUniform(0.88, 1 / 0.88);
  const double x = zoom * stretch * (random.sampleBernoulli(0.5) ? -1 : 1);
  const double y = zoom / stretch;
  const Point rotation = makeUnitVector(toRadians(random.sampleNormal(0, 8)));
  return {x * rotation.x, -y * rotation.y, 0, x * rotation.y, y * rotation.x, 0, 0, 0, 1};
}

cv::Matx34f sampleColourTransform(Random& random) {
  cv::Matx44f lighting = cv::Matx44f::eye();
  const double gain = std::exp(random.sampleNormal(0, 0.2));
  const double offset = 110 * (1 - gain) + random.sampleNormal(0, 18);
  for (int c = 0; c < 3; ++c) {
    lighting(c, c) = static_cast<float>(gain * std::exp(random.sampleNormal(0, 0.05)));
    lighting(c, 3) = static_cast<float>(offset);
  }
  const double saturation = random.sampleBernoulli(0.05) ? 0 : std::exp(random.sampleNormal(0, 0.25));
  const Point hue = makeUnitVector(random.sampleNormal(0, 0.12)) * saturation;
  return cv::Matx33f(cv::Matx33d(1, 0, 0, 0, hue.x, -hue.y, 0, hue.y, hue.x)) * getOpponentColourMatrix() * lighting;
}

struct Composite {
  cv::Mat3b pixels;
  cv::Mat1w labels;
  std::vector<TargetPoint> targets;
};

bool isInMask(const cv::Mat1b& mask, cv::Point cell) { return cell.inside({{}, mask.size()}) && mask(cell) > 127; }

void pasteObject(const TrainingImage& source, const TrainingImage::MaskedObject& object, Composite& composite,
                 Random& random) {
  const cv::Size size = composite.pixels.size();
  const cv::Point2d paste_centre(random.sampleUniform(0.1, 0.9) * size.width,
                                 random.sampleUniform(0.1, 0.9) * size.height);
  const cv::Matx33d distortion = sampleDistortion(random) * makeTranslation(-getCentre(object.box.size()));
  const int half_width = cvCeil(cv::norm(distortion * cv::Point2d())) + 8;
  const cv::Rect area =
      cv::Rect(cv::Point(paste_centre) - cv::Point(half_width, half_width), cv::Size(2 * half_width, 2 * half_width)) &
      cv::Rect({}, size);
  const cv::Point2d corner = area.tl();
  const cv::Matx33d area_from_box = makeTranslation(paste_centre - corner) * distortion;
  const cv::Matx33d area_from_source = area_from_box * makeTranslation(-object.box.tl());
  cv::Mat1b opacity;
  cv::Mat3b pixels;
  cv::warpAffine(object.mask, opacity, toAffine(area_from_box), area.size());
  cv::warpAffine(source.pixels, pixels, toAffine(area_from_source), area.size(), cv::INTER_LINEAR,
                 cv::BORDER_REPLICATE);
  cv::blur(opacity, opacity, {3, 3});
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) {
      if (opacity(y, x) == 0) continue;
      const cv::Point position = area.tl() + cv::Point(x, y);
      const float alpha = opacity(y, x) / 255.0F;
      composite.pixels(position) =
          cv::Vec3f(pixels(y, x)) * alpha + cv::Vec3f(composite.pixels(position)) * (1 - alpha);
      if (alpha > 0.5F && position.x % kLabelSide == 2 && position.y % kLabelSide == 2) {
        composite.labels(position.y / kLabelSide, position.x / kLabelSide) = object.labels;
      }
    }
  }
  std::erase_if(composite.targets,
                [&](const TargetPoint& target) { return isInMask(opacity, target.position - corner); });
  cv::dilate(opacity, opacity, cv::Mat1b(9, 9, 1));  // Includes fixations just outside a small object.
  for (const TargetPoint& target : source.targets) {
    const cv::Point2d position = area_from_source * target.position;
    if (isInMask(opacity, position)) composite.targets.push_back({position + corner, target.channel});
  }
}

void pasteRandomObjects(std::span<const TrainingImage> images, Composite& composite, Random& random) {
  for (int remaining_count = static_cast<int>(random.sampleIndex(kMaxPastedObjects + 1)); remaining_count > 0;
       --remaining_count) {
    const TrainingImage& source = images[random.sampleIndex(images.size())];
    if (source.objects.empty()) continue;
    const TrainingImage::MaskedObject& object = source.objects[random.sampleIndex(source.objects.size())];
    if (object.box.area() < source.pixels.size().area() / 8) pasteObject(source, object, composite, random);
  }
}

}  // namespace

TrainingImage::TrainingImage(const ViewedImage& image, const std::map<std::string, LabelBits>& labels) {
  const Size size_px = image.stimulus->size_px;
  const cv::Size size = computeInputSize(size_px, kStoredZoom);
  cv::cvtColor(resampleToBgra(readImage(image.stimulus->path), size), pixels, cv::COLOR_BGRA2BGR);
  const cv::Matx33d from_image = makeScaling(1.0 * size.width / size_px.width, 1.0 * size.height / size_px.height);
  const auto add_target = [&](Point position, int channel) {
    targets.push_back({from_image * cv::Point2d(position.x, position.y), channel});
  };
  for (const Scanpath& path : image.scanpaths) {
    for (const Fixation& fixation : path.fixations) add_target(fixation.position_px, kGazeChannel);
    for (const Fixation& fixation : path.getFirstFixations(kEarlyFixationCount))
      add_target(fixation.position_px, kEarlyGazeChannel);
  }
  if (labels.empty()) return;
  label_map = cv::Mat1w::zeros(size);
  for (const Aoi& aoi : image.stimulus->aois) {
    const auto* region = std::get_if<PixelMask>(&aoi.region);
    if (!region || !labels.contains(aoi.name)) continue;
    cv::Mat1b mask = cv::Mat1b::zeros(size_px.height, size_px.width);
    for (const PixelMask::Run& run : region->runs) std::fill_n(&mask(run.y, run.x), run.length, 255);
    cv::resize(mask, mask, size);
    const cv::Rect box = cv::boundingRect(mask);
    if (box.empty()) continue;
    objects.push_back({box, mask(box).clone(), labels.at(aoi.name)});
    label_map(box).setTo(objects.back().labels, objects.back().mask > 127);
    add_target(computeCentroid(aoi.region), kObjectCentreChannel);
  }
}

cv::Size getTrainingSampleSize() { return {288, 224}; }

TrainingSample generateTrainingSample(std::span<const TrainingImage> images, Random& random) {
  // Images with object labels are more informative, so unlabelled images are undersampled.
  const TrainingImage* source = nullptr;
  while (!source || (source->label_map.empty() && !random.sampleBernoulli(0.45))) {
    source = &images[random.sampleIndex(images.size())];
  }
  const cv::Size size = getTrainingSampleSize();
  const cv::Size source_size = source->pixels.size();
  const cv::Matx33d distortion = sampleDistortion(random);
  const auto sample_offset = [&](int side, int crop_side, double zoom) {
    return random.sampleUniform(-0.5, 0.5) * (std::abs(side - crop_side / std::abs(zoom)) + 0.1 * side);
  };
  const cv::Point2d crop_centre =
      getCentre(source_size) + cv::Point2d{sample_offset(source_size.width, size.width, distortion(0, 0)),
                                           sample_offset(source_size.height, size.height, distortion(1, 1))};
  const cv::Matx33d from_source = makeTranslation(getCentre(size)) * distortion * makeTranslation(-crop_centre);

  Composite composite;
  cv::warpAffine(source->pixels, composite.pixels, toAffine(from_source), size, cv::INTER_LINEAR, cv::BORDER_CONSTANT,
                 cv::Scalar::all(128));
  for (const TargetPoint& target : source->targets)
    composite.targets.push_back({from_source * target.position, target.channel});
  if (!source->label_map.empty()) {
    cv::warpAffine(source->label_map, composite.labels,
                   toAffine(makeScaling(1.0 / kLabelSide, 1.0 / kLabelSide) * from_source), size / kLabelSide,
                   cv::INTER_NEAREST);
    pasteRandomObjects(images, composite, random);
  }

  const cv::Matx33d cell_from_pixel = makeScaling(1.0 / kCellSide, 1.0 / kCellSide);
  TrainingSample sample{.view = {cv::Mat3f(cv::Mat(composite.pixels)),
                                 makePositionTransform(source_size) * (cell_from_pixel * from_source).inv()},
                        .valid_mask = cv::Mat1b(size / kCellSide),
                        .labels = composite.labels};
  cv::transform(sample.view.colours, sample.view.colours, sampleColourTransform(random));
  for (int y = 0; y < sample.valid_mask.rows; ++y) {
    for (int x = 0; x < sample.valid_mask.cols; ++x) {
      const cv::Vec2d position = sample.view.position_from_cell * cv::Vec3d(x, y, 1);
      sample.valid_mask(y, x) = std::max(std::abs(position[0]), std::abs(position[1])) < 1 ? 1 : 0;
    }
  }
  for (cv::Mat1f& counts : sample.counts) counts = cv::Mat1f::zeros(size / kCellSide);
  for (const TargetPoint& target : composite.targets)
    addBilinearCount(cell_from_pixel * target.position, sample.counts[target.channel]);
  return sample;
}

}  // namespace gazewright::train::learned
