#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/controller/clipboard_cells.h"
#include "app/controller/protocol.h"

// Edits of the trials as a table. Each throws an Error that names the trial and the column of invalid input, and may
// then have changed its argument. Column names ignore case.
namespace gazewright::app {

inline constexpr std::string_view kTrialNumberColumn = "trial";
inline constexpr std::string_view kPracticeColumn = "practice";
inline constexpr std::size_t kMaxTrialRowCount = 100'000;
inline constexpr std::size_t kMaxTrialColumnCount = 200;

// Returns `trial`, `practice`, the other built-in columns that have a value or that the task reads, the variables, and
// the columns that only the screens refer to.
[[nodiscard]] std::vector<std::string> listTrialColumns(const ProtocolSettings& protocol,
                                                        std::span<const Trial> trials);
// Returns the distinct non-empty cells of `column` in the order of their first occurrence.
[[nodiscard]] std::vector<std::string> listColumnLevels(std::span<const Trial> trials, std::string_view column);
[[nodiscard]] bool isSameColumn(std::string_view a, std::string_view b);
// Splits `text` at commas and semicolons, and drops empty entries.
[[nodiscard]] std::vector<std::string> splitEntries(std::string_view text);

// Trims `text`. Rejects the column `trial`.
void setTrialCell(Trial& trial, std::string_view column, std::string_view text);
// Gives every trial the same variables in the same order, as trials.csv does.
void alignVariables(std::vector<Trial>& trials);
// Appends a trial that has an empty cell for each variable of the last one, and increments `next_number`.
Trial& appendTrial(std::vector<Trial>& trials, int& next_number);

// Appends `new_trials`, numbered from `next_number`, and gives all trials the same variables.
void appendTrials(std::vector<Trial>& trials, std::vector<Trial> new_trials, int next_number);

// Adds a trial if there is none, because only a trial stores a column.
void addTrialColumn(ProtocolFiles& files, const std::string& name, int next_number);
// Also updates the references of the screens and of the run limit.
void renameTrialColumn(ProtocolFiles& files, const std::string& old_name, const std::string& new_name);
void removeTrialColumn(ProtocolFiles& files, const std::string& name);

// Writes `rows` to `columns` of the trials from `first_row_index` on, and appends trials as needed. Cells of the column
// `trial` are ignored.
void pasteTrialCells(std::vector<Trial>& trials, const CellBlock& rows, std::span<const std::string> columns,
                     std::size_t first_row_index, int next_number);
// Like `pasteTrialCells`, for `rows` whose first row names the columns, which are added as needed. With a column
// `trial`, each row updates or adds the trial of that number instead.
void pasteTrialTable(std::vector<Trial>& trials, CellBlock rows, std::size_t first_row_index, int next_number);

// Replaces each trial that is not practice with one copy per element of `levels`, which the new column `factor` holds.
// The practice trials take the levels in turn.
void crossWithFactor(ProtocolFiles& files, const std::string& factor, std::span<const std::string> levels,
                     int next_number);
// Fills the column `list` by a Latin square, with one list per combination of the levels of `condition_columns`: each
// list has each item once, and each item occurs in each condition in one list. Practice trials belong to every list.
void counterbalanceTrials(ProtocolFiles& files, const std::string& item_column,
                          std::span<const std::string> condition_columns);

}  // namespace gazewright::app
