#include "app/gui/design/design_form.h"

#include <QAbstractSpinBox>
#include <QComboBox>
#include <QEvent>
#include <QScrollBar>
#include <utility>

namespace gazewright::app {

DesignForm::DesignForm(DesignDocument& document, Builder build_form)
    : document_(&document), build_form_(std::move(build_form)) {
  setWidgetResizable(true);
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(document_, &DesignDocument::contentsChanged, this, [this] {
    if (document_->getSettings() != shown_settings_ || document_->getSharedTrials() != shown_trials_) rebuildForm();
  });
}

void DesignForm::showEvent(QShowEvent* event) {
  QScrollArea::showEvent(event);
  if (is_stale_) rebuildForm();
}

void DesignForm::rebuildForm() {
  draft_.reset();
  is_stale_ = !isVisible();
  if (is_stale_) return;
  const int scroll_position = verticalScrollBar()->value();
  const QString focus_name = focusWidget() && focusWidget()->hasFocus() ? focusWidget()->objectName() : QString();
  // One of the old fields may be emitting the signal that led here.
  if (QWidget* old_panel = takeWidget()) {
    old_panel->setParent(this);
    old_panel->hide();
    old_panel->deleteLater();
  }
  ++build_count_;
  shown_settings_ = document_->getSettings();
  shown_trials_ = document_->getSharedTrials();
  draft_ = std::make_shared<StudySettings>(shown_settings_);

  auto* form = new Form;
  form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  form->setVerticalSpacing(6);
  QWidget* fields = makePanel(form);
  fields->setMaximumWidth(760);
  QWidget* panel = makePanel(makeColumn({fields, {nullptr, 1}}));
  panel->layout()->setContentsMargins(2, 4, 10, 4);
  build_form_(*form, *draft_);
  form->on_changed = [this, draft = draft_](const QString& label) {
    if (draft == draft_) applyDraft(label);
  };
  for (QWidget* editor : panel->findChildren<QWidget*>()) {
    if (!qobject_cast<QComboBox*>(editor) && !qobject_cast<QAbstractSpinBox*>(editor)) continue;
    editor->setFocusPolicy(Qt::StrongFocus);
    editor->installEventFilter(this);
  }
  setWidget(panel);
  panel->show();
  verticalScrollBar()->setValue(scroll_position);
  if (auto* editor = focus_name.isEmpty() ? nullptr : panel->findChild<QWidget*>(focus_name)) editor->setFocus();
}

// The wheel scrolls the form, and does not change the field that passes under the pointer.
bool DesignForm::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::Wheel || watched->parent() == viewport())
    return QScrollArea::eventFilter(watched, event);
  event->ignore();
  return true;
}

void DesignForm::applyDraft(const QString& label) {
  shown_settings_ = *draft_;
  const QString merge_key = QString("%1 %2").arg(build_count_).arg(label);
  document_->applyEdit(
      QString("changing “%1”").arg(label), [this](ProtocolFiles& files) { files.settings = shown_settings_; },
      merge_key);
}

bool applyProtocolEdit(QWidget* parent, DesignDocument& document, const QString& undo_text,
                       const std::function<void(ProtocolSettings&)>& edit) {
  return runOrShowError(
      parent, [&] { document.applyEdit(undo_text, [&](ProtocolFiles& files) { edit(files.settings.protocol); }); });
}

}  // namespace gazewright::app
