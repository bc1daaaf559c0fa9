#include "experiment/runner/rig_check/findings.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <optional>
#include <utility>

#include "core/base/descriptive_statistics.h"

namespace gazewright::experiment {
namespace {

constexpr double kMaxMissedRefreshPercent = 1;
constexpr double kMaxOnsetJitterMs = 1;
constexpr double kMinSampleRateFraction = 0.97;    // Of the camera's mode.
constexpr double kMaxSampleJitterFraction = 0.25;  // Of the sample period.
constexpr double kMaxDroppedPercent = 1;
constexpr double kMaxDataLossPercent = 10;
constexpr double kMaxRmsStepDeg = 0.2;
constexpr double kMaxOffsetDeg = 1;

RigFinding rateFinding(RigFinding finding, bool has_passed, std::string limit, std::string_view advice) {
  finding.verdict = has_passed ? RigVerdict::Pass : RigVerdict::Fail;
  finding.limit = std::move(limit);
  if (!has_passed) finding.advice = advice;
  return finding;
}

// `finding.value` must be a measurement.
RigFinding rateAgainstMaximum(RigFinding finding, double maximum, std::string_view advice) {
  const bool has_passed = std::get<double>(finding.value.value) <= maximum;
  return rateFinding(std::move(finding), has_passed, std::format("at most {:.3g}", maximum), advice);
}

void appendSampleTimingFindings(const SourceMeasurements& source, std::vector<RigFinding>& findings) {
  const RigFinding rate{"sample_rate_hz", "Sample rate", source.rate_hz, "Hz"};
  if (source.sample_intervals_ms.empty()) {
    findings.push_back(
        rateFinding(rate, false, "above 0", "The source delivered no samples. Check that it is streaming."));
    return;
  }
  if (source.camera) {
    const double minimum_hz = kMinSampleRateFraction * source.camera->rate_hz;
    findings.push_back(
        rateFinding(rate, source.rate_hz >= minimum_hz, std::format("at least {:.4g}", minimum_hz),
                    "The camera is slower than its mode. Shorten the exposure, or choose a smaller mode."));
  } else {
    findings.push_back(rate);
  }
  RunningStatistics intervals_ms;
  for (const double interval_ms : source.sample_intervals_ms) intervals_ms.add(interval_ms);
  findings.push_back(
      rateAgainstMaximum({"sample_jitter_ms", "Sample interval jitter (SD)", intervals_ms.getSd().value_or(0), "ms"},
                         kMaxSampleJitterFraction * intervals_ms.getMean().value_or(0),
                         "The timestamps are uneven. For a camera, prefer its camera: source to usb:; for a tracker, "
                         "use a wired network."));
  findings.push_back(
      {"max_sample_interval_ms", "Longest sample interval", std::ranges::max(source.sample_intervals_ms), "ms"});
  findings.push_back(
      rateAgainstMaximum({"dropped_percent", "Dropped samples", 100 * source.dropped_fraction, "%"}, kMaxDroppedPercent,
                         "Samples are dropped. Close other programs, and connect the device without a hub."));
}

}  // namespace

std::vector<RigFinding> evaluateMonitor(const MonitorMeasurements& monitor) {
  const DisplayTiming& timing = monitor.timing;
  std::vector<RigFinding> findings{
      {"window_system", "Window system", kWindowSystems[timing.window_system.value_or(WindowSystem::Other)]},
      rateFinding({"onset_method", "Onset method", kOnsetMethods[timing.getOnsetMethod()]}, timing.hasVerifiedOnsets(),
                  "flip, under x11", formatOnsetWarning(timing))};
  if (monitor.frame_intervals_ms.empty()) return findings;
  double duration_ms = 0;
  double refresh_count = 0;
  RunningStatistics residuals_ms;
  for (const double interval_ms : monitor.frame_intervals_ms) {
    const double interval_refresh_count = std::max(1.0, std::round(interval_ms / timing.refresh_ms));
    duration_ms += interval_ms;
    refresh_count += interval_refresh_count;
    residuals_ms.add(interval_ms - interval_refresh_count * timing.refresh_ms);
  }
  const double missed_fraction = 1 - static_cast<double>(monitor.frame_intervals_ms.size()) / refresh_count;
  findings.push_back({"refresh_rate_hz", timing.is_vsync_locked ? "Refresh rate" : "Frame rate, paced by the clock",
                      1000 * refresh_count / duration_ms, "Hz"});
  findings.push_back(rateAgainstMaximum(
      {"frame_jitter_ms", "Frame interval jitter (SD)", residuals_ms.getSd().value_or(0), "ms"}, kMaxOnsetJitterMs,
      "Frame intervals are uneven. Switch off variable refresh (FreeSync, G-Sync) and the compositor."));
  findings.push_back(rateAgainstMaximum({"missed_refresh_percent", "Missed refreshes", 100 * missed_fraction, "%"},
                                        kMaxMissedRefreshPercent,
                                        "Frames miss their refresh. Close other programs, and check that the graphics "
                                        "driver is not a software renderer."));
  return findings;
}

std::vector<RigFinding> evaluateSource(const SourceMeasurements& source) {
  std::vector<RigFinding> findings;
  if (source.camera) {
    findings.push_back(rateFinding({"camera", "Camera", formatLockedCamera(*source.camera)},
                                   source.camera->warning.empty(), "controls locked", source.camera->warning));
  }
  appendSampleTimingFindings(source, findings);
  findings.push_back(rateAgainstMaximum(
      {"data_loss_percent", "Data loss", 100 * source.data_loss, "%"}, kMaxDataLossPercent,
      "The eye was often lost. Check the aim, the focus and the lights, and reflections on glasses."));
  if (source.rms_s2s_deg) {
    findings.push_back(rateAgainstMaximum(
        {"rms_s2s_deg", "Precision (RMS-S2S)", *source.rms_s2s_deg, "°"}, kMaxRmsStepDeg,
        "The gaze is noisy. Focus on the pupil, enlarge it in the image, and use more light and less gain."));
  }
  if (source.sd_deg) findings.push_back({"sd_deg", "Precision (SD)", *source.sd_deg, "°"});
  if (source.accuracy_deg) {
    findings.push_back(
        rateAgainstMaximum({"accuracy_deg", "Accuracy at the screen centre", *source.accuracy_deg, "°"}, kMaxOffsetDeg,
                           "The gaze is offset. Calibrate again, steady the head, and check the screen's dimensions."));
  }
  if (source.pupil_rms_s2s_px)
    findings.push_back({"pupil_rms_s2s_px", "Pupil centre precision (RMS-S2S)", *source.pupil_rms_s2s_px, "px"});
  return findings;
}

std::vector<RigFinding> evaluateRig(const RigMeasurements& measurements) {
  std::vector<RigFinding> findings;
  if (measurements.monitor) findings = evaluateMonitor(*measurements.monitor);
  if (measurements.source) findings.append_range(evaluateSource(*measurements.source));
  return findings;
}

void writeFindingTable(std::span<const RigFinding> findings, TableSink& sink) {
  sink.setHeader({"measure", "value", "limit", "result"});
  for (const RigFinding& finding : findings)
    sink.addRow({finding.name, finding.value, finding.limit, kRigVerdicts[finding.verdict]});
}

}  // namespace gazewright::experiment
