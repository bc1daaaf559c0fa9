#include "experiment/runner/recalibration.h"

#include <algorithm>
#include <format>
#include <functional>
#include <limits>
#include <map>
#include <ranges>
#include <utility>
#include <vector>

#include "core/gaze/gaze_selector.h"
#include "core/storage/gaze_correction.h"
#include "core/storage/session_file.h"
#include "experiment/runner/calibration_routine.h"
#include "experiment/runner/drift_refinement.h"
#include "tracker/calibration/calibration.h"

namespace gazewright::experiment {
namespace {

// Repeats a session's calibrations and drift refinements in time order, and maps the samples between them.
class SessionRemapper {
 public:
  SessionRemapper(const Session& session, const RecalibrationOptions& options)
      : session_(&session),
        options_(&options),
        rig_(tracker::RigGeometry::fromScreen(*session.record.header.settings.screen)) {
    rig_.camera_distance_mm = options.camera_distance_mm;
    const SessionFile file(session.path, SessionFile::Mode::Read);
    gaze_ = file.readGaze();
    frames_ = file.readEyeFeatures();
    if (frames_.empty() || frames_.size() != gaze_.size()) {
      throw Error("{}: the session has pupil and glint positions for {} of {} samples; recalibration requires all",
                  session.path.string(), frames_.size(), gaze_.size());
    }
  }

  [[nodiscard]] std::vector<TrackerSample> remapSamples() && {
    std::multimap<double, std::function<void()>> updates;  // Keyed by the time at which each takes effect.
    for (const CalibrationAttempt& attempt : session_->record.attempts) {
      if (!attempt.calibration.empty()) updates.emplace(getEndMs(attempt), [&] { fitAttempt(attempt); });
    }
    for (const TrialRecord& trial : session_->record.trials) {
      if (trial.drift) updates.emplace(trial.drift->fixation_interval.from_ms, [&] { startDriftCheck(*trial.drift); });
    }
    for (const auto& [time_ms, apply_update] : updates) {
      mapSamplesUntil(time_ms);
      apply_update();
    }
    mapSamplesUntil(std::numeric_limits<double>::infinity());
    return std::move(samples_);
  }

 private:
  static double getEndMs(const CalibrationAttempt& attempt) {
    double end_ms = 0;
    for (const auto* targets : {&attempt.calibration, &attempt.head_movement}) {
      for (const TargetPresentation& target : *targets) end_ms = std::max(end_ms, target.interval.to_ms);
    }
    return end_ms;
  }

  void fitAttempt(const CalibrationAttempt& attempt) {
    std::vector<tracker::TargetFrames> targets;
    for (int point = 1; const TargetPresentation& target : attempt.calibration) {
      if (!options_->dropped_points.contains(point++))
        targets.push_back(getTargetFrames(target, tracker::TargetKind::Fixation, gaze_, frames_));
    }
    targets.append_range(attempt.head_movement | std::views::transform([&](const TargetPresentation& target) {
                           return getTargetFrames(target, tracker::TargetKind::HeadMovement, gaze_, frames_);
                         }));
    calibration_ = tracker::Calibration::fromTargets(targets, rig_);
    queued_drift_check_.reset();
    if (!calibration_ && attempt.is_accepted) {
      throw Error("{}: too few usable calibration points remain ({} dropped)", session_->path.string(),
                  options_->dropped_points.size());
    }
  }

  // As in a run, a check refines the calibration at the start of the next one.
  void startDriftCheck(const DriftCheck& check) {
    if (calibration_ && queued_drift_check_) calibration_->addDriftCheck(*queued_drift_check_);
    queued_drift_check_.reset();
    const StudySettings& settings = session_->record.header.settings;
    const Point target_px = settings.screen->size_px.getCentre();
    if (!isUsableForRefinement(check, target_px, settings)) return;
    queued_drift_check_ =
        getTargetFrames({target_px, check.fixation_interval}, tracker::TargetKind::DriftCheck, gaze_, frames_);
  }

  void mapSamplesUntil(double time_ms) {
    for (std::size_t i = samples_.size(); i < gaze_.size() && gaze_[i].time_ms < time_ms; ++i) {
      // A sample with a backward timestamp was recorded as lost at its predecessor's time, and remains lost.
      const bool has_unknown_time = i > 0 && gaze_[i].time_ms == gaze_[i - 1].time_ms && !gaze_[i].pupil_px;
      samples_.push_back(has_unknown_time ? TrackerSample{gaze_[i].time_ms}
                                          : tracker::makeTrackerSample(gaze_[i].time_ms, frames_[i], calibration_));
    }
  }

  const Session* session_;
  const RecalibrationOptions* options_;
  tracker::RigGeometry rig_;
  std::vector<GazeSample> gaze_;
  std::vector<FrameFeatures> frames_;
  std::optional<tracker::Calibration> calibration_;
  std::optional<tracker::TargetFrames> queued_drift_check_;
  std::vector<TrackerSample> samples_;
};

}  // namespace

void recalibrateSession(const Study& study, const Session& session, const RecalibrationOptions& options) {
  if (trimWhitespace(options.reason).empty()) throw Error("reason is empty; a recalibration needs a reason");
  const StudySettings& settings = session.record.header.settings;
  for (const int point : options.dropped_points) {
    requireOption(point >= 1 && point <= settings.protocol.calibration_points, "dropped point", point,
                  std::format("must be from 1 to {}", settings.protocol.calibration_points));
  }
  tracker::RigGeometry{.camera_distance_mm = options.camera_distance_mm}.validate();
  if (!settings.screen) {
    throw Error("{}: the session has no screen geometry and no pupil and glint positions; recalibration requires both",
                session.path.string());
  }
  std::vector<TrackerSample> samples = SessionRemapper(session, options).remapSamples();
  GazeCorrection correction{options.reason, selectGaze(samples, Eye::Mean)};
  const auto has_separate_eyes = [](const TrackerSample& sample) {
    return sample[Eye::Left] != EyeSample() || sample[Eye::Right] != EyeSample();
  };
  if (std::ranges::any_of(samples, has_separate_eyes)) correction.samples = std::move(samples);
  writeGazeCorrection(study.layout, session.record.header.uuid, correction);
}

}  // namespace gazewright::experiment
