#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/csv_reader.h"
#include "core/io/readers/recording_builder.h"

namespace gazewright::inline core {

// Accounts for every column of a table. A column is assigned by the reader, or is constant within each trial and
// becomes a variable, or is reported as unused.
class TableColumns {
 public:
  struct TrialIndex {
    std::size_t recording_index = 0;
    std::size_t trial_index = 0;

    friend bool operator==(const TrialIndex&, const TrialIndex&) = default;
  };

  // `table` and `builder` must outlive this object.
  TableColumns(const CsvReader& table, RecordingBuilder& builder);

  // Reports that `column` is read as `key`, and returns it. Has no effect for nullopt.
  CsvReader::Column assign(std::string_view key, CsvReader::Column column);
  // As above, but the user's mapping overrides `column` for the subject, sitting, trial, image and message.
  CsvReader::Column assign(ColumnRole role, CsvReader::Column column);
  // As above, but the column may also become a variable.
  CsvReader::Column resolve(ColumnRole role, CsvReader::Column column);
  // Assigns the columns of `eye` that exist.
  void assignEye(Eye eye, CsvReader::Column x, CsvReader::Column y, CsvReader::Column pupil,
                 CsvReader::Column valid = {});
  // Columns whose ColumnName::stem starts with one of `prefixes` never become variables.
  void excludeFromVariables(std::initializer_list<std::string_view> prefixes);
  // Makes every variable a trial variable, even if it is constant within each subject.
  void disableSubjectVariables() { has_subject_variables_ = false; }

  // Calls RecordingBuilder::selectTrial, and reads the variables of the current row. Call it for each data row.
  RecordedTrial* selectTrial(std::string_view id, std::string_view image, double time_ms);
  // Returns the trial of the last selectTrial(), or nullopt if that row is in no trial.
  [[nodiscard]] std::optional<TrialIndex> getCurrentTrial() const { return current_trial_; }

  // Stores the variables and reports the unused columns. Call it after the last row.
  void finish();

 private:
  enum class Usage { Variable, Assigned, Unused };
  struct ColumnState {
    Usage usage = Usage::Variable;
    std::vector<std::string> values;  // Indexed like `trials_`.
  };

  [[nodiscard]] bool isSubjectVariable(std::size_t column_index) const;
  void storeVariable(std::size_t column_index, bool is_subject_variable);

  const CsvReader* table_;
  RecordingBuilder* builder_;
  std::vector<ColumnState> columns_;
  std::vector<TrialIndex> trials_;
  std::vector<std::size_t> last_trial_entries_;  // By recording: the index in `trials_` of its last trial.
  std::optional<TrialIndex> current_trial_;
  std::size_t total_row_count_ = 0;  // Consecutive rows, up to the current one, that start with a label such as Total.
  bool has_subject_variables_ = true;
};

// Returns whether `cell` is empty, or a mark that EyeLink, R or MATLAB writes for a missing value.
[[nodiscard]] bool isMissingCell(std::string_view cell);

}  // namespace gazewright::inline core
