#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/progress.h"
#include "core/gaze/pupil_unit.h"
#include "core/gaze/scanpath.h"
#include "core/study/stimulus.h"
#include "core/study/variables.h"

namespace gazewright::inline core {

// The analysis settings of an exported dataset, in study.toml format. If this file exists, the AOI file next to an
// image overrides objects.csv and the mask, and the columns that only an export has are read.
inline constexpr std::string_view kDatasetSettingsFileName = "settings.toml";
// Precedes the name of each variable in an exported dataset, so that none collides with a built-in column.
inline constexpr std::string_view kDatasetVariablePrefix = "var_";

struct DatasetViewing {
  std::string image;  // A key of `Dataset::stimuli`.
  int sitting = 1;
  std::optional<int> trial_number;
  bool is_excluded = false;             // It has no fixations, and only determines the numbers of later viewings.
  std::optional<double> px_per_degree;  // Set if it differs from the image's.
  PupilUnit pupil_unit = PupilUnit::Arbitrary;
  std::vector<Fixation> fixations;
  Variables variables;
};

struct DatasetSubject {
  std::string key;  // Empty unless the dataset is an export.
  bool is_simulated = false;
  Variables variables;
  std::vector<DatasetViewing> viewings;  // In presentation order.
};

// The contents of a dataset directory: images/, fixations.csv, and optionally images.csv, objects.csv, subjects.csv and
// masks/.
struct Dataset {
  std::map<std::string, Stimulus> stimuli;         // With fixations, by their names in a study.
  std::map<std::string, DatasetSubject> subjects;  // By id.
  std::vector<std::string> warnings;
};

// Returns whether `path` is a table with the columns that fixations.csv requires.
[[nodiscard]] bool isDatasetTable(const Path& path);

// `source` is a dataset directory, or a table of fixations alone. Images that it lacks are looked up in
// `fallback_image_directory`. Further columns become variables: of the subject if they are constant for each subject,
// or else of the viewing.
[[nodiscard]] Dataset readDataset(const Path& source, const Progress& progress = {},
                                  const Path& fallback_image_directory = {});

// `directory` must be empty.
void writeDataset(const Path& directory, const Dataset& dataset, const Progress& progress = {});

}  // namespace gazewright::inline core
