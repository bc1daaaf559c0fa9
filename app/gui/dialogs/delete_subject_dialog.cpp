#include <format>

#include "app/gui/dialogs/workspace_dialogs.h"
#include "app/gui/widgets/form.h"
#include "core/storage/subject_deletion.h"
#include "core/storage/subject_identity.h"

namespace gazewright::app {

bool confirmSubjectDeletion(QWidget* parent, const StudyLayout& study, const std::string& subject) {
  QDialog dialog(parent);
  dialog.setMinimumWidth(500);
  auto* form = new Form;
  form->addRow(makeLabel(
      toQString(std::format(
          "This deletes the sessions, eye videos, corrections and variables of {}. It cannot be undone.", subject)),
      "warning"));
  const std::vector<std::string> model_files = listFittedModelFiles(study);
  QLabel* models_label = makeLabel(
      model_files.empty() ? "The study has no fitted models to delete."
                          : toQString(std::format("These fitted models are deleted too, and need a new fit: {}.",
                                                  joinText(model_files, ", "))));
  models_label->setObjectName("fitted models");
  form->addRow(models_label);
  form->addRow(
      makeLabel("The withdrawal is recorded without the id, so later imports and merges skip this subject's "
                "recordings. Earlier exports and reports are not changed.",
                "caption"));
  std::string entered_id;
  form->addTextField("Subject", entered_id)->setPlaceholderText("Type the id to confirm");
  return execDialog(dialog, "Delete subject", form, "Delete", [&] {
    if (foldSubjectId(entered_id) != foldSubjectId(subject))
      throw Error("The entered id is \"{}\", expected \"{}\".", entered_id, subject);
  });
}

}  // namespace gazewright::app
