#include "tracker/sources/lsl/gaze_decoder.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

namespace gazewright::tracker {
namespace {

std::string formatChannelNames(const XdfStream& stream) {
  constexpr std::size_t kMaxListedCount = 50;
  const auto format_channel = [&](std::size_t index) { return formatXdfChannel(stream, index); };
  return joinText(
      std::views::iota(0UZ, std::min(kMaxListedCount, stream.channels.size())) | std::views::transform(format_channel),
      ", ");
}

bool assignsGazeChannels(const ColumnMapping& mapping) {
  return mapping.columns.size() > mapping.columns.count(ColumnRole::Time);
}

XdfGazeLayout resolveGazeLayout(const XdfStream& stream, const ColumnMapping& mapping) {
  for (const auto& [role, name] : mapping.columns) {
    if (name == ColumnMapping::kNone || findXdfChannel(stream, name)) continue;
    throw Error("the LSL stream \"{}\" has no channel \"{}\" for {}; its channels are {}", stream.name, name,
                kColumnRoles[role], formatChannelNames(stream));
  }
  const XdfGazeLayout layout = assignsGazeChannels(mapping) ? mapXdfLayout(stream, mapping) : inferXdfLayout(stream);
  if (!layout.findXChannel()) {
    throw Error(
        "the x and y channels of the LSL stream \"{}\" are unknown; its channels are {}. Assign them with Channels in "
        "the window, or with --map x=CHANNEL,y=CHANNEL",
        stream.name, formatChannelNames(stream));
  }
  if (isSceneCameraLayout(layout)) {
    throw Error(
        "the LSL stream \"{}\" has gaze in the image of a head-mounted scene camera, which is not a position on the "
        "screen. For Pupil Core, use the source pupil-core",
        stream.name);
  }
  return layout;
}

CoordinateSystem resolveGazeCoordinates(const XdfGazeLayout& layout, const ColumnMapping& mapping) {
  const std::optional<PositionUnit> unit = mapping.position_unit ? mapping.position_unit : inferXdfPositionUnit(layout);
  if (!unit) {
    throw Error(
        "the position unit of the LSL stream \"{}\" is unknown. Choose it with Channels in the window, or with --map "
        "position_unit=fraction (or px, mm, deg)",
        layout.stream->name);
  }
  if (!mapping.origin && unit != PositionUnit::Pixels && unit != PositionUnit::Fraction) {
    throw Error(
        "the origin of the positions in the LSL stream \"{}\" is unknown. Choose it with Channels in the window, or "
        "with --map origin=centre (or centre-y-down, top-left, bottom-left)",
        layout.stream->name);
  }
  return {*unit, mapping.origin.value_or(Origin::TopLeft)};
}

}  // namespace

ColumnMapping parseChannelMapping(std::string_view assignments) {
  ColumnMapping mapping;
  for (const auto element : assignments | std::views::split(',')) {
    if (const std::string_view assignment = trimWhitespace(std::string_view(element)); !assignment.empty())
      mapping.applyAssignment(assignment);
  }
  using enum ColumnRole;
  for (const ColumnRole role : {Duration, End, Subject, Trial, Image, Message, Sitting, EyeLabel}) {
    if (mapping.columns.contains(role))
      throw Error("the key \"{}\" does not apply to an LSL stream", kColumnRoles[role]);
  }
  requireOption(
      mapping.lost_sentinel.empty() || mapping.lost_sentinel == ColumnMapping::kNone || mapping.parseLostPosition(),
      "lost", mapping.lost_sentinel, "must be a number, or two as X/Y");
  return mapping;
}

GazeDecoder::GazeDecoder(const XdfStream& stream, const ColumnMapping& mapping)
    : stream_(std::make_shared<XdfStream>(stream)),
      layout_(resolveGazeLayout(*stream_, mapping)),
      coordinates_(resolveGazeCoordinates(layout_, mapping)),
      pupil_unit_(mapping.pupil_unit.value_or(inferXdfPupilUnit(layout_).value_or(PupilUnit::Arbitrary))),
      lost_position_(mapping.parseLostPosition()) {
  const XdfBridge* bridge = findXdfBridge(stream);
  profile_name_ = assignsGazeChannels(mapping) ? "own mapping" : bridge ? bridge->name : "XDF convention";
  resolveTimeChannel(mapping);
}

void GazeDecoder::resolveTimeChannel(const ColumnMapping& mapping) {
  if (const auto name = mapping.columns.find(ColumnRole::Time); name != mapping.columns.end()) {
    if (name->second == ColumnMapping::kNone) return;
    if (!mapping.time_unit) throw Error("the channel for time needs time_unit=s (or ms, us, ns)");
    time_channel_ = findXdfChannel(*stream_, name->second);
    time_unit_ = *mapping.time_unit;
  } else if (const XdfBridge* bridge = findXdfBridge(*stream_); bridge && !bridge->time_label.empty()) {
    time_channel_ = findXdfChannel(*stream_, bridge->time_label);
  }
}

std::string GazeDecoder::formatMapping() const {
  std::string text =
      std::format("{}, position_unit={}, origin={}", formatColumnAssignments(listXdfAssignments(layout_)),
                  kPositionUnits[coordinates_.unit], kOrigins[coordinates_.origin]);
  if (inferXdfPupilUnit(layout_)) text += std::format(", pupil_unit={}", kPupilUnits[pupil_unit_]);
  if (lost_position_)
    text += std::format(", lost={}/{}", formatValue(lost_position_->x), formatValue(lost_position_->y));
  if (time_channel_)
    text += std::format(", time={}, time_unit={}", formatXdfChannel(*stream_, *time_channel_), kTimeUnits[time_unit_]);
  return text;
}

TrackerSample GazeDecoder::decodeSample(double time_ms, std::span<const double> values,
                                        const ScreenGeometry& screen) const {
  constexpr double kMaxDistanceInScreens = 10;
  TrackerSample sample =
      SampleConverter{coordinates_, screen}.convertSample(decodeXdfSample(time_ms, values, layout_, lost_position_));
  for (EyeSample& eye : sample.eyes) {
    if (eye.position && !(norm(*eye.position) < kMaxDistanceInScreens * screen.size_px.width)) eye.position.reset();
    if (eye.pupil_size && (!std::isfinite(*eye.pupil_size) || *eye.pupil_size <= 0)) eye.pupil_size.reset();
  }
  return sample;
}

std::optional<double> GazeDecoder::findTrackerTimeMs(std::span<const double> values) const {
  constexpr double kMaxTimeMs = 1e14;
  if (!time_channel_) return std::nullopt;
  const double time_ms = toMilliseconds(values[*time_channel_], time_unit_);
  return std::abs(time_ms) < kMaxTimeMs ? std::optional(time_ms) : std::nullopt;
}

}  // namespace gazewright::tracker
