// The tests of differences between conditions, and their peers on the same data. All run on one thread.

#include <benchmark/benchmark.h>
#include <tbb/global_control.h>

#include <QProcess>
#include <algorithm>
#include <cmath>
#include <format>
#include <string>
#include <vector>

#include "analysis/metrics/density.h"
#include "analysis/statistics/mixed_model/mixed_model.h"
#include "analysis/statistics/permutation/cluster_permutation.h"
#include "tests/analysis/statistics/inference/simulated_designs.h"
#include "tests/support/files.h"

namespace gazewright::analysis {
namespace {

// Runs a script of tests/benchmarks/peers, which prints its time in seconds and then its statistic.
void timePeerScript(benchmark::State& state, const QString& interpreter, const QString& script, QStringList arguments) {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  for (const char* name : {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"}) environment.insert(name, "1");
  arguments.prepend(SOURCE_DIRECTORY "/tests/benchmarks/peers/" + script);
  while (state.KeepRunning()) {
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(interpreter, arguments);
    process.waitForFinished(-1);
    const QList<QByteArray> fields = process.readAllStandardOutput().simplified().split(' ');
    if (fields.size() != 2) {
      state.SkipWithError("the peer did not run; it needs the packages r-cran-lmertest and python3-mne");
      return;
    }
    state.SetIterationTime(fields[0].toDouble());
    state.counters["statistic"] = fields[1].toDouble();
  }
}

// 200 subjects in four tasks. Each sees 12 of 24 images.
struct TaskStudy {
  FactorialDesign design = makeDesign();
  std::vector<double> values;

  TaskStudy() {
    Random random(1);
    values = sampleNullValues(design, {.subject = 0.4, .subject_by_cell = 0}, random);
  }

  static FactorialDesign makeDesign() {
    Random random(2);
    std::vector<DesignTrial> trials(2400);
    for (std::size_t index = 0; index < trials.size(); ++index)
      trials[index] = {index / 12, 2 * (index % 12) + random.sampleIndex(2), index / 12 % 4};
    return {makeFactors({4}), trials};
  }
};

void contrastMixedModel(benchmark::State& state) {
  const TaskStudy study;
  while (state.KeepRunning())
    state.counters["statistic"] = fitMixedModel(study.design, study.values, ModelFamily::Linear).effects[0].f;
}
BENCHMARK(contrastMixedModel)->Unit(benchmark::kMillisecond);

void contrastMixedModelLmerTest(benchmark::State& state) {
  const TaskStudy study;
  std::string csv = "subject,image,task,value\n";
  for (std::size_t index = 0; const auto& [subject, image, task] : study.design.getTrials())
    csv += std::format("{},{},{},{}\n", subject, image, task, study.values[index++]);
  const TemporaryDirectory directory;
  timePeerScript(state, "Rscript", "mixed_model.R", {directory.writeFile("trials.csv", csv).c_str()});
}
BENCHMARK(contrastMixedModelLmerTest)->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond);

constexpr Size kHeatMapGrid{128, 72};
constexpr std::size_t kHeatMapSubjectCount = 50;
constexpr int kHeatMapPermutationCount = 1000;

// Returns the subjects' maps one after another. Odd subjects look further to the right.
std::vector<float> sampleHeatMaps() {
  constexpr double kPxPerDegree = 40;
  const Size image_px{10 * kHeatMapGrid.width, 10 * kHeatMapGrid.height};
  Random random(3);
  std::vector<float> maps;
  for (std::size_t subject = 0; subject < kHeatMapSubjectCount; ++subject) {
    std::vector<Fixation> fixations(60);
    for (Fixation& fixation : fixations)
      fixation.position_px = {random.sampleNormal(subject % 2 == 0 ? 600 : 680, 350), random.sampleNormal(360, 200)};
    Density density(image_px, kPxPerDegree);
    density.add(fixations);
    maps.append_range(density.getCells());
  }
  return maps;
}

void contrastHeatMap(benchmark::State& state) {
  const tbb::global_control single_thread(tbb::global_control::max_allowed_parallelism, 1);
  const std::vector<float> maps = sampleHeatMaps();
  const std::size_t cell_count = maps.size() / kHeatMapSubjectCount;
  const FactorialDesign design = makeCrossedDesign(kHeatMapSubjectCount, 1, {2}, assignBySubject);
  const auto read_trial = [&](std::size_t subject, std::span<float> values, std::span<float> weights) {
    std::copy_n(&maps[subject * cell_count], cell_count, values.begin());
    std::ranges::fill(weights, 1.0F);
  };
  while (state.KeepRunning()) {
    const std::vector<Cluster> clusters = testClusters(planPermutations(design, 1), {cell_count, read_trial},
                                                       kHeatMapGrid.width, {kHeatMapPermutationCount});
    state.counters["statistic"] = std::abs(clusters.at(0).mass);
  }
}
BENCHMARK(contrastHeatMap)->UseRealTime()->Unit(benchmark::kMillisecond);

void contrastHeatMapMne(benchmark::State& state) {
  const std::vector<float> maps = sampleHeatMaps();
  const TemporaryDirectory directory;
  const Path path =
      directory.writeFile("maps.f32", {reinterpret_cast<const char*>(maps.data()), maps.size() * sizeof(float)});
  timePeerScript(state, "/usr/bin/python3", "heat_map_clusters.py",
                 {path.c_str(), QString::number(kHeatMapGrid.height), QString::number(kHeatMapGrid.width),
                  QString::number(kHeatMapPermutationCount)});
}
BENCHMARK(contrastHeatMapMne)->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gazewright::analysis
