#include "core/io/import/import_sources.h"

#include <format>
#include <set>

#include "core/base/containers.h"
#include "core/io/bids_layout.h"
#include "core/io/dataset.h"
#include "core/io/readers/bids_physio.h"
#include "core/io/readers/formats.h"
#include "core/storage/study_files.h"

namespace gazewright::inline core {
namespace {

namespace fs = std::filesystem;

// `Companion` is a file for which hasCompanionSampleFile is true.
enum class FileCategory { Edf, Companion, SceneCameraGaze, GenericTable, VendorExport };

// Like detectFormat, but opens only files with the extension of a recording.
const RecordingFormat* detectCandidateFormat(const Path& file) {
  static const std::set<std::string> extensions{".asc", ".csv", ".tsv",  ".txt",  ".xls", ".gz",
                                                ".edf", ".xdf", ".xdfz", ".hdf5", ".h5",  ".json"};
  return extensions.contains(toLowerCase(file.extension().string())) ? detectFormat(file) : nullptr;
}

// Returns whether `file` is a vendor's fixation or event export whose sample export is in the same directory.
bool hasCompanionSampleFile(const Path& file) {
  const std::string name = file.filename().string();
  if (name.starts_with("fixations_on_surface_"))
    return fs::exists(file.parent_path() / ("gaze_positions" + name.substr(name.find('_'))));
  if (name == "fixations.csv" && detectFormat(file) == &kPupilSurface)
    return fs::exists(file.parent_path() / "gaze.csv");
  return std::ranges::any_of(
      std::array<std::pair<std::string_view, std::string_view>, 3>{{{"_fixations.csv", "_all_gaze.csv"},
                                                                    {"Events.txt", "Samples.txt"},
                                                                    {"-Fixation-Data.tsv", "-All-Data.tsv"}}},
      [&](const auto& suffixes) {
        return name.ends_with(suffixes.first) &&
               fs::exists(file.parent_path() /
                          name.substr(0, name.size() - suffixes.first.size()).append(suffixes.second));
      });
}

bool isDatasetDirectory(const Path& directory) {
  if (!fs::exists(directory / "fixations.csv")) return false;
  if (fs::exists(directory / "images")) return true;
  const RecordingFormat* format = detectFormat(directory / "fixations.csv");
  return format != &kPupilLabs && format != &kPupilSurface;
}

bool hasRecordingOptions(const ImportOptions& options) {
  const PartialScreenGeometry& screen = options.screen;
  return screen.width_px || screen.height_px || screen.width_mm || screen.height_mm || screen.distance_mm ||
         options.read_options.mapping != ColumnMapping() || !options.subject.empty() ||
         !options.image_directory.empty() || options.placement_mode != ImagePlacementMode::Unknown ||
         options.allow_missing_images;
}

std::vector<Path> listFilesRecursively(const Path& directory) {
  std::vector<Path> files;
  for (fs::recursive_directory_iterator entry(directory); entry != fs::recursive_directory_iterator(); ++entry) {
    const bool is_hidden = entry->path().filename().string().starts_with('.');
    if (is_hidden) entry.disable_recursion_pending();
    if (!is_hidden && entry->is_regular_file()) files.push_back(entry->path());
  }
  std::ranges::sort(files, isNaturalLess, [](const Path& path) { return path.string(); });
  return files;
}

void addRecording(ImportSources& sources, const Path& file) {
  const std::vector<Path> eye_files = findBidsEyeFiles(file);
  const Path primary_file = eye_files.empty() ? file : file.parent_path() / eye_files.front().filename();
  appendIfAbsent(sources.recordings, primary_file);
}

// Generic tables are selected only if there are no vendor files, since they are otherwise likely to be derived results.
void scanDirectory(const Path& directory, ImportSources& sources) {
  const bool is_bids = fs::exists(directory / "dataset_description.json");
  using enum FileCategory;
  std::map<FileCategory, std::vector<Path>> files_by_category;
  bool has_surface_gaze = false;
  for (const Path& file : listFilesRecursively(directory)) {
    if (is_bids && !file.lexically_relative(directory).string().starts_with("sub-")) continue;
    const RecordingFormat* format = detectCandidateFormat(file);
    if (!format || (format == &kBidsPhysio ? findBidsEyeFiles(file).empty() : is_bids)) continue;
    if (format == &kEyelinkEdf && fs::exists(Path(file).replace_extension(".asc"))) continue;
    has_surface_gaze = has_surface_gaze || format == &kPupilSurface;
    const FileCategory category = format == &kGenericTable ? GenericTable
                                  : format == &kEyelinkEdf ? Edf
                                  : format == &kPupilLabs  ? SceneCameraGaze
                                                           : VendorExport;
    files_by_category[hasCompanionSampleFile(file) ? Companion : category].push_back(file);
  }
  // Without its mapping to a surface, gaze in a scene camera's image is selected, so that its reader gives the reason.
  if (!has_surface_gaze && files_by_category.contains(SceneCameraGaze))
    files_by_category[VendorExport].append_range(files_by_category.extract(SceneCameraGaze).mapped());
  const FileCategory selected_category = files_by_category.contains(VendorExport)   ? VendorExport
                                         : files_by_category.contains(GenericTable) ? GenericTable
                                                                                    : Edf;
  if (!files_by_category.contains(selected_category)) {
    throw Error(
        "{}: contains no recording in a known format and is not a dataset directory (fixations.csv and images/); "
        "pass a table that needs a mapping as a file path",
        directory.string());
  }
  for (const auto& [category, files] : files_by_category) {
    for (const Path& file : files) {
      if (category == selected_category) {
        addRecording(sources, file);
      } else {
        sources.warnings.push_back(std::format("{}: skipped; pass its path explicitly to import it", file.string()));
      }
    }
  }
}

}  // namespace

ImportSources findImportSources(const Path& study_directory, std::span<const Path> paths,
                                const ImportOptions& options) {
  const bool accepts_dataset_tables = isStudy({study_directory}) && !hasRecordingOptions(options);
  ImportSources sources;
  for (const Path& path : paths) {
    if (accepts_dataset_tables && fs::is_regular_file(path) && isDatasetTable(path)) {
      sources.datasets.push_back(path);
      continue;
    }
    if (!fs::is_directory(path)) {
      addRecording(sources, path);
    } else if (fs::exists(BidsLayout{path}.getSourceDataDirectory())) {
      sources.native_bids_datasets.push_back(path);
    } else if (isStudy({path})) {
      throw Error("{}: cannot import a study directory; open it, or add it to the target study with `merge`",
                  path.string());
    } else if (isDatasetDirectory(path)) {
      sources.datasets.push_back(path);
    } else {
      scanDirectory(path, sources);
    }
  }
  return sources;
}

}  // namespace gazewright::inline core
