#include "app/gui/design/trials_tab.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QSignalBlocker>
#include <algorithm>
#include <ranges>
#include <utility>

#include "app/controller/design/trial_table.h"
#include "app/gui/design/trial_dialogs.h"
#include "experiment/design/design_summary.h"

namespace gazewright::app {
namespace {

// Returns a button whose menu `fill_menu` builds each time that it opens.
QPushButton* makeMenuButton(const QString& text, const std::function<void(QMenu&)>& fill_menu) {
  QPushButton* button = makeButton(text, [] {}, "menu");
  auto* menu = new QMenu(button);
  button->setMenu(menu);
  QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill_menu] {
    menu->clear();
    fill_menu(*menu);
  });
  return button;
}

}  // namespace

TrialsTab::TrialsTab(DesignDocument& document, DesignChecker& checker, Jobs& jobs,
                     std::function<void(int)> preview_trial)
    : document_(&document),
      checker_(&checker),
      jobs_(&jobs),
      preview_trial_(std::move(preview_trial)),
      grid_(new TrialGrid(document)),
      factor_list_(new CheckList("factors", [this] {
        selected_factors_ = factor_list_->getCheckedNames();
        showCellCounts();
      })) {
  count_view_->setObjectName("cell counts");
  count_view_->setPlaceholder("Select the factors.");
  count_view_->horizontalHeader()->setMinimumSectionSize(40);
  QLabel* count_heading = makeLabel("Trials per cell", "heading");
  count_heading->setToolTip("With repetitions, and without practice");
  QWidget* count_panel = makePanel(makeColumn({count_heading, {factor_list_, 1}, {count_view_, 2}}, 6));
  count_panel->setFixedWidth(310);
  setLayout(makeRow({{makeColumn({makeToolRow(), {grid_, 1}}, 8), 1}, count_panel}, 14));
  grid_->on_context_menu = [this](QMenu& menu) {
    menu.addSeparator();
    addTrialActions(menu);
    menu.addSeparator();
    addColumnActions(menu);
  };
  connect(grid_->horizontalHeader(), &QHeaderView::sectionDoubleClicked, this, [this](int column_index) {
    execRenameColumnDialog(this, *document_, std::string(grid_->getColumns()[column_index]));
  });
  connect(checker_, &DesignChecker::reportChanged, this, [this] { refreshContent(); });
}

QLayout* TrialsTab::makeToolRow() {
  QPushButton* paste_button = makeButton("Paste table", [this] { grid_->pasteTable(); });
  paste_button->setToolTip("Pastes cells from a spreadsheet, whose first row names the columns");
  return makeRow({makeButton("Add images…", [this] { browseForImages(); }), paste_button,
                  makeMenuButton("Trials", [this](QMenu& menu) { addTrialActions(menu); }),
                  makeMenuButton("Columns", [this](QMenu& menu) { addColumnActions(menu); }), kStretch,
                  makeButton("Add factor…", [this] { execAddFactorDialog(this, *document_); }),
                  makeButton("Counterbalance…", [this] { execCounterbalanceDialog(this, *document_); })},
                 6);
}

void TrialsTab::addTrialActions(QMenu& menu) {
  using Trials = std::vector<Trial>;
  const std::vector<std::size_t> rows = grid_->getSelectedRows();
  const auto add_edit = [&](const QString& text, const QString& undo_text,
                            const std::function<void(Trials&, int)>& edit) {
    menu.addAction(text, [=, this] { editTrials(undo_text, edit); })->setEnabled(!rows.empty());
  };
  menu.addAction("Add a trial", [this] {
    editTrials("adding a trial", [](Trials& trials, int next_number) { appendTrial(trials, next_number); });
    grid_->scrollToBottom();
  });
  menu.addAction("Preview the trial", [this, rows] { preview_trial_(static_cast<int>(rows.front())); })
      ->setEnabled(!rows.empty());
  add_edit("Duplicate the trials", "duplicating trials", [rows](Trials& trials, int next_number) {
    const auto get_trial = [&](std::size_t row) { return trials[row]; };
    appendTrials(trials, {std::from_range, rows | std::views::transform(get_trial)}, next_number);
  });
  if (std::ranges::contains(grid_->getColumns(), "scene_b")) {
    add_edit("Make no-change trials", "making no-change trials", [rows](Trials& trials, int /*next_number*/) {
      for (const std::size_t row : rows) {
        trials[row].scene_b = trials[row].scene_a;
        trials[row].change = Change::None;
        trials[row].changed_object.clear();
      }
    });
  }
  add_edit("Remove the trials", "removing trials", [rows](Trials& trials, int /*next_number*/) {
    Trials retained;
    for (auto&& [row, trial] : std::views::enumerate(trials)) {
      if (!std::ranges::binary_search(rows, static_cast<std::size_t>(row))) retained.push_back(std::move(trial));
    }
    trials = std::move(retained);
  });
}

