#include "analysis/metrics/markov_path.h"

#include <algorithm>

namespace gazewright::analysis {
namespace {

constexpr int kSurrogateCount = 100;

// Per-thread buffers for computing a cube. Chance levels need hundreds of cubes per scanpath, so they are reused.
struct CubeBuffers {
  std::vector<std::pair<std::size_t, std::size_t>> transitions;
  std::vector<double> inverse_row_sums;  // Per state, 1 / outgoing transition count.
  std::vector<double> odd_power;
  std::vector<double> second_power;
};

// Returns the object that has more than half of `visits`, if any (Boyer-Moore majority vote).
std::optional<std::size_t> findMajorityObject(std::span<const Visit> visits) {
  std::size_t candidate = 0;
  int vote_margin = 0;
  for (const Visit& visit : visits) {
    if (vote_margin == 0) candidate = visit.object_index;
    vote_margin += visit.object_index == candidate ? 1 : -1;
  }
  const bool has_majority =
      vote_margin > 0 && 2 * std::ranges::count(visits, candidate, &Visit::object_index) > std::ssize(visits);
  return has_majority ? std::optional(candidate) : std::nullopt;
}

}  // namespace

void MarkovPath::assign(std::span<const Visit> visits, const States& states) {
  thread_local CubeBuffers thread_buffers;
  CubeBuffers& buffers = thread_buffers;
  const std::size_t count = state_count_ = states.names.size();
  buffers.transitions.clear();
  buffers.inverse_row_sums.assign(count, 0);
  forEachTransition(visits, states, [&](std::size_t from, std::size_t to) {
    buffers.transitions.emplace_back(from, to);
    ++buffers.inverse_row_sums[from];
  });
  cube_.clear();
  is_defined_ = buffers.transitions.size() >= kStepCount;
  if (!is_defined_) return;
  for (double& probability : buffers.inverse_row_sums) probability = probability > 0 ? 1 / probability : 0;

  // The matrix has at most one nonzero entry per transition, so the product is a sum of that many scaled rows.
  const auto multiply_left = [&](const std::vector<double>& right, std::vector<double>& product) {
    product.assign(count * count, 0);
    for (const auto& [from, to] : buffers.transitions) {
      const double probability = buffers.inverse_row_sums[from];
      for (std::size_t k = 0; k < count; ++k) product[from * count + k] += probability * right[to * count + k];
    }
  };
  buffers.odd_power.assign(count * count, 0);
  for (const auto& [from, to] : buffers.transitions)
    buffers.odd_power[from * count + to] += buffers.inverse_row_sums[from];
  multiply_left(buffers.odd_power, buffers.second_power);
  multiply_left(buffers.second_power, buffers.odd_power);

  // Branchless compaction: every value is written, and zeros are overwritten.
  cube_.resize(std::ranges::count_if(buffers.odd_power, [](double value) { return value > 0; }));
  for (std::size_t index = 0, nonzero_count = 0; nonzero_count < cube_.size(); ++index) {
    cube_[nonzero_count] = {index, buffers.odd_power[index]};
    nonzero_count += buffers.odd_power[index] > 0 ? 1 : 0;
  }
}

std::optional<double> MarkovPath::computeDistance(const MarkovPath& other) const {
  if (!is_defined_ || !other.is_defined_) return std::nullopt;
  double sum = 0;
  auto a = cube_.begin();
  auto b = other.cube_.begin();
  while (a != cube_.end() || b != other.cube_.end()) {
    const bool in_a = b == other.cube_.end() || (a != cube_.end() && a->index <= b->index);
    const bool in_b = a == cube_.end() || (b != other.cube_.end() && b->index <= a->index);
    sum += square((in_a ? (a++)->value : 0) - (in_b ? (b++)->value : 0));
  }
  return sum;
}

void SurrogatePaths::add(const MarkovPath& surrogate) {
  if (!surrogate.is_defined_) return;
  sum_.resize(surrogate.state_count_ * surrogate.state_count_);
  double squared_sum = 0;
  for (const auto& [index, value] : surrogate.cube_) {
    sum_[index] += value;
    squared_sum += square(value);
  }
  squared_sum_ += squared_sum;
  ++count_;
}

// The mean of (a - b)² over all b is a² - 2 a mean(b) + mean(b²).
std::optional<double> SurrogatePaths::computeMeanDistance(const MarkovPath& other) const {
  if (count_ == 0 || !other.is_defined_) return std::nullopt;
  double total = squared_sum_;
  for (const auto& [index, a] : other.cube_) total += a * (a * count_ - 2 * sum_[index]);
  return std::max(0.0, total / count_);
}

void sampleUniformWalk(std::span<const Visit> reference, std::size_t object_count, Random& random,
                       std::vector<Visit>& walk) {
  walk.assign(reference.begin(), reference.end());
  for (std::size_t i = 0; i < walk.size(); ++i) {
    walk[i].object_index = walk[i].is_linked
                               ? (walk[i - 1].object_index + 1 + random.sampleIndex(object_count - 1)) % object_count
                               : random.sampleIndex(object_count);
  }
}

// Samples visits without replacement. An object with a majority of the remaining visits must come next, or it would
// have to follow itself later.
void sampleShuffledWalk(std::span<const Visit> reference, Random& random, std::vector<Visit>& walk) {
  walk.assign(reference.begin(), reference.end());
  for (std::size_t i = 0; i < walk.size(); ++i) {
    const std::span<Visit> remaining = std::span(walk).subspan(i);
    const auto is_repeat = [&](std::size_t object_index) { return i > 0 && walk[i - 1].object_index == object_index; };
    const auto majority_object = findMajorityObject(remaining);
    Visit* next = nullptr;
    do {
      next = &remaining[random.sampleIndex(remaining.size())];
    } while (majority_object ? next->object_index != *majority_object : is_repeat(next->object_index));
    std::swap(next->object_index, walk[i].object_index);
    // Only a path with the same object on both sides of a break can force a repeat, which is then a break too.
    if (is_repeat(walk[i].object_index)) walk[i].is_linked = false;
  }
}

PerLevel<ChanceLevels> computeChanceLevels(std::span<const Visit> visits, const PerLevel<States>& states,
                                           Random random) {
  PerLevel<ChanceLevels> levels;
  if (static_cast<std::size_t>(std::ranges::count_if(visits, &Visit::is_linked)) < MarkovPath::kStepCount)
    return levels;
  std::vector<Visit> walk;
  MarkovPath surrogate;
  const auto add_surrogates = [&](SurrogatePaths ChanceLevels::* kind, auto sample_walk) {
    for (int i = 0; i < kSurrogateCount; ++i) {
      sample_walk();
      for (const Level level : kLevels) {
        surrogate.assign(walk, states[level]);
        (levels[level].*kind).add(surrogate);
      }
    }
  };
  const std::size_t object_count = states[Level::Object].state_by_object.size();
  add_surrogates(&ChanceLevels::uniform, [&] { sampleUniformWalk(visits, object_count, random, walk); });
  add_surrogates(&ChanceLevels::shuffled, [&] { sampleShuffledWalk(visits, random, walk); });
  return levels;
}

std::string_view classifySimilarity(double mpd) {
  if (mpd <= 1) return "very similar";
  if (mpd <= 2) return "semi-similar";
  return mpd <= 4 ? "locally similar" : "dissimilar";
}

}  // namespace gazewright::analysis
