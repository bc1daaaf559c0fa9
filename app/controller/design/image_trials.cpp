#include "app/controller/design/image_trials.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "app/controller/design/trial_table.h"
#include "core/base/text.h"
#include "experiment/design/custom_trials.h"

namespace gazewright::app {

bool ImageTrialsRequest::hasScenePairs() const {
  std::set<std::string> names(std::from_range, columns);
  names.erase("distractor");
  return names == std::set<std::string>{"scene_a", "scene_b"};
}

void ImageTrialsRequest::validate() const {
  if (columns.empty()) return;
  Trial trial;
  for (const std::string& column : columns) setTrialCell(trial, column, "image.png");
  if (std::set(std::from_range, columns | std::views::transform(foldIdentifier)).size() != columns.size())
    throw Error("the columns are \"{}\", expected each name once", joinText(columns, ", "));
  if (images.size() % columns.size() != 0) {
    throw Error("the image count is {}, expected a multiple of {} to fill the columns {}", images.size(),
                columns.size(), joinText(columns, ", "));
  }
}

std::vector<Trial> importImageTrials(const StudyLayout& study, const ImageTrialsRequest& request,
                                     const Progress& progress) {
  request.validate();
  const std::size_t column_count = request.columns.size();
  if (request.hasScenePairs()) {
    std::vector<experiment::CustomImages> pairs(request.images.size() / column_count, {.change = request.change});
    for (const auto& [index, path] : std::views::enumerate(request.images)) {
      experiment::CustomImages& pair = pairs[index / column_count];
      const std::string& column = request.columns[index % column_count];
      if (column == "scene_a") pair.scene_a = path;
      if (column == "distractor") pair.distractor = path;
      if (column == "scene_b") pair.scene_b = path;
    }
    return experiment::addCustomTrials(study, pairs, 1, progress);
  }
  const std::vector<std::string> names = experiment::copyStimulusImages(study, request.images, progress);
  if (column_count == 0) return {};
  std::vector<Trial> trials(names.size() / column_count);
  for (const auto& [index, name] : std::views::enumerate(names))
    trials[index / column_count].setCell(request.columns[index % column_count], name);
  return trials;
}

}  // namespace gazewright::app
