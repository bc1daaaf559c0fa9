#pragma once

#include "core/base/error.h"
#include "tracker/sources/eye_tracker.h"
#include "tracker/video/video_file.h"

namespace gazewright::tracker {

// Replays an eye video through the tracker in real time, starting at the first readSamples call.
class VideoSource final : public GazeSource {
 public:
  explicit VideoSource(const Path& path) : path_(path), video_(path), next_frame_(video_.readFrame()) {}

  [[nodiscard]] SetupRequirement getSetupRequirement() const override { return SetupRequirement::Calibration; }
  [[nodiscard]] SourceStatus getStatus() const override { return tracker_.getStatus(); }
  std::optional<std::string> fitCalibration(std::span<const TargetFrames> targets) override {
    return tracker_.fitCalibration(targets);
  }

  [[nodiscard]] EyeTracker* getEyeTracker() override { return &tracker_; }

  [[nodiscard]] std::vector<SourceSample> readSamples(double now_ms) override {
    if (!next_frame_) throw Error("{}: the video is shorter than the run", path_.string());
    start_ms_ = start_ms_.value_or(now_ms - next_frame_->time_ms);
    std::vector<SourceSample> samples;
    for (; next_frame_ && *start_ms_ + next_frame_->time_ms <= now_ms; next_frame_ = video_.readFrame()) {
      samples.push_back(tracker_.trackFrame(*start_ms_ + next_frame_->time_ms, next_frame_->image));
    }
    return samples;
  }

 private:
  Path path_;
  VideoFile video_;
  std::optional<VideoFrame> next_frame_;
  std::optional<double> start_ms_;
  EyeTracker tracker_;
};

}  // namespace gazewright::tracker
