#include <benchmark/benchmark.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <chrono>
#include <cmath>
#include <format>
#include <future>
#include <thread>

#include "core/base/clock.h"
#include "core/base/descriptive_statistics.h"
#include "experiment/display/headless_display.h"
#include "experiment/runner/frame_loop.h"
#include "experiment/runner/source_registry.h"
#include "tests/devices/lsl_namespace.h"
#include "tests/devices/simulated_tracker.h"
#include "tests/devices/simulated_trigger_box.h"
#include "tracker/markers/marker_dispatcher.h"

namespace gazewright {
namespace {

// Records `options` through the frame loop into a session file, and compares the file with the truth.
benchmark::UserCounters recordSimulatedTracker(const SimulatedTrackerOptions& options, double duration_s) {
  const SimulatedTracker simulated(options);
  const TemporaryDirectory directory;
  SessionRecord record{makeSessionHeader("s1", 1, parseGazeSource(simulated.getSourceSpec()))};
  record.header.settings.screen = ScreenGeometry{options.screen_px};
  experiment::PacedDisplay display;
  const auto source = experiment::openSessionSource(record.header.source, record, display, false);
  experiment::FrameLoop frame_loop(display, *source, {});
  const Path path = SessionFile::create(directory.getPath(), record);
  frame_loop.presentFor({}, 1000);  // The set-up screen.
  {
    SessionWriter writer(path);
    frame_loop.startRecording(writer, 0);
    while (frame_loop.getTimeMs() < 1000 * duration_s) {
      frame_loop.presentFrame({});
      frame_loop.clearHistory();
    }
  }
  std::vector<double> errors_ms;
  std::vector<double> true_times_ms;
  for (const TrackerSample& sample : SessionFile(path, SessionFile::Mode::Read).readSamples()) {
    if (!sample[Eye::Left].pupil_size || !sample[Eye::Right].pupil_size || !sample.getEye(Eye::Mean).position) continue;
    const double time_ms = sample.time_ms - frame_loop.getClockOffsetMs();
    true_times_ms.push_back(simulated.getTrueTimeMs(*sample[Eye::Left].pupil_size, time_ms));
    errors_ms.push_back(std::abs(time_ms - true_times_ms.back()));
  }
  const auto sample_count = static_cast<double>(errors_ms.size());
  const double sent_count =
      1 + std::round((true_times_ms.at(true_times_ms.size() - 1) - true_times_ms.front()) * options.rate_hz / 1000);
  return {{options.name + "_samples", sample_count},
          {options.name + "_lost", sent_count - sample_count},
          {options.name + "_max_error_ms", computeQuantile(errors_ms, 1)}};
}

void recordAllSimulatedTrackers(benchmark::State& state) {
  const std::vector<SimulatedTrackerOptions> trackers{
      {.kind = SourceKind::Lsl, .name = "lsl_2000", .rate_hz = 2000, .burst_ms = 50},
      {.kind = SourceKind::Lsl,
       .name = "lsl_2000_own_clock",
       .rate_hz = 2000,
       .clock_offset_ms = 8e6,
       .drift_ppm = -100,
       .burst_ms = 50},
      {.kind = SourceKind::PupilCore,
       .name = "pupil_200",
       .rate_hz = 200,
       .clock_offset_ms = 8e6,
       .drift_ppm = -100,
       .burst_ms = 50},
      {.kind = SourceKind::OpenGaze,
       .name = "opengaze_150",
       .rate_hz = 150,
       .clock_offset_ms = 8e6,
       .drift_ppm = -100,
       .burst_ms = 50}};
  std::vector<std::future<benchmark::UserCounters>> results;
  results.reserve(trackers.size());
  for (const SimulatedTrackerOptions& options : trackers)
    results.push_back(
        std::async(std::launch::async, recordSimulatedTracker, options, static_cast<double>(state.range(0))));
  for (auto& result : results) state.counters.merge(result.get());
}

void rerunTrackerBenchmarkInNamespace(benchmark::State& state) {
  const auto result = runSelfInLoopbackNamespace(
      {std::format("--benchmark_filter=^recordTrackers/seconds:{}/", state.range(0)), "--benchmark_format=json"});
  if (!result) return state.SkipWithError("needs a network namespace (unshare -rn)");
  const QJsonObject report =
      QJsonDocument::fromJson(QByteArray::fromStdString(result->out))["benchmarks"][0].toObject();
  if (result->exit_code != 0 || report.contains("error_message"))
    return state.SkipWithError((report["error_message"].toString().toStdString() + result->err).c_str());
  for (const QString& key : report.keys()) {
    if (key.endsWith("_samples") || key.endsWith("_lost") || key.endsWith("_error_ms"))
      state.counters[key.toStdString()] = report[key].toDouble();
  }
}

// Records four trackers at once, in real time. All have two eyes and bursts.
void recordTrackers(benchmark::State& state) {
  for (auto _ : state) {
    if (!prepareLoopbackNamespace()) {
      rerunTrackerBenchmarkInNamespace(state);
    } else if (isLslAvailable()) {
      recordAllSimulatedTrackers(state);
    } else {
      state.SkipWithError("needs liblsl; PYLSL_LIB can name its file");
    }
  }
}
BENCHMARK(recordTrackers)
    ->ArgName("seconds")
    ->Arg(10)
    ->Arg(600)
    ->Iterations(1)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);

// Measures the time from an event until the operating system has its byte for a trigger box.
void sendSerialMarker(benchmark::State& state) {
  const SimulatedTriggerBox box;
  tracker::MarkerDispatcher dispatcher(parseMarkerOutputs("serial:" + box.getPort()));
  std::vector<double> delays_ms;
  for (auto _ : state) {
    delays_ms.push_back(dispatcher.sendMarker({getMonotonicMs(), 1}).front().delay_ms);
    std::this_thread::sleep_for(std::chrono::milliseconds(17));
  }
  state.counters["median_delay_ms"] = computeMedian(delays_ms);
  state.counters["max_delay_ms"] = computeQuantile(delays_ms, 1);
}
BENCHMARK(sendSerialMarker)->Iterations(300)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gazewright
