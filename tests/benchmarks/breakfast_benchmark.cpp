#include <benchmark/benchmark.h>

#include "experiment/stimuli/breakfast/scene_pairs.h"

namespace gazewright {
namespace {

// Measures the mean over the 20 pairs of a study. The argument is the width of a 16:9 screen.
void renderPair(benchmark::State& state) {
  const int width_px = static_cast<int>(state.range());
  const ScreenGeometry screen{.size_px = {width_px, width_px * 9 / 16}};
  int pair_index = 0;
  for (auto _ : state) benchmark::DoNotOptimize(experiment::renderBreakfastPair(1, pair_index++, screen));
}
BENCHMARK(renderPair)->Arg(640)->Arg(1920)->Arg(3840)->Iterations(20)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gazewright
