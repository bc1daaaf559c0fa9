// Reader for the gaze and marker streams of a Lab Streaming Layer recording.

#include <algorithm>
#include <cmath>
#include <deque>
#include <format>
#include <ranges>

#include "core/io/readers/vendor_table.h"
#include "core/io/readers/xdf_gaze_layout.h"

namespace gazewright::inline core {
namespace {

std::string formatXdfStreams(const XdfIndex& index) {
  std::vector<std::string> descriptions;
  for (const XdfStream& stream : index.streams | std::views::values) {
    if (!stream.has_samples || stream.channel_format == "string") continue;
    const bool has_labels = isXdfGazeStream(stream) && !stream.channels.empty() && !stream.channels[0].label.empty();
    descriptions.push_back(std::format(
        "{} \"{}\" with {}", stream.id, stream.name,
        has_labels ? joinText(stream.channels | std::views::take(50) | std::views::transform(&XdfChannel::label), ", ")
                   : formatCount(stream.channels.size(), "channel")));
  }
  return joinText(descriptions, "; ");
}

// Returns nullopt, and records the reason in `builder`, unless exactly one stream qualifies.
std::optional<XdfGazeLayout> selectXdfLayout(const XdfIndex& index, RecordingBuilder& builder) {
  const ColumnMapping& mapping = builder.getOptions().mapping;
  std::vector<XdfGazeLayout> layouts;
  for (const XdfStream& stream : index.streams | std::views::values) {
    if (!stream.has_samples || stream.channel_format == "string") continue;
    if (mapping.columns.empty() && !isXdfGazeStream(stream)) continue;
    const XdfGazeLayout layout = mapping.columns.empty() ? inferXdfLayout(stream) : mapXdfLayout(stream, mapping);
    if (layout.findXChannel()) layouts.push_back(layout);
  }
  if (!layouts.empty() && std::ranges::all_of(layouts, isSceneCameraLayout)) {
    builder.rejectFile(kSceneCameraRejectionReason);
    return layouts.front();
  }
  std::erase_if(layouts, isSceneCameraLayout);
  if (layouts.size() == 1) return layouts.front();
  if (const std::string streams = formatXdfStreams(index); !streams.empty()) {
    builder.getFile().missing_parameters.push_back(
        {std::format("{} x and y channels (streams: {})",
                     layouts.empty() ? "no stream has known" : "several streams have", streams),
         "--map x=STREAM:CHANNEL,y=STREAM:CHANNEL"});
  }
  return std::nullopt;
}

// Reports the selected channels, and sets the pupil unit.
void reportXdfLayout(const XdfGazeLayout& layout, RecordingBuilder& builder) {
  builder.reportMapping("stream", layout.stream->name);
  for (const ColumnAssignment& assignment : listXdfAssignments(layout))
    builder.reportMapping(assignment.key, assignment.value);
  if (const std::optional<PupilUnit> unit = inferXdfPupilUnit(layout))
    builder.getRecording().pupil_unit = builder.getOptions().mapping.pupil_unit.value_or(*unit);
}

// XDF defines no origin, and its units are free text. `is_range_small` is whether most positions are within 2 of 0.
void resolveXdfCoordinates(const XdfGazeLayout& layout, bool is_range_small, RecordingBuilder& builder) {
  const ColumnMapping& mapping = builder.getOptions().mapping;
  const std::string& unit_name = layout.stream->channels[layout.findXChannel().value()].unit;
  std::optional<PositionUnit> unit = mapping.position_unit;
  const std::optional<PositionUnit> declared_unit = inferXdfPositionUnit(layout);
  if (!unit && is_range_small && declared_unit == PositionUnit::Fraction) unit = declared_unit;
  if (!unit && !is_range_small &&
      (declared_unit == PositionUnit::Pixels || unit_name.empty() || unit_name.contains("screen"))) {
    unit = PositionUnit::Pixels;
  }
  builder.getRecording().coordinates = {unit.value_or(PositionUnit::Pixels), mapping.origin.value_or(Origin::TopLeft)};
  std::vector<MissingParameter>& missing_parameters = builder.getFile().missing_parameters;
  if (!unit) {
    missing_parameters.push_back({std::format("the position unit of stream \"{}\" is unknown", layout.stream->name),
                                  "--map position_unit=fraction (or deg, mm, px)"});
  } else if (!mapping.origin && unit != PositionUnit::Pixels && unit != PositionUnit::Fraction) {
    missing_parameters.push_back(
        {"the origin of the positions is unknown", "--map origin=centre (or centre-y-down, top-left, bottom-left)"});
  } else if (!mapping.origin) {
    builder.addWarning(std::format(
        "XDF defines no origin; stream \"{}\" is read with position_unit={},origin=top-left, which --map overrides",
        layout.stream->name, kPositionUnits[*unit]));
  }
}

void readXdf(const Path& path, RecordingBuilder& builder) {
  requireMaxFileSize(path, 100);
  const XdfIndex index = readXdfIndex(path, builder.getProgress().makeSubrange(0, 0.3));
  if (index.truncation_offset) {
    builder.addWarning(
        std::format("the file is truncated at byte {}; all earlier chunks were read", *index.truncation_offset));
  }
  const std::optional<XdfGazeLayout> layout = selectXdfLayout(index, builder);
  if (!layout) return;
  if (const std::string stem = path.stem().string(); stem.starts_with("sub-")) {  // LabRecorder's default file name.
    builder.getRecording().subject = stem.substr(4, stem.find('_') - 4);
  }
  reportXdfLayout(*layout, builder);
  std::vector<const XdfStream*> streams;
  for (const XdfStream& stream : index.streams | std::views::values) {
    if (&stream != layout->stream && stream.channel_format != "string" && !stream.type.starts_with("marker")) continue;
    streams.push_back(&stream);
    if (stream.has_clock_reset) {
      builder.rejectFile(std::format("the clock of stream \"{}\" was reset during the recording", stream.name));
    }
  }
  const std::optional<Point> sentinel = builder.getOptions().mapping.parseLostPosition();
  std::size_t small_count = 0;
  std::size_t large_count = 0;
  // Timestamps can overlap between chunks, and between the two eye cameras of a tracker.
  constexpr std::size_t kReorderSampleCount = 256;
  std::deque<TrackerSample> pending_samples;
  const auto add_sample = [&](const XdfStream& stream, const XdfSample& source) {
    if (&stream != layout->stream) {
      builder.addMessage(source.time_s * 1000, joinText(source.texts, " ") + joinText(source.numbers, " "));
      return;
    }
    const TrackerSample sample = decodeXdfSample(source.time_s * 1000, source.numbers, *layout, sentinel);
    if (const auto position = sample.getEye(Eye::Mean).position) {
      ++(std::abs(position->x) <= 2 && std::abs(position->y) <= 2 ? small_count : large_count);
    }
    pending_samples.insert(std::ranges::upper_bound(pending_samples, sample.time_ms, {}, &TrackerSample::time_ms),
                           sample);
    if (pending_samples.size() <= kReorderSampleCount) return;
    builder.addSample(pending_samples.front());
    pending_samples.pop_front();
  };
  readXdfSamples(path, streams, add_sample, builder.getProgress().makeSubrange(0.3, 1));
  for (const TrackerSample& sample : pending_samples) builder.addSample(sample);
  if (builder.getFile().rejection_reason.empty()) resolveXdfCoordinates(*layout, small_count > large_count, builder);
}

}  // namespace

extern constexpr RecordingFormat kXdf{"xdf", [](const Path& path) { return ByteReader(path).readBlock(4) == "XDF:"; },
                                      readXdf};

}  // namespace gazewright::inline core
