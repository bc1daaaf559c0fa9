#pragma once

#include <vector>

#include "core/base/csv_reader.h"
#include "core/gaze/gaze_sample.h"

namespace gazewright::inline core {

// Returns nullopt unless both cells of the current row contain numbers.
[[nodiscard]] std::optional<Point> readPoint(const CsvReader& csv, CsvReader::Column x_column,
                                             CsvReader::Column y_column);

// Reads the CSV columns time_ms, x_px, y_px and, optionally, pupil_px. A row without x_px or y_px is a lost sample.
// Throws Error, with the file and line, if time_ms is missing or decreases.
[[nodiscard]] std::vector<GazeSample> readGazeSamples(const Path& path);

}  // namespace gazewright::inline core
