#include "app/gui/dialogs/study_dialogs.h"
#include "app/gui/widgets/form.h"
#include "core/storage/study_files.h"

namespace gazewright::app {

std::optional<Path> promptForMergeSource(QWidget* parent, const StudyLayout& study) {
  QDialog dialog(parent);
  dialog.setMinimumWidth(560);
  auto* form = new Form;
  form->addRow(
      makeLabel("Adds the sessions, corrections and subject variables of another copy of this study. The other "
                "copy is not changed.",
                "caption"));
  form->addRow(
      makeLabel("A subject who withdrew from either copy is deleted here, with the fitted models.", "warning"));
  Path other_directory;
  form->addDirectoryField("Other copy", other_directory, "Another copy of the study");
  const bool is_accepted = execDialog(dialog, "Merge another copy", form, "Merge", [&] {
    if (other_directory.empty()) throw Error("The directory of the other copy is required.");
    if (!isStudy({other_directory})) throw Error("{}: the directory has no study.toml", other_directory.string());
    if (std::filesystem::equivalent(other_directory, study.root))
      throw Error("{}: this is the open study; expected another copy", other_directory.string());
  });
  return is_accepted ? std::optional(other_directory) : std::nullopt;
}

}  // namespace gazewright::app
