#include "analysis/evaluation/transitions.h"

namespace gazewright::analysis {

void TransitionMatrix::add(const CodedPath& path, const States& level_states) {
  for (const std::string& name : level_states.names) outgoing_counts_.try_emplace(name);
  forEachTransition(path.visits, level_states, [&](std::size_t from, std::size_t to) {
    max_count_ = std::max(max_count_, ++counts_[{level_states.names[from], level_states.names[to]}]);
    ++outgoing_counts_[level_states.names[from]];
  });
}

std::vector<std::string> TransitionMatrix::getStateNames() const {
  auto names = std::views::keys(outgoing_counts_) | std::ranges::to<std::vector>();
  std::ranges::sort(names, isNaturalLess);
  std::ranges::stable_partition(names, [](const std::string& name) { return name != kBackground; });
  return names;
}

double TransitionMatrix::getValue(const std::string& from, const std::string& to, TransitionScale scale) const {
  const auto found = counts_.find({from, to});
  const std::size_t count = found == counts_.end() ? 0 : found->second;
  const auto divide_count_by = [count](std::size_t total) {
    return total == 0 ? 0 : static_cast<double>(count) / static_cast<double>(total);
  };
  if (scale == TransitionScale::Probability) return divide_count_by(outgoing_counts_.at(from));
  return scale == TransitionScale::Count ? static_cast<double>(count) : std::round(1000 * divide_count_by(max_count_));
}

LabelledMatrix TransitionMatrix::toLabelledMatrix(TransitionScale scale) const {
  const std::vector<std::string> names = getStateNames();
  LabelledMatrix matrix{"from", names, names, scale != TransitionScale::Probability};
  for (const auto& [from, to] : std::views::cartesian_product(names, names))
    matrix.values.emplace_back(getValue(from, to, scale));
  return matrix;
}

std::optional<ChainStatistics> TransitionMatrix::computeStatistics() const {
  std::map<std::string, std::size_t> index_by_name;
  for (const std::string& name : getStateNames()) index_by_name.emplace(name, index_by_name.size());
  std::vector<TransitionCount> transitions;
  transitions.reserve(counts_.size());
  for (const auto& [state_pair, count] : counts_) {
    transitions.push_back(
        {index_by_name[state_pair.first], index_by_name[state_pair.second], static_cast<double>(count)});
  }
  return computeChainStatistics(transitions, index_by_name.size());
}

TransitionMatrix poolTransitions(const Analysis& analysis, Level level, const std::optional<std::string>& viewer,
                                 const std::optional<std::string>& image) {
  TransitionMatrix matrix;
  analysis.forEachViewerPath(viewer, image, [&](const CodedImage& coded, const CodedPath& path) {
    matrix.add(path, image ? coded.getStates()[level] : analysis.getPooledStates(coded, level));
  });
  return matrix;
}

}  // namespace gazewright::analysis
