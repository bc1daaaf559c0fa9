#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/io/readers/xdf_gaze_layout.h"

namespace gazewright::tracker {

// Parses comma-separated KEY=VALUE assignments. Throws Error for a key that has no meaning for a stream.
[[nodiscard]] ColumnMapping parseChannelMapping(std::string_view assignments);

// Converts the channels of an LSL stream to gaze on the screen.
class GazeDecoder {
 public:
  // What `mapping` does not specify is inferred from the bridge or the metadata. Throws an Error with the remedy if the
  // channels or their unit are unknown, or if the positions are in a scene camera's image.
  GazeDecoder(const XdfStream& stream, const ColumnMapping& mapping);

  // Returns the bridge's name, "XDF convention" or "own mapping".
  [[nodiscard]] std::string_view getProfileName() const { return profile_name_; }
  // Returns the complete mapping, in the form that parseChannelMapping takes.
  [[nodiscard]] std::string formatMapping() const;
  [[nodiscard]] PupilUnit getPupilUnit() const { return pupil_unit_; }

  // `values` has one element per channel. Positions are in pixels of `screen`.
  [[nodiscard]] TrackerSample decodeSample(double time_ms, std::span<const double> values,
                                           const ScreenGeometry& screen) const;
  // Returns the sample's time on the tracker's own clock, if the stream has a channel for it and the value is finite.
  [[nodiscard]] std::optional<double> findTrackerTimeMs(std::span<const double> values) const;

 private:
  void resolveTimeChannel(const ColumnMapping& mapping);

  std::shared_ptr<const XdfStream> stream_;  // `layout_` points to it.
  XdfGazeLayout layout_;
  std::string_view profile_name_;
  CoordinateSystem coordinates_;
  PupilUnit pupil_unit_ = PupilUnit::Arbitrary;
  std::optional<Point> lost_position_;
  std::optional<std::size_t> time_channel_;
  TimeUnit time_unit_ = TimeUnit::Milliseconds;
};

}  // namespace gazewright::tracker
