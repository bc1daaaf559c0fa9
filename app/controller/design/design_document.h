#pragma once

#include <QObject>
#include <QThreadPool>
#include <QTimer>
#include <QUndoStack>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "app/controller/protocol.h"
#include "app/controller/threads.h"

namespace gazewright::app {

// The contents of study.toml and trials.csv while they are edited, with undo. Edits apply at once, and are saved on a
// worker thread shortly afterwards. An edit that cannot be saved stays in the document until it is discarded.
class DesignDocument final : public QObject {
  Q_OBJECT

 public:
  using Edit = std::function<void(ProtocolFiles&)>;

  DesignDocument();
  // Saves the pending edits.
  ~DesignDocument() override;

  // Saves the pending edits, replaces the contents with those of `study`, and clears the undo stack.
  void openStudy(const Study& study);
  // Saves the pending edits and reads the files again, asynchronously. Changes that were made elsewhere are adopted,
  // which clears the undo stack.
  void synchronise(OnConflict on_conflict = OnConflict::Reject);
  // Returns when no edit is pending. Returns false if saving failed.
  bool saveAndWait();
  // Returns to the saved contents.
  void discardUnsavedEdits();

  // Applies `edit` as one undo step, or changes nothing if it throws. `undo_text` follows the word "Undo". Consecutive
  // edits with the same non-empty `merge_key`, such as the keystrokes in one field, form one step.
  void applyEdit(const QString& undo_text, const Edit& edit, const QString& merge_key = {});
  // Returns a number above those of all trials that the study has or has had.
  [[nodiscard]] int getNextTrialNumber();

  [[nodiscard]] const StudyLayout& getLayout() const { return layout_; }
  [[nodiscard]] const StudySettings& getSettings() const { return contents_.settings; }
  [[nodiscard]] const ProtocolSettings& getProtocol() const { return contents_.settings.protocol; }
  [[nodiscard]] const std::vector<Trial>& getTrials() const { return *contents_.trials; }
  // The pointer changes whenever the trials do.
  [[nodiscard]] const std::shared_ptr<const std::vector<Trial>>& getSharedTrials() const { return contents_.trials; }
  [[nodiscard]] QUndoStack& getUndoStack() { return undo_stack_; }
  [[nodiscard]] bool isBusy() const { return save_timer_.isActive() || pending_result_.valid(); }
  [[nodiscard]] bool hasUnsavedEdits() const { return contents_ != saved_contents_; }
  // Returns an empty string unless the last attempt to save or read failed.
  [[nodiscard]] const QString& getStorageError() const { return storage_error_; }

 Q_SIGNALS:
  void contentsChanged();
  void storageStateChanged();
  // The files differ from when the study was loaded.
  void filesChanged();

 private:
  class EditCommand;

  struct Contents {
    StudySettings settings;
    std::shared_ptr<const std::vector<Trial>> trials = std::make_shared<const std::vector<Trial>>();

    friend bool operator==(const Contents&, const Contents&) = default;
  };

  struct StorageResult {
    Contents submitted;
    ProtocolFiles stored;
    bool has_external_changes = false;
  };

  void setContents(Contents contents);
  void resetContents(ProtocolFiles stored);
  void finishSynchronisation();
  void waitForStorage(const std::function<void(const std::function<void()>&)>& run_blocking);

  StudyLayout layout_;
  Contents contents_;
  Contents saved_contents_;
  // As last read. They can differ from `saved_contents_`, because the readers normalise values.
  std::shared_ptr<const ProtocolFiles> stored_files_;
  bool has_external_changes_ = false;  // `stored_files_` has changes that `contents_` lacks.
  int max_trial_number_ = 0;
  bool has_read_trial_counter_ = false;
  QString storage_error_;
  QUndoStack undo_stack_;
  QTimer save_timer_;
  std::shared_future<StorageResult> pending_result_;
  int request_count_ = 0;
  CallbackQueue callback_queue_;
  QThreadPool worker_pool_;
};

}  // namespace gazewright::app
