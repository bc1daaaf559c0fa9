#pragma once

#include <QImage>
#include <span>
#include <vector>

#include "core/gaze/scanpath.h"

namespace gazewright::analysis {

// The duration assumed for a fixation that has none.
inline constexpr double kDefaultFixationMs = 250;

// The gaze density over an image, on a grid of four cells per degree.
class Density {
 public:
  enum class Weight { Fixations, Duration };
  static constexpr double kDefaultSigmaDeg = 1;

  Density(Size image_px, double px_per_degree);
  // Averages a model's 16-bit greyscale `map` over each cell.
  Density(const QImage& map, double px_per_degree);

  // Adds a Gaussian for each fixation inside the image. A missing duration counts as `kDefaultFixationMs`.
  void add(std::span<const Fixation> fixations, Weight weight = Weight::Fixations, double sigma_deg = kDefaultSigmaDeg);
  // Like the above, but `sigma_deg` is at the pixels per degree of `path`. A fixation has the same mass at any scale.
  void add(const Scanpath& path, Weight weight = Weight::Fixations, double sigma_deg = kDefaultSigmaDeg);
  // `other` must have the same image size and pixels per degree.
  void subtract(const Density& other);
  // Scales the cells to percent of total gaze per square degree. An all-zero density is unchanged.
  void normalise();

  [[nodiscard]] Size getGridSize() const { return grid_size_; }
  // In row-major order.
  [[nodiscard]] std::span<const float> getCells() const { return cells_; }
  // Interpolates bilinearly between cell centres.
  [[nodiscard]] double interpolateAt(Point position_px) const;
  [[nodiscard]] double getMaxMagnitude() const;

 private:
  void addGaussians(std::span<const Fixation> fixations, Weight weight, double sigma_px, double peak_value);

  Size image_px_;
  double px_per_degree_;
  Size grid_size_;
  std::vector<float> cells_;
};

}  // namespace gazewright::analysis
