#include <benchmark/benchmark.h>

#include <format>

#include "core/io/readers/formats.h"
#include "tests/support/binary_recordings.h"
#include "tests/support/files.h"

namespace gazewright {
namespace {

constexpr int kFormatRowCount = 500'000;

// `format_row` receives a row index, and a gaze coordinate in pixels.
void writeRows(const Path& path, std::string header, const std::function<std::string(int, double)>& format_row,
               std::string_view footer = {}) {
  for (int index = 0; index < kFormatRowCount; ++index) header += format_row(index, index % 997 + 0.375);
  writeAtomically(path, header.append(footer));
}

void writeXdf(const Path& path) {
  writeRows(path, "XDF:" + makeXdfGazeHeader(1, "Tracker", {"left_x", "left_y", "right_x", "right_y"}),
            [rows = std::vector<std::vector<double>>()](int index, double px) mutable {
              rows.push_back({index / 1000.0, px, px, px, px});
              return rows.size() == 500 ? makeXdfSamples(1, std::exchange(rows, {})) : "";
            });
}

void writeIohub(const Path& path) {
  std::vector<double> values;
  for (int index = 0; index < kFormatRowCount; ++index) {
    const double px = index % 997 / 3.0;
    values.insert(values.end(), {1, index / 1000.0, 0, px, px, px, px});
  }
  writeIohubFile(path, {"session_id", "time", "status", "left_gaze_x", "left_gaze_y", "right_gaze_x", "right_gaze_y"},
                 values);
}

void writePupilSurface(const Path& path) {
  writeRows(path, "gaze_timestamp,x_norm,y_norm,on_surf,confidence\n",
            [](int index, double px) { return std::format("{0},{1},{1},True,0.98\n", index / 200.0, px / 997); });
}

void writePygaze(const Path& path) {
  writeRows(path,
            "TimeStamp\tEvent\tGazePointXLeft\tGazePointYLeft\tValidityLeft\tGazePointXRight\tGazePointYRight\t"
            "ValidityRight\tGazePointX\tGazePointY\n",
            [](int index, double px) { return std::format("{0}\t\t{1}\t{1}\t1\t{1}\t{1}\t1\t{1}\t{1}\n", index, px); });
}

void writeOgama(const Path& path) {
  writeRows(path, "SubjectName\tTrialSequence\tTime\tPupilDiaX\tGazePosX\tGazePosY\n",
            [](int index, double px) { return std::format("p1\t{0}\t{1}\t3.5\t{2}\t{2}\n", index / 5000, index, px); });
}

void writeJsonScanpaths(const Path& path) {
  const auto format_row = [](int index, double px) {
    if (index % 5 != 0) return std::string();
    return std::format(R"({0}{{"name":"{1}.jpg","subject":{2},"task":"cup","X":[{3},{3},{3},{3},{3}],)"
                       R"("Y":[{3},{3},{3},{3},{3}],"T":[200,200,200,200,200]}})",
                       index == 0 ? "" : ",", index / 50, index / 5 % 10, px);
  };
  writeRows(path, "[", format_row, "]");
}

// An item is a sample or a fixation.
void readOpenFormat(benchmark::State& state, void (*write_file)(const Path&)) {
  const TemporaryDirectory directory;
  const Path path = directory / "recording";
  write_file(path);
  for (auto _ : state) {
    std::size_t item_count = 0;
    for (const Recording& recording : readRecordingFile(path).recordings) {
      item_count += recording.sample_count + recording.fixations.size();
    }
    if (item_count != kFormatRowCount) return state.SkipWithError("wrong item count");
  }
  state.SetItemsProcessed(state.iterations() * kFormatRowCount);
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(std::filesystem::file_size(path)));
}
BENCHMARK_CAPTURE(readOpenFormat, xdf, writeXdf)->Unit(benchmark::kMillisecond);
// CPU time would omit the child process.
BENCHMARK_CAPTURE(readOpenFormat, iohub, writeIohub)->Unit(benchmark::kMillisecond)->UseRealTime();
BENCHMARK_CAPTURE(readOpenFormat, pupil_surface, writePupilSurface)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(readOpenFormat, pygaze, writePygaze)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(readOpenFormat, ogama, writeOgama)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(readOpenFormat, json_scanpaths, writeJsonScanpaths)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gazewright
