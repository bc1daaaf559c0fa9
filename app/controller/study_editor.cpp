#include "app/controller/study_editor.h"

namespace gazewright::app {

class StudyEditor::EditCommand final : public QUndoCommand {
 public:
  EditCommand(const QString& text, StudyEdit edit, StudyEditor& editor)
      : QUndoCommand(text), edit_(std::make_shared<StudyEdit>(std::move(edit))), editor_(&editor) {}

  void redo() override { editor_->enqueueEdit(edit_); }
  void undo() override {
    editor_->enqueueEdit(edit_);
    Q_EMIT editor_->editUndone(text());
  }

 private:
  // Only the worker accesses the pointee. It replaces each applied edit with its inverse, as undo and redo alternate.
  std::shared_ptr<StudyEdit> edit_;
  StudyEditor* editor_;
};

StudyEditor::StudyEditor() { worker_pool_.setMaxThreadCount(1); }

void StudyEditor::resetStudy(std::shared_ptr<const Study> study) {
  study_ = std::move(study);
  worker_study_ = std::make_shared<std::shared_ptr<const Study>>(study_);
  undo_stack_.clear();
}

void StudyEditor::applyEdit(const QString& undo_text, StudyEdit edit) {
  undo_stack_.push(new EditCommand(undo_text, std::move(edit), *this));
}

void StudyEditor::enqueueEdit(const std::shared_ptr<StudyEdit>& edit) {
  ++pending_edit_count_;
  Q_EMIT editStarted();
  runInPool(worker_pool_, [this, edit, worker_study = worker_study_] {
    QString error;
    try {
      EditResult result = (*edit)(**worker_study);
      *worker_study = std::make_shared<const Study>(std::move(result.study));
      *edit = std::move(result.inverse);
    } catch (const std::exception& exception) {
      error = QString::fromUtf8(exception.what());
    }
    const auto on_edit_finished = [this, worker_study, error, edited_study = *worker_study] {
      --pending_edit_count_;
      if (!error.isEmpty() || worker_study != worker_study_) {
        undo_stack_.clear();
        Q_EMIT reloadRequired(error);
      } else if (pending_edit_count_ == 0) {
        study_ = edited_study;
        Q_EMIT editsSaved();
      }
    };
    callback_queue_.postCallback(on_edit_finished);
  });
}

}  // namespace gazewright::app
