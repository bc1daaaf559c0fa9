#include <benchmark/benchmark.h>

#include <opencv2/core/utility.hpp>

#include "analysis/models/com/scanpath_generator.h"
#include "experiment/stimuli/breakfast/scene_pairs.h"

namespace gazewright::com {
namespace {

analysis::com::Retina makeBreakfastRetina() {
  static const experiment::BreakfastScene scene = experiment::renderBreakfastScene(7, 0, {});
  return analysis::com::Retina::fromImage(scene.image, ScreenGeometry().getPxPerDegree());
}

// Measures peak selection, all three networks and inhibition. Only first visits are timed, since revisits reuse their
// results.
void comSaccade(benchmark::State& state) {
  constexpr int kFirstVisitCount = 10;
  cv::setNumThreads(0);
  const auto parameters = analysis::com::loadParameters({});
  const analysis::com::Retina retina = makeBreakfastRetina();
  while (state.KeepRunningBatch(kFirstVisitCount)) {
    state.PauseTiming();
    analysis::com::ScanpathGenerator generator(retina, *parameters, {.teacher_follows_fixation = state.range() != 0});
    state.ResumeTiming();
    for (int i = 0; i < kFirstVisitCount; ++i) benchmark::DoNotOptimize(generator.executeSaccade());
  }
}
BENCHMARK(comSaccade)->ArgName("follow")->Arg(0)->Arg(1)->Iterations(500)->Unit(benchmark::kMillisecond);

// Measures a full run from a decoded 1920 x 1080 image. The CPU time includes Qt's image scaling threads.
void comRun(benchmark::State& state) {
  cv::setNumThreads(0);
  const auto parameters = analysis::com::loadParameters({});
  benchmark::DoNotOptimize(makeBreakfastRetina());
  for (auto _ : state) {
    analysis::com::ScanpathGenerator generator(makeBreakfastRetina(), *parameters, {});
    for (int i = 0; i < state.range(); ++i) benchmark::DoNotOptimize(generator.executeSaccade());
  }
}
BENCHMARK(comRun)
    ->ArgName("saccades")
    ->Arg(0)
    ->Arg(40)
    ->Arg(300)
    ->MeasureProcessCPUTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gazewright::com
