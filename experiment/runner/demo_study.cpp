#include "experiment/runner/demo_study.h"

#include <atomic>
#include <format>
#include <utility>

#include "experiment/runner/run.h"

namespace gazewright::experiment {

void createDemoStudy(const Path& directory, const Progress& progress) {
  constexpr int kSubjectCount = 4;
  const NewStudyOptions options{.pair_count = 4,
                                .screen = {.size_px = {1280, 720}},
                                .protocol = {.distractor_ms = 1000, .search_ms = 6000, .target_ms = 1000}};
  const Progress run_progress = progress.makeSubrange(0.2, 1);
  std::atomic<std::size_t> total_started_count = 0;
  createStudy(directory, options, progress.makeSubrange(0, 0.2), [&](const StudyLayout& study) {
    parallelFor(kSubjectCount, [&](std::size_t index) {
      std::size_t started_count = 0;
      Run({.study = study.root, .subject = std::format("sim{}", index + 1), .source = "virtual", .headless = true})
          .executeHeadless([&](const RunStatus& status) {
            total_started_count +=
                status.started_trial_count - std::exchange(started_count, status.started_trial_count);
            run_progress.reportFraction(static_cast<double>(total_started_count) /
                                        (kSubjectCount * options.pair_count + 1));
          });
    });
  });
}

}  // namespace gazewright::experiment
