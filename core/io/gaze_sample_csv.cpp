#include "core/io/gaze_sample_csv.h"

namespace gazewright::inline core {

std::optional<Point> readPoint(const CsvReader& csv, CsvReader::Column x_column, CsvReader::Column y_column) {
  const auto x = csv.getNumber(x_column);
  const auto y = csv.getNumber(y_column);
  return x && y ? std::optional(Point{*x, *y}) : std::nullopt;
}

std::vector<GazeSample> readGazeSamples(const Path& path) {
  CsvReader csv(path, {"time_ms", "x_px", "y_px"});
  const auto [time_column, x_column, y_column, pupil_column] = csv.findColumns("time_ms", "x_px", "y_px", "pupil_px");
  std::vector<GazeSample> samples;
  while (csv.readRow()) {
    GazeSample sample{.time_ms = csv.getRequiredNumber(time_column), .pupil_px = csv.getNumber(pupil_column)};
    if (!samples.empty() && sample.time_ms < samples.back().time_ms) {
      throw Error("{}: time_ms decreases from {} to {}; sort the rows, or use one file per trial", csv.formatLocation(),
                  formatValue(samples.back().time_ms), formatValue(sample.time_ms));
    }
    sample.position_px = readPoint(csv, x_column, y_column);
    samples.push_back(sample);
  }
  return samples;
}

}  // namespace gazewright::inline core
