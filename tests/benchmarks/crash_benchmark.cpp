#include <benchmark/benchmark.h>

#include <future>

#include "core/base/random.h"
#include "core/storage/session_file.h"
#include "core/storage/subjects.h"
#include "tests/support/crash.h"
#include "tests/support/files.h"

namespace gazewright {
namespace {

// Kills 200 real-time runs, 20 concurrently, and reports the longest interval of samples not yet written to disk.
void samplesLostOnKill(benchmark::State& state) {
  const TemporaryDirectory temporary_directory;
  const auto measure_max_loss_ms = [&](int worker_index) {
    const StudyLayout study = writeCrashTestStudy(temporary_directory / std::to_string(worker_index));
    Random random(worker_index);
    double max_loss_ms = 0;
    for (int i = 0; i < 10; ++i) {
      const std::string subject = std::to_string(i);
      const CrashState crash_state =
          runUntilCrash(study, subject, 2 + static_cast<int>(random.sampleIndex(kCrashTestMinFrames - 1)), true);
      const auto gaze = SessionFile(requireSession(study, subject, 1), SessionFile::Mode::Read).readGaze();
      max_loss_ms = std::max(max_loss_ms, crash_state.time_ms - (gaze.empty() ? 0 : gaze.back().time_ms));
    }
    return max_loss_ms;
  };
  double max_loss_ms = 0;
  for ([[maybe_unused]] auto iteration : state) {
    std::array<std::future<double>, 20> workers;
    for (int worker_index = 0; auto& result : workers)
      result = std::async(std::launch::async, measure_max_loss_ms, worker_index++);
    for (auto& result : workers) max_loss_ms = std::max(max_loss_ms, result.get());
  }
  state.counters["worst_lost_ms"] = max_loss_ms;
}
BENCHMARK(samplesLostOnKill)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace gazewright
