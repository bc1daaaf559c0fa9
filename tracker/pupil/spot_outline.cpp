#include "tracker/pupil/spot_outline.h"

#include <Eigen/LU>
#include <algorithm>
#include <array>
#include <numbers>

#include "tracker/pupil/bilinear_sampling.h"
#include "tracker/pupil/patch.h"

namespace gazewright::tracker {
namespace {

constexpr int kRayCount = 12;
constexpr int kStepsPerRay = 10;
constexpr int kMinCrossingCount = 7;

using RayValues = Eigen::Array<float, kRayCount, 1>;

constexpr float kCos30 = std::numbers::sqrt3_v<float> / 2;
// The cosines at steps of 30 degrees. The sines start at index 9.
constexpr std::array<float, 21> kCosines{1, kCos30, 0.5, 0, -0.5, -kCos30, -1, -kCos30, -0.5, 0, 0.5, kCos30,
                                         1, kCos30, 0.5, 0, -0.5, -kCos30, -1, -kCos30, -0.5};
constexpr float kNoCrossing = 1e6;

RayValues getDirectionsX() { return RayValues::Map(kCosines.data()); }
RayValues getDirectionsY() { return RayValues::Map(&kCosines[9]); }

// Returns for each ray the distance from `centre` at which the intensity falls to `level`, or kNoCrossing.
RayValues findLevelCrossings(const GreyImage& frame, Point centre, float level, float step_px) {
  // One element per ray and step. The elements after the last step are at the centre.
  using Samples = std::array<float, 128>;
  const auto make_coordinates = [step_px](float origin, const RayValues& directions) {
    Samples coordinates;
    coordinates.fill(origin);
    for (int step = 0; step < kStepsPerRay; ++step)
      RayValues::Map(&coordinates[step * kRayCount]) += directions * (static_cast<float>(step + 1) * step_px);
    return coordinates;
  };
  Samples intensities;
  sampleBilinear(frame, make_coordinates(centre.x, getDirectionsX()), make_coordinates(centre.y, getDirectionsY()),
                 intensities);
  RayValues lengths = RayValues::Constant(kNoCrossing);
  if (intensities.back() <= level) return lengths;
  RayValues previous = RayValues::Constant(intensities.back());
  for (int step = 0; step < kStepsPerRay; ++step) {
#pragma GCC unroll 1
    for (int ray = 0; ray < kRayCount; ++ray) {
      const float intensity = intensities[step * kRayCount + ray];
      const float crossing =
          (static_cast<float>(step + 1) - (level - intensity) / (previous[ray] - intensity)) * step_px;
      const float first_crossing = lengths[ray] < kNoCrossing ? lengths[ray] : crossing;
      lengths[ray] = intensity <= level ? first_crossing : lengths[ray];
      previous[ray] = intensity;
    }
  }
  return lengths;
}

// Near the centre of a circle, a ray's length is the radius plus the centre's offset along the ray. Returns that offset
// as `centre`. Adjacent reflections only lengthen rays, so the first iteration favours the short ones.
std::optional<RoundSpot> fitCircle(const RayValues& lengths) {
  const RayValues has_crossing = (lengths < kNoCrossing).cast<float>();
  if (has_crossing.sum() < kMinCrossingCount) return std::nullopt;
  std::array<float, kRayCount> length_values;
  RayValues::Map(length_values.data()) = lengths;
  const RayValues x = getDirectionsX();
  const RayValues y = getDirectionsY();
  Eigen::Vector3f circle(0, 0, selectNthSmallest(length_values, kRayCount / 3));  // Centre and radius.
  RayValues weights;
  for (const float tolerance : {0.5F, 0.25F, 0.2F}) {
    const RayValues residuals =
        (lengths * has_crossing - circle[0] * x - circle[1] * y - circle[2]) * (1 / (0.1F + tolerance * circle[2]));
    weights = has_crossing / (1 + residuals.square()).square();
    const RayValues weighted_x = weights * x;
    const RayValues weighted_y = weights * y;
    const float xy = (weighted_x * y).sum();
    const Eigen::Matrix3f normal_matrix{{(weighted_x * x).sum(), xy, weighted_x.sum()},
                                        {xy, (weighted_y * y).sum(), weighted_y.sum()},
                                        {weighted_x.sum(), weighted_y.sum(), weights.sum()}};
    circle = (normal_matrix + 1e-3F * Eigen::Matrix3f::Identity()).inverse() *
             Eigen::Vector3f((weighted_x * lengths).sum(), (weighted_y * lengths).sum(), (weights * lengths).sum());
  }
  return RoundSpot{{circle[0], circle[1]}, circle[2], weights.mean()};
}

}  // namespace

std::optional<RoundSpot> fitRoundSpot(const GreyImage& frame, Point start, float level, double max_radius_px) {
  std::optional<RoundSpot> spot;
  Point centre = start;
  for (int iteration = 0; iteration < 3; ++iteration) {
    spot = fitCircle(findLevelCrossings(frame, centre, level, max_radius_px / kStepsPerRay));
    if (!spot) return std::nullopt;
    const bool has_converged = norm(spot->centre) < 0.15 * spot->radius_px;
    spot->centre = centre += spot->centre;
    if (has_converged) break;
  }
  return spot->roundness > 0.5 && distance(centre, start) < max_radius_px ? spot : std::nullopt;
}

}  // namespace gazewright::tracker
