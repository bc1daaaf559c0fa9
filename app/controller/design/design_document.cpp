#include "app/controller/design/design_document.h"

#include <QSignalBlocker>
#include <algorithm>
#include <exception>
#include <format>
#include <span>
#include <utility>

#include "core/storage/study_files.h"

namespace gazewright::app {
namespace {

constexpr int kSaveDelayMs = 300;
constexpr int kUndoStepLimit = 200;

// An unfinished design is saved, but a preset `task` cannot read a trials.csv with these cells.
void requireReadableTrials(Task task, std::span<const Trial> trials) {
  if (task == Task::Custom) return;
  for (const Trial& trial : trials) {
    for (const std::string_view column : {"scene_a", "distractor", "scene_b"}) {
      if (const Path name = trial.findCell(column).value_or(""); name.filename() != name) {
        throw Error("trial {}: {} is \"{}\", expected a file name in stimuli/, without a directory", trial.number,
                    column, name.string());
      }
    }
    if (task == Task::ChangeDetection)
      (void)kChanges.parse(trial.findCell("change").value_or(""), std::format("trial {}: change", trial.number));
  }
}

}  // namespace

class DesignDocument::EditCommand final : public QUndoCommand {
 public:
  EditCommand(const QString& undo_text, QString merge_key, Contents edited, DesignDocument& document)
      : QUndoCommand(undo_text),
        merge_key_(std::move(merge_key)),
        original_(document.contents_),
        edited_(std::move(edited)),
        document_(&document) {}

  void redo() override { document_->setContents(edited_); }
  void undo() override { document_->setContents(original_); }
  [[nodiscard]] int id() const override { return merge_key_.isEmpty() ? -1 : 0; }

  bool mergeWith(const QUndoCommand* command) override {
    const auto* next = dynamic_cast<const EditCommand*>(command);
    if (!next || next->merge_key_ != merge_key_) return false;
    edited_ = next->edited_;
    setObsolete(edited_ == original_);
    return true;
  }

 private:
  QString merge_key_;
  Contents original_;
  Contents edited_;
  DesignDocument* document_;
};

DesignDocument::DesignDocument() : saved_contents_(contents_) {
  undo_stack_.setUndoLimit(kUndoStepLimit);
  save_timer_.setSingleShot(true);
  save_timer_.setInterval(kSaveDelayMs);
  connect(&save_timer_, &QTimer::timeout, this, [this] { synchronise(); });
}

DesignDocument::~DesignDocument() {
  const QSignalBlocker signal_blocker(this);
  undo_stack_.blockSignals(true);
  waitForStorage([](const std::function<void()>& wait) { wait(); });
}

void DesignDocument::openStudy(const Study& study) {
  waitForStorage([](const std::function<void()>& wait) { wait(); });
  layout_ = study.layout;
  max_trial_number_ = 0;
  has_read_trial_counter_ = false;
  resetContents({study.settings, study.trials});
}

void DesignDocument::resetContents(ProtocolFiles stored) {
  stored_files_ = std::make_shared<const ProtocolFiles>(std::move(stored));
  saved_contents_ = {stored_files_->settings, {stored_files_, &stored_files_->trials}};
  has_external_changes_ = false;
  storage_error_.clear();
  undo_stack_.clear();
  setContents(saved_contents_);
}

void DesignDocument::setContents(Contents contents) {
  contents_ = std::move(contents);
  for (const Trial& trial : getTrials()) max_trial_number_ = std::max(max_trial_number_, trial.number);
  if (hasUnsavedEdits() || !storage_error_.isEmpty()) save_timer_.start();
  Q_EMIT contentsChanged();
  Q_EMIT storageStateChanged();
}

void DesignDocument::applyEdit(const QString& undo_text, const Edit& edit, const QString& merge_key) {
  ProtocolFiles files{getSettings(), getTrials()};
  edit(files);
  Contents edited{std::move(files.settings), contents_.trials};
  if (files.trials != getTrials()) edited.trials = std::make_shared<const std::vector<Trial>>(std::move(files.trials));
  const Task task = edited.settings.protocol.task;
  if (edited.trials != contents_.trials || task != getProtocol().task) requireReadableTrials(task, *edited.trials);
  if (edited != contents_) undo_stack_.push(new EditCommand(undo_text, merge_key, std::move(edited), *this));
}

int DesignDocument::getNextTrialNumber() {
  if (!has_read_trial_counter_) {
    int next_number = 0;
    runAndWait([&next_number, layout = layout_] { next_number = findNextTrialNumber(layout); });
    max_trial_number_ = std::max(max_trial_number_, next_number - 1);
    has_read_trial_counter_ = true;
  }
  return max_trial_number_ + 1;
}

void DesignDocument::synchronise(OnConflict on_conflict) {
  save_timer_.stop();
  // `finishSynchronisation` starts another request if there are further edits.
  if (!stored_files_ || pending_result_.valid()) return;
  const auto task = std::make_shared<std::packaged_task<StorageResult()>>(
      [layout = layout_, saved = saved_contents_, edited = contents_, expected = stored_files_,
       had_external_changes = has_external_changes_, on_conflict] {
        StorageResult result{edited, readProtocolFiles(layout)};
        result.has_external_changes = had_external_changes || result.stored != *expected;
        if (edited == saved) return result;
        const ProtocolFiles original =
            result.has_external_changes ? ProtocolFiles{saved.settings, *saved.trials} : *expected;
        result.has_external_changes |= saveProtocol(layout, original, {edited.settings, *edited.trials}, on_conflict);
        result.stored = readProtocolFiles(layout);
        return result;
      });
  pending_result_ = task->get_future();
  runInPool(worker_pool_, [this, task, request_number = ++request_count_] {
    (*task)();
    callback_queue_.postCallback([this, request_number] {
      if (request_number == request_count_) finishSynchronisation();
    });
  });
}

void DesignDocument::finishSynchronisation() {
  if (!pending_result_.valid()) return;
  try {
    StorageResult result = std::exchange(pending_result_, {}).get();
    const bool have_files_changed = result.stored != *stored_files_;
    storage_error_.clear();
    saved_contents_ = std::move(result.submitted);
    has_external_changes_ = result.has_external_changes;
    if (has_external_changes_ && !hasUnsavedEdits()) {
      resetContents(std::move(result.stored));
    } else {
      stored_files_ = std::make_shared<const ProtocolFiles>(std::move(result.stored));
    }
    if (hasUnsavedEdits()) save_timer_.start();
    if (have_files_changed) Q_EMIT filesChanged();
  } catch (const std::exception& error) {
    storage_error_ = QString::fromUtf8(error.what());
  }
  Q_EMIT storageStateChanged();
}

void DesignDocument::waitForStorage(const std::function<void(const std::function<void()>&)>& run_blocking) {
  // The first request may have started before the last edit.
  for (int request_index = 0; request_index < 2; ++request_index) {
    if (hasUnsavedEdits()) synchronise();
    if (!pending_result_.valid()) break;
    run_blocking([result = pending_result_] { result.wait(); });
    finishSynchronisation();
  }
}

bool DesignDocument::saveAndWait() {
  waitForStorage(runAndWait);
  return !hasUnsavedEdits();
}

void DesignDocument::discardUnsavedEdits() {
  if (saveAndWait()) return;
  resetContents(*stored_files_);
  synchronise();
}

}  // namespace gazewright::app
