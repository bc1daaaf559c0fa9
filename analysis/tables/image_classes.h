#pragma once

#include <map>
#include <string>

#include "core/base/table.h"
#include "core/study/study.h"

// Assignment of a study's images to classes. The model `combination` fits each class separately.
namespace gazewright::analysis {

// Maps image file names to classes. An empty string means no class.
using ImageClasses = std::map<std::string, std::string>;

// Returns the file name of the image that matches `name`, ignoring case and an omitted extension. Throws an Error
// prefixed with `source_location` unless exactly one image matches.
[[nodiscard]] std::string findImage(const Study& study, std::string_view name, std::string_view source_location);

// Reads a CSV `file` with the columns `image` and `class`. Throws Error for an unknown image or conflicting classes.
[[nodiscard]] ImageClasses readClassTable(const Study& study, const Path& file);

// Rewrites the JSON files of only the images in `classes`. Class names are case-insensitive, and keep the study's
// existing spelling. Returns the classes of all images in `study`.
ImageClasses assignClasses(const Study& study, const ImageClasses& classes);

// Writes `classes` in the format of readClassTable(), in natural sort order.
void writeClassTable(const ImageClasses& classes, TableSink& out);

}  // namespace gazewright::analysis
