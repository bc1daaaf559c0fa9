#pragma once

#include <QPushButton>
#include <memory>

#include "app/charts/figure.h"
#include "app/gui/widgets/job_group.h"
#include "core/base/table.h"

namespace gazewright::app {

// The exportable content of a page. Both the figure and the table are optional.
struct Exportable {
  QString file_stem;
  Figure figure;
  std::shared_ptr<const Table> table;
  bool is_matrix = false;                  // Selects the menu label.
  std::function<Figure()> capture_figure;  // Replaces `figure` at export time, to reflect the current zoom or layout.
};

// Saves a figure as SVG, PDF or PNG and a table as CSV, in the background, or copies them. Ctrl+E opens its menu.
class ExportButton final : public QPushButton {
 public:
  explicit ExportButton(Jobs& jobs);

  // Disables the button if `content` is empty.
  void setExportable(Exportable content);

 private:
  void saveToFile(const Exportable& content, const QString& extension);
  void copyFigure(const Figure& figure);

  JobGroup jobs_;
};

}  // namespace gazewright::app
