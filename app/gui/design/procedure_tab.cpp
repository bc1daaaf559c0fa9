#include <algorithm>
#include <format>
#include <functional>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "app/controller/design/trial_table.h"
#include "app/gui/design/design_form.h"
#include "app/gui/design/settings_tabs.h"
#include "core/base/containers.h"
#include "experiment/design/list_assignment.h"

namespace gazewright::app {
namespace {

// Gives each block of `trials` an entry in `protocol.blocks`, which does not change their order.
void appendUnlistedBlocks(ProtocolSettings& protocol, std::span<const Trial> trials) {
  for (const std::string& name : listColumnLevels(trials, kBlockColumn)) {
    if (!std::ranges::contains(protocol.blocks, name, &BlockSpec::name)) protocol.blocks.push_back({name});
  }
}

void addOrderFields(Form& form, ProtocolSettings& protocol, std::span<const Trial> trials) {
  form.addHeading("Order of the trials");
  form.addBoolField("Shuffle the trials for each subject", protocol.shuffle);
  form.addNumberField("Repetitions", protocol.repetitions, {1, 1000, " ×"});
  form.addNumberField("Longest run", protocol.max_run_length, {0, 1000, " trials"})->setSpecialValueText("no limit");
  std::vector<std::string> columns(std::from_range, listTrialColumns(protocol, trials) | std::views::drop(2));
  columns.insert(columns.begin(), "");
  appendIfAbsent(columns, protocol.max_run_column);
  const auto column_index = static_cast<int>(std::ranges::find(columns, protocol.max_run_column) - columns.begin());
  form.addChoiceField("With the same value of", toQStringList(columns), column_index,
                      [&protocol, columns](int index) { protocol.max_run_column = columns[index]; });
  form.addNumberField("A break after every", protocol.break_every, {0, 1000, " trials"})
      ->setSpecialValueText("no breaks");

  form.addHeading("Lists and groups");
  const std::vector<std::string> lists = experiment::collectListNames(protocol, trials);
  form.addRow(makeLabel(
      lists.empty()
          ? "Each subject sees all trials. For lists, choose Counterbalance under Trials, or add a column named list."
          : toQString(
                std::format("Each subject sees one of the lists {}: the one that has been run least in their group, "
                            "unless the variable list on the Subjects page names one.",
                            joinText(lists, ", ")))));
  form.addRow(makeLabel("Groups of subjects are planned on the Subjects page.", "caption"));
}

void addBlockFields(Form& form, ProtocolSettings& protocol, DesignDocument& document) {
  // Under a preset, the first entry turns the column into blocks, so the user must ask for it.
  if (protocol.usesBlocks()) appendUnlistedBlocks(protocol, document.getTrials());
  const auto make_link = [&](const QString& text, const std::function<void(std::vector<BlockSpec>&)>& edit) {
    const auto edit_blocks = [&document, edit](ProtocolSettings& edited) {
      appendUnlistedBlocks(edited, document.getTrials());
      edit(edited.blocks);
    };
    return makeButton(
        text,
        [&form, &document, edit_blocks] {
          applyProtocolEdit(form.parentWidget(), document, "changing the blocks", edit_blocks);
        },
        "link");
  };
  form.addHeading("Blocks");
  if (protocol.blocks.empty()) {
    form.addRow(
        makeLabel("Add a column named block under Trials. Each of its values is a block, which can have its own "
                  "instructions, a break and a recalibration.",
                  "caption"));
    if (!listColumnLevels(document.getTrials(), kBlockColumn).empty())
      form.addRow(make_link("Present the trials by the column block", [](std::vector<BlockSpec>&) {}));
    return;
  }
  form.addBoolField("Shuffle the blocks for each subject", protocol.shuffle_blocks);
  for (const auto& [index, block] : std::views::enumerate(protocol.blocks)) {
    const auto trial_count = std::ranges::count(document.getTrials(), std::optional(block.name),
                                                [](const Trial& trial) { return trial.findCell(kBlockColumn); });
    const std::string title = std::format("{}. {} ({})", index + 1, block.name, formatCount(trial_count, "trial"));
    QBoxLayout* title_row = makeRow({{makeLabel(toQString(title), "heading"), 1}}, 12);
    if (index > 0)
      title_row->addWidget(
          make_link("Move up", [index](auto& blocks) { std::swap(blocks[index], blocks[index - 1]); }));
    if (trial_count == 0)
      title_row->addWidget(make_link("Remove", [index](auto& blocks) { blocks.erase(blocks.begin() + index); }));
    form.addRow(title_row);
    const auto name_field = [&](QWidget* field) {
      field->setObjectName(toQString(block.name) + ": " + field->objectName());
    };
    name_field(form.addMultilineField("Instructions", block.instructions, 3));
    name_field(form.addBoolField("A break before the block", block.break_before));
    name_field(form.addBoolField("Calibrate again before the block", block.recalibrate));
    name_field(form.addChoiceField(
        "Order", {"As for all trials", "As in the table", "Shuffled"}, block.shuffle ? 1 + int{*block.shuffle} : 0,
        [&block](int choice) { block.shuffle = choice > 0 ? std::optional(choice == 2) : std::nullopt; }));
  }
}

}  // namespace

// One form per column, each of which is rebuilt after an edit in the other.
QWidget* makeProcedureTab(DesignDocument& document) {
  auto* order_form = new DesignForm(document, [&document](Form& form, StudySettings& draft) {
    addOrderFields(form, draft.protocol, document.getTrials());
  });
  auto* block_form = new DesignForm(
      document, [&document](Form& form, StudySettings& draft) { addBlockFields(form, draft.protocol, document); });
  auto* tab = new QWidget;
  tab->setLayout(makeRow({{order_form, 2}, {block_form, 3}}, 24));
  return tab;
}

}  // namespace gazewright::app
