#pragma once

#include <QImage>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/gaze/eye_features.h"
#include "core/gaze/pupil_unit.h"
#include "core/gaze/tracker_sample.h"
#include "core/study/camera_settings.h"
#include "tracker/calibration/head_position.h"

namespace gazewright::tracker {

class CameraSetup;
class EyeTracker;
struct TargetFrames;

// A sample in screen coordinates, timestamped by the display's clock, with the eye features that it came from.
struct SourceSample {
  TrackerSample gaze;
  std::optional<FrameFeatures> eye;  // A source sets it in all its samples or in none.
};

struct SourceStatus {
  // A disconnected source keeps retrying, and counts as connected once it delivers samples again.
  bool is_connected = true;
  std::string alarm;  // Operator message, for example about frozen frames or a low rate; empty if there is no fault.
  std::optional<double> rate_hz;  // Measured over about the last second.
  std::size_t dropped_count = 0;  // Dropped or corrupt frames or samples. Each stays in the data as a gap.
  QImage eye_image;               // A recent frame, if the source has frames.
  EyeFeatures eye;                // The features of `eye_image`.
  std::optional<EyeFeatures> second_eye;
  std::optional<HeadPosition> head;
  std::shared_ptr<CameraSetup> camera_setup;  // Null unless the source is a camera.
  std::optional<LockedCamera> locked_camera;  // Set once the set-up has ended.
};

// The calibration procedure of a tracker that paces the targets itself, while we draw them.
class DeviceCalibration {
 public:
  enum class State { Running, Succeeded, Failed, Refused };  // Refused: the tracker does not accept the commands.
  struct Status {
    State state = State::Running;
    std::optional<std::size_t> target_index;  // The target to show, as an index into `targets_px`.
    std::string summary;                      // The result, or the cause of a failure.
  };

  virtual ~DeviceCalibration() = default;

  virtual void startCalibration(std::span<const Point> targets_px, double target_ms) = 0;
  // Has no effect unless a calibration is running.
  virtual void cancelCalibration() = 0;
  [[nodiscard]] virtual Status getCalibrationStatus() const = 0;
};

// A source of gaze samples. To add one, add a file here and an entry to experiment/runner/source_registry.cpp.
// A source is used by one thread, and none of its functions blocks on a device.
class GazeSource {
 public:
  // What precedes the trials. All but Nothing include a validation.
  enum class SetupRequirement {
    Nothing,
    Validation,
    Calibration,       // By fitCalibration.
    Correction,        // The tracker was calibrated elsewhere, and our targets fit a TrackerCorrection.
    DeviceCalibration  // By getDeviceCalibration.
  };

  virtual ~GazeSource() = default;

  [[nodiscard]] virtual SetupRequirement getSetupRequirement() const = 0;
  // Returns the samples since the last call, in order. Throws if the source has failed permanently.
  [[nodiscard]] virtual std::vector<SourceSample> readSamples(double now_ms) = 0;
  [[nodiscard]] virtual SourceStatus getStatus() const { return {}; }
  [[nodiscard]] virtual PupilUnit getPupilUnit() const { return PupilUnit::CameraPixels; }
  // Returns whether every frame must show the tags of pupil_core/surface_tags.h.
  [[nodiscard]] virtual bool needsSurfaceTags() const { return false; }
  // Replaces the calibration and returns its summary. If the fit fails, returns nullopt and all later samples are lost:
  // the previous calibration is never retained.
  virtual std::optional<std::string> fitCalibration(std::span<const TargetFrames> /*targets*/) { return std::nullopt; }
  // Starts recording the frames, if the source has any, to files whose names start with `file_stem`. `clock_offset_ms`
  // converts monotonic time to session time. Throws if the files cannot be created; later errors raise an alarm.
  virtual void startVideoRecording(const Path& /*file_stem*/, double /*clock_offset_ms*/) {}

  // Each returns null if the source has no such part.
  [[nodiscard]] virtual EyeTracker* getEyeTracker() { return nullptr; }
  [[nodiscard]] virtual DeviceCalibration* getDeviceCalibration() { return nullptr; }
};

}  // namespace gazewright::tracker
