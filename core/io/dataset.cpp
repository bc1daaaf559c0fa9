#include "core/io/dataset.h"

#include <algorithm>
#include <filesystem>
#include <format>
#include <ranges>
#include <sstream>

#include "core/io/dataset_columns.h"
#include "core/io/dataset_fixations.h"
#include "core/io/object_masks.h"
#include "core/io/subject_key_text.h"
#include "core/storage/images.h"
#include "core/storage/stimulus_file.h"
#include "core/storage/subject_identity.h"
#include "core/study/session.h"

namespace gazewright::inline core {
namespace {

// Reads the optional tables of a dataset directory into a Dataset whose fixations have been read.
struct DatasetTableReader {
  Path directory;
  bool is_export = false;
  DatasetImages& images;
  Dataset& dataset;

  // Returns the image named in the current row of `csv`, or nullptr if it has no fixations.
  [[nodiscard]] const DatasetImage* findRowImage(const CsvReader& csv) const {
    const std::string_view reference = csv.getRequiredText(csv.findColumn("image"));
    const DatasetImage* image = prefixErrors(csv.formatLocation(), [&] { return images.findImage(reference); });
    return image && dataset.stimuli.contains(image->name) ? image : nullptr;
  }

  void readImageTable() const {
    CsvReader csv(directory / "images.csv", {"image"});
    DatasetColumns columns(csv, is_export);
    for (const char* name : {"image", "width", "height", "class"}) columns.claimColumn(name);
    const auto scale_column = columns.claimColumn("px_per_degree");
    const auto hashes_column = columns.claimExportColumn("original_hashes");
    const auto variable_columns = columns.listVariableColumns();
    std::map<std::string, Variables> variables_by_image;
    while (csv.readRow()) {
      const DatasetImage* image = findRowImage(csv);
      if (!image) continue;
      Stimulus& stimulus = dataset.stimuli.at(image->name);
      const auto px_per_degree = csv.getNumber(scale_column);
      if (px_per_degree) validatePxPerDegree(*px_per_degree, csv.formatLocation() + ": px_per_degree");
      if (stimulus.px_per_degree && stimulus.px_per_degree != px_per_degree) {
        throw Error("{}: duplicate row for {} with a different px_per_degree", csv.formatLocation(), image->name);
      }
      stimulus.px_per_degree = px_per_degree;
      stimulus.image_class = csv.getNamedText("class");
      std::istringstream hashes{std::string(csv.getText(hashes_column))};
      stimulus.previous_hashes.insert_range(std::views::istream<std::string>(hashes));
      for (const auto& [name, index] : variable_columns) {
        if (!csv.getText(index).empty())
          variables_by_image[image->name][name] = csv.normalizeDecimalComma(csv.getText(index));
      }
    }
    for (DatasetSubject& subject : std::views::values(dataset.subjects)) {
      for (DatasetViewing& viewing : subject.viewings) {
        for (const auto& [name, value] : variables_by_image[viewing.image]) {
          const std::string& existing_value = viewing.variables.getValue(name);
          viewing.variables[existing_value.empty() || existing_value == value ? name : "image_" + name] = value;
        }
      }
    }
  }

  void readSubjectTable() const {
    CsvReader csv(directory / "subjects.csv", {"subject"});
    DatasetColumns columns(csv, is_export);
    const auto subject_column = columns.claimColumn("subject");
    const auto key_column = columns.claimExportColumn("key");
    const auto variable_columns = columns.listVariableColumns();
    std::map<std::string, DatasetSubject*> subjects_by_folded_id;
    for (auto& [id, subject] : dataset.subjects) subjects_by_folded_id[foldSubjectId(id)] = &subject;
    while (csv.readRow()) {
      const auto found = subjects_by_folded_id.find(foldSubjectId(csv.getRequiredText(subject_column)));
      if (found == subjects_by_folded_id.end()) continue;
      DatasetSubject& subject = *found->second;
      subject.key = csv.getText(key_column);
      if (!subject.key.empty() && !isHexadecimalKey(subject.key))
        throw Error("{}: key is \"{}\", expected 32 hexadecimal digits", csv.formatLocation(), subject.key);
      for (const auto& [name, index] : variable_columns) {
        const std::string value = csv.normalizeDecimalComma(csv.getText(index));
        if (value.empty()) continue;
        if (subject.variables.contains(name) && subject.variables.getValue(name) != value) {
          throw Error("{}: {} of subject {} is \"{}\", but another row has \"{}\"", csv.formatLocation(), name,
                      csv.getText(subject_column), value, subject.variables.getValue(name));
        }
        subject.variables[name] = value;
      }
    }
  }

