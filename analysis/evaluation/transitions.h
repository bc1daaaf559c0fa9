#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/evaluation/analysis.h"
#include "analysis/statistics/labelled_matrix.h"
#include "analysis/statistics/markov_chain.h"

namespace gazewright::analysis {

enum class TransitionScale { Count, Probability, PerThousand };
inline constexpr EnumNames<TransitionScale, 3> kTransitionScales{{"count", "probability", "per-1000"}};

// Transition counts between named states, for one scanpath or summed over many. Rows are source states.
class TransitionMatrix {
 public:
  void add(const CodedPath& path, const States& level_states);

  // In natural order, with the background last.
  [[nodiscard]] std::vector<std::string> getStateNames() const;
  // Contains only nonzero counts.
  [[nodiscard]] const std::map<std::pair<std::string, std::string>, std::size_t>& getCounts() const { return counts_; }
  // `PerThousand` scales the maximum count to 1000 and rounds, as in Faisal et al.'s Tables 2 and 3.
  [[nodiscard]] double getValue(const std::string& from, const std::string& to, TransitionScale scale) const;
  // Returns a row and a column per state.
  [[nodiscard]] LabelledMatrix toLabelledMatrix(TransitionScale scale) const;
  // States are in the order of `getStateNames`. Returns nullopt if there are no transitions.
  [[nodiscard]] std::optional<ChainStatistics> computeStatistics() const;

 private:
  std::map<std::pair<std::string, std::string>, std::size_t> counts_;
  std::map<std::string, std::size_t> outgoing_counts_;  // Has an entry for every state.
  std::size_t max_count_ = 0;
};

// Sums the transitions of the scanpaths that `Analysis::forEachViewerPath` visits.
[[nodiscard]] TransitionMatrix poolTransitions(const Analysis& analysis, Level level,
                                               const std::optional<std::string>& viewer = {},
                                               const std::optional<std::string>& image = {});

}  // namespace gazewright::analysis
