#pragma once

#include "core/geometry/region.h"
#include "experiment/stimuli/breakfast/render/lighting.h"
#include "experiment/stimuli/breakfast/render/raster.h"
#include "experiment/stimuli/breakfast/render/shadows.h"

namespace gazewright::experiment::breakfast {

// The supersampled, camera-visible faces of an object. Pixel coordinates are relative to the object's origin.
// `posed_parts` must outlive the grid.
class SampleGrid {
 public:
  SampleGrid(std::span<const PosedPart> posed_parts, float px_per_cm);

  [[nodiscard]] cv::Rect getAreaPx() const { return area_px_; }
  [[nodiscard]] Polygon computeOutline() const;
  // Returns the pixels of getAreaPx() in row-major order.
  [[nodiscard]] std::vector<LightTransfer> shadePixels(const Lighting& lighting, const ShadowMap& window_shadow_map,
                                                       const ShadowMap& room_shadow_map) const;

 private:
  struct Face {
    const PosedPart* posed_part = nullptr;
    Triangle corners{};
    RasterTriangle projected;

    [[nodiscard]] Surface sampleSurface(int x, int y, SurfacePoint& surface_point) const;
    [[nodiscard]] bool isContinuousWith(const Face& other) const;
  };

  void addFaces(const PosedPart& posed_part, float px_per_cm);
  void shadeGlass(const Lighting& lighting, std::vector<LightTransfer>& pixels) const;

  int supersampling_ = 1;  // Samples per pixel along each axis.
  cv::Rect area_px_;
  std::vector<Face> opaque_faces_;
  std::vector<Face> glass_faces_;
  cv::Mat1i face_ids_;  // The index of the nearest opaque face plus 1, or 0 for none.
};

}  // namespace gazewright::experiment::breakfast
