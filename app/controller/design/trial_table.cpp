#include "app/controller/design/trial_table.h"

#include <algorithm>
#include <format>
#include <functional>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <utility>

#include "core/base/containers.h"
#include "core/base/text.h"
#include "experiment/design/design_summary.h"

namespace gazewright::app {
namespace {

using Levels = std::vector<std::string>;

bool containsColumn(const auto& columns, std::string_view name) {
  return std::ranges::any_of(columns, [name](std::string_view column) { return isSameColumn(column, name); });
}

std::string getCellText(const Trial& trial, std::string_view column) { return trial.findCell(column).value_or(""); }

Levels getLevels(const Trial& trial, std::span<const std::string> columns) {
  return {std::from_range,
          columns | std::views::transform([&](const std::string& column) { return getCellText(trial, column); })};
}

void requireTableSize(std::size_t row_count, std::size_t column_count) {
  if (row_count > kMaxTrialRowCount)
    throw Error("the table would have {} trials, expected at most {}", row_count, kMaxTrialRowCount);
  if (column_count > kMaxTrialColumnCount)
    throw Error("the table would have {} columns, expected at most {}", column_count, kMaxTrialColumnCount);
}

void requireColumnName(const std::string& name) {
  if (foldIdentifier(name).empty()) throw Error("the column name is empty");
  if (name.find_first_of("${}\t\r\n") != std::string::npos)
    throw Error("the column name \"{}\" contains $, a brace, a tab or a line break", name);
}

void requireNewColumn(const ProtocolFiles& files, const std::string& name) {
  requireColumnName(name);
  // Without the screens, so that a column that they refer to can be created.
  const std::vector<std::string> columns = listTrialColumns({.task = Task::Custom}, files.trials);
  requireTableSize(0, columns.size() + 1);
  if (containsColumn(columns, name)) throw Error("a column named \"{}\" already exists", name);
}

void requireRemovableColumn(const ProtocolSettings& protocol, const std::string& name) {
  if (isSameColumn(name, kTrialNumberColumn) || isSameColumn(name, kPracticeColumn))
    throw Error("the column \"{}\" is part of every design", name);
  if (protocol.task != Task::Custom && containsColumn(listTrialColumns(protocol, {}), name))
    throw Error("the task {} requires the column \"{}\"; customise its screens first", kTasks[protocol.task], name);
}

// Empties the built-in column `name`, or removes the variable.
void eraseCell(Trial& trial, const std::string& name) {
  trial.variables.erase(name);
  if (containsColumn(kBuiltinTrialColumns, name)) trial.setCell(name, "");
}

bool isBlankRow(const std::vector<std::string>& cells) {
  return std::ranges::all_of(cells, [](const std::string& cell) { return trimWhitespace(cell).empty(); });
}

// A column without a name is skipped, and must be empty.
void setTrialCells(Trial& trial, std::span<const std::string> columns, std::span<const std::string> cells) {
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (index < columns.size() && !columns[index].empty()) {
      if (!isSameColumn(columns[index], kTrialNumberColumn)) setTrialCell(trial, columns[index], cells[index]);
    } else if (!trimWhitespace(cells[index]).empty()) {
      throw Error("trial {}: pasted cell {} (\"{:.40}\") has no column; add one, or paste a table with a header row",
                  trial.number, index + 1, cells[index]);
    }
  }
}

void pasteRowsByNumber(std::vector<Trial>& trials, const CellBlock& rows, std::span<const std::string> columns,
                       std::size_t number_index, int next_number) {
  std::map<int, std::size_t> index_by_number;
  for (const auto& [index, trial] : std::views::enumerate(trials)) index_by_number[trial.number] = index;
  std::vector<std::optional<int>> numbers;
  numbers.reserve(rows.size());
  std::set<int> pasted_numbers;
  for (const std::vector<std::string>& cells : rows) {
    const std::string text(number_index < cells.size() ? trimWhitespace(cells[number_index]) : "");
    std::optional<int>& number = numbers.emplace_back();
    if (text.empty()) continue;
    if (text.size() > 9 || text.find_first_not_of("0123456789") != std::string::npos)
      throw Error("pasted row {}: trial is \"{:.40}\", expected a whole number", numbers.size() + 1, text);
    number = std::stoi(text);
    if (!pasted_numbers.insert(*number).second) throw Error("trial {} is pasted twice", *number);
    next_number = std::max(next_number, *number + 1);
  }
  for (const auto& [cells, pasted_number] : std::views::zip(rows, numbers)) {
    int number = pasted_number ? *pasted_number : next_number++;
    const auto existing = index_by_number.find(number);
    setTrialCells(existing == index_by_number.end() ? appendTrial(trials, number) : trials[existing->second], columns,
                  cells);
  }
  alignVariables(trials);
}

}  // namespace

