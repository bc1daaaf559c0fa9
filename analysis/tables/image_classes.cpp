#include "analysis/tables/image_classes.h"

#include <utility>

#include "analysis/models/combination/weights.h"
#include "core/base/csv_reader.h"
#include "core/base/text.h"
#include "core/storage/stimulus_file.h"
#include "core/storage/study_write_lock.h"

namespace gazewright::analysis {

std::string findImage(const Study& study, std::string_view name, std::string_view source_location) {
  if (study.stimuli.contains(std::string(name))) return std::string(name);
  const std::string lower_case_name = toLowerCase(Path(name).filename().string());
  std::vector<std::string> matches;
  for (const auto& [file_name, stimulus] : study.stimuli) {
    if (toLowerCase(file_name) == lower_case_name || toLowerCase(stimulus.path.stem().string()) == lower_case_name) {
      matches.push_back(file_name);
    }
  }
  if (matches.empty()) throw Error("{}: the study has no image {}", source_location, name);
  if (matches.size() > 1) {
    throw Error("{}: image name {} is ambiguous: it matches {} and {}", source_location, name, matches[0], matches[1]);
  }
  return matches.front();
}

ImageClasses readClassTable(const Study& study, const Path& file) {
  CsvReader csv(file, {"image", "class"});
  ImageClasses classes;
  while (csv.readRow()) {
    const std::string_view name = csv.getText(csv.findColumn("class"));
    const std::string image = findImage(study, csv.getRequiredText(csv.findColumn("image")), csv.formatLocation());
    if (const std::string& previous_class = classes.emplace(image, name).first->second;
        toLowerCase(previous_class) != toLowerCase(name)) {
      throw Error("{}: image {} is already listed with the class \"{}\"", csv.formatLocation(), image, previous_class);
    }
  }
  if (classes.empty()) throw Error("{}: the table has no rows, expected at least one image", file.string());
  return classes;
}

ImageClasses assignClasses(const Study& study, const ImageClasses& classes) {
  ImageClasses all_classes;
  std::map<std::string, std::string> spellings;
  for (const auto& [image, stimulus] : study.stimuli) {
    all_classes[image] = stimulus.image_class;
    if (!classes.contains(image)) spellings.emplace(toLowerCase(stimulus.image_class), stimulus.image_class);
  }
  // Read all files before writing any. Reload each one, because its AOIs may have changed since `study` was loaded.
  const StudyWriteLock lock(study.layout, StudyWriteLock::Migration::Deferred);
  std::vector<std::string> ignored_warnings;  // Loading the study has reported them.
  std::vector<Stimulus> changed_stimuli;
  for (const auto& [image, requested_class] : classes) {
    const std::string_view name = trimWhitespace(requested_class);
    if (name == kAllImages) throw Error("{}: the class name {} is reserved", image, kAllImages);
    Stimulus stimulus = readStudyStimulus(study.stimuli.at(image).path, ignored_warnings);
    if (stimulus.is_missing)
      throw Error("{}: the image is missing, so its class cannot be set", stimulus.path.string());
    all_classes[image] = spellings.emplace(toLowerCase(name), name).first->second;
    if (std::exchange(stimulus.image_class, all_classes[image]) != all_classes[image])
      changed_stimuli.push_back(std::move(stimulus));
  }
  if (!changed_stimuli.empty()) lock.migrate();
  std::ranges::for_each(changed_stimuli, writeAoiFile);
  return all_classes;
}

void writeClassTable(const ImageClasses& classes, TableSink& out) {
  std::vector<std::pair<std::string, std::string>> rows(classes.begin(), classes.end());
  std::ranges::sort(rows, isNaturalLess, [](const auto& row) { return std::string_view(row.first); });
  out.setHeader({"image", "class"});
  for (const auto& [image, name] : rows) out.addRow({image, name});
}

}  // namespace gazewright::analysis
