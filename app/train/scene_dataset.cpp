#include "app/train/scene_dataset.h"

#include <algorithm>
#include <sstream>

namespace gazewright::train {

Dataset readTrainingSet(const Path& directory) {
  Dataset dataset = readDataset(directory);
  std::istringstream validation_names(readText(directory / "validation.txt"));
  for (std::string name; validation_names >> name;) dataset.stimuli.erase(name);
  return dataset;
}

std::vector<analysis::ViewedImage> makeViewedImages(const Dataset& dataset) {
  std::vector<analysis::ViewedImage> images;
  for (const auto& [name, stimulus] : dataset.stimuli) {
    analysis::ViewedImage& image = images.emplace_back(analysis::ViewedImage{&stimulus, stimulus.px_per_degree});
    for (const auto& [id, subject] : dataset.subjects) {
      const auto viewing = std::ranges::find(subject.viewings, name, &DatasetViewing::image);
      if (viewing == subject.viewings.end()) continue;
      image.scanpaths.emplace_back(Viewer{id}, ViewerKind::Human, image.px_per_degree, viewing->fixations);
    }
  }
  return images;
}

}  // namespace gazewright::train
