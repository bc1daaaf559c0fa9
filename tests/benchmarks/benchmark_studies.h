#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/base/files.h"

namespace gazewright {

// "paper" has 16 subjects and 20 breakfast trials, and "paper_x10" has 160 subjects. "osie_x10" has 5000 images.
inline constexpr std::array<std::string_view, 4> kBenchmarkStudies{"paper", "paper_x10", "osie", "osie_x10"};

// Creates the study on first use. Returns nullopt for OSIE if the shared data is missing.
[[nodiscard]] std::optional<Path> getBenchmarkStudy(std::string_view name);
// Returns the dataset from which the study `name` is imported, or nullopt for the paper studies.
[[nodiscard]] std::optional<Path> getBenchmarkDataset(std::string_view name);

}  // namespace gazewright
