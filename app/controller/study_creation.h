#pragma once

#include "experiment/design/study_templates.h"

namespace gazewright::app {

struct NewStudyRequest {
  Path directory;
  experiment::NewStudyOptions options;
  bool is_empty = false;     // A study without trials instead of breakfast scenes.
  std::vector<Path> images;  // If not empty, a free-viewing study of these images.
  // The template and the language determine the protocol; `options.protocol` is ignored.
  experiment::StudyTemplate study_template = experiment::StudyTemplate::ChangeDetection;
  Language language = Language::English;
};

void createStudy(const NewStudyRequest& request, const Progress& progress);

// Returns a path for a new study in the home directory: `name`, with a numeric suffix if that path is in use.
[[nodiscard]] Path findUnusedDirectory(const std::string& name);

[[nodiscard]] Path getDemoDirectory();
// Creates the demo study unless `study_directory` already contains a study.
void ensureDemoStudy(const Path& study_directory, const Progress& progress);

}  // namespace gazewright::app
