#include "app/controller/design/stimulus_catalogue.h"

#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include "core/storage/stimulus_file.h"
#include "experiment/display/prepared_screen.h"

namespace gazewright::app {

StimulusCatalogue::StimulusCatalogue(StudyLayout layout, std::shared_ptr<const Study> loaded_study)
    : layout_(std::move(layout)), loaded_study_(std::move(loaded_study)) {}

const Stimulus* StimulusCatalogue::findStimulus(const std::string& name) {
  if (loaded_study_) {
    const auto loaded = loaded_study_->stimuli.find(name);
    if (loaded != loaded_study_->stimuli.end() && !loaded->second.is_missing) return &loaded->second;
  }
  const std::scoped_lock lock(stimulus_mutex_);
  if (const auto cached = stimuli_.find(name); cached != stimuli_.end()) return &cached->second;
  const Path path = layout_.getStimuliDirectory() / name;
  std::error_code error;
  if (Path(name).filename() != name || !std::filesystem::is_regular_file(path, error)) return nullptr;
  std::vector<std::string> warnings;
  Stimulus stimulus = readStudyStimulus(path, warnings);
  return stimulus.is_missing ? nullptr : &stimuli_.emplace(name, std::move(stimulus)).first->second;
}

std::optional<experiment::PreparedImage> StimulusCatalogue::findPreparedImage(const std::string& name, Size screen_px) {
  constexpr std::size_t kMaxCachedImageCount = 24;
  const std::scoped_lock lock(image_mutex_);
  if (std::exchange(screen_px_, screen_px) != screen_px) prepared_images_.clear();
  if (const auto cached = prepared_images_.find(name); cached != prepared_images_.end()) return cached->second;
  if (prepared_images_.size() >= kMaxCachedImageCount) prepared_images_.clear();
  const ResolvedScreen screen{.image = name};
  const auto find_stimulus = [this](const std::string& image_name) { return findStimulus(image_name); };
  auto image = experiment::prepareScreens({&screen, 1}, {}, Task::Custom, find_stimulus, screen_px)[0]->findImage(name);
  if (image) prepared_images_.emplace(name, *image);
  return image;
}

}  // namespace gazewright::app