bool isSameColumn(std::string_view a, std::string_view b) { return a == b || foldIdentifier(a) == foldIdentifier(b); }

std::vector<std::string> listTrialColumns(const ProtocolSettings& protocol, std::span<const Trial> trials) {
  std::vector<std::string> referenced_columns = listReferencedColumns(protocol.getScreens());
  if (protocol.task == Task::ChangeDetection) referenced_columns.append_range(Levels{"change", "changed_object"});
  std::vector<std::string> columns{std::string(kTrialNumberColumn), std::string(kPracticeColumn)};
  for (const std::string_view column : kBuiltinTrialColumns) {
    const auto has_value = [column, default_text = Trial().findCell(column)](const Trial& trial) {
      return !trial.variables.contains(column) && trial.findCell(column) != default_text;
    };
    if (containsColumn(referenced_columns, column) || std::ranges::any_of(trials, has_value))
      appendIfAbsent(columns, std::string(column));
  }
  for (const Trial& trial : trials) appendVariableNames(columns, trial.variables);
  for (const std::string& column : referenced_columns) {
    if (!column.empty() && !containsColumn(columns, column) && !isSameColumn(column, kRepetitionColumn))
      columns.push_back(column);
  }
  return columns;
}

std::vector<std::string> listColumnLevels(std::span<const Trial> trials, std::string_view column) {
  std::vector<std::string> levels;
  std::set<std::string> seen_levels{""};
  for (const Trial& trial : trials) {
    if (std::string level = getCellText(trial, column); seen_levels.insert(level).second)
      levels.push_back(std::move(level));
  }
  return levels;
}

std::vector<std::string> splitEntries(std::string_view text) {
  std::vector<std::string> entries;
  while (!text.empty()) {
    const std::string_view entry = text.substr(0, text.find_first_of(",;"));
    if (!trimWhitespace(entry).empty()) entries.emplace_back(trimWhitespace(entry));
    text.remove_prefix(std::min(text.size(), entry.size() + 1));
  }
  return entries;
}

void setTrialCell(Trial& trial, std::string_view column, std::string_view text) {
  if (isSameColumn(column, kTrialNumberColumn))
    throw Error("the number of trial {} is fixed, because recordings refer to it", trial.number);
  try {
    trial.setCell(column, std::string(trimWhitespace(text)));
  } catch (const Error& error) {
    throw Error("trial {}, column \"{}\": {}", trial.number, column, error.what());
  }
}

void alignVariables(std::vector<Trial>& trials) {
  std::vector<std::string> names;
  for (const Trial& trial : trials) appendVariableNames(names, trial.variables);
  requireTableSize(trials.size(), names.size());
  for (Trial& trial : trials) {
    if (std::ranges::equal(trial.variables | std::views::keys, names)) continue;
    Variables aligned;
    for (const std::string& name : names) aligned[name] = getCellText(trial, name);
    trial.variables = std::move(aligned);
  }
}

Trial& appendTrial(std::vector<Trial>& trials, int& next_number) {
  requireTableSize(trials.size() + 1, 0);
  Trial trial{.number = next_number++};
  if (!trials.empty()) {
    for (const std::string& name : trials.back().variables | std::views::keys) trial.variables[name] = "";
  }
  return trials.emplace_back(std::move(trial));
}

