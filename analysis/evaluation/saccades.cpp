#include "analysis/evaluation/saccades.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <ranges>
#include <utility>

#include "analysis/evaluation/time_alignment.h"
#include "core/gaze/data_quality.h"
#include "core/gaze/main_sequence.h"
#include "core/storage/study_loader.h"

namespace gazewright::analysis {
namespace {

// A gap between fixations that exceeds the typical duration of its amplitude by more is no single saccade.
constexpr double kMaxExcessDurationMs = 100;

std::optional<double> computeAmplitudeDeg(const SelectedViewing& viewing, Point start_px, Point end_px) {
  const Session& session = viewing.getSession();
  if (const auto& screen = session.record.header.settings.screen) {
    const Placement& placement = session.getPresentation(viewing.getViewing()).placement;
    return screen->computeAngleDeg(placement.screenFromImage(start_px), placement.screenFromImage(end_px));
  }
  return viewing.getScanpath().px_per_degree.transform([&](double scale) { return norm(end_px - start_px) / scale; });
}

std::optional<double> computeDirectionDeg(Point start_px, Point end_px) {
  if (start_px == end_px) return std::nullopt;
  return std::fmod(std::atan2(start_px.y - end_px.y, end_px.x - start_px.x) * 180 / std::numbers::pi + 360, 360);
}

// Sets the duration, the peak velocity and `is_interrupted`. `end_ms` is the onset of the next fixation.
void measureSaccadeTiming(const SelectedViewing& viewing, std::span<const GazeSample> gaze, double end_ms,
                          Saccade& saccade) {
  constexpr double kMinDurationMs = 1e-3;
  const double onset_ms = saccade.onset_ms.value();
  saccade.is_interrupted =
      saccade.amplitude_deg && end_ms > computeSaccadeEndMs(onset_ms, *saccade.amplitude_deg) + kMaxExcessDurationMs;
  const Session& session = viewing.getSession();
  const auto& screen = session.record.header.settings.screen;
  if (const auto rate_hz = viewing.getViewing().rate_hz; rate_hz && screen && !saccade.is_interrupted) {
    // From the last sample of one fixation to the first of the next.
    const double screen_onset_ms = session.getPresentation(viewing.getViewing()).onset_ms;
    const Interval interval{screen_onset_ms + onset_ms - 1500 / *rate_hz, screen_onset_ms + end_ms + 500 / *rate_hz};
    saccade.peak_velocity_deg_s = computePeakVelocityDegS(gaze, interval, *screen);
    saccade.is_interrupted =
        std::ranges::any_of(sliceSamples(gaze, interval), [](const GazeSample& sample) { return !sample.position_px; });
  }
  if (!saccade.is_interrupted && end_ms - onset_ms > kMinDurationMs) saccade.duration_ms = end_ms - onset_ms;
}

std::vector<Saccade> findViewingSaccades(const SelectedViewing& viewing, std::span<const GazeSample> gaze,
                                         const SelectionOptions& options) {
  const Scanpath path{.viewer = viewing.getScanpath().viewer,
                      .px_per_degree = viewing.getScanpath().px_per_degree,
                      .fixations = getTimedFixations(viewing)};
  const std::vector<AoiLabel> labels = labelFixationAois(*viewing.image, path);
  std::vector<Saccade> saccades;
  std::size_t saccade_count = 0;
  for (std::size_t index = 1; index < path.fixations.size(); ++index) {
    const Fixation& start = path.fixations[index - 1];
    const Fixation& end = path.fixations[index];
    const auto onset_ms =
        start.onset_ms && start.duration_ms ? std::optional(*start.onset_ms + *start.duration_ms) : std::nullopt;
    if (end.after_loss || onset_ms.value_or(0) < 0) continue;
    Saccade saccade{.index = saccade_count++,
                    .start_px = start.position_px,
                    .end_px = end.position_px,
                    .onset_ms = onset_ms,
                    .latency_ms = index == 1 || start.startsBeforeOnset() ? onset_ms : start.duration_ms,
                    .amplitude_deg = computeAmplitudeDeg(viewing, start.position_px, end.position_px),
                    .direction_deg = computeDirectionDeg(start.position_px, end.position_px),
                    .start_aoi = labels[index - 1],
                    .end_aoi = labels[index]};
    if (onset_ms ? !options.isInTimeWindow(*onset_ms) : options.hasTimeWindow()) continue;
    // An estimated onset equals the end of the fixation before.
    if (const auto end_ms = viewing.getViewing().fixations[index].onset_ms; end_ms && onset_ms)
      measureSaccadeTiming(viewing, gaze, *end_ms, saccade);
    saccades.push_back(saccade);
  }
  return saccades;
}

std::optional<MainSequence::PowerLaw> fitPowerLaw(std::span<const Point> points) {
  if (points.size() < 3) return std::nullopt;
  const auto logarithms =
      points | std::views::transform([](Point point) { return Point{std::log(point.x), std::log(point.y)}; });
  const Point mean = std::ranges::fold_left(logarithms, Point(), std::plus()) / static_cast<double>(points.size());
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (const Point logarithm : logarithms) {
    const Point deviation = logarithm - mean;
    xx += deviation.x * deviation.x;
    xy += deviation.x * deviation.y;
    yy += deviation.y * deviation.y;
  }
  constexpr double kMinSquaredSum = 1e-12;
  if (xx < kMinSquaredSum) return std::nullopt;
  return {{std::exp(mean.y - xy / xx * mean.x), xy / xx, yy < kMinSquaredSum ? 0 : xy * xy / (xx * yy)}};
}

}  // namespace

std::optional<double> computePeakVelocityDegS(std::span<const GazeSample> gaze, Interval interval,
                                              const ScreenGeometry& screen) {
  constexpr double kStepMs = 4;
  const std::span<const GazeSample> samples = sliceSamples(gaze, interval);
  if (samples.size() < 2 || samples.back().time_ms <= samples.front().time_ms ||
      std::ranges::any_of(samples, [](const GazeSample& sample) { return !sample.position_px; }))
    return std::nullopt;
  const auto step_count = static_cast<double>(samples.size() - 1);
  const double interval_ms = (samples.back().time_ms - samples.front().time_ms) / step_count;
  const auto stride = static_cast<std::size_t>(std::clamp(std::round(kStepMs / interval_ms), 1.0, step_count));
  std::optional<double> peak_deg_s;
  for (const auto& [first, last] : std::views::zip(samples, samples.subspan(stride))) {
    // Jitter can bring two timestamps closer together than the samples were.
    const double step_ms = std::max(last.time_ms - first.time_ms, static_cast<double>(stride) * interval_ms);
    peak_deg_s = std::max(peak_deg_s.value_or(0),
                          1000 * screen.computeAngleDeg(*first.position_px, *last.position_px) / step_ms);
  }
  return peak_deg_s;
}

std::vector<ViewingSaccades> findSaccades(const Analysis& analysis, const Progress& progress) {
  std::vector<ViewingSaccades> results;
  std::map<const Session*, std::vector<std::size_t>> indices_by_session;
  for (const SelectedViewing& viewing : analysis.getSelection().listViewings()) {
    indices_by_session[&viewing.getSession()].push_back(results.size());
    results.push_back({viewing});
  }
  const auto find_in_session = [&](const auto& entry) {
    const bool has_samples = std::ranges::any_of(
        entry.second, [&](std::size_t index) { return results[index].viewing.getViewing().rate_hz.has_value(); });
    const auto gaze = has_samples ? loadGaze(analysis.getStudy(), *entry.first) : std::vector<GazeSample>();
    for (const std::size_t index : entry.second)
      results[index].saccades = findViewingSaccades(results[index].viewing, gaze, analysis.getOptions().selection);
  };
  parallelForEach(indices_by_session, find_in_session, progress);
  return results;
}

MainSequence computeMainSequence(const Analysis& analysis, const Progress& progress) {
  const std::vector<ViewingSaccades> viewings = findSaccades(analysis, progress);
  auto saccades = viewings | std::views::transform(&ViewingSaccades::saccades) | std::views::join;
  const bool has_velocities =
      std::ranges::any_of(saccades, [](const Saccade& saccade) { return saccade.peak_velocity_deg_s.has_value(); });
  MainSequence sequence{
      .measure = has_velocities ? MainSequence::Measure::PeakVelocity : MainSequence::Measure::Duration,
      .is_simulated = analysis.getSelection().countSimulatedSubjects() > 0};
  for (const Saccade& saccade : saccades) {
    const auto value = has_velocities ? saccade.peak_velocity_deg_s : saccade.duration_ms;
    if (saccade.amplitude_deg >= MainSequence::kMinAmplitudeDeg && value > 0)
      sequence.points.push_back({*saccade.amplitude_deg, *value});
  }
  sequence.fit = fitPowerLaw(sequence.points);
  return sequence;
}

}  // namespace gazewright::analysis
