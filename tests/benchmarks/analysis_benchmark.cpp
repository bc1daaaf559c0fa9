#include <benchmark/benchmark.h>

#include "analysis/metrics/metric.h"
#include "analysis/tables/comparison.h"
#include "analysis/tables/tables.h"
#include "core/base/csv_writer.h"
#include "core/storage/study_loader.h"
#include "tests/benchmarks/benchmark_studies.h"

namespace gazewright {
namespace {

// Returns all of OSIE (500 images, 15 subjects). Without the shared data, skips the benchmark and returns null.
std::shared_ptr<const Study> loadOsieStudy(benchmark::State& state) {
  const auto directory = getBenchmarkStudy("osie");
  if (!directory) {
    state.SkipWithError("needs the recordings in ../shared/data");
    return nullptr;
  }
  static const auto study = std::make_shared<const Study>(loadStudy(*directory));
  return study;
}

// Compares one pair per iteration, cycling through the images.
void computePairMetric(benchmark::State& state, const char* name) {
  const auto study = loadOsieStudy(state);
  if (!study) return;
  const analysis::Analysis analysis(study, {});
  const analysis::Metric& metric = analysis::findMetric(name);
  std::size_t index = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const analysis::CodedImage& image = analysis.getImages()[index++ % analysis.getImages().size()].coded;
    benchmark::DoNotOptimize(metric.compare(image.getImage(), image.getSubjectPaths()[0], image.getSubjectPaths()[1]));
  }
}
BENCHMARK_CAPTURE(computePairMetric, multimatch, "multimatch")->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(computePairMetric, scanmatch, "scanmatch")->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(computePairMetric, frechet, "frechet")->Unit(benchmark::kMicrosecond);

// Measures from the loaded study to the CSV text.
void compareAllPairs(benchmark::State& state) {
  const auto study = loadOsieStudy(state);
  if (!study) return;
  const auto names = getEntryNames(analysis::getAllMetrics());
  for ([[maybe_unused]] auto iteration : state) {
    CsvWriter csv;
    analysis::writeComparison(analysis::Analysis(study, {}), std::vector<std::string>(names.begin(), names.end()), csv);
    benchmark::DoNotOptimize(csv.getText().size());
  }
}
BENCHMARK(compareAllPairs)->Unit(benchmark::kMillisecond)->MeasureProcessCPUTime()->UseRealTime();

// Uses the two baselines as models. The warm cache corresponds to the GUI's state after an edit.
void computeLeaderboard(benchmark::State& state, bool is_cache_warm) {
  const auto study = loadOsieStudy(state);
  if (!study) return;
  const analysis::AnalysisOptions options{.models = {analysis::BuiltinModel::Centre, analysis::BuiltinModel::Random}};
  const auto rank_models = [&](const std::shared_ptr<Cache>& cache) {
    return analysis::kLeaderboardTable.compute(analysis::Analysis(study, options, {}, cache)).rows.size();
  };
  const auto warm_cache = std::make_shared<Cache>();
  if (is_cache_warm) rank_models(warm_cache);
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(rank_models(is_cache_warm ? warm_cache : std::make_shared<Cache>()));
}
BENCHMARK_CAPTURE(computeLeaderboard, cold, false)
    ->Unit(benchmark::kMillisecond)
    ->MeasureProcessCPUTime()
    ->UseRealTime();
BENCHMARK_CAPTURE(computeLeaderboard, warm, true)
    ->Unit(benchmark::kMillisecond)
    ->MeasureProcessCPUTime()
    ->UseRealTime();

}  // namespace
}  // namespace gazewright