void appendTrials(std::vector<Trial>& trials, std::vector<Trial> new_trials, int next_number) {
  for (Trial& trial : new_trials) trial.number = next_number++;
  trials.append_range(new_trials | std::views::as_rvalue);
  alignVariables(trials);
}

void addTrialColumn(ProtocolFiles& files, const std::string& name, int next_number) {
  requireNewColumn(files, name);
  if (files.trials.empty()) appendTrial(files.trials, next_number);
  // An unused built-in column is not listed, so a variable takes its name.
  const std::string variable_name = containsColumn(kBuiltinTrialColumns, name) ? toLowerCase(name) : name;
  for (Trial& trial : files.trials) trial.variables[variable_name] = "";
}

void renameTrialColumn(ProtocolFiles& files, const std::string& old_name, const std::string& new_name) {
  ProtocolSettings& protocol = files.settings.protocol;
  requireRemovableColumn(protocol, old_name);
  isSameColumn(old_name, new_name) ? requireColumnName(new_name) : requireNewColumn(files, new_name);
  const bool is_builtin = containsColumn(kBuiltinTrialColumns, new_name);
  for (Trial& trial : files.trials) {
    if (is_builtin || !trial.variables.contains(old_name)) {
      const std::string text = getCellText(trial, old_name);
      eraseCell(trial, old_name);
      setTrialCell(trial, new_name, text);
      continue;
    }
    Variables renamed;
    for (const auto& [name, value] : trial.variables) renamed[name == old_name ? new_name : name] = value;
    trial.variables = std::move(renamed);
  }
  renameReferencedColumn(protocol.screens, old_name, new_name);
  if (isSameColumn(protocol.max_run_column, old_name)) protocol.max_run_column = new_name;
}

void removeTrialColumn(ProtocolFiles& files, const std::string& name) {
  ProtocolSettings& protocol = files.settings.protocol;
  requireRemovableColumn(protocol, name);
  for (const ScreenSpec& screen : protocol.getScreens()) {
    if (containsColumn(listReferencedColumns(std::span(&screen, 1)), name))
      throw Error("screen \"{}\" uses the column \"{}\"; change the screen first", screen.name.getText(), name);
  }
  for (Trial& trial : files.trials) eraseCell(trial, name);
  if (isSameColumn(name, kBlockColumn)) protocol.blocks.clear();
  if (isSameColumn(protocol.max_run_column, name)) {
    protocol.max_run_column.clear();
    protocol.max_run_length = 0;
  }
}

void pasteTrialCells(std::vector<Trial>& trials, const CellBlock& rows, std::span<const std::string> columns,
                     std::size_t first_row_index, int next_number) {
  requireTableSize(first_row_index + rows.size(), columns.size());
  for (std::size_t row_index = first_row_index; const std::vector<std::string>& cells : rows) {
    if (row_index >= trials.size() && isBlankRow(cells)) continue;
    setTrialCells(row_index < trials.size() ? trials[row_index] : appendTrial(trials, next_number), columns, cells);
    ++row_index;
  }
  alignVariables(trials);
}

void pasteTrialTable(std::vector<Trial>& trials, CellBlock rows, std::size_t first_row_index, int next_number) {
  if (rows.size() < 2)
    throw Error("the clipboard has {}, expected column names and trials", formatCount(rows.size(), "row"));
  requireTableSize(rows.size() - 1, rows.front().size());
  const std::vector<std::string> existing_columns = listTrialColumns({.task = Task::Custom}, trials);
  std::vector<std::string> columns;
  for (const std::string& cell : rows.front()) {
    std::string name(trimWhitespace(cell));
    if (!name.empty()) requireColumnName(name);
    if (!name.empty() && containsColumn(columns, name)) throw Error("the column \"{}\" is pasted twice", name);
    const auto existing = std::ranges::find_if(existing_columns, std::bind_front(isSameColumn, name));
    columns.push_back(existing == existing_columns.end() ? name : *existing);
  }
  rows.erase(rows.begin());
  const auto number_column = std::ranges::find(columns, kTrialNumberColumn);
  if (number_column == columns.end()) return pasteTrialCells(trials, rows, columns, first_row_index, next_number);
  std::erase_if(rows, isBlankRow);
  pasteRowsByNumber(trials, rows, columns, number_column - columns.begin(), next_number);
}

