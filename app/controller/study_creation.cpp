#include "app/controller/study_creation.h"

#include <QDir>
#include <QStandardPaths>

#include "core/base/text.h"
#include "core/storage/study_files.h"
#include "experiment/runner/demo_study.h"

namespace gazewright::app {

void createStudy(const NewStudyRequest& request, const Progress& progress) {
  experiment::NewStudyOptions options = request.options;
  if (!request.images.empty()) {
    using enum experiment::StudyTemplate;
    if (request.study_template == Flicker || request.study_template == VisualSearch) {
      throw Error(
          "the template {} cannot be made from single images; create it empty, and add the images to its trials",
          experiment::kStudyTemplates[request.study_template]);
    }
    return experiment::createFreeViewingStudy(request.directory, options.screen, request.images, progress,
                                              request.language);
  }
  if (request.is_empty) {
    options.pair_count = 0;
  } else {
    experiment::validatePairCount(options.pair_count);
  }
  options.protocol = experiment::makeTemplateProtocol(request.study_template, request.language);
  experiment::createTemplateStudy(request.directory, request.study_template, options, progress);
}

Path findUnusedDirectory(const std::string& name) {
  const auto is_available = [](const std::string& directory) { return isAbsentOrEmpty({directory}); };
  return findUnusedName((Path(QDir::homePath().toStdString()) / name).string(), " ", is_available);
}

Path getDemoDirectory() {
  return Path(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString()) /
         "gazewright/Demo study";
}

void ensureDemoStudy(const Path& study_directory, const Progress& progress) {
  if (!isStudy({study_directory})) experiment::createDemoStudy(study_directory, progress);
}

}  // namespace gazewright::app
