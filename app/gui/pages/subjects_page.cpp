#include <QRandomGenerator>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "app/controller/design/trial_table.h"
#include "app/controller/status_messages.h"
#include "app/controller/study_editor.h"
#include "app/controller/subject_overview.h"
#include "app/gui/dialogs/workspace_dialogs.h"
#include "app/gui/pages/page.h"
#include "app/gui/pages/page_factories.h"
#include "app/gui/widgets/form.h"
#include "app/gui/widgets/subject_grid.h"
#include "core/storage/subject_deletion.h"

namespace gazewright::app {
namespace {

class SubjectsPage final : public Page {
 public:
  SubjectsPage(Jobs& jobs, StudyEditor& editor) : Page("Subjects", jobs), editor_(&editor) {
    setCaption(
        "Variables, such as group or age, are saved in subjects.csv and become columns of the tables. Type values, or "
        "paste them from a spreadsheet.");
    QBoxLayout* row = addControlRow();
    row->addWidget(makeButton("Plan groups…", [this] { planGroups(); }));
    row->addSpacing(12);
    addItems(row, {add_button_, rename_button_, remove_button_});
    row->addSpacing(12);
    addItems(row, {delete_button_, kStretch});
    addUndoButtons(row, editor.getUndoStack());
    row->addWidget(makeExportButton());
    getBodyLayout()->addWidget(grid_, 1);
    connect(grid_->selectionModel(), &QItemSelectionModel::currentChanged, this, [this] { updateButtons(); });
    // The grid does not depend on the analysis, so it need not wait for it.
    connect(&editor, &StudyEditor::editsSaved, this, [this] {
      if (isVisible()) refreshContent();
    });
    updateButtons();
  }

 private:
  void refreshContent() override {
    if (editor_->isBusy()) return;  // The grid is ahead of the study until the pending edits are saved.
    const auto overview = std::make_shared<const Table>(makeSubjectOverview(*editor_->getStudy()));
    grid_->setOverview(*overview);
    setExportable({.file_stem = "subject overview", .table = overview});
    updateButtons();
  }

  void updateButtons() {
    for (QPushButton* button : {rename_button_, remove_button_})
      button->setEnabled(grid_->getCurrentVariable().has_value());
    delete_button_->setEnabled(grid_->getCurrentSubject().has_value());
  }

  void saveValues(std::vector<SubjectValueChange> changes) {
    const QString undo_text = "editing " + toQString(formatCount(changes.size(), "value"));
    editor_->applyEdit(undo_text, changeSubjectValues(std::move(changes)));
  }

  // Returns the edit that `make_edit` creates for the entered name, or null if the user cancels.
  StudyEdit promptForVariableName(const QString& title, const QString& accept_label, std::string name,
                                  const std::function<StudyEdit(const std::string&)>& make_edit) {
    QDialog dialog(this);
    auto* form = new Form;
    QLineEdit* name_edit = form->addTextField("Name", name);
    name_edit->setPlaceholderText("Such as group, age or dominant_eye");
    name_edit->setMinimumWidth(300);
    StudyEdit edit;
    return execDialog(dialog, title, form, accept_label, [&] { edit = make_edit(name); }) ? edit : nullptr;
  }

  void planGroups() {
    SubjectPlan plan;
    std::string groups_text;
    QDialog dialog(this);
    auto* form = new Form;
    form->addRow(
        makeLabel("Lists subjects before they are run, each with a group. The design's lists are then balanced within "
                  "each group.",
                  "caption"));
    form->addTextField("Groups", groups_text)->setPlaceholderText("Such as: control, training");
    form->addNumberField("Subjects per group", plan.subjects_per_group, {1, 1000});
    form->addTextField("Ids start with", plan.id_prefix);
    form->addBoolField("Assign the groups at random, in balanced blocks", plan.is_randomised);
    StudyEdit edit;
    const auto make_edit = [&] {
      plan.groups = splitEntries(groups_text);
      edit = addPlannedSubjects(*editor_->getStudy(), plan, QRandomGenerator::global()->generate64());
    };
    if (execDialog(dialog, "Plan groups", form, "Add", make_edit))
      editor_->applyEdit("planning groups", std::move(edit));
  }

  void addVariable() {
    const auto make_edit = [this](const std::string& name) {
      return addSubjectVariable(editor_->getStudy()->subjects, name);
    };
    if (StudyEdit edit = promptForVariableName("Add a variable", "Add", "", make_edit))
      editor_->applyEdit("adding a variable", std::move(edit));
  }

  void renameVariable() {
    const std::string previous_name = grid_->getCurrentVariable().value();
    const auto make_edit = [&](const std::string& name) {
      return renameSubjectVariable(editor_->getStudy()->subjects, previous_name, name);
    };
    if (StudyEdit edit = promptForVariableName("Rename the variable", "Rename", previous_name, make_edit))
      editor_->applyEdit("renaming a variable", std::move(edit));
  }

  void removeVariable() {
    // The edit is created on the worker, whose study includes the values that are still being saved.
    editor_->applyEdit("removing a variable", [name = grid_->getCurrentVariable().value()](const Study& study) {
      return removeSubjectVariable(study.subjects, name)(study);
    });
  }

  void deleteSubject() {
    runOrShowError(this, [this] {
      const StudyLayout study = editor_->getStudy()->layout;
      const std::string subject = grid_->getCurrentSubject().value();
      if (!confirmSubjectDeletion(this, study, subject)) return;
      getActionJobs().startJob(
          "Deleting the subject", [study, subject](const Progress&) { return deleteSubjectData(study, subject); },
          [this](const SubjectDeletion& deletion) { Q_EMIT studyChanged(formatSentence(deletion.formatSummary())); });
    });
  }

  StudyEditor* editor_;
  SubjectGrid* grid_ =
      new SubjectGrid([this](std::vector<SubjectValueChange> changes) { saveValues(std::move(changes)); });
  QPushButton* add_button_ = makeButton("Add variable…", [this] { addVariable(); });
  QPushButton* rename_button_ = makeButton("Rename variable…", [this] { renameVariable(); });
  QPushButton* remove_button_ = makeButton("Remove variable", [this] { removeVariable(); });
  QPushButton* delete_button_ = makeButton("Delete subject…", [this] { deleteSubject(); });
};

}  // namespace

Page* makeSubjectsPage(Jobs& jobs, StudyEditor& editor) { return new SubjectsPage(jobs, editor); }

}  // namespace gazewright::app
