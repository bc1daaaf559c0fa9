#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

#include "core/base/csv_reader.h"
#include "core/base/csv_writer.h"
#include "core/geometry/region_transform.h"
#include "core/io/dataset.h"
#include "core/io/export/stimulus_export.h"
#include "core/io/object_masks.h"
#include "core/storage/images.h"
#include "core/storage/stimulus_file.h"

namespace gazewright::inline core {
namespace {

bool isBox(const Aoi& aoi) { return std::holds_alternative<Box>(aoi.region); }

// Returns the mask value of each AOI: its name if all names are integers from 1 to 65535, otherwise its index + 1.
std::vector<int> assignMaskValues(const std::vector<Aoi>& aois) {
  std::vector<int> values;
  for (const Aoi& aoi : aois) {
    const int value = static_cast<int>(std::clamp(parseNumber(aoi.name).value_or(1), 1.0, 65535.0));
    if (std::to_string(value) == aoi.name) values.push_back(value);
  }
  if (values.size() == aois.size()) return values;
  return {std::from_range, std::views::iota(1, static_cast<int>(aois.size()) + 1)};
}

void rasterizeRegion(QImage& mask, const Region& region, int value) {
  const auto clamp_to_image = [](double coordinate, int size) {
    return static_cast<int>(std::clamp(coordinate, 0.0, size - 1.0));
  };
  for (const Polygon& outline : toPolygons(region)) {
    const auto [left, top, width, height] = computeBoundingBox(outline);
    for (int y = clamp_to_image(top - 0.5, mask.height()); y <= clamp_to_image(top + height + 0.5, mask.height());
         ++y) {
      auto* row = reinterpret_cast<quint16*>(mask.scanLine(y));
      for (int x = clamp_to_image(left - 0.5, mask.width()); x <= clamp_to_image(left + width + 0.5, mask.width());
           ++x) {
        if (contains(region, {1.0 * x, 1.0 * y})) row[x] = value;
      }
    }
  }
}

// Where AOIs overlap, the smaller one takes precedence, as in fixation assignment.
QImage renderMask(const Stimulus& stimulus) {
  const std::vector<int> values = assignMaskValues(stimulus.aois);
  std::vector<std::pair<double, std::size_t>> by_area;
  by_area.reserve(values.size());
  for (std::size_t index = 0; index < values.size(); ++index)
    by_area.emplace_back(computeArea(stimulus.aois[index].region), index);
  std::ranges::sort(by_area, std::greater());
  QImage mask(stimulus.size_px.width, stimulus.size_px.height, QImage::Format_Grayscale16);
  mask.fill(0);
  for (const auto& [region_area, index] : by_area) rasterizeRegion(mask, stimulus.aois[index].region, values[index]);
  if (std::ranges::max(values) > 255) return mask;
  QImage mask_8bit(mask.size(), QImage::Format_Grayscale8);
  for (int y = 0; y < mask.height(); ++y) {
    std::copy_n(reinterpret_cast<const quint16*>(mask.constScanLine(y)), mask.width(), mask_8bit.scanLine(y));
  }
  return mask_8bit;
}

// Returns the hashes of the files that have the same pixels as the copy, separated by spaces.
std::string writeImageFiles(const Path& directory, const Stimulus& stimulus) {
  const Stimulus copy = exportStimulusImage(stimulus, directory / "images" / stimulus.getName());
  if (!std::ranges::all_of(stimulus.aois, isBox)) {
    writeImage(getMaskPath(directory, stimulus.getName()), renderMask(stimulus));
    writeAoiFile(copy);
  }
  return joinText(copy.previous_hashes, " ");
}

void appendObjectRows(CsvWriter& table, const Stimulus& stimulus) {
  const bool has_only_boxes = std::ranges::all_of(stimulus.aois, isBox);
  for (const auto& [aoi, mask_value] : std::views::zip(stimulus.aois, assignMaskValues(stimulus.aois))) {
    const auto make_box_cell = [&](double Box::* member) {
      return has_only_boxes ? Cell(std::get<Box>(aoi.region).*member) : Cell();
    };
    table.addRow({stimulus.getName(), has_only_boxes ? Cell(aoi.name) : Cell(mask_value), aoi.name, aoi.object_class,
                  aoi.colour, aoi.shape, make_box_cell(&Box::left), make_box_cell(&Box::top),
                  make_box_cell(&Box::width), make_box_cell(&Box::height)});
  }
}

std::vector<Column> appendPrefixedColumns(std::vector<Column> columns, const std::vector<std::string>& names) {
  for (const std::string& name : names) columns.emplace_back(std::format("{}{}", kDatasetVariablePrefix, name));
  return columns;
}

std::string formatFixationTable(const Dataset& dataset) {
  std::vector<std::string> variable_names;
  for (const DatasetSubject& subject : std::views::values(dataset.subjects)) {
    for (const DatasetViewing& viewing : subject.viewings) appendVariableNames(variable_names, viewing.variables);
  }
  CsvWriter table;
  table.setHeader(appendPrefixedColumns(
      {"image", "subject", "index", "x_px", "y_px", "duration_ms", "onset_ms", "pupil_px", "after_loss", "cut_off",
       "simulated", "viewing", "order", "sitting", "trial", "excluded", "px_per_degree", "pupil_unit"},
      variable_names));
  for (const auto& [id, subject] : dataset.subjects) {
    std::map<std::string, int> viewing_counts;
    for (const auto& [viewing_index, viewing] : std::views::enumerate(subject.viewings)) {
      std::vector<Cell> cells{viewing.image,
                              id,
                              0,
                              {},
                              {},
                              {},
                              {},
                              {},
                              {},
                              {},
                              subject.is_simulated,
                              ++viewing_counts[viewing.image],
                              viewing_index + 1,
                              viewing.sitting,
                              viewing.trial_number,
                              viewing.is_excluded,
                              viewing.px_per_degree,
                              kPupilUnits[viewing.pupil_unit]};
      for (const std::string& name : variable_names) cells.emplace_back(viewing.variables.getValue(name));
      if (viewing.fixations.empty()) table.appendRow(cells);
      for (const auto& [index, fixation] : std::views::enumerate(viewing.fixations)) {
        std::ranges::copy(std::initializer_list<Cell>{index, fixation.position_px.x, fixation.position_px.y,
                                                      fixation.duration_ms, fixation.onset_ms, fixation.pupil_px,
                                                      fixation.after_loss, fixation.is_truncated},
                          cells.begin() + 2);
        table.appendRow(cells);
      }
    }
  }
  return table.getText();
}

std::string formatSubjectTable(const Dataset& dataset) {
  std::vector<std::string> variable_names;
  for (const DatasetSubject& subject : std::views::values(dataset.subjects))
    appendVariableNames(variable_names, subject.variables);
  CsvWriter table;
  table.setHeader(appendPrefixedColumns({"subject", "key"}, variable_names));
  for (const auto& [id, subject] : dataset.subjects) {
    std::vector<Cell> cells{id, subject.key};
    for (const std::string& name : variable_names) cells.emplace_back(subject.variables.getValue(name));
    table.appendRow(cells);
  }
  return table.getText();
}

}  // namespace

void writeDataset(const Path& directory, const Dataset& dataset, const Progress& progress) {
  const std::vector<const Stimulus*> stimuli(
      std::from_range, dataset.stimuli | std::views::transform([](const auto& entry) { return &entry.second; }));
  const std::vector<std::string> original_hashes = parallelMap(
      stimuli.size(), [&](std::size_t index) { return writeImageFiles(directory, *stimuli[index]); }, progress);
  CsvWriter images;
  images.setHeader({"image", "px_per_degree", "class", "original_hashes"});
  CsvWriter objects;
  objects.setHeader({"image", "object", "name", "category", "colour", "shape", "left", "top", "width", "height"});
  for (const auto& [stimulus, hashes] : std::views::zip(stimuli, original_hashes)) {
    images.addRow({stimulus->getName(), stimulus->px_per_degree, stimulus->image_class, hashes});
    appendObjectRows(objects, *stimulus);
  }
  writeAtomically(directory / "fixations.csv", formatFixationTable(dataset));
  writeAtomically(directory / "subjects.csv", formatSubjectTable(dataset));
  writeAtomically(directory / "images.csv", images.getText());
  writeAtomically(directory / "objects.csv", objects.getText());
}

}  // namespace gazewright::inline core
