#include "app/gui/design/trial_dialogs.h"

#include <algorithm>
#include <format>
#include <functional>
#include <ranges>
#include <utility>

#include "app/controller/design/trial_table.h"
#include "app/gui/widgets/form.h"
#include "app/gui/widgets/table_view.h"
#include "core/base/text.h"

namespace gazewright::app {
namespace {

std::vector<std::string> getDefaultImageColumns(const ProtocolSettings& protocol) {
  if (protocol.task == Task::ChangeDetection) return {"scene_a", "scene_b"};
  const std::vector<std::string> columns = listImageColumns(protocol.getScreens());
  return columns.empty() ? std::vector<std::string>{"image"} : columns;
}

Table makeImageAssignmentTable(const ImageTrialsRequest& request) {
  const std::vector<std::string> columns = request.columns.empty() ? std::vector<std::string>{"file"} : request.columns;
  Table table(appendColumns({}, columns));
  for (const auto& images : request.images | std::views::chunk(columns.size())) {
    std::vector<Cell>& cells = table.rows.emplace_back();
    for (const Path& image : images) cells.emplace_back(image.filename().string());
    cells.resize(columns.size(), std::string());
  }
  return table;
}

void execColumnNameDialog(QWidget* parent, const QString& title, const QString& accept_label, std::string name,
                          const std::function<void(const std::string&)>& apply_name) {
  QDialog dialog(parent);
  auto* form = new Form;
  form->addTextField("Name", name)->setMinimumWidth(300);
  form->addCaption("Screens take a trial's value as $name. The columns block and list group the trials.");
  execDialog(dialog, title, form, accept_label, [&] { apply_name(name); });
}

}  // namespace

std::optional<ImageTrialsRequest> promptForImageTrials(QWidget* parent, const DesignDocument& document,
                                                       std::vector<Path> images) {
  std::ranges::sort(images, isNaturalLess, [](const Path& image) { return image.filename().string(); });
  ImageTrialsRequest request{.images = std::move(images)};
  std::string columns_text = joinText(getDefaultImageColumns(document.getProtocol()), ", ");
  QDialog dialog(parent);
  dialog.resize(620, 520);
  auto* form = new Form;
  form->addTextField("Columns", columns_text)->setPlaceholderText("None: only copy the images into the study");
  form->addCaption("The images fill these columns in the order of their names, and each row becomes a trial.");
  QComboBox* change_box = form->addEnumField("Change", request.change, kChanges);
  QLabel* pair_label = makeLabel(
      "The largest area in which a pair differs becomes the AOI “change” of scene B; check it under AOIs. Without a "
      "distractor, uniform grey is used.",
      "caption");
  form->addRow("", pair_label);
  auto* table_view = new TableView;
  form->on_changed = [&](const QString& /*label*/) {
    request.columns = splitEntries(columns_text);
    for (QWidget* widget : std::initializer_list<QWidget*>{change_box, pair_label})
      form->setRowVisible(widget, request.hasScenePairs());
    table_view->setTable(makeImageAssignmentTable(request));
  };
  layoutDialog(dialog, "Add " + toQString(formatCount(request.images.size(), "image")),
               makeColumn({form, {table_view, 1}}), "Add", [&] { request.validate(); });
  form->on_changed({});
  return dialog.exec() == QDialog::Accepted ? std::optional(request) : std::nullopt;
}

void execAddColumnDialog(QWidget* parent, DesignDocument& document) {
  execColumnNameDialog(parent, "Add a column", "Add", "", [&](const std::string& name) {
    document.applyEdit("adding a column", std::bind_back(addTrialColumn, name, document.getNextTrialNumber()));
  });
}

void execRenameColumnDialog(QWidget* parent, DesignDocument& document, const std::string& column) {
  execColumnNameDialog(parent, "Rename the column", "Rename", column, [&](const std::string& name) {
    document.applyEdit("renaming a column", std::bind_back(renameTrialColumn, column, name));
  });
}

void execAddFactorDialog(QWidget* parent, DesignDocument& document) {
  std::string name;
  std::string levels_text;
  QDialog dialog(parent);
  auto* form = new Form;
  form->addRow(makeLabel("Repeats each trial once for each level of a new column.", "caption"));
  form->addTextField("Name", name)->setPlaceholderText("Such as blank_ms");
  form->addTextField("Levels", levels_text)->setPlaceholderText("Such as: 80, 240");
  dialog.setMinimumWidth(420);
  execDialog(dialog, "Add a factor", form, "Add", [&] {
    document.applyEdit("adding a factor",
                       std::bind_back(crossWithFactor, name, splitEntries(levels_text), document.getNextTrialNumber()));
  });
}

void execCounterbalanceDialog(QWidget* parent, DesignDocument& document) {
  std::vector<std::string> columns = listTrialColumns(document.getProtocol(), document.getTrials());
  std::erase_if(columns, [](const std::string& column) {
    return column == kTrialNumberColumn || column == kPracticeColumn || column == kListColumn;
  });
  if (columns.empty()) return showError(parent, "Add the trials first: one for each item in each condition.");
  const auto item_column = std::ranges::find(columns, "item");
  int item_index = item_column == columns.end() ? 0 : static_cast<int>(item_column - columns.begin());
  QDialog dialog(parent);
  dialog.setMinimumWidth(480);
  auto* form = new Form;
  form->addRow(makeLabel(
      "Fills the column list by a Latin square: a subject sees each item in one condition, and across the lists each "
      "item occurs in all. The table needs a trial for each item in each condition.",
      "caption"));
  form->addChoiceField("Item", toQStringList(columns), item_index, [&](int index) { item_index = index; });
  auto* condition_list = new CheckList("conditions");
  form->addRow("Conditions", condition_list);
  for (const std::string& column : columns) {
    const std::string level_count = formatCount(listColumnLevels(document.getTrials(), column).size(), "level");
    condition_list->addEntry(column, toQString(std::format("{} ({})", column, level_count)), false);
  }
  if (!document.getProtocol().usesLists()) form->addCaption("Lists require a custom task, which this preset becomes.");
  execDialog(dialog, "Counterbalance", form, "Make lists", [&] {
    document.applyEdit("counterbalancing",
                       std::bind_back(counterbalanceTrials, columns[item_index], condition_list->getCheckedNames()));
  });
}

}  // namespace gazewright::app
