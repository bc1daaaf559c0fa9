#include "app/gui/dialogs/mapping_editor.h"

#include <QFileDialog>
#include <QGridLayout>
#include <QLineEdit>
#include <format>

#include <QDoubleSpinBox>
#include <QScrollArea>
#include "app/gui/widgets/controls.h"
#include "app/gui/widgets/table_view.h"

namespace gazewright::app {

MappingEditor::MappingEditor(ColumnMapping& mapping, std::function<void()> on_changed)
    : mapping_(&mapping),
      on_changed_(std::move(on_changed)),
      preview_table_(new TableView),
      lost_value_edit_(new QLineEdit),
      rate_box_(new QDoubleSpinBox) {
  constexpr int kEditorsPerRow = 4;
  auto* grid = new QGridLayout;
  auto add_editor = [grid, editor_count = 0](std::string_view key, QWidget* editor) mutable {
    QString label = toQString(key).replace("_hz", " (Hz)").replace('_', ' ');
    label[0] = label[0].toUpper();
    editor->setObjectName(toQString(key));
    editor->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    grid->addWidget(new QLabel(label), editor_count / kEditorsPerRow, editor_count % kEditorsPerRow * 2,
                    Qt::AlignRight);
    grid->addWidget(editor, editor_count / kEditorsPerRow, editor_count % kEditorsPerRow * 2 + 1);
    grid->setColumnStretch(editor_count++ % kEditorsPerRow * 2 + 1, 1);
  };
  const auto add_combo_box = [&](std::string_view key, std::span<const std::string_view> names) {
    QComboBox* box = boxes_by_key_[key] = new QComboBox;
    box->setPlaceholderText("not given");
    box->addItems(toQStringList(names));
    connect(box, &QComboBox::textActivated, this, [this, key](const QString& text) {
      mapping_->applyAssignment(std::format("{}={}", key, text.toStdString()));
      on_changed_();
    });
    add_editor(key, box);
  };
  for (const std::string_view role : kColumnRoles.names) add_combo_box(role, {});
  add_combo_box("time_unit", kTimeUnits.names);
  add_combo_box("duration_unit", kTimeUnits.names);
  add_combo_box("position_unit", kPositionUnits.names);
  add_combo_box("origin", kOrigins.names);
  add_combo_box("pupil_unit", kPupilUnits.names);
  add_editor("rate_hz", rate_box_);
  rate_box_->setRange(0, 20000);
  rate_box_->setSpecialValueText("not given");
  rate_box_->setToolTip("The sampling rate of a table without a time column");
  connect(rate_box_, &QDoubleSpinBox::valueChanged, this, [this](double rate_hz) {
    mapping_->rate_hz = rate_hz > 0 ? std::optional(rate_hz) : std::nullopt;
    on_changed_();
  });
  add_editor("lost", lost_value_edit_);
  lost_value_edit_->setToolTip(
      "What x and y both hold in a lost sample, such as 0 or -1; a pair, such as -800/-600; or none");
  connect(lost_value_edit_, &QLineEdit::textEdited, this, [this](const QString& text) {
    mapping_->lost_sentinel = text.trimmed().toStdString();
    on_changed_();
  });
  QBoxLayout* button_row = makeRow({{makeLabel("The first rows of the file.", "caption"), 1},
                                    makeButton("Load a mapping…", [this] { loadMapping(); }),
                                    makeButton("Save the mapping…", [this] { saveMapping(); })});
  // The editors scroll, so that the dialog fits a laptop's screen.
  auto* scroll_area = new QScrollArea;
  scroll_area->setWidget(makePanel(grid));
  for (QWidget* widget : {scroll_area->widget(), scroll_area->viewport()}) widget->setAutoFillBackground(false);
  scroll_area->setWidgetResizable(true);
  scroll_area->setFrameShape(QFrame::NoFrame);
  scroll_area->setMaximumHeight(scroll_area->widget()->sizeHint().height());
  setLayout(makeColumn({{scroll_area, 3}, {preview_table_, 1}, button_row}));
}

void MappingEditor::setTable(const TablePreview& table) {
  preview_table_->setTable(table.first_rows);
  const ColumnMapping& effective_mapping = table.mapping;
  const QStringList names =
      QStringList{toQString(ColumnMapping::kNone)} + toQStringList(table.first_rows.columns, &Column::name);
  for (const auto& [role_index, role] : std::views::enumerate(kColumnRoles.names)) {
    QComboBox* box = boxes_by_key_.at(role);
    box->clear();
    box->addItems(names);
    const auto column = effective_mapping.columns.find(static_cast<ColumnRole>(role_index));
    box->setCurrentIndex(
        column == effective_mapping.columns.end() ? 0 : box->findText(toQString(column->second), Qt::MatchFixedString));
  }
  const auto select_value = [&](std::string_view key, auto value) {
    boxes_by_key_.at(key)->setCurrentIndex(value ? static_cast<int>(*value) : -1);
  };
  select_value("time_unit", effective_mapping.time_unit);
  select_value("duration_unit", effective_mapping.duration_unit);
  select_value("position_unit", effective_mapping.position_unit);
  select_value("origin", effective_mapping.origin);
  select_value("pupil_unit", effective_mapping.pupil_unit);
  const QSignalBlocker signal_blocker(rate_box_);
  if (!rate_box_->hasFocus()) rate_box_->setValue(effective_mapping.rate_hz.value_or(0));
  if (!lost_value_edit_->hasFocus()) lost_value_edit_->setText(toQString(effective_mapping.lost_sentinel));
}

void MappingEditor::loadMapping() {
  const QString file = QFileDialog::getOpenFileName(this, "Load a mapping");
  if (!file.isEmpty() && runOrShowError(this, [&] { *mapping_ = readColumnMapping(file.toStdString()); }))
    on_changed_();
}

void MappingEditor::saveMapping() {
  const QString file = QFileDialog::getSaveFileName(this, "Save the mapping", "mapping.txt");
  if (!file.isEmpty()) runOrShowError(this, [&] { writeColumnMapping(file.toStdString(), *mapping_); });
}

}  // namespace gazewright::app