  void readObjectTable() const {
    CsvReader csv(directory / "objects.csv", {"image", "object"});
    const auto get_number = [&](std::string_view column) { return csv.getRequiredNumber(csv.findColumn(column)); };
    const auto get_text_or_fallback = [&](std::string_view column, std::string_view fallback_column) {
      return csv.getNamedText(csv.findColumn(column) ? column : fallback_column);
    };
    DatasetColumns columns(csv, is_export);
    for (const char* name :
         {"image", "object", "category", "class", "colour", "color", "shape", "left", "top", "width", "height"})
      columns.claimColumn(name);
    columns.claimExportColumn("name");
    if (const auto unused_columns = columns.listVariableColumns(); !unused_columns.empty()) {
      dataset.warnings.push_back(
          std::format("{}: columns that are not used: {}", (directory / "objects.csv").string(),
                      joinText(unused_columns | std::views::transform(&DatasetColumns::VariableColumn::name), ", ")));
    }
    while (csv.readRow()) {
      const DatasetImage* image = findRowImage(csv);
      if (!image) continue;
      Aoi aoi{std::string(csv.getRequiredText(csv.findColumn("object"))), get_text_or_fallback("category", "class"),
              toLowerCase(get_text_or_fallback("colour", "color")), toLowerCase(csv.getNamedText("shape"))};
      if (const Path mask_path = getMaskPath(directory, image->relative_path); std::filesystem::exists(mask_path)) {
        aoi.name = std::to_string(csv.getRequiredInteger(csv.findColumn("object")));
      } else if (csv.getNamedText("left").empty()) {
        throw Error("{}: the object has no region; specify left, top, width and height, or add {}",
                    csv.formatLocation(), mask_path.string());
      } else {
        aoi.region = Box{get_number("left"), get_number("top"), get_number("width"), get_number("height")};
        if (get_number("width") <= 0 || get_number("height") <= 0) {
          throw Error("{}: box size is {} x {}, expected a positive width and height", csv.formatLocation(),
                      csv.getNamedText("width"), csv.getNamedText("height"));
        }
        prefixErrors(csv.formatLocation(), [&] { validateAoi(aoi); });
      }
      std::vector<Aoi>& aois = dataset.stimuli.at(image->name).aois;
      if (std::ranges::contains(aois, aoi.name, &Aoi::name))
        throw Error("{}: duplicate object {} in {}", csv.formatLocation(), aoi.name, image->name);
      aois.push_back(std::move(aoi));
    }
  }
};

}  // namespace

bool isDatasetTable(const Path& path) {
  try {
    const CsvReader csv(path, {"image", "subject", "index", "x_px", "y_px"});
    return true;
  } catch (const Error&) {
    return false;
  }
}

Dataset readDataset(const Path& source, const Progress& progress, const Path& fallback_image_directory) {
  namespace fs = std::filesystem;
  const bool is_directory = fs::is_directory(source);
  const Path directory = is_directory ? source : source.parent_path();
  const Path table_path = is_directory ? source / "fixations.csv" : source;
  if (!fs::exists(table_path))
    throw Error("{}: not a dataset directory, expected fixations.csv and images/", source.string());
  if (!fs::is_directory(directory / "images") && !fs::is_directory(fallback_image_directory))
    throw Error("{}: the image directory is missing", (directory / "images").string());
  const bool is_export = fs::exists(directory / kDatasetSettingsFileName);
  DatasetImages images(directory / "images", fallback_image_directory);
  Dataset dataset;
  const auto viewed_images = readDatasetFixations(table_path, is_export, images, dataset);
  for (const auto& [name, image] : viewed_images) dataset.stimuli[name].path = image->path;
  const DatasetTableReader reader{directory, is_export, images, dataset};
  const bool has_tables = table_path.filename() == "fixations.csv";
  if (has_tables && fs::exists(directory / "images.csv")) reader.readImageTable();
  if (has_tables && fs::exists(directory / "objects.csv")) reader.readObjectTable();
  if (has_tables && fs::exists(directory / "subjects.csv")) reader.readSubjectTable();
  const auto read_files = [&](const DatasetImage* image) {
    Stimulus& stimulus = dataset.stimuli.at(image->name);
    stimulus.size_px = readImageSize(stimulus.path);
    stimulus.hash = computeFileHash(stimulus.path);
    if (const Path mask_path = getMaskPath(directory, image->relative_path); has_tables && fs::exists(mask_path))
      applyObjectMask(mask_path, stimulus);
    if (is_export && fs::exists(getAoiFilePath(stimulus.path))) stimulus.aois = readStimulus(stimulus.path).aois;
  };
  parallelForEach(std::views::values(viewed_images), read_files, progress);
  return dataset;
}

}  // namespace gazewright::inline core
