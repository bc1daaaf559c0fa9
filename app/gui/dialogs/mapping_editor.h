#pragma once

#include <QWidget>
#include <functional>

#include "core/io/readers/generic_table.h"

class QComboBox;
class QDoubleSpinBox;
class QLineEdit;

namespace gazewright::app {

class TableView;

// Shows the first rows of a generic table, with selectors for each role's column and for the units. Writes directly to
// `mapping`, which must outlive it. Each editor's object name is its key in a mapping file.
class MappingEditor final : public QWidget {
 public:
  MappingEditor(ColumnMapping& mapping, std::function<void()> on_changed);

  void setTable(const TablePreview& table);

 private:
  void loadMapping();
  void saveMapping();

  ColumnMapping* mapping_;
  std::function<void()> on_changed_;
  TableView* preview_table_;
  QLineEdit* lost_value_edit_;
  QDoubleSpinBox* rate_box_;
  std::map<std::string_view, QComboBox*> boxes_by_key_;
};

}  // namespace gazewright::app
