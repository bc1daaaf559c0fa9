#include "core/io/import/image_locator.h"

#include <ranges>
#include <utility>

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/io/readers/data_viewer_messages.h"
#include "core/storage/stimulus_file.h"

namespace gazewright::inline core {
namespace {

constexpr const char* kSourceDirectoryKey = "source_directory_hash";
constexpr std::size_t kMaxSuffixCount = 32;

Json parseExtraJson(const Stimulus& stimulus) {
  return stimulus.extra_json.empty() ? Json::object() : Json::parse(stimulus.extra_json);
}

// Returns the suffixes of the reference `name` from the longest to the file name, without root or ".." components.
std::vector<Path> listPathSuffixes(const std::string& name) {
  const Path path = resolveReferencedPath({}, name).lexically_normal().relative_path();
  std::vector<Path> suffixes{path.filename()};
  for (Path parent = path.parent_path(); !parent.empty() && parent.filename() != ".."; parent = parent.parent_path()) {
    if (suffixes.size() == kMaxSuffixCount) break;
    suffixes.insert(suffixes.begin(), parent.filename() / suffixes.front());
  }
  return suffixes;
}

}  // namespace

std::set<std::string> collectImageNames(const Recording& recording) {
  std::set<std::string> names;
  for (const RecordedTrial& trial : recording.trials) {
    for (const RecordedDisplay& display : trial.displays)
      names.insert_range(display.images | std::views::transform(&DisplayedImage::name));
  }
  return names;
}

std::string getSourceDirectoryHash(const Stimulus& stimulus) {
  const Json hash = parseExtraJson(stimulus).value(kSourceDirectoryKey, Json());
  return hash.is_string() ? hash.get<std::string>() : "";
}

void setSourceDirectoryHash(Stimulus& stimulus, const std::string& hash) {
  if (hash.empty()) return;
  Json extra = parseExtraJson(stimulus);
  extra[kSourceDirectoryKey] = hash;
  stimulus.extra_json = extra.dump();
}

ImageLocator::ImageLocator(const RecordingFile& file, const Path& image_directory, Path study_stimuli_directory)
    : path_roots_{std::filesystem::absolute(file.path).parent_path()},
      study_stimuli_directory_(std::move(study_stimuli_directory)) {
  const Path recording_directory = path_roots_.front();
  search_directories_ = {recording_directory, recording_directory / "images", recording_directory / "stimuli"};
  if (!image_directory.empty()) {
    if (!std::filesystem::is_directory(image_directory))
      throw Error("{}: no such image directory", image_directory.string());
    path_roots_.push_back(image_directory);
    search_directories_.insert(search_directories_.begin(), image_directory);
  }
  std::set<std::string> names;
  for (const Recording& recording : file.recordings) names.merge(collectImageNames(recording));
  for (const std::string& name : names) {
    const std::vector<Path> suffixes = listPathSuffixes(toLowerCase(name));
    if (suffixes.size() == 1) continue;
    for (const Path& suffix : suffixes) paths_by_suffix_[suffix].insert(suffixes.front());
  }
}

bool ImageLocator::isAmbiguous(const Path& suffix) const {
  const auto paths = paths_by_suffix_.find(toLowerCase(suffix.string()));
  return paths != paths_by_suffix_.end() && paths->second.size() > 1;
}

std::string ImageLocator::getSourceDirectory(const std::string& name) const {
  const std::vector<Path> suffixes = listPathSuffixes(toLowerCase(name));
  const bool is_absolute = name.starts_with('/') || name.starts_with('\\') || name.find(':') == 1;
  const bool is_shortened = is_absolute && suffixes.size() > 1 && !isAmbiguous(suffixes.end()[-2]);
  return (is_shortened ? suffixes.end()[-2] : suffixes.front()).parent_path();
}

std::optional<Path> ImageLocator::findInDirectory(const Path& directory, const Path& relative_path) {
  const Path parent = (directory / relative_path).parent_path();
  const ImageIndex& index = indexes_.try_emplace(parent, parent).first->second;
  const std::string* found = index.findFileName(relative_path.filename().string());
  return found && hasImageExtension(*found) ? std::optional(parent / *found) : std::nullopt;
}

std::optional<Path> ImageLocator::searchFile(const std::string& name, const std::string& source_directory_hash) {
  std::error_code ignored_error;
  for (const Path& root : path_roots_) {
    Path file = resolveReferencedPath(root, name);
    if (hasImageExtension(name) && std::filesystem::is_regular_file(file, ignored_error)) return file;
  }
  const std::vector<Path> suffixes = listPathSuffixes(name);
  for (const Path& suffix : suffixes) {
    if (suffix != suffixes.front() && isAmbiguous(suffix)) return std::nullopt;
    for (const Path& directory : search_directories_) {
      if (auto file = findInDirectory(directory, suffix)) return file;
    }
  }
  auto file = findInDirectory(study_stimuli_directory_, suffixes.back());
  if (!file || source_directory_hash.empty()) return file;
  std::vector<std::string> ignored_warnings;
  const std::string stored_hash = getSourceDirectoryHash(readStudyStimulus(*file, ignored_warnings));
  return areSourceDirectoriesCompatible(stored_hash, source_directory_hash) ? file : std::nullopt;
}

std::optional<Path> ImageLocator::findFile(const std::string& name, const std::string& source_directory_hash) {
  const auto [entry, is_new] = file_cache_.try_emplace({name, source_directory_hash});
  if (is_new) entry->second = searchFile(name, source_directory_hash);
  return entry->second;
}

}  // namespace gazewright::inline core
