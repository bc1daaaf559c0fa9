#include "core/io/readers/xdf_gaze_layout.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

#include "core/io/readers/vendor_table.h"

namespace gazewright::inline core {
namespace {

// Users can rename a stream, so a bridge is recognised by one of its channels. An empty member matches any value.
struct XdfBridgeSignature {
  std::string_view label;
  std::string_view type;
  std::string_view unit;
  XdfBridge bridge;
};

constexpr std::array kXdfBridgeSignatures{
    XdfBridgeSignature{
        "eyelink_timestamp", "", "", {"EyeLink", PositionUnit::Pixels, PupilUnit::EyeLinkArea, "eyelink_timestamp"}},
    XdfBridgeSignature{
        "left_x", "screenx", "screencoords", {"Tobii Pro", PositionUnit::Fraction, PupilUnit::Millimetres}},
    XdfBridgeSignature{"x", "screen", "normalized", {"Tobii Stream Engine", PositionUnit::Fraction}},
    XdfBridgeSignature{"x.position_on_display_area.gaze_point.left_eye",
                       "",
                       "",
                       {"Titta", PositionUnit::Fraction, PupilUnit::Millimetres}},
    XdfBridgeSignature{"Screen_X_left", "", "pixels", {"SMI iView X", PositionUnit::Pixels}},
};

bool containsAnyKeyword(std::string_view text, VendorTable::Names keywords) {
  return std::ranges::any_of(keywords, [&](std::string_view keyword) { return text.contains(keyword); });
}

PupilUnit parseXdfPupilUnit(const XdfChannel& channel) {
  const bool is_area = (channel.type + toLowerCase(channel.label)).contains("area");
  if (channel.unit == "mm" || channel.unit.starts_with("millimet")) {
    return is_area ? PupilUnit::SquareMillimetres : PupilUnit::Millimetres;
  }
  return !is_area && channel.unit.starts_with("pix") ? PupilUnit::CameraPixels : PupilUnit::Arbitrary;
}

}  // namespace

std::optional<std::size_t> XdfGazeLayout::findXChannel() const {
  const auto eye = std::ranges::find_if(eyes, [](const XdfEyeChannels& entry) { return entry.x && entry.y; });
  return eye == eyes.end() ? std::nullopt : eye->x;
}

std::optional<std::size_t> findXdfChannel(const XdfStream& stream, std::string_view name) {
  for (const std::string& prefix : {stream.name + ':', std::format("{}:", stream.id)}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  for (const auto& [index, channel] : std::views::enumerate(stream.channels)) {
    if (channel.label == name || std::to_string(index + 1) == name) return index;
  }
  return std::nullopt;
}

const XdfBridge* findXdfBridge(const XdfStream& stream) {
  for (const XdfBridgeSignature& signature : kXdfBridgeSignatures) {
    const auto is_match = [&](const XdfChannel& channel) {
      return channel.label == signature.label && (signature.type.empty() || channel.type == signature.type) &&
             (signature.unit.empty() || channel.unit == signature.unit);
    };
    if (std::ranges::any_of(stream.channels, is_match)) return &signature.bridge;
  }
  return nullptr;
}

bool isXdfGazeStream(const XdfStream& stream) {
  return stream.type == "et" ||
         containsAnyKeyword(stream.type + ' ' + toLowerCase(stream.name), {"gaze", "eye", "tobii"}) ||
         std::ranges::contains(stream.channels, "screenx", &XdfChannel::type);
}

XdfGazeLayout inferXdfLayout(const XdfStream& stream) {
  XdfGazeLayout layout{&stream};
  for (const auto& [index, channel] : std::views::enumerate(stream.channels)) {
    std::string stem = ColumnName(channel.label).stem;
    const std::string_view eye_name = channel.eye.empty() ? stem : channel.eye;
    const Eye eye = eye_name.contains("left") ? Eye::Left : eye_name.contains("right") ? Eye::Right : Eye::Mean;
    for (const std::string_view word : {"left", "right", "eye", "gaze", "point", "screen", "ondisplayarea"}) {
      if (stem.contains(word)) stem.erase(stem.find(word), word.size());
    }
    const auto assign_if_matching = [&](std::optional<std::size_t>& slot, VendorTable::Names types,
                                        VendorTable::Names stems) {
      const bool is_slot_typed = slot && std::ranges::contains(types, stream.channels[*slot].type);
      if (std::ranges::contains(types, channel.type) ? !is_slot_typed : !slot && std::ranges::contains(stems, stem)) {
        slot = index;
      }
    };
    XdfEyeChannels& channels = layout.eyes[static_cast<std::size_t>(eye)];
    assign_if_matching(channels.x, {"screenx"}, {"x", "bpogx", "normposx"});
    assign_if_matching(channels.y, {"screeny"}, {"y", "bpogy", "normposy"});
    assign_if_matching(channels.pupil, {"diameter", "area", "pupilsize"},
                       {"pupil", "pupilarea", "pupilsize", "pupildiameter", "diameter"});
    assign_if_matching(channels.confidence, {"confidence"}, {"confidence", "valid", "bpogv"});
  }
  if (stream.channels.size() == 2 && stream.channels[0].label.empty() && !layout.findXChannel())
    layout.eyes[0] = {0, 1};
  return layout;
}

XdfGazeLayout mapXdfLayout(const XdfStream& stream, const ColumnMapping& mapping) {
  bool is_complete = true;
  const auto find_channel = [&](ColumnRole role) -> std::optional<std::size_t> {
    const auto name = mapping.columns.find(role);
    if (name == mapping.columns.end() || name->second == ColumnMapping::kNone) return std::nullopt;
    const auto index = findXdfChannel(stream, name->second);
    is_complete = is_complete && index;
    return index;
  };
  using enum ColumnRole;
  const XdfGazeLayout layout{
      &stream,
      {{{find_channel(X), find_channel(Y), find_channel(Pupil), find_channel(Valid)},
        {find_channel(LeftX), find_channel(LeftY), find_channel(LeftPupil), find_channel(LeftValid)},
        {find_channel(RightX), find_channel(RightY), find_channel(RightPupil), find_channel(RightValid)}}}};
  return is_complete ? layout : XdfGazeLayout{&stream};
}

// The convention's ScreenX also denotes a scene image, so the streams of head-mounted trackers are known by name.
bool isSceneCameraLayout(const XdfGazeLayout& layout) {
  const XdfChannel& channel = layout.stream->channels[layout.findXChannel().value()];
  const std::string name = ColumnName(layout.stream->name).stem;
  if (containsAnyKeyword(name + ' ' + toLowerCase(channel.label), {"surf"})) return false;
  return channel.coordinate_system == "world" || channel.coordinate_system.contains("scene") ||
         containsAnyKeyword(name, {"pupilcapture", "pupillabs", "pupilinvisible", "neon", "iviewng", "glasses"});
}

std::string formatXdfChannel(const XdfStream& stream, std::size_t index) {
  const std::string& label = stream.channels[index].label;
  const bool is_usable =
      !label.empty() && !label.contains(',') && label != ColumnMapping::kNone && findXdfChannel(stream, label) == index;
  return is_usable ? label : std::to_string(index + 1);
}

std::vector<ColumnAssignment> listXdfAssignments(const XdfGazeLayout& layout) {
  std::vector<ColumnAssignment> assignments;
  for (const auto& [prefix, eye] : std::views::zip(std::array{"", "left_", "right_"}, layout.eyes)) {
    for (const auto& [key, index] :
         {std::pair("x", eye.x), {"y", eye.y}, {"pupil", eye.pupil}, {"valid", eye.confidence}}) {
      if (index) assignments.push_back({std::string(prefix) + key, formatXdfChannel(*layout.stream, *index)});
    }
  }
  return assignments;
}

std::optional<PupilUnit> inferXdfPupilUnit(const XdfGazeLayout& layout) {
  const auto index = std::ranges::max(layout.eyes | std::views::transform(&XdfEyeChannels::pupil));
  if (!index) return std::nullopt;
  const XdfBridge* bridge = findXdfBridge(*layout.stream);
  return bridge && bridge->pupil_unit ? bridge->pupil_unit : parseXdfPupilUnit(layout.stream->channels[*index]);
}

std::optional<PositionUnit> inferXdfPositionUnit(const XdfGazeLayout& layout) {
  const std::size_t x_index = layout.findXChannel().value();
  const XdfBridge* bridge = findXdfBridge(*layout.stream);
  if (bridge && std::ranges::contains(inferXdfLayout(*layout.stream).eyes, x_index, &XdfEyeChannels::x)) {
    return bridge->position_unit;
  }
  const std::string& unit_name = layout.stream->channels[x_index].unit;
  if (unit_name.starts_with("norm")) return PositionUnit::Fraction;
  if (containsAnyKeyword(unit_name, {"pix", "px"})) return PositionUnit::Pixels;
  return std::nullopt;
}

TrackerSample decodeXdfSample(double time_ms, std::span<const double> values, const XdfGazeLayout& layout,
                              std::optional<Point> sentinel) {
  constexpr double kMinConfidence = 0.6;  // The default in Pupil Capture. It also separates flags of 0 and 1.
  const auto is_confident = [&](const XdfEyeChannels& channels) {
    return !channels.confidence || values[*channels.confidence] >= kMinConfidence;
  };
  TrackerSample sample{time_ms};
  for (auto&& [eye, channels] : std::views::zip(sample.eyes, layout.eyes)) {
    if (!is_confident(channels) || !is_confident(layout.eyes.front())) continue;
    if (channels.pupil) eye.pupil_size = values[*channels.pupil];
    if (!channels.x || !channels.y) continue;
    const Point position{values[*channels.x], values[*channels.y]};
    const bool is_sentinel = position == Point{0, 0} || position == Point{-32768, -32768} || position == sentinel;
    if (!is_sentinel && std::isfinite(position.x + position.y)) eye.position = position;
  }
  return sample;
}

}  // namespace gazewright::inline core
