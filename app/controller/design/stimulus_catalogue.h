#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "core/study/study.h"
#include "experiment/display/screen_content.h"

namespace gazewright::app {

// The images in a study's stimuli directory, each read on first use. Thread-safe. The results stay valid as long as
// the catalogue does, and do not follow later changes of the files.
class StimulusCatalogue {
 public:
  // The stimuli of `loaded_study`, which may be null, are not read again.
  StimulusCatalogue(StudyLayout layout, std::shared_ptr<const Study> loaded_study);

  // Returns nullptr if the image is absent or unreadable.
  [[nodiscard]] const Stimulus* findStimulus(const std::string& name);
  // Returns the image scaled to fit `screen_px`, or nullopt if `findStimulus` does not find it.
  [[nodiscard]] std::optional<experiment::PreparedImage> findPreparedImage(const std::string& name, Size screen_px);

 private:
  StudyLayout layout_;
  std::shared_ptr<const Study> loaded_study_;
  std::mutex stimulus_mutex_;
  std::map<std::string, Stimulus> stimuli_;
  std::mutex image_mutex_;
  Size screen_px_;
  std::map<std::string, experiment::PreparedImage> prepared_images_;
};

}  // namespace gazewright::app
