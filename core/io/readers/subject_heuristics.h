#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/csv_reader.h"
#include "core/io/readers/recording_builder.h"

namespace gazewright::inline core {

// Detects that a table without a subject column holds several subjects: a trial recurs on another clock, or a column
// with a name such as ID changes only where the clock does.
class SubjectHeuristics {
 public:
  // Has no effect if there is a `subject_column`, or if the user's mapping has subject=none. `table` and `builder` must
  // outlive this object.
  SubjectHeuristics(const CsvReader& table, RecordingBuilder& builder, CsvReader::Column subject_column);

  // Call this for each data row, before the builder receives it.
  void addRow(std::string_view trial_id, std::string_view image, std::optional<double> time_ms);
  // Adds a missing parameter to the builder's file if there may be several subjects.
  void finish();

 private:
  struct Candidate {
    std::size_t column = 0;
    std::string value;
    std::size_t change_count = 0;
    bool has_change_on_same_clock = false;
    bool differs_from_trials = false;  // It has changed without the trial, or the trial without it.
  };

  const CsvReader* table_;
  RecordingBuilder* builder_;
  bool is_enabled_;
  std::vector<Candidate> candidates_;
  std::pair<std::string, std::string> trial_;  // The id and the image.
  std::set<std::pair<std::string, std::string>> seen_trials_;
  std::optional<double> previous_time_ms_;
  std::size_t row_count_ = 0;
  std::string recurrence_description_;
};

}  // namespace gazewright::inline core
