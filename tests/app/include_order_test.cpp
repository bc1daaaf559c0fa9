#include <gmock/gmock.h>

#include <QRegularExpression>
#include <algorithm>
#include <map>
#include <set>

#include "core/base/files.h"

namespace gazewright::app {
namespace {

struct LibraryLayers {
  std::set<std::string> dependencies;
  // A file may include its own directory and earlier ones. It belongs to the longest entry that its path starts with.
  std::vector<std::string> directories;
};

const std::map<std::string, LibraryLayers>& getLibraryLayers() {
  static const std::map<std::string, LibraryLayers> layers{
      {"core", {{}, {"base/", "geometry/", "gaze/", "nn/", "gaze/events/", "study/", "storage/", "io/"}}},
      {"tracker",
       {{"core"}, {"video/", "pupil/", "calibration/", "cameras/", "synthetic_eye/", "sources/", "markers/"}}},
      {"experiment", {{"core", "tracker"}, {"stimuli/", "design/", "display/", "simulation/", "runner/"}}},
      {"analysis",
       {{"core"},
        {"selection/", "aoi/", "metrics/", "statistics/", "models/common/", "models/", "evaluation/", "tables/",
         "contrasts/"}}},
      {"app",
       {{"core", "tracker", "experiment", "analysis"},
        {"", "controller/", "charts/", "report/", "gui/", "cli/", "train/", "main.cpp"}}},
  };
  return layers;
}

std::string getLibraryName(const std::string& path) { return path.substr(0, path.find('/')); }

// Returns the index in the library's `directories`, or nullopt if `path` is in none of them.
std::optional<std::size_t> findLayerIndex(const std::string& path) {
  const std::vector<std::string>& directories = getLibraryLayers().at(getLibraryName(path)).directories;
  std::optional<std::size_t> best_index;
  for (const auto& [index, directory] : std::views::enumerate(directories)) {
    if (!path.substr(path.find('/') + 1).starts_with(directory)) continue;
    if (!best_index || directory.size() > directories[*best_index].size()) best_index = index;
  }
  return best_index;
}

// Returns "" for a file outside the directory of a single model.
std::string getModelDirectoryName(const std::string& path) {
  static const QRegularExpression pattern("^analysis/models/(?!common/)(\\w+)/");
  return pattern.match(QString::fromStdString(path)).captured(1).toStdString();
}

bool isIncludeAllowed(const std::string& path, const std::string& header) {
  if (getLibraryName(path) != getLibraryName(header)) {
    return getLibraryLayers().at(getLibraryName(path)).dependencies.contains(getLibraryName(header));
  }
  const std::string model = getModelDirectoryName(path);
  if (!model.empty() && header.starts_with("analysis/models/") && !header.starts_with("analysis/models/common/")) {
    return getModelDirectoryName(header) == model;
  }
  return findLayerIndex(path) && findLayerIndex(header) &&
         findLayerIndex(header).value() <= findLayerIndex(path).value();
}

TEST(IncludeOrder, RuleRejectsBackwardIncludes) {
  EXPECT_TRUE(isIncludeAllowed("core/storage/a.cpp", "core/study/b.h"));
  EXPECT_FALSE(isIncludeAllowed("core/study/a.cpp", "core/storage/b.h"));
  EXPECT_FALSE(isIncludeAllowed("core/gaze/a.cpp", "core/gaze/events/b.h"));
  EXPECT_FALSE(isIncludeAllowed("analysis/aoi/a.cpp", "tracker/pupil/b.h"));
  EXPECT_FALSE(isIncludeAllowed("analysis/models/com/a.cpp", "analysis/models/learned/b.h"));
  EXPECT_FALSE(isIncludeAllowed("analysis/a.cpp", "analysis/aoi/b.h"));
}

TEST(IncludeOrder, SourcesIncludeOnlyEarlierLayers) {
  const QRegularExpression include_pattern("^#include \"(\\w+/.+\\.h)\"", QRegularExpression::MultilineOption);
  std::size_t include_count = 0;
  for (const std::string& library : std::views::keys(getLibraryLayers())) {
    for (const Path& file : std::filesystem::recursive_directory_iterator(Path(SOURCE_DIRECTORY) / library)) {
      if (file.extension() != ".h" && file.extension() != ".cpp") continue;
      const std::string path = file.lexically_relative(SOURCE_DIRECTORY);
      for (const auto& match : include_pattern.globalMatch(QString::fromStdString(readText(file)))) {
        const std::string header = match.captured(1).toStdString();
        EXPECT_TRUE(isIncludeAllowed(path, header)) << path << " includes " << header;
        ++include_count;
      }
    }
  }
  EXPECT_GT(include_count, 1000);
}

}  // namespace
}  // namespace gazewright::app
