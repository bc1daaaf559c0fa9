#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/readers/column_mapping.h"
#include "core/io/readers/xdf_file.h"

// Finds the gaze in the channels of a Lab Streaming Layer stream, whether it is live or in an XDF file.
namespace gazewright::inline core {

// Indices into XdfStream::channels.
struct XdfEyeChannels {
  std::optional<std::size_t> x;
  std::optional<std::size_t> y;
  std::optional<std::size_t> pupil;
  std::optional<std::size_t> confidence;
};

struct XdfGazeLayout {
  const XdfStream* stream = nullptr;
  std::array<XdfEyeChannels, 3> eyes;  // Indexed by Eye.

  // Returns the index of the first x channel that has a y channel.
  [[nodiscard]] std::optional<std::size_t> findXChannel() const;
};

// The facts about a program that streams a tracker's gaze, where its metadata omits or misstates them.
struct XdfBridge {
  std::string_view name;
  PositionUnit position_unit = PositionUnit::Pixels;
  std::optional<PupilUnit> pupil_unit;  // nullopt if the metadata is right.
  // If the bridge timestamps a sample when it polls the tracker, the label of the channel with the tracker's time in
  // ms.
  std::string_view time_label;
};

// Returns null for a stream from any other program.
[[nodiscard]] const XdfBridge* findXdfBridge(const XdfStream& stream);
[[nodiscard]] bool isXdfGazeStream(const XdfStream& stream);

// `name` is a label or a 1-based number, optionally after "STREAM:", where STREAM is a stream's name or id.
[[nodiscard]] std::optional<std::size_t> findXdfChannel(const XdfStream& stream, std::string_view name);

// Uses the channel types of XDF's gaze convention, or else the labels that the common bridges write.
[[nodiscard]] XdfGazeLayout inferXdfLayout(const XdfStream& stream);
// Returns a layout without channels unless `stream` has all the channels of `mapping`.
[[nodiscard]] XdfGazeLayout mapXdfLayout(const XdfStream& stream, const ColumnMapping& mapping);

// Returns the name of a channel in a ColumnMapping: its label if that identifies it, or else its 1-based number.
[[nodiscard]] std::string formatXdfChannel(const XdfStream& stream, std::size_t index);
[[nodiscard]] std::vector<ColumnAssignment> listXdfAssignments(const XdfGazeLayout& layout);
// Returns nullopt if `layout` has no pupil channel.
[[nodiscard]] std::optional<PupilUnit> inferXdfPupilUnit(const XdfGazeLayout& layout);

// These two require that `layout` has an x channel.
[[nodiscard]] bool isSceneCameraLayout(const XdfGazeLayout& layout);
// Returns nullopt unless the bridge or the metadata shows that positions are in pixels or fractions.
[[nodiscard]] std::optional<PositionUnit> inferXdfPositionUnit(const XdfGazeLayout& layout);

// `values` has one element per channel. Positions stay in the stream's unit, and `sentinel` is a further lost position.
[[nodiscard]] TrackerSample decodeXdfSample(double time_ms, std::span<const double> values, const XdfGazeLayout& layout,
                                            std::optional<Point> sentinel);

}  // namespace gazewright::inline core
