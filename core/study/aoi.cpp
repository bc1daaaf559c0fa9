#include "core/study/aoi.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>
#include <utility>

#include "core/base/error.h"

namespace gazewright::inline core {
namespace {

void requireCoordinate(std::string_view key, double value) {
  requireOption(std::isfinite(value), key, value, "must be finite");
}

void requireExtent(std::string_view key, double value) {
  requireOption(std::isfinite(value) && value >= 0, key, value, "must be finite and non-negative");
}

void validateRegion(const Box& box) {
  requireCoordinate("left", box.left);
  requireCoordinate("top", box.top);
  requireExtent("width", box.width);
  requireExtent("height", box.height);
}

void validateRegion(const Ellipse& ellipse) {
  for (const double coordinate : {ellipse.centre.x, ellipse.centre.y}) requireCoordinate("centre", coordinate);
  requireExtent("major", ellipse.major);
  requireExtent("minor", ellipse.minor);
  requireCoordinate("angle_deg", ellipse.angle_deg);
}

void validateRegion(const Polygon& polygon) {
  for (const Point vertex : polygon.vertices) {
    for (const double coordinate : {vertex.x, vertex.y}) requireCoordinate("a vertex of polygon", coordinate);
  }
}

void validateRegion(const PixelMask& mask) {
  for (const PixelMask::Run& run : mask.runs) requireExtent("a run length of mask", run.length);
}

}  // namespace

std::optional<std::size_t> findAoiIndex(std::span<const Aoi> aois, Point point_px, double margin_px) {
  std::optional<std::size_t> best_index;
  for (std::size_t i = 0; i < aois.size(); ++i) {
    if (contains(aois[i].region, point_px) &&
        (!best_index || computeArea(aois[i].region) < computeArea(aois[*best_index].region)))
      best_index = i;
  }
  if (best_index || margin_px <= 0) return best_index;

  double min_distance_px = margin_px;
  for (std::size_t i = 0; i < aois.size(); ++i) {
    const double distance_px = computeDistanceToRegion(aois[i].region, point_px);
    if (distance_px < min_distance_px || (!best_index && distance_px == min_distance_px)) {
      min_distance_px = distance_px;
      best_index = i;
    }
  }
  return best_index;
}

bool isReservedAoiName(std::string_view name) { return toLowerCase(trimWhitespace(name)) == "background"; }

void validateAoi(const Aoi& aoi) {
  if (trimWhitespace(aoi.name).empty()) throw Error("the AOI name is empty");
  if (isReservedAoiName(aoi.name))
    throw Error("the AOI name \"{}\" is reserved for the area outside the AOIs", aoi.name);
  validateAoiRegion(aoi);
}

void validateAoiRegion(const Aoi& aoi) {
  prefixErrors(std::format("AOI \"{}\"", aoi.name),
               [&] { std::visit([](const auto& shape) { validateRegion(shape); }, aoi.region); });
}

void validateAois(std::span<const Aoi> aois) {
  std::set<std::string_view> names;
  for (const Aoi& aoi : aois) {
    validateAoi(aoi);
    if (!names.insert(aoi.name).second) throw Error("the image already has an AOI named \"{}\"", aoi.name);
  }
}

std::vector<std::string> renameReservedAois(std::vector<Aoi>& aois) {
  const auto is_available = [&](const std::string& name) { return !std::ranges::contains(aois, name, &Aoi::name); };
  std::vector<std::string> warnings;
  for (Aoi& aoi : aois) {
    const bool is_empty = trimWhitespace(aoi.name).empty();
    if (!is_empty && !isReservedAoiName(aoi.name)) continue;
    std::string new_name = findUnusedName(is_empty ? "unnamed" : aoi.name + "-aoi", "-", is_available);
    warnings.push_back(std::format(R"(the AOI name "{}" is {}, so this AOI is named "{}")", aoi.name,
                                   is_empty ? "empty" : "reserved for the area outside the AOIs", new_name));
    aoi.name = std::move(new_name);
  }
  return warnings;
}

void upsertOrRemoveAoi(std::vector<Aoi>& aois, const std::string& name, std::optional<Aoi> aoi) {
  const auto existing = std::ranges::find(aois, name, &Aoi::name);
  if (aoi) {
    (existing == aois.end() ? aois.emplace_back() : *existing) = std::move(*aoi);
  } else if (existing != aois.end()) {
    aois.erase(existing);
  }
}

}  // namespace gazewright::inline core