void TrialsTab::addColumnActions(QMenu& menu) {
  const std::string column = grid_->getCurrentColumn().value_or("");
  menu.addAction("Add a column…", [this] { execAddColumnDialog(this, *document_); });
  menu.addAction("Rename the column…", [this, column] { execRenameColumnDialog(this, *document_, column); })
      ->setEnabled(!column.empty());
  const auto remove_column = [this, column] {
    runOrShowError(this, [&] { document_->applyEdit("removing a column", std::bind_back(removeTrialColumn, column)); });
  };
  menu.addAction("Remove the column", remove_column)->setEnabled(!column.empty());
}

void TrialsTab::editTrials(const QString& undo_text, const std::function<void(std::vector<Trial>&, int)>& edit) {
  runOrShowError(this, [&] {
    const int next_number = document_->getNextTrialNumber();
    document_->applyEdit(undo_text, [&](ProtocolFiles& files) { edit(files.trials, next_number); });
  });
}

void TrialsTab::browseForImages() {
  std::vector<Path> images;
  for (const QString& file :
       QFileDialog::getOpenFileNames(this, "Choose images", {}, "Images (*.png *.jpg *.jpeg *.bmp)"))
    images.emplace_back(file.toStdString());
  if (!images.empty()) addImages(std::move(images));
}

void TrialsTab::addImages(std::vector<Path> images) {
  if (isCopyingImages()) return showError(this, "Images are being copied. Wait until their trials are listed.");
  const auto request = promptForImageTrials(this, *document_, std::move(images));
  if (!request) return;
  const auto on_copied = [this](const std::vector<Trial>& new_trials) {
    copy_job_.reset();
    checker_->resetStimuli(nullptr);
    editTrials("adding images",
               [&](std::vector<Trial>& trials, int next_number) { appendTrials(trials, new_trials, next_number); });
    checker_->startCheck();
    grid_->scrollToBottom();
  };
  copy_job_ =
      jobs_->startJob("Copying the images", std::bind_front(importImageTrials, document_->getLayout(), *request),
                      on_copied, [this](const QString& error) {
                        copy_job_.reset();
                        showError(this, error);
                      });
}

void TrialsTab::showEvent(QShowEvent* /*event*/) { refreshContent(); }

void TrialsTab::resetState() {
  selected_factors_.reset();
  copy_job_.reset();
}

void TrialsTab::refreshContent() {
  constexpr std::size_t kDefaultFactorCount = 3;
  if (!isVisible()) return;
  grid_->refreshContent();
  grid_->setProblems(checker_->getReport().problems);
  const std::vector<std::string>& suggested = checker_->getReport().factor_columns;
  const auto is_condition = [](const std::string& name) { return name != "item"; };
  const auto factors =
      selected_factors_.value_or(suggested | std::views::filter(is_condition) | std::views::take(kDefaultFactorCount) |
                                 std::ranges::to<std::vector>());
  std::vector<std::string> columns(std::from_range, grid_->getColumns() | std::views::drop(2));
  std::ranges::stable_partition(columns,
                                [&](const std::string& name) { return std::ranges::contains(suggested, name); });
  {
    const QSignalBlocker signal_blocker(factor_list_);
    factor_list_->clear();
    for (const std::string& name : columns)
      factor_list_->addEntry(name, toQString(name), std::ranges::contains(factors, name));
  }
  showCellCounts();
}

void TrialsTab::showCellCounts() {
  const std::vector<std::string> factors = factor_list_->getCheckedNames();
  Table table(appendColumns({}, factors));
  table.columns.emplace_back("n", "The number of trials");
  if (!factors.empty()) {
    for (const auto& cell : experiment::countTrialsPerCell(document_->getProtocol(), document_->getTrials(), factors))
      table.rows.emplace_back(cell.levels.begin(), cell.levels.end()).emplace_back(cell.trial_count);
  }
  count_view_->setTable(std::move(table));
}

}  // namespace gazewright::app
