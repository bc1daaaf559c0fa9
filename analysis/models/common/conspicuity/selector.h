#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/base/enum_names.h"
#include "core/geometry/point.h"

namespace gazewright::analysis {

struct SaliencyMap;

// The method that selects predicted points from a map (Privitera et al. 2.2).
enum class Selector { WinnerTakeAll, Clustering };
inline constexpr EnumNames<Selector, 2> kSelectorNames{{"winner-take-all", "eccentricity clustering"}};

inline constexpr std::string_view kClusteringOption = "clustering";
// Returns Clustering if `options` contains kClusteringOption, and otherwise WinnerTakeAll.
[[nodiscard]] Selector parseSelector(std::span<const std::string> options);

// Returns `count` points. The result for a smaller `count` is a prefix of that for a larger one.
[[nodiscard]] std::vector<Point> selectPoints(const SaliencyMap& map, Selector selector, double px_per_degree,
                                              std::size_t count);

}  // namespace gazewright::analysis
