#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/gaze/tracker_sample.h"
#include "core/geometry/point.h"

namespace gazewright::tracker {

struct OpenGazeRecord {
  std::uint32_t sequence_number = 0;
  double time_ms = 0;              // On the tracker's clock.
  std::optional<Point> gaze;       // In fractions of the screen size from its top left corner; nullopt if invalid.
  std::optional<double> pupil_px;  // The mean of the valid eyes.
  EyeSample left;                  // In the same units.
  EyeSample right;
};

// Returns the value of the attribute `name` of `element`, or nullopt unless it is a finite number.
[[nodiscard]] std::optional<double> findOpenGazeNumber(std::string_view element, std::string_view name);

// Parses the REC elements of an Open Gaze stream that arrives in arbitrary chunks. Skips lines above 64 kB and
// records without CNT or TIME.
class OpenGazeParser {
 public:
  [[nodiscard]] std::vector<OpenGazeRecord> parseRecords(std::string_view bytes);
  // Returns the ACK, NACK and CAL elements of the latest call of parseRecords.
  [[nodiscard]] const std::vector<std::string>& getReplies() const { return replies_; }

 private:
  std::vector<std::string> replies_;
  std::string partial_line_;
};

}  // namespace gazewright::tracker
