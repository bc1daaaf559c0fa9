#pragma once

#include <QScrollArea>
#include <functional>
#include <memory>
#include <vector>

#include "app/controller/design/design_document.h"
#include "app/gui/widgets/form.h"

namespace gazewright::app {

// A scrollable form over the settings of a document. Its fields edit a draft, which is applied to the document after
// each change. The form is rebuilt when the document is changed by anything else.
class DesignForm final : public QScrollArea {
 public:
  // Adds fields that refer to `draft`. They must not resize its vectors; `applyProtocolEdit` can.
  using Builder = std::function<void(Form& form, StudySettings& draft)>;

  DesignForm(DesignDocument& document, Builder build_form);

  // Takes effect when the form is visible.
  void rebuildForm();

 protected:
  void showEvent(QShowEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void applyDraft(const QString& label);

  DesignDocument* document_;
  Builder build_form_;
  std::shared_ptr<StudySettings> draft_;
  // The document's contents that the form shows.
  StudySettings shown_settings_;
  std::shared_ptr<const std::vector<Trial>> shown_trials_;
  bool is_stale_ = true;
  int build_count_ = 0;  // Distinguishes fields with one label, such as those of two screens, in the undo stack.
};

// Applies `edit` to the protocol of `document` as one undo step. Returns false and shows the error if it throws.
bool applyProtocolEdit(QWidget* parent, DesignDocument& document, const QString& undo_text,
                       const std::function<void(ProtocolSettings&)>& edit);

}  // namespace gazewright::app
