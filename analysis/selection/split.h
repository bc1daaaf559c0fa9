#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/selection/selection.h"
#include "analysis/selection/variable_lookup.h"

namespace gazewright::analysis {

// One combination of values of the variables of a Split.
struct SplitCell {
  std::vector<std::string> values;  // Parallel to `Split::variables`.
  std::string label;                // Such as "free" or "free, old". Empty without variables.
  std::size_t viewing_count = 0;
};

// The included viewings of a selection, partitioned by the values of some variables.
struct Split {
  static constexpr std::size_t kMaxCellCount = 1000;

  std::vector<Variable> variables;
  // Only combinations that occur, sorted by isValueLess(). Without variables, one cell holds every viewing.
  std::vector<SplitCell> cells;
  std::map<const Viewing*, std::size_t> cell_index_by_viewing;  // Empty without variables; see findCellIndex().
  std::size_t missing_count = 0;                                // Viewings that lack a value, and so are in no cell.

  [[nodiscard]] std::optional<std::size_t> findCellIndex(const SelectedViewing& viewing) const;
  // Returns `options` with filters that leave only the cell at `cell_index`.
  [[nodiscard]] SelectionOptions restrictToCell(SelectionOptions options, std::size_t cell_index) const;
  // Returns e.g. "task = free; age = old".
  [[nodiscard]] std::string formatCellTitle(std::size_t cell_index) const;
  // Returns a message on `missing_count`, or "" if it is 0.
  [[nodiscard]] std::string formatWarning() const;
};

// Throws Error if a name is unknown or repeated, or if there are more than `Split::kMaxCellCount` cells.
[[nodiscard]] Split splitSelection(const Study& study, const Selection& selection,
                                   std::span<const std::string> variable_names);

}  // namespace gazewright::analysis
