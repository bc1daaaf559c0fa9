#pragma once

#include <QDialog>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <functional>
#include <optional>

#include "app/gui/widgets/controls.h"
#include "core/base/enum_names.h"

namespace gazewright::app {

// Rows of editors bound to the referenced values, which must outlive the form. Each editor's object name is its label.
class Form final : public QFormLayout {
 public:
  struct Range {
    double low = 0;
    double high = 0;
    QString unit;
    int decimals = 0;
    double scale = 1;  // Stored value = displayed value * scale.
  };

  explicit Form(QWidget* parent = nullptr);

  template <typename Number>
  QDoubleSpinBox* addNumberField(const QString& label, Number& value, const Range& range) {
    return addSpinBox(label, value, range,
                      [&value](double entered_value) { value = static_cast<Number>(entered_value); });
  }

  // `range.low` represents nullopt, and is displayed as `absent_text`.
  template <typename Number>
  QDoubleSpinBox* addNumberField(const QString& label, std::optional<Number>& value, const Range& range,
                                 const QString& absent_text) {
    auto* box = addSpinBox(label, value.value_or(range.low), range, [&value, low = range.low](double entered_value) {
      value = entered_value > low ? std::optional(static_cast<Number>(entered_value)) : std::nullopt;
    });
    box->setSpecialValueText(absent_text);
    return box;
  }

  template <typename Enum, std::size_t Count>
  QComboBox* addEnumField(const QString& label, Enum& value, const EnumNames<Enum, Count>& names) {
    return addChoiceField(label, toQStringList(names.names), static_cast<int>(value),
                          [&value](int index) { value = static_cast<Enum>(index); });
  }

  QCheckBox* addBoolField(const QString& label, bool& value);
  QLineEdit* addTextField(const QString& label, std::string& value);
  QPlainTextEdit* addMultilineField(const QString& label, std::string& value, int line_count);
  // Adds a combo box of `entries`, which passes the selected index to `set_index`.
  QComboBox* addChoiceField(const QString& label, const QStringList& entries, int current_index,
                            const std::function<void(int)>& set_index);
  // Adds a line edit with a button that calls `browse_for_path`.
  void addPathField(const QString& label, Path& value, const std::function<QString()>& browse_for_path);
  // Adds a path field that browses with a directory dialog titled `caption`.
  void addDirectoryField(const QString& label, Path& value, const QString& caption);
  void addHeading(const QString& text) { addRow(makeLabel(text, "heading")); }
  void addCaption(const QString& text) { addRow("", makeLabel(text, "caption")); }

  template <typename Editor>
  Editor* addEditor(const QString& label, Editor* editor) {
    editor->setObjectName(label);
    addRow(label, editor);
    return editor;
  }

  // Called with the label of a field, other than a path field, after its value has been assigned.
  std::function<void(const QString& label)> on_changed = [](const QString&) {};

 private:
  QDoubleSpinBox* addSpinBox(const QString& label, double value, const Range& range,
                             const std::function<void(double)>& set_value);
};

// Lays out `dialog` with `title`, `content`, and Cancel and accept buttons. Returns the accept button, which calls
// `validate_input` and accepts the dialog, or shows the error if that throws.
QPushButton* layoutDialog(
    QDialog& dialog, const QString& title, QLayout* content, const QString& accept_label,
    const std::function<void()>& validate_input = [] {});

// Calls `layoutDialog`, runs `dialog` modally, and returns whether the user accepted it.
bool execDialog(
    QDialog& dialog, const QString& title, QLayout* content, const QString& accept_label,
    const std::function<void()>& validate_input = [] {});

}  // namespace gazewright::app
