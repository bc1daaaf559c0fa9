#pragma once

#include <array>

#include "core/nn/fixed_point_pass.h"
#include "tracker/pupil/patch.h"

// The architectures and output encodings of the three networks, shared by detection and training.
namespace gazewright::tracker {

// The finder takes a whole downsampled frame. For each cell it outputs the logit that the pupil's centre is in the
// cell, relative to "no pupil in the frame", and the position and diameter of that pupil.
namespace finder {

inline constexpr int kCellPx = 8;
inline constexpr double kMinDiameterPx = 3;
inline constexpr double kReferenceDiameterPx = 12;
inline constexpr double kMaxDiameterPx = 64;
enum Output { Logit, OffsetX, OffsetY, LogDiameter };

[[nodiscard]] nn::Network makeNetwork();
[[nodiscard]] const nn::FixedPointNetwork& getBuiltinNetwork();

// `outputs` are those of all cells.
[[nodiscard]] float computeCellOdds(std::span<const float> outputs, int cell_index);
[[nodiscard]] Point computeCellCentre(int cell_index, Size grid_size);
// Convert between a pupil and the outputs OffsetX to LogDiameter.
[[nodiscard]] std::array<float, 3> encodePupil(const EllipseMatrix& pupil, Point cell_centre);
[[nodiscard]] EllipseMatrix decodePupil(const float* outputs, Point cell_centre);

}  // namespace finder

// The refiner takes a patch around an estimate. It outputs the logit that a pupil is present, the ellipse, and its own
// expected error.
namespace refiner {

inline constexpr Size kPatchSize{48, 48};
inline constexpr double kDiameterPx = 17;  // Diameter of the estimate in patch pixels.
enum Output { Logit, OffsetX, OffsetY, LogRadius, StretchX, StretchY, LogError };

[[nodiscard]] nn::Network makeNetwork();
[[nodiscard]] const nn::FixedPointNetwork& getBuiltinNetwork();

[[nodiscard]] SamplingWindow makeWindow(const EllipseMatrix& estimate);
// Convert between a pupil in patch coordinates and the outputs OffsetX to StretchY.
[[nodiscard]] std::array<float, 5> encodePupil(const EllipseMatrix& pupil);
[[nodiscard]] EllipseMatrix decodePupil(const float* outputs);

}  // namespace refiner

// The edge regressor takes an EdgeStrip. For each sector it outputs the offset of the pupil's edge from the outline, in
// samples, and its own expected mean absolute error.
namespace edge_regressor {

inline constexpr double kOffsetSd = 1.2;  // Standard deviation of the training offsets.
enum Output { Offset, LogError };

[[nodiscard]] nn::Network makeNetwork();
[[nodiscard]] const nn::FixedPointNetwork& getBuiltinNetwork();

}  // namespace edge_regressor
}  // namespace gazewright::tracker
