#include "tracker/pupil/networks.h"

namespace gazewright::tracker {
namespace {

// Scaled so that a unit change of any output moves the outline by about the same distance.
constexpr double kOffsetUnitPx = 3.5;
constexpr double kShapeUnit = 0.4;

}  // namespace

nn::Network finder::makeNetwork() {
  constexpr std::array<nn::LayerShape, 8> kLayers{{{.channels = 16, .kernel = 4, .stride = 2},
                                                   {.channels = 32, .stride = 2},
                                                   {.channels = 32, .stride = 2},
                                                   {.channels = 32, .residual = true},
                                                   {.channels = 32, .dilation = 2, .residual = true},
                                                   {.channels = 32, .dilation = 3, .residual = true},
                                                   {.channels = 32, .residual = true},
                                                   {.kernel = 1}}};
  return {1, kLayers};
}

const nn::FixedPointNetwork& finder::getBuiltinNetwork() {
  static const nn::FixedPointNetwork network(nn::loadBuiltinWeights(makeNetwork(), "pupil_finder.f16"));
  return network;
}

float finder::computeCellOdds(std::span<const float> outputs, int cell_index) {
  return std::exp(std::min(outputs[cell_index * nn::kChannelBlock + Logit], 60.F));
}

Point finder::computeCellCentre(int cell_index, Size grid_size) {
  const auto [row, column] = std::div(cell_index, grid_size.width);
  return Point{column + 0.5, row + 0.5} * kCellPx - Point{0.5, 0.5};
}

std::array<float, 3> finder::encodePupil(const EllipseMatrix& pupil, Point cell_centre) {
  const Point offset = (pupil.centre - cell_centre) / kCellPx;
  return {static_cast<float>(offset.x), static_cast<float>(offset.y),
          static_cast<float>(std::log(pupil.getMajorAxis() / kReferenceDiameterPx))};
}

EllipseMatrix finder::decodePupil(const float* outputs, Point cell_centre) {
  return EllipseMatrix::makeCircle(cell_centre + Point{outputs[OffsetX], outputs[OffsetY]} * kCellPx,
                                   kReferenceDiameterPx * std::exp(std::clamp(outputs[LogDiameter], -2.F, 2.F)));
}

nn::Network refiner::makeNetwork() {
  constexpr std::array<nn::LayerShape, 9> kLayers{{{.channels = 16, .kernel = 4, .stride = 2},
                                                   {.channels = 32, .stride = 2},
                                                   {.channels = 32, .residual = true},
                                                   {.channels = 32, .stride = 2},
                                                   {.channels = 32, .residual = true},
                                                   {.channels = 48, .stride = 2},
                                                   {.channels = 96, .padded = false},
                                                   {.channels = 96, .kernel = 1, .residual = true},
                                                   {.kernel = 1}}};
  return {1, kLayers};
}

const nn::FixedPointNetwork& refiner::getBuiltinNetwork() {
  static const nn::FixedPointNetwork network(nn::loadBuiltinWeights(makeNetwork(), "pupil_refiner.f16"));
  return network;
}

SamplingWindow refiner::makeWindow(const EllipseMatrix& estimate) {
  return SamplingWindow::fromCentre(estimate.centre, kPatchSize, estimate.getMajorAxis() / kDiameterPx);
}

std::array<float, 5> refiner::encodePupil(const EllipseMatrix& pupil) {
  const Point offset = (pupil.centre - kPatchSize.getCentre()) / kOffsetUnitPx;
  const Point stretch = pupil.getStretch() / (pupil.getMeanRadius() * kShapeUnit);
  return {static_cast<float>(offset.x), static_cast<float>(offset.y),
          static_cast<float>(std::log(2 * pupil.getMeanRadius() / kDiameterPx) / kShapeUnit),
          static_cast<float>(stretch.x), static_cast<float>(stretch.y)};
}

EllipseMatrix refiner::decodePupil(const float* outputs) {
  const double radius = kDiameterPx / 2 * std::exp(std::clamp(outputs[LogRadius] * kShapeUnit, -1.5, 1.0));
  Point stretch = Point{outputs[StretchX], outputs[StretchY]} * kShapeUnit;
  stretch = stretch * (radius / std::max(1.0, norm(stretch) / 0.6));
  return {kPatchSize.getCentre() + Point{outputs[OffsetX], outputs[OffsetY]} * kOffsetUnitPx, radius + stretch.x,
          stretch.y, radius - stretch.x};
}

nn::Network edge_regressor::makeNetwork() {
  constexpr std::array<nn::LayerShape, 6> kLayers{{{.channels = 16, .kernel = 4, .stride = 2, .padded = false},
                                                   {.channels = 32, .stride = 2, .padded = false},
                                                   {.channels = 64, .padded = false},
                                                   {.channels = 64, .kernel = 1, .residual = true},
                                                   {.channels = 32, .kernel = 1},
                                                   {.kernel = 1}}};
  return {1, kLayers};
}

const nn::FixedPointNetwork& edge_regressor::getBuiltinNetwork() {
  static const nn::FixedPointNetwork network(nn::loadBuiltinWeights(makeNetwork(), "pupil_edge_regressor.f16"));
  return network;
}

}  // namespace gazewright::tracker
