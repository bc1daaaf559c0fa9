#include "tracker/sources/lsl/stream_tables.h"

#include <array>
#include <chrono>
#include <cmath>
#include <ranges>
#include <string>
#include <thread>
#include <vector>

#include "tracker/sources/lsl/gaze_outlet.h"

namespace gazewright::tracker {

void writeLslStreamTable(std::span<const LslStream> streams, const ColumnMapping& mapping, TableSink& sink) {
  sink.setHeader({"source", "host", "type", "channel_count", "nominal_rate_hz", "profile", "mapping", "problem"});
  for (const LslStream& stream : streams) {
    const XdfStream& description = stream.description;
    std::vector<Cell> cells{"lsl:" + stream.address, stream.host, description.type, description.channels.size(),
                            description.nominal_rate_hz};
    try {
      const GazeDecoder decoder(description, mapping);
      cells.append_range(std::array<Cell, 3>{decoder.getProfileName(), decoder.formatMapping(), Cell()});
    } catch (const Error& error) {
      cells.append_range(std::array<Cell, 3>{Cell(), Cell(), error.what()});
    }
    sink.appendRow(cells);
  }
}

void writeLslPreviewTable(LslInlet& inlet, const GazeDecoder* decoder, const ScreenGeometry& screen, double duration_s,
                          TableSink& sink) {
  constexpr std::chrono::milliseconds kRowInterval{100};
  const XdfStream& stream = inlet.getStream().description;
  std::vector<std::string> names{"x",          "y",       "pupil",   "left_x",     "left_y",
                                 "left_pupil", "right_x", "right_y", "right_pupil"};
  const auto format_channel = [&](std::size_t index) { return formatXdfChannel(stream, index); };
  if (!decoder)
    names.assign_range(std::views::iota(0UZ, stream.channels.size()) | std::views::transform(format_channel));
  sink.setHeader(appendColumns({"sample_count"}, names));
  const auto row_count = static_cast<int>(std::ceil(std::chrono::duration<double>(duration_s) / kRowInterval));
  for (int row = 0; row < row_count; ++row) {
    std::this_thread::sleep_for(kRowInterval);
    const std::vector<LslSample> samples = inlet.pullSamples(std::chrono::milliseconds(0));
    std::vector<Cell> cells{Cell(samples.size())};
    if (!samples.empty() && decoder) {
      const auto to_cell = [](double value) { return std::isfinite(value) ? Cell(value) : Cell(); };
      const TrackerSample sample = decoder->decodeSample(0, samples.back().values, screen);
      cells.append_range(encodeGazeChannels(sample, screen.size_px) | std::views::transform(to_cell));
    } else if (!samples.empty()) {
      cells.append_range(samples.back().values);
    }
    cells.resize(names.size() + 1);
    sink.appendRow(cells);
  }
}

}  // namespace gazewright::tracker
