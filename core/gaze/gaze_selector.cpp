#include "core/gaze/gaze_selector.h"

#include <algorithm>
#include <ranges>
#include <type_traits>
#include <utility>

#include "core/geometry/point_statistics.h"

namespace gazewright::inline core {
namespace {

// The offset is a median over this many binocular samples, because those next to a dropout are often distorted.
constexpr std::size_t kOffsetSampleCount = 15;

void addChannels(ChannelSet& channels, const TrackerSample& sample) {
  for (std::size_t index = 0; index < channels.size(); ++index)
    channels[index] = channels[index] || sample.eyes[index].position || sample.eyes[index].pupil_size;
}

template <typename Value>
Value computeMedianOffset(std::vector<Value> offsets) {
  if constexpr (std::is_same_v<Value, Point>) {
    return computeMedianPoint(offsets);
  } else {
    return computeMedian(std::move(offsets));
  }
}

}  // namespace

template <typename Value>
void GazeSelector::QuantitySelector<Value>::selectValue(const TrackerSample& sample, Eye eye,
                                                        std::vector<GazeSample>& gaze) {
  const std::optional<Value>& left = sample[Eye::Left].*source;
  const std::optional<Value>& right = sample[Eye::Right].*source;
  if (!distinguishes_eyes && (left || right)) {
    distinguishes_eyes = true;
    if (eye != Eye::Mean) {
      for (GazeSample& earlier_sample : gaze) (earlier_sample.*target).reset();
    }
  }
  std::optional<Value>& value = gaze.back().*target;
  value = distinguishes_eyes ? sample.getEye(eye).*source : sample[Eye::Mean].*source;
  if (eye != Eye::Mean) return;
  if (left && right) {
    binocular_samples.push_back({gaze.size() - 1, *value - *left, *value - *right});
  } else if (left || right) {
    monocular_samples.push_back({gaze.size() - 1, left ? Eye::Left : Eye::Right, left ? *left : *right});
  }
}

template <typename Value>
void GazeSelector::QuantitySelector<Value>::compensateDropouts(std::vector<GazeSample>& gaze) const {
  if (binocular_samples.empty()) return;
  const std::span<const Binocular> all_binocular = binocular_samples;
  const auto is_same_dropout = [](const Monocular& a, const Monocular& b) {
    return a.eye == b.eye && a.sample_index + 1 == b.sample_index;
  };
  for (const auto dropout : monocular_samples | std::views::chunk_by(is_same_dropout)) {
    const auto next =
        std::ranges::lower_bound(all_binocular, dropout.front().sample_index, {}, &Binocular::sample_index);
    const auto next_index = static_cast<std::size_t>(next - all_binocular.begin());
    auto before = all_binocular.first(next_index).last(std::min(kOffsetSampleCount, next_index));
    auto after = all_binocular.subspan(next_index, std::min(kOffsetSampleCount, all_binocular.size() - next_index));
    if (before.empty()) before = after;
    if (after.empty()) after = before;

    const auto offset = dropout.front().eye == Eye::Left ? &Binocular::left_offset : &Binocular::right_offset;
    const Value start_offset = computeMedianOffset<Value>({std::from_range, before | std::views::transform(offset)});
    const Value end_offset = computeMedianOffset<Value>({std::from_range, after | std::views::transform(offset)});
    const auto start_index = static_cast<double>(before.back().sample_index);
    const double index_range = std::max(1.0, static_cast<double>(after.front().sample_index) - start_index);
    for (const Monocular& sample : dropout) {
      const double fraction = (static_cast<double>(sample.sample_index) - start_index) / index_range;
      gaze[sample.sample_index].*target = sample.value + start_offset + (end_offset - start_offset) * fraction;
    }
  }
}

void GazeSelector::addSamples(std::span<const TrackerSample> samples) {
  for (const TrackerSample& sample : samples) {
    addChannels(channels_, sample);
    gaze_.push_back({sample.time_ms});
    positions_.selectValue(sample, eye_, gaze_);
    pupil_sizes_.selectValue(sample, eye_, gaze_);
  }
}

std::vector<GazeSample> GazeSelector::takeGaze() && {
  positions_.compensateDropouts(gaze_);
  pupil_sizes_.compensateDropouts(gaze_);
  return std::move(gaze_);
}

std::vector<GazeSample> selectGaze(std::span<const TrackerSample> samples, Eye eye) {
  GazeSelector selector(eye);
  selector.addSamples(samples);
  return std::move(selector).takeGaze();
}

ChannelSet findChannels(std::span<const TrackerSample> samples) {
  ChannelSet channels{};
  for (const TrackerSample& sample : samples) addChannels(channels, sample);
  return channels;
}

}  // namespace gazewright::inline core
