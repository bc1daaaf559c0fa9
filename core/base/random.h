#pragma once

#include <cmath>
#include <cstdint>
#include <iterator>
#include <numbers>
#include <string_view>
#include <utility>

namespace gazewright::inline core {

// A seeded pseudorandom generator (SplitMix64). The distributions are defined here because those of the standard
// library are implementation-defined, and a study's seed must give the same sequence on every platform.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  // Returns an independent generator that depends only on the current state and `key`, so that the results of parallel
  // tasks do not depend on their execution order.
  [[nodiscard]] Random fork(std::uint64_t key) const {
    return Random(Random(state_ ^ Random(key).generateBits()).generateBits());
  }
  [[nodiscard]] Random fork(std::string_view key) const {
    Random forked = fork(key.size());
    for (const char character : key) forked = forked.fork(static_cast<unsigned char>(character));
    return forked;
  }

  std::uint64_t generateBits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  // Returns a value in [`low`, `high`).
  double sampleUniform(double low = 0, double high = 1) {
    return low + (high - low) * static_cast<double>(generateBits() >> 11) * 0x1p-53;
  }
  double sampleLogUniform(double low, double high) { return low * std::pow(high / low, sampleUniform()); }
  // Returns an integer in [0, `count`).
  std::size_t sampleIndex(std::size_t count) { return ((generateBits() >> 32) * count) >> 32; }
  bool sampleBernoulli(double probability) { return sampleUniform() < probability; }
  double sampleNormal(double mean = 0, double sd = 1) {
    const double radius = std::sqrt(-2 * std::log(1 - sampleUniform()));
    return mean + sd * radius * std::cos(sampleUniform(0, 2 * std::numbers::pi));
  }

  template <typename Range>
  void shuffle(Range& range) {
    for (std::size_t remaining_count = std::size(range); remaining_count > 1; --remaining_count)
      std::swap(range[remaining_count - 1], range[sampleIndex(remaining_count)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace gazewright::inline core
