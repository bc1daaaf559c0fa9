#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/selection/selection.h"

namespace gazewright::analysis {

// Selects some of the AOIs of each trial's image.
struct AoiSelector {
  enum class Kind { All, Name, Class, Target };

  Kind kind = Kind::All;
  std::string value;  // The name or class.

  // Parses "name=X", "class=X", "target" or "all". Throws Error otherwise.
  [[nodiscard]] static AoiSelector parse(std::string_view text);
  // The inverse of parse().
  [[nodiscard]] std::string formatArgument() const;
  // Returns e.g. "class person" or "the target".
  [[nodiscard]] std::string formatLabel() const;
  // Returns the message that `viewing_count` viewings were left out, because they have no selected AOI.
  [[nodiscard]] std::string formatUnmatchedWarning(std::size_t viewing_count) const;

  // Returns the indices of the selected AOIs in the image of `viewing`, in ascending order. Names and classes are
  // compared like ids. The target is the trial's own, or else the AOIs whose name or class is "target".
  [[nodiscard]] std::vector<std::size_t> findAoiIndices(const SelectedViewing& viewing) const;
  // Throws an Error that lists the names or classes if no viewing of `selection` has a selected AOI.
  void requireMatch(const Selection& selection) const;

  friend bool operator==(const AoiSelector&, const AoiSelector&) = default;
};

// Returns the selectors that match in `selection`: the target, each class, then each name that is not only a number.
[[nodiscard]] std::vector<AoiSelector> listAoiSelectors(const Selection& selection);

}  // namespace gazewright::analysis
