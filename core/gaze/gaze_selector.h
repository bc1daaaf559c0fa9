#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/gaze/tracker_sample.h"

namespace gazewright::inline core {

// Reduces a recording's channels to the one signal that analysis uses, with one GazeSample per TrackerSample.
//
// Eye::Left and Eye::Right select that channel; a recording that distinguishes no eyes yields its only signal.
// Eye::Mean selects the combined signal, or else the mean of both eyes. While one eye is lost, it is the other eye plus
// that eye's offset from the mean in the adjacent binocular samples, so the signal has no step.
class GazeSelector {
 public:
  explicit GazeSelector(Eye eye) : eye_(eye) {}

  // Samples must be added in time order.
  void addSamples(std::span<const TrackerSample> samples);
  [[nodiscard]] const ChannelSet& getChannels() const { return channels_; }
  [[nodiscard]] std::vector<GazeSample> takeGaze() &&;

 private:
  // The selection of one quantity: position or pupil size.
  template <typename Value>
  struct QuantitySelector {
    struct Binocular {
      std::size_t sample_index = 0;
      Value left_offset{};  // The mean minus the left eye.
      Value right_offset{};
    };
    struct Monocular {
      std::size_t sample_index = 0;
      Eye eye = Eye::Left;
      Value value{};
    };

    std::optional<Value> EyeSample::* source;
    std::optional<Value> GazeSample::* target;
    bool distinguishes_eyes = false;
    std::vector<Binocular> binocular_samples;
    std::vector<Monocular> monocular_samples;

    // Sets the quantity of the last element of `gaze`.
    void selectValue(const TrackerSample& sample, Eye eye, std::vector<GazeSample>& gaze);
    void compensateDropouts(std::vector<GazeSample>& gaze) const;
  };

  Eye eye_;
  ChannelSet channels_{};
  std::vector<GazeSample> gaze_;
  QuantitySelector<Point> positions_{&EyeSample::position, &GazeSample::position_px};
  QuantitySelector<double> pupil_sizes_{&EyeSample::pupil_size, &GazeSample::pupil_px};
};

// Applies a GazeSelector to all of `samples`.
[[nodiscard]] std::vector<GazeSample> selectGaze(std::span<const TrackerSample> samples, Eye eye);

[[nodiscard]] ChannelSet findChannels(std::span<const TrackerSample> samples);

}  // namespace gazewright::inline core
