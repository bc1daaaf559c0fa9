#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/study/study.h"

namespace gazewright::analysis {

// Anything by which trials can be filtered or split: a user's variable, or a built-in attribute.
struct Variable {
  enum class Source {
    TrialColumn,    // Of trials.csv, or of an imported table.
    SubjectColumn,  // Of subjects.csv.
    Subject,
    Sitting,
    Trial,
    Image,
    ImageClass,
    Change,
    Outcome,
    Correct,
    Response,
    Detection,
    Rating
  };

  std::string name;  // Unique in its study.
  Source source = Source::TrialColumn;
  std::string column_name;  // The user's spelling, which lacks the prefix that makes `name` unique.

  [[nodiscard]] bool isUserDefined() const { return source <= Source::SubjectColumn; }
  friend bool operator==(const Variable&, const Variable&) = default;
};

// The variables of a study and their values. Construction reads every trial, so it belongs outside loops.
class VariableLookup {
 public:
  // `study` must outlive this object.
  explicit VariableLookup(const Study& study);

  // Returns the trial variables, the subject variables, then the built-in ones.
  [[nodiscard]] const std::vector<Variable>& getVariables() const { return variables_; }
  // Ignores letter case if no name is equal. Returns null if there is none.
  [[nodiscard]] const Variable* findVariable(std::string_view name) const;
  // Like findVariable(), but throws an Error that lists the variables.
  [[nodiscard]] const Variable& requireVariable(std::string_view name) const;

  // Each returns an empty string for a missing value. `trial_index` is nullopt between trials.
  [[nodiscard]] std::string getValue(const Variable& variable, const Session& session,
                                     std::optional<std::size_t> trial_index, const std::string& image) const;
  [[nodiscard]] std::string getValue(const Variable& variable, const Session& session, const Viewing& viewing) const {
    return getValue(variable, session, viewing.trial_index, session.getPresentation(viewing).image);
  }
  // Returns the distinct non-empty values over the whole study, sorted by isValueLess().
  [[nodiscard]] std::vector<std::string> listValues(const Variable& variable) const;

 private:
  [[nodiscard]] std::string getTrialValue(const Variable& variable, const Session& session,
                                          std::size_t trial_index) const;

  const Study* study_;
  std::vector<Variable> variables_;
  std::map<const Session*, std::vector<Variables>> trial_variables_;
};

// Orders numbers by value, before other text in natural order.
[[nodiscard]] bool isValueLess(const std::string& a, const std::string& b);

// Returns the first of `names`, separated by commas, and the number of the others. It is for error messages.
[[nodiscard]] std::string formatNameList(std::span<const std::string> names);

}  // namespace gazewright::analysis
