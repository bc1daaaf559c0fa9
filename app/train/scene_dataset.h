#pragma once

#include "analysis/selection/selection.h"
#include "core/io/dataset.h"

namespace gazewright::train {

// Reads the generic dataset in `directory` without the images in its validation.txt. Built-in weights train on this.
[[nodiscard]] Dataset readTrainingSet(const Path& directory);

// The result points into `dataset`.
[[nodiscard]] std::vector<analysis::ViewedImage> makeViewedImages(const Dataset& dataset);

}  // namespace gazewright::train
