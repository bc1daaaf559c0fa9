#pragma once

#include <QThreadPool>
#include <QUndoStack>

#include "app/controller/threads.h"
#include "core/storage/study_edits.h"

namespace gazewright::app {

// Applies study edits, with undo. Edits are saved immediately and in order on a worker thread; the destructor waits for
// pending ones.
class StudyEditor final : public QObject {
  Q_OBJECT

 public:
  StudyEditor();

  // Replaces the study with `study`, as loaded from disk, and clears the undo stack.
  void resetStudy(std::shared_ptr<const Study> study);
  // `undo_text` follows the word "Undo" in the tool tip.
  void applyEdit(const QString& undo_text, StudyEdit edit);

  // Returns the study as of the last time that no edit was pending.
  [[nodiscard]] const std::shared_ptr<const Study>& getStudy() const { return study_; }
  [[nodiscard]] bool isBusy() const { return pending_edit_count_ > 0; }
  [[nodiscard]] QUndoStack& getUndoStack() { return undo_stack_; }

 Q_SIGNALS:
  void editStarted();
  void editUndone(const QString& undo_text);
  // All edits are saved, and `getStudy` includes them.
  void editsSaved();
  // The study directory may differ from `getStudy` and must be reloaded. `message` is empty unless an edit failed.
  void reloadRequired(const QString& message);

 private:
  class EditCommand;

  void enqueueEdit(const std::shared_ptr<StudyEdit>& edit);

  std::shared_ptr<const Study> study_;
  std::shared_ptr<std::shared_ptr<const Study>> worker_study_;  // Only the worker accesses the pointee.
  int pending_edit_count_ = 0;
  QUndoStack undo_stack_;
  CallbackQueue callback_queue_;
  QThreadPool worker_pool_;
};

}  // namespace gazewright::app
