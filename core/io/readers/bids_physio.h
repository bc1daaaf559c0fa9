#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "core/base/files.h"
#include "core/gaze/pupil_unit.h"

namespace gazewright::inline core {

// Non-standard columns that exportBids adds.
inline constexpr std::string_view kBidsPaddingColumn = "padding";
inline constexpr std::array<std::string_view, 4> kBidsPlacementColumns{"stim_left", "stim_top", "stim_width",
                                                                       "stim_height"};

// Followed by a column's LongName, it marks that as the original name of a variable.
inline constexpr const char* kBidsVariableDescriptionPrefix = "The variable ";
// The sidecar's Units for each PupilUnit. Its Description distinguishes the arbitrary ones.
inline constexpr EnumNames<PupilUnit, 7> kBidsPupilUnits{
    {"arbitrary", "pixel", "mm", "mm^2", "arbitrary", "arbitrary", "arbitrary"}};

// Returns the sorted eye-tracking files, one per eye, of the run that `physio` belongs to. Returns an empty vector if
// `physio` is not an eye-tracking `_physio.tsv.gz` file.
[[nodiscard]] std::vector<Path> findBidsEyeFiles(const Path& physio);

}  // namespace gazewright::inline core
