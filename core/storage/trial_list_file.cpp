// Reads and writes trials.csv.

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "core/base/csv_reader.h"
#include "core/base/csv_writer.h"
#include "core/storage/study_files.h"
#include "core/storage/variable_cells.h"

namespace gazewright::inline core {
namespace {

constexpr std::size_t kMaxTrialCount = 100'000;
constexpr std::array<std::string_view, 3> kImageColumns{"scene_a", "distractor", "scene_b"};

bool looksLikeImageName(const Path& name) {
  return name.filename() == name && name.has_extension() && !parseNumber(name.string());
}

// Returns the built-in columns whose cells have their built-in meaning. The others are read as variables, such as a
// `change` of "yes" or "no", or under a custom task a `distractor` of "high" or "low".
std::vector<std::string_view> findBuiltinColumns(const Path& path, Task task) {
  std::vector<std::string_view> columns(std::from_range, kBuiltinTrialColumns);
  CsvReader csv(path, {"trial"});
  const bool has_change = csv.findColumn("change").has_value();
  for (std::size_t row_count = 1; csv.readRow(); ++row_count) {
    if (row_count > kMaxTrialCount)
      throw Error("{}: the list has more than {} trials", csv.formatLocation(), kMaxTrialCount);
    for (const std::string_view column : kImageColumns) {
      const Path name = csv.getNamedText(column);
      if (task == Task::Custom && !name.empty() && !looksLikeImageName(name)) std::erase(columns, column);
      if (task != Task::Custom && name.filename() != name) {
        throw Error("{}: {} \"{}\" must be a file name in stimuli/, without a directory", csv.formatLocation(), column,
                    name.string());
      }
    }
    const std::string change = csv.getNamedText("change");
    const bool requires_change = task == Task::ChangeDetection && !csv.getNamedText("scene_b").empty();
    if (requires_change) (void)kChanges.parse(change, csv.formatLocation() + ": change");
    if (has_change && !change.empty() && !parseChangeCell(change)) std::erase(columns, "change");
  }
  return columns;
}

}  // namespace

std::vector<Trial> readTrialList(const Path& path, Task task) {
  const std::vector<std::string_view> builtin_columns = findBuiltinColumns(path, task);
  CsvReader csv(path, {"trial"});
  const auto read_builtin = [&](std::string_view column) {
    return std::ranges::contains(builtin_columns, column) ? csv.getNamedText(column) : "";
  };
  const auto find_column = [&](std::string_view column) { return csv.findColumn(column); };
  VariableCellReader variable_cells(csv,
                                    std::vector(std::from_range, builtin_columns | std::views::transform(find_column)));
  std::vector<Trial> trials;
  std::set<int> seen_numbers;
  while (csv.readRow()) {
    Trial& trial = trials.emplace_back(Trial{.number = csv.getRequiredInteger(csv.findColumn("trial")),
                                             .scene_a = read_builtin("scene_a"),
                                             .distractor = read_builtin("distractor"),
                                             .scene_b = read_builtin("scene_b"),
                                             .changed_object = read_builtin("changed_object"),
                                             .practice = csv.getBool(csv.findColumn("practice"))});
    if (task == Task::Custom || !trial.scene_b.empty())
      trial.change = parseChangeCell(read_builtin("change")).value_or(Change::None);
    if (!seen_numbers.insert(trial.number).second)
      throw Error("{}: trial {} is listed twice", csv.formatLocation(), trial.number);
    variable_cells.readRow();
  }
  for (const auto& [index, trial] : std::views::enumerate(trials)) trial.variables = variable_cells.getVariables(index);
  return trials;
}

void writeTrialList(const Path& path, std::span<const Trial> trials, Task task) {
  std::vector<std::string> variable_names;
  for (const Trial& trial : trials) appendVariableNames(variable_names, trial.variables);
  std::vector<std::string> builtin_names;
  for (const std::string_view column : kBuiltinTrialColumns) {
    const bool is_hidden =
        std::erase_if(variable_names, [&](const std::string& name) { return toLowerCase(name) == column; }) > 0;
    const auto default_cell = Trial().findCell(column);
    const auto has_value = [&](const Trial& trial) { return trial.findCell(column) != default_cell; };
    if (task != Task::Custom || column == "trial" || is_hidden || std::ranges::any_of(trials, has_value))
      builtin_names.emplace_back(column);
  }
  CsvWriter csv;
  csv.setHeader(appendColumns(appendColumns({}, builtin_names), variable_names));
  std::vector<Cell> cells;
  for (const Trial& trial : trials) {
    cells.assign({trial.number});
    for (const std::string& name : builtin_names | std::views::drop(1)) cells.emplace_back(*trial.findCell(name));
    for (const std::string& name : variable_names) cells.emplace_back(trial.variables.getValue(name));
    csv.appendRow(cells);
  }
  writeAtomically(path, csv.getText());
}

}  // namespace gazewright::inline core
