#include <benchmark/benchmark.h>

#include <opencv2/saliency.hpp>

#include "analysis/models/combination/image_fit_data.h"
#include "analysis/models/common/disc_cover.h"
#include "analysis/models/learned/weights.h"
#include "core/storage/images.h"
#include "tests/support/files.h"

namespace gazewright {
namespace {

constexpr double kPxPerDegree = 24;

// Returns an OSIE image if available. Otherwise returns noise, which is the worst case because it has edges everywhere.
QImage loadBenchmarkImage() {
  const Path image_path = getSharedDataPath("scenes/osie/images/1001.jpg");
  if (std::filesystem::exists(image_path)) return readImage(image_path).convertToFormat(QImage::Format_RGB32);
  QImage noise(800, 600, QImage::Format_RGB32);
  Random random(1);
  std::generate_n(noise.bits(), noise.sizeInBytes(), [&] { return static_cast<uchar>(random.generateBits()); });
  return noise;
}

void runSingleThreaded(benchmark::State& state, const std::function<void()>& work) {
  const int thread_count = cv::getNumThreads();
  cv::setNumThreads(1);
  for (auto _ : state) work();
  cv::setNumThreads(thread_count);
}

void conspicuityAllSixteenMaps(benchmark::State& state) {
  const QImage image = loadBenchmarkImage();
  runSingleThreaded(state, [&] { benchmark::DoNotOptimize(analysis::ConspicuityMaps(image, kPxPerDegree)); });
}
BENCHMARK(conspicuityAllSixteenMaps)->Unit(benchmark::kMillisecond);

void conspicuityOpenCvFineGrained(benchmark::State& state) {
  QImage image = loadBenchmarkImage().convertToFormat(QImage::Format_BGR888);
  const cv::Mat pixels(image.height(), image.width(), CV_8UC3, image.bits(), image.bytesPerLine());
  const auto reference_model = cv::saliency::StaticSaliencyFineGrained::create();
  cv::Mat map;
  runSingleThreaded(state, [&] { reference_model->computeSaliency(pixels, map); });
}
BENCHMARK(conspicuityOpenCvFineGrained)->Unit(benchmark::kMillisecond);

// Measures from the decoded image to the full-size map and seven points. The argument is 1 for weights fitted to a
// study.
void learnedMapAndPoints(benchmark::State& state) {
  const QImage image = loadBenchmarkImage();
  const analysis::learned::Ensemble& ensemble = analysis::learned::getBuiltinEnsemble();
  runSingleThreaded(state, [&] {
    const analysis::learned::ReadoutFeatures features(ensemble, image, kPxPerDegree, state.range(0) == 1);
    const analysis::SaliencyMap density = features.computeDensity(analysis::learned::kDefaultReadout).density;
    benchmark::DoNotOptimize(density.toImage());
    benchmark::DoNotOptimize(analysis::computeBestCover(density, kPxPerDegree, 7));
  });
}
BENCHMARK(learnedMapAndPoints)->Arg(0)->Arg(1)->Unit(benchmark::kMillisecond);

void learnedSampleFiftyFixations(benchmark::State& state) {
  const analysis::OculomotorBias& bias = analysis::learned::getBuiltinWeights().oculomotor_bias;
  const analysis::FixationDensity fixation_density =
      analysis::learned::ReadoutFeatures(analysis::learned::getBuiltinEnsemble(), loadBenchmarkImage(), kPxPerDegree,
                                         false)
          .computeDensity(analysis::learned::kDefaultReadout);
  runSingleThreaded(state, [&] {
    benchmark::DoNotOptimize(
        analysis::ScanpathSampler(fixation_density, kPxPerDegree).sampleScanpath(bias, 50, Random(1)));
  });
}
BENCHMARK(learnedSampleFiftyFixations)->Unit(benchmark::kMillisecond);

// The arguments are the selection method and the point count.
void conspicuitySelectPoints(benchmark::State& state) {
  const analysis::SaliencyMap map =
      analysis::ConspicuityMaps(loadBenchmarkImage(), kPxPerDegree).combineMaps(analysis::makeEqualWeights());
  runSingleThreaded(state, [&] {
    benchmark::DoNotOptimize(
        analysis::selectPoints(map, static_cast<analysis::Selector>(state.range(0)), kPxPerDegree, state.range(1)));
  });
}
BENCHMARK(conspicuitySelectPoints)->Args({0, 7})->Args({0, 60})->Args({1, 7})->Unit(benchmark::kMicrosecond);

void conspicuityFitOneScanpath(benchmark::State& state) {
  const analysis::ConspicuityMaps maps(loadBenchmarkImage(), kPxPerDegree);
  Random random(1);
  std::vector<Scanpath> paths(15);
  for (Scanpath& path : paths) {
    for (int i = 0; i < 9; ++i)
      path.fixations.push_back({{random.sampleUniform(100, 700), random.sampleUniform(100, 500)}});
  }
  const analysis::PeakRegions regions(maps[0], kPxPerDegree, paths);
  const analysis::PeakTable peaks(maps, regions);
  std::size_t next_index = 0;
  runSingleThreaded(state, [&] {
    benchmark::DoNotOptimize(analysis::fitScanpath(maps, regions, peaks, next_index++ % paths.size()));
  });
}
BENCHMARK(conspicuityFitOneScanpath)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace gazewright
