#include "experiment/design/new_study.h"

#include <ranges>
#include <vector>

#include "core/storage/study_files.h"
#include "experiment/design/breakfast_trials.h"
#include "experiment/design/custom_trials.h"

namespace gazewright::experiment {

void validatePairCount(int pair_count) {
  requireOption(pair_count >= 1 && pair_count <= NewStudyOptions::kMaxPairCount, "the number of pairs", pair_count,
                "must be from 1 to 1000");
}

void createStudy(const Path& directory, const NewStudyOptions& options, const Progress& progress,
                 const std::function<void(const StudyLayout&)>& populate) {
  options.screen.validate();
  validateViewingDistance(options.screen.distance_mm, "distance_mm");
  options.protocol.validate();
  options.factors.validate();
  requireAbsentOrEmpty({directory});
  StagingDirectory staging(directory);
  const StudyLayout study{staging.getPath()};
  writeSettings(study, {.screen = options.screen, .protocol = options.protocol});
  for (const Path& subdirectory : {study.getStimuliDirectory(), study.getSessionsDirectory()})
    std::filesystem::create_directories(subdirectory);
  const auto write_pair = [&](std::size_t index) {
    return writeBreakfastPair(study, static_cast<int>(index), options);
  };
  writeTrialList(study.getTrialsPath(), parallelMap(options.pair_count, write_pair, progress), options.protocol.task);
  if (populate) populate(study);
  staging.commit();
}

void createBreakfastStudy(const Path& directory, const NewStudyOptions& options, const Progress& progress) {
  validatePairCount(options.pair_count);
  createStudy(directory, options, progress);
}

void createFreeViewingStudy(const Path& directory, const ScreenGeometry& screen, std::span<const Path> images,
                            const Progress& progress, Language language) {
  const NewStudyOptions options{
      .pair_count = 0, .screen = screen, .protocol = ProtocolSettings::makeDefault(Task::FreeViewing, language)};
  createStudy(directory, options, {}, [&](const StudyLayout& study) {
    const auto trial_images = images | std::views::transform([](const Path& image) { return CustomImages{image}; }) |
                              std::ranges::to<std::vector>();
    writeTrialList(study.getTrialsPath(), addCustomTrials(study, trial_images, 1, progress));
  });
}

}  // namespace gazewright::experiment
