#include <benchmark/benchmark.h>

#include "core/gaze/events/event_parser.h"
#include "tests/support/synthetic_gaze.h"

namespace gazewright {
namespace {

constexpr double kSampleCount = 500'000;
constexpr double kSecondsPerFixation = 0.43;

SyntheticGaze makeGazeAtRate(double rate_hz) {
  return generateSyntheticGaze({.rate_hz = rate_hz,
                                .noise_deg = 0.05,
                                .fixation_count = static_cast<int>(kSampleCount / rate_hz / kSecondsPerFixation)},
                               Random(1));
}

void parseGaze(benchmark::State& state, ParserMethod method) {
  const SyntheticGaze gaze = makeGazeAtRate(static_cast<double>(state.range()));
  for (auto _ : state) benchmark::DoNotOptimize(parseEvents(gaze.samples, SyntheticGaze::kPxPerDegree, {method}));
  state.SetItemsProcessed(state.iterations() * std::ssize(gaze.samples));
}

void addSampleRateArguments(benchmark::internal::Benchmark* registration) {
  registration->ArgName("hz")->Arg(60)->Arg(500)->Arg(2000)->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(parseGaze, adaptive, ParserMethod::Adaptive)->Apply(addSampleRateArguments);
BENCHMARK_CAPTURE(parseGaze, ivt, ParserMethod::Ivt)->Apply(addSampleRateArguments);
BENCHMARK_CAPTURE(parseGaze, idt, ParserMethod::Idt)->Apply(addSampleRateArguments);

void parseGazeIncrementally(benchmark::State& state) {
  const SyntheticGaze gaze = generateSyntheticGaze({}, Random(1));
  for (auto _ : state) {
    EventParser parser(SyntheticGaze::kPxPerDegree);
    for (const GazeSample& sample : gaze.samples) {
      parser.pushSamples({&sample, 1});
      benchmark::DoNotOptimize(parser.takeEvents());
    }
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(gaze.samples));
}
BENCHMARK(parseGazeIncrementally)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gazewright
