#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/enum_names.h"
#include "core/base/files.h"
#include "core/gaze/eye.h"
#include "core/gaze/pupil_unit.h"
#include "core/gaze/timed_message.h"
#include "core/gaze/tracker_sample.h"
#include "core/geometry/screen.h"
#include "core/study/aoi.h"
#include "core/study/variables.h"

// The format-independent contents of a third-party recording file. Times are in milliseconds on one monotonic clock.
// Gaze is in the recording's CoordinateSystem; images and AOIs are in screen pixels.
namespace gazewright::inline core {

// `ScreenHeights` has one scale for both axes. `HalfScreens` is half of the width for x, and half of the height for y.
enum class PositionUnit { Pixels, Fraction, Millimetres, Degrees, Centimetres, ScreenHeights, HalfScreens };
inline constexpr EnumNames<PositionUnit, 7> kPositionUnits{{"px", "fraction", "mm", "deg", "cm", "height", "norm"}};

// The y axis points up for BottomLeft and Centre, and down otherwise.
enum class Origin { TopLeft, BottomLeft, Centre, CentreYDown };
inline constexpr EnumNames<Origin, 4> kOrigins{{"top-left", "bottom-left", "centre", "centre-y-down"}};

struct CoordinateSystem {
  PositionUnit unit = PositionUnit::Pixels;
  Origin origin = Origin::TopLeft;
  Point offset;  // The coordinates of the origin in the file.

  [[nodiscard]] Point toScreenPx(Point position, const ScreenGeometry& screen) const;
  [[nodiscard]] Point fromScreenPx(Point position_px, const ScreenGeometry& screen) const;
};

// Converts the samples of a recording to screen pixels and the session clock. The default changes no value.
struct SampleConverter {
  CoordinateSystem coordinates;
  ScreenGeometry screen;
  double clock_origin_ms = 0;

  [[nodiscard]] TrackerSample convertSample(TrackerSample sample) const;
};

struct VendorFixation {
  Eye eye = Eye::Mean;
  double onset_ms = 0;
  std::optional<double> duration_ms;
  std::optional<Point> position;
  std::optional<double> pupil_size;
};

struct DisplayedImage {
  // The point of the image that is at `anchor_px`. `Fill` stretches the image over the screen.
  enum class Anchor { Unknown, TopLeft, Centre, Fill };

  std::string name;  // A path relative to the recording's directory, or a file name with optional extension.
  Anchor anchor = Anchor::Unknown;
  Point anchor_px;
  std::optional<Size> size_px;  // nullopt for the native size.
};

// The screen contents from `onset_ms` until the next display or the end of the trial.
struct RecordedDisplay {
  double onset_ms = 0;
  std::vector<DisplayedImage> images;  // In back-to-front order. Empty for a blank screen.
  std::uint32_t background_rgb = 0x808080;
};

struct RecordedTrial {
  std::string id;
  double start_ms = 0;
  double end_ms = 0;
  std::vector<RecordedDisplay> displays;
  std::vector<Aoi> aois;
  Variables variables;
};

// Returns nullopt unless both `width` and `height` are 1 to 100,000 pixels.
[[nodiscard]] std::optional<Size> toPlausibleSize(std::optional<double> width, std::optional<double> height);

struct PartialScreenGeometry {
  std::optional<int> width_px;
  std::optional<int> height_px;
  std::optional<double> width_mm;
  std::optional<double> height_mm;
  std::optional<double> distance_mm;

  // Has no effect if toPlausibleSize rejects the values.
  void setResolution(std::optional<double> width, std::optional<double> height);
};

// One session of one subject, without the samples.
struct Recording {
  std::string subject;  // Empty if the file does not specify it.
  PartialScreenGeometry screen;
  CoordinateSystem coordinates;
  PupilUnit pupil_unit = PupilUnit::Arbitrary;
  std::size_t sample_count = 0;
  std::size_t lost_sample_count = 0;  // Samples with no valid eye.
  std::array<bool, 3> has_eye{};      // Indexed by Eye; covers samples and fixations.
  std::optional<double> rate_hz;      // As declared in the file, or else measured.
  std::vector<VendorFixation> fixations;
  bool has_fixation_onsets = true;    // If false, onsets only define the order.
  std::vector<RecordedTrial> trials;  // Sorted and non-overlapping.
  Variables subject_variables;
  std::vector<TimedMessage> messages;           // In time order.
  std::vector<ImportedValidation> validations;  // In time order.
};

// A parameter that affects the result and that the file does not specify.
struct MissingParameter {
  std::string description;
  std::string option_hint;  // The command-line option that supplies it.

  friend bool operator==(const MissingParameter&, const MissingParameter&) = default;
};

// One decision about how a table is read, such as x=GX or time_unit=ms. `key` is that of --map where one exists.
struct ColumnAssignment {
  std::string key;
  std::string value;

  friend bool operator==(const ColumnAssignment&, const ColumnAssignment&) = default;
};

// Returns text such as "time=T, x=GX, y=GY".
[[nodiscard]] std::string formatColumnAssignments(const std::vector<ColumnAssignment>& mapping);

struct RecordingFile {
  Path path;
  std::string format;
  std::vector<Recording> recordings;
  std::vector<std::string> first_messages;
  std::vector<std::string> missing_files;  // Referenced draw lists and AOI files that were not found.
  std::vector<std::string> warnings;       // For example, the line at which the file is truncated.
  std::vector<MissingParameter> missing_parameters;
  std::string rejection_reason;           // Empty if the file can be imported.
  std::vector<ColumnAssignment> mapping;  // Empty for a format without columns.
  std::vector<std::string> unused_columns;
};

}  // namespace gazewright::inline core
