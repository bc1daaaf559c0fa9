#pragma once

#include <map>
#include <string>

#include "core/io/dataset.h"
#include "core/io/dataset_images.h"

namespace gazewright::inline core {

// Reads the table of fixations at `path` into `dataset.subjects`. Returns the images that it names, by name.
[[nodiscard]] std::map<std::string, const DatasetImage*> readDatasetFixations(const Path& path, bool is_export,
                                                                              DatasetImages& images, Dataset& dataset);

}  // namespace gazewright::inline core
