#include <QApplication>
#include <functional>
#include <memory>
#include <ranges>
#include <string>
#include <utility>

#include "app/controller/design/design_preview.h"
#include "app/controller/design/screen_edits.h"
#include "app/gui/design/design_form.h"
#include "app/gui/design/settings_tabs.h"
#include "app/gui/design/subject_screen_view.h"

namespace gazewright::app {
namespace {

constexpr EnumNames<SubjectText, kSubjectTexts.names.size()> kSubjectTextLabels{
    {"How to continue", "Practice begins", "Practice is over", "Break", "Before calibration", "Before head movement",
     "Before the last validation", "The end", "Click the change", "Below a rating scale", "Feedback: correct",
     "Feedback: incorrect", "Feedback: too slow"}};

class TextsTab final : public QWidget {
 public:
  explicit TextsTab(DesignDocument& document) : document_(&document) {
    auto* design_form =
        new DesignForm(document, [this](Form& form, StudySettings& draft) { addFields(form, draft.protocol); });
    setLayout(makeRow({{design_form, 1}, {preview_, 1}}, 14));
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*previous*/, QWidget* focused) {
      if (const auto* text_edit = qobject_cast<QPlainTextEdit*>(focused); text_edit && isAncestorOf(text_edit))
        showText(text_edit->toPlainText().toStdString());
    });
  }

 private:
  void addFields(Form& form, ProtocolSettings& protocol) {
    form.addChoiceField("Language", {"English", "Deutsch"}, std::to_underlying(protocol.language), [this](int index) {
      applyProtocolEdit(this, *document_, "changing the language",
                        std::bind_back(setLanguage, static_cast<Language>(index)));
    });
    form.addCaption("Replaces the texts that you have not edited. Any language and script can be typed.");
    const QPlainTextEdit* instructions_edit = form.addMultilineField("Instructions", protocol.instructions, 7);
    connect(instructions_edit, &QPlainTextEdit::textChanged, &form,
            [this, &protocol] { showText(protocol.instructions); });
    for (const auto& [index, label] : std::views::enumerate(kSubjectTextLabels.names))
      addTextField(form, toQString(label), protocol, static_cast<SubjectText>(index));
    showText(protocol.instructions);
  }

  // A text that equals the preset is not stored, so that it follows the language.
  void addTextField(Form& form, const QString& label, ProtocolSettings& protocol, SubjectText text) {
    const std::string_view preset = getPresetText(text, protocol.language);
    const auto entered = std::make_shared<std::string>(protocol.getText(text));
    QPlainTextEdit* text_edit = form.addMultilineField(label, *entered, 1 + static_cast<int>(preset.size() / 45));
    QPushButton* reset_button =
        makeButton("Restore the preset", [=] { text_edit->setPlainText(toQString(preset)); }, "link");
    form.addRow("", reset_button);
    form.setRowVisible(reset_button, protocol.texts.contains(text));
    connect(text_edit, &QPlainTextEdit::textChanged, &form, [=, this, &form, &protocol] {
      protocol.texts.erase(text);
      if (*entered != preset) protocol.texts[text] = *entered;
      form.setRowVisible(reset_button, *entered != preset);
      form.on_changed(label);
      showText(*entered);
    });
  }

  void showText(const std::string& text) {
    preview_->showContent({.text = text}, getPreviewGeometry(document_->getSettings()));
  }

  DesignDocument* document_;
  SubjectScreenView* preview_ = new SubjectScreenView;
};

}  // namespace

QWidget* makeTextsTab(DesignDocument& document) { return new TextsTab(document); }

}  // namespace gazewright::app
