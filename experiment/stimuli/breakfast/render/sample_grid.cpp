#include "experiment/stimuli/breakfast/render/sample_grid.h"

#include "core/geometry/rescale.h"
#include "experiment/stimuli/largest_contour.h"

namespace gazewright::experiment::breakfast {
namespace {

constexpr LightTransfer kTransparent{.reflected_light = {}, .transmittance = makeGrey(1)};

// More samples are needed at low resolution, to resolve fork tines, and for the bright, straight edges of thin objects.
int computeSupersamplingFactor(float px_per_cm, cv::Size size_px) {
  const bool is_thin = size_px.height > 5 * size_px.width / 2;
  return std::clamp(cvRound((is_thin ? 80 : 54) / px_per_cm), px_per_cm < 80 ? 2 : 1, 6);
}

}  // namespace

SampleGrid::SampleGrid(std::span<const PosedPart> posed_parts, float px_per_cm) {
  Bounds bounds;
  for (const PosedPart& posed_part : posed_parts) {
    for (const Vec3 position : posed_part.mesh.vertices) bounds.includePoint(projectToImage(position) * px_per_cm);
  }
  area_px_ = {cv::Point(cvFloor(bounds.min_corner.x()) - 1, cvFloor(bounds.min_corner.y()) - 1),
              cv::Point(cvCeil(bounds.max_corner.x()) + 2, cvCeil(bounds.max_corner.y()) + 2)};
  supersampling_ = computeSupersamplingFactor(px_per_cm, area_px_.size());
  for (const PosedPart& posed_part : posed_parts) addFaces(posed_part, px_per_cm);
  face_ids_ = cv::Mat1i(area_px_.size() * supersampling_, 0);
  cv::Mat1f depth_buffer(face_ids_.size(), std::numeric_limits<float>::lowest());
  for (int face_index = 0; face_index < std::ssize(opaque_faces_); ++face_index) {
    opaque_faces_[face_index].projected.forEachCell([&](int x, int y, float value) {
      if (value <= depth_buffer(y, x)) return;
      depth_buffer(y, x) = value;
      face_ids_(y, x) = face_index + 1;
    });
  }
}

void SampleGrid::addFaces(const PosedPart& posed_part, float px_per_cm) {
  std::vector<Vec3> projected;
  projected.reserve(posed_part.mesh.vertices.size());
  for (const Vec3 position : posed_part.mesh.vertices) {
    const Vec2 in_area_px = projectToImage(position) * px_per_cm - Vec2(area_px_.x - 0.5F, area_px_.y - 0.5F);
    projected.emplace_back(in_area_px * supersampling_ - Vec2(0.5F, 0.5F), dot(position, kToCamera));
  }
  for (const Triangle& corners : posed_part.mesh.triangles) {
    const Face face{&posed_part, corners, {projected[corners[0]], projected[corners[1]], projected[corners[2]]}};
    if (posed_part.part->is_glass) {
      glass_faces_.push_back(face);
    } else if (face.projected.isFrontFacing()) {
      opaque_faces_.push_back(face);
    }
  }
}

Surface SampleGrid::Face::sampleSurface(int x, int y, SurfacePoint& surface_point) const {
  const Vec2 barycentric = projected.computeBarycentric(x, y);
  const auto interpolate_attribute = [&](const std::vector<Vec3>& values) {
    const Vec3 first = values[corners[0]];
    return first + (values[corners[1]] - first) * saturate(barycentric.x()) +
           (values[corners[2]] - first) * saturate(barycentric.y());
  };
  surface_point.position = interpolate_attribute(posed_part->mesh.vertices);
  surface_point.normal = normalize(interpolate_attribute(posed_part->normals));
  return posed_part->part->material(interpolate_attribute(posed_part->part->mesh.vertices));
}

bool SampleGrid::Face::isContinuousWith(const Face& other) const {
  return posed_part == other.posed_part &&
         dot(posed_part->normals[corners[0]], posed_part->normals[other.corners[0]]) > 0.985F;
}

Polygon SampleGrid::computeOutline() const {
  cv::Mat1b coverage_mask = face_ids_ > 0;
  for (const Face& face : glass_faces_)
    face.projected.forEachCell([&](int x, int y, float) { coverage_mask(y, x) = 255; });
  const std::vector<cv::Point> contour = findLargestContour(coverage_mask);
  if (contour.empty()) return {};
  std::vector<cv::Point> corners;
  cv::approxPolyDP(contour, corners, 0.35 * supersampling_, true);
  Polygon polygon;
  for (const cv::Point corner : corners) {
    const Point offset_px = cellFromPixel({1.0 * corner.x, 1.0 * corner.y}, Point{1, 1} * supersampling_);
    // Rounding to 0.01 px keeps the AOI files small.
    const auto round_px = [](double px) { return std::round(100 * px) / 100; };
    polygon.vertices.push_back({round_px(area_px_.x + offset_px.x), round_px(area_px_.y + offset_px.y)});
  }
  return polygon;
}

std::vector<LightTransfer> SampleGrid::shadePixels(const Lighting& lighting, const ShadowMap& window_shadow_map,
                                                   const ShadowMap& room_shadow_map) const {
  const auto shade_sample = [&](const Face& face, int x, int y) {
    SurfacePoint surface_point;
    const Surface surface = face.sampleSurface(x, y, surface_point);
    surface_point.window_visibility =
        window_shadow_map.computeVisibility(surface_point.position + surface_point.normal * 0.12F);
    surface_point.room_visibility =
        0.35F + 0.65F * room_shadow_map.computeVisibility(surface_point.position + surface_point.normal * 0.3F);
    return lighting.shadeOpaque(surface, surface_point);
  };
  const int samples_per_pixel = supersampling_ * supersampling_;
  std::vector<LightTransfer> pixels(area_px_.area(), kTransparent);
  for (int row = 0; row < area_px_.height; ++row) {
    for (int column = 0; column < area_px_.width; ++column) {
      // Samples reuse the shaded colour until there is a surface discontinuity.
      Vec3 sum;
      Vec3 colour;
      int last_face = 0;
      int covered_count = 0;
      for (int y = row * supersampling_; y < (row + 1) * supersampling_; ++y) {
        for (int x = column * supersampling_; x < (column + 1) * supersampling_; ++x) {
          const int face = face_ids_(y, x);
          if (face == 0) continue;
          if (face != last_face &&
              (last_face == 0 || !opaque_faces_[face - 1].isContinuousWith(opaque_faces_[last_face - 1]))) {
            colour = shade_sample(opaque_faces_[face - 1], x, y);
            last_face = face;
          }
          sum += colour;
          ++covered_count;
        }
      }
      if (covered_count > 0)
        pixels[row * area_px_.width + column] = {sum / samples_per_pixel,
                                                 makeGrey(1 - 1.0F * covered_count / samples_per_pixel)};
    }
  }
  shadeGlass(lighting, pixels);
  return pixels;
}

// Each glass sample attenuates its pixel by `sample_weight` and adds its reflection, without depth sorting. An object
// is either all glass or all opaque, so no face is occluded.
void SampleGrid::shadeGlass(const Lighting& lighting, std::vector<LightTransfer>& pixels) const {
  const float sample_weight = 1.0F / (supersampling_ * supersampling_);
  // A face is shaded once per pixel: each column caches its last result, keyed by face and row.
  std::vector<LightTransfer> column_transfers(area_px_.width);
  std::vector<std::pair<const Face*, int>> cache_keys(area_px_.width);
  for (const Face& face : glass_faces_) {
    face.projected.forEachCell([&](int x, int y, float) {
      const int column = x / supersampling_;
      const int row = y / supersampling_;
      LightTransfer& transfer = column_transfers[column];
      if (cache_keys[column] != std::pair(&face, row)) {
        SurfacePoint surface_point;
        const Surface surface = face.sampleSurface(x, y, surface_point);
        transfer = lighting.shadeGlass(surface, surface_point);
        transfer = {transfer.reflected_light * sample_weight, mix(makeGrey(1), transfer.transmittance, sample_weight),
                    transfer.refraction_cm * sample_weight};
        cache_keys[column] = {&face, row};
      }
      LightTransfer& pixel = pixels[row * area_px_.width + column];
      pixel = {pixel.reflected_light * transfer.transmittance + transfer.reflected_light,
               pixel.transmittance * transfer.transmittance, pixel.refraction_cm + transfer.refraction_cm};
    });
  }
}

}  // namespace gazewright::experiment::breakfast