void crossWithFactor(ProtocolFiles& files, const std::string& factor, std::span<const std::string> levels,
                     int next_number) {
  requireNewColumn(files, factor);
  if (levels.size() < 2 || std::set(std::from_range, levels).size() != levels.size())
    throw Error("the levels are \"{}\", expected two or more that differ, separated by commas", joinText(levels, ", "));
  if (files.trials.empty()) appendTrial(files.trials, next_number);
  requireTableSize(files.trials.size() * levels.size(), 0);
  std::vector<Trial> crossed;
  std::size_t practice_count = 0;
  for (const Trial& trial : files.trials) {
    setTrialCell(crossed.emplace_back(trial), factor, levels[trial.practice ? practice_count++ % levels.size() : 0]);
    if (trial.practice) continue;
    for (const std::string& level : levels.subspan(1)) {
      setTrialCell(crossed.emplace_back(trial), factor, level);
      crossed.back().number = next_number++;
    }
  }
  files.trials = std::move(crossed);
  alignVariables(files.trials);
}

void counterbalanceTrials(ProtocolFiles& files, const std::string& item_column,
                          std::span<const std::string> condition_columns) {
  constexpr std::size_t kMaxListCount = 26;
  if (containsColumn(condition_columns, item_column))
    throw Error("the column \"{}\" cannot be both the item and a condition", item_column);
  // Items rotate through the conditions in the order of the other factors, which balances each level of those too.
  std::vector<std::string> other_factors = experiment::suggestFactorColumns(files.settings.protocol, files.trials);
  std::erase_if(other_factors, [&](const std::string& name) {
    return name == kListColumn || name == item_column || containsColumn(condition_columns, name);
  });
  std::map<Levels, std::size_t> condition_indices;
  std::map<std::string, Levels> item_levels;
  for (const Trial& trial : files.trials) {
    if (trial.practice) continue;
    const std::string item = getCellText(trial, item_column);
    if (item.empty()) throw Error("trial {}, column \"{}\": the item is empty", trial.number, item_column);
    condition_indices.try_emplace(getLevels(trial, condition_columns), condition_indices.size());
    item_levels.try_emplace(item, getLevels(trial, other_factors));
  }
  const std::size_t list_count = condition_indices.size();
  if (list_count < 2 || list_count > kMaxListCount)
    throw Error("the trials have {}, expected 2 to {}", formatCount(list_count, "condition"), kMaxListCount);
  auto items = item_levels | std::views::keys | std::ranges::to<std::vector>();
  std::ranges::stable_sort(items, {}, [&](const std::string& item) -> const Levels& { return item_levels.at(item); });
  std::map<std::string, std::size_t> item_indices;
  for (const std::string& item : items) item_indices.try_emplace(item, item_indices.size());

  std::set<std::pair<std::string, std::string>> item_lists;
  for (Trial& trial : files.trials) {
    std::string list;
    if (!trial.practice) {
      const std::string item = getCellText(trial, item_column);
      const std::size_t index_sum = item_indices.at(item) + condition_indices.at(getLevels(trial, condition_columns));
      list.assign(1, static_cast<char>('A' + index_sum % list_count));
      item_lists.emplace(item, list);
    }
    trial.setCell(kListColumn, list);
  }
  for (const std::string& item : items) {
    const auto count = std::distance(item_lists.lower_bound({item, "A"}), item_lists.upper_bound({item, "Z"}));
    if (std::cmp_not_equal(count, list_count)) {
      throw Error("{} \"{}\" has trials in {} of the {} conditions, expected a trial in each", item_column, item, count,
                  list_count);
    }
  }
  if (!files.settings.protocol.usesLists()) files.settings.protocol = files.settings.protocol.toCustomTask();
}

}  // namespace gazewright::app
