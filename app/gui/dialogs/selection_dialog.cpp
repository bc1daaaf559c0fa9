#include "app/controller/session_lists.h"
#include "app/gui/dialogs/workspace_dialogs.h"
#include "app/gui/widgets/form.h"

namespace gazewright::app {

std::optional<analysis::AnalysisOptions> promptForSelection(QWidget* parent, const Study& study,
                                                            analysis::AnalysisOptions options) {
  analysis::SelectionOptions& selection = options.selection;
  QDialog dialog(parent);
  auto* form = new Form;
  form->addHeading("Time window");
  form->addRow(makeLabel(
      "Counted from the screen's onset. A fixation counts where it begins, and dwell is clipped to the window.",
      "caption"));
  form->addNumberField("From", selection.from_ms, {0, 3'600'000, " ms"}, "the start");
  form->addNumberField("To", selection.to_ms, {0, 3'600'000, " ms"}, "the end");
  auto* subject_list = new CheckList("subjects");
  const std::vector<std::string> subject_ids = listSubjects(study);
  for (const std::string& id : subject_ids)
    subject_list->addEntry(id, toQString(id),
                           selection.subjects.empty() || std::ranges::contains(selection.subjects, id));
  form->addRow(subject_list->makeHeading("Subjects"));
  form->addRow(subject_list);
  form->addRow(
      makeLabel("The window remembers this selection with the study; commands ignore it. To leave a subject out of all "
                "results, exclude them under Quality.",
                "caption"));
  const bool is_accepted = execDialog(dialog, "What is analysed", form, "Apply", [&] {
    selection.validate();
    selection.subjects = subject_list->getCheckedNames();
    if (selection.subjects.empty() && !subject_ids.empty()) throw Error("Select at least one subject.");
    if (selection.subjects.size() == subject_ids.size()) selection.subjects.clear();
  });
  return is_accepted ? std::optional(options) : std::nullopt;
}

}  // namespace gazewright::app
