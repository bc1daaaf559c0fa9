#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/controller/subject_edits.h"
#include "app/gui/widgets/spreadsheet.h"
#include "core/base/table.h"

namespace gazewright::app {

// A spreadsheet of the subjects, in which the variables' cells can be typed, pasted and cleared.
class SubjectGrid final : public Spreadsheet {
 public:
  using ChangeCallback = std::function<void(std::vector<SubjectValueChange>)>;

  // The grid shows each change at once, and passes it to `on_changed` to be saved.
  explicit SubjectGrid(ChangeCallback on_changed);

  // `overview` is from `makeSubjectOverview`. Preserves the selection and an open editor if only values differ.
  void setOverview(Table overview);
  [[nodiscard]] std::optional<std::string> getCurrentSubject() const;
  // Returns nullopt if the current cell is in a summary column.
  [[nodiscard]] std::optional<std::string> getCurrentVariable() const;

 private:
  class Model;

  void pasteBlock(const CellBlock& rows, const QRect& selection_bounds) override;
  void fillSelection(const std::string& value) override;

  Model* model_;
};

}  // namespace gazewright::app
