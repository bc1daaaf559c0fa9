#include <QClipboard>
#include <QGuiApplication>
#include <QScrollArea>
#include <QSignalBlocker>
#include <QSplitter>
#include <QTabBar>
#include <algorithm>
#include <array>
#include <format>
#include <iterator>
#include <memory>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "analysis/contrasts/contrast_file.h"
#include "analysis/contrasts/contrast_tables.h"
#include "analysis/contrasts/contrast_text.h"
#include "analysis/selection/variable_lookup.h"
#include "app/charts/contrast_views.h"
#include "app/gui/pages/empty_message.h"
#include "app/gui/pages/image_page.h"
#include "app/gui/pages/page_factories.h"
#include "app/gui/widgets/table_view.h"
#include "core/base/containers.h"

namespace gazewright::app {
namespace {

using analysis::ContrastKind;
using analysis::ContrastSpec;

// What the controls offer for one analysis.
struct ContrastChoices {
  std::vector<analysis::ContrastMeasure> measures;
  std::vector<analysis::AoiSelector> selectors{{}};
  std::vector<std::string> variables;
  std::vector<ContrastSpec> saved_contrasts;
  std::string file_error;
};

ContrastChoices listContrastChoices(const analysis::Analysis& analysis) {
  using Source = analysis::Variable::Source;
  ContrastChoices choices{analysis::listContrastMeasures(analysis)};
  choices.selectors.append_range(analysis::listAoiSelectors(analysis.getSelection()));
  const analysis::VariableLookup lookup(analysis.getStudy());
  for (const analysis::Variable& variable : lookup.getVariables()) {
    if (std::ranges::contains(std::array{Source::Subject, Source::Trial, Source::Image}, variable.source)) continue;
    const std::size_t value_count = lookup.listValues(variable).size();
    if (value_count >= 2 && value_count <= analysis::FactorialDesign::kMaxCellCount)
      choices.variables.push_back(variable.name);
  }
  try {
    choices.saved_contrasts = analysis::readSavedContrasts(analysis.getStudy().layout);
  } catch (const Error& error) {
    choices.file_error = error.what();
  }
  return choices;
}

struct ContrastView {
  ContrastSpec spec;  // Its scope includes the window's selection.
  std::string failure;
  Figure figure;
  std::string caption;
  std::string apa_text;
  std::string method_text;
  std::vector<std::string> warnings;
  std::vector<std::pair<analysis::ContrastTable, std::shared_ptr<const Table>>> tables;
};

ContrastView computeContrastView(const analysis::Analysis& analysis, const ContrastSpec& spec,
                                 const Progress& progress) {
  ContrastView view{spec};
  try {
    view.spec.scope =
        analysis::ContrastScope::fromSelection(spec.scope.restrictSelection(analysis.getOptions().selection));
    const analysis::ContrastResult result = analysis::runContrast(analysis, view.spec, progress);
    view.figure = makeContrastFigure(result);
    view.caption = formatContrastCaption(result);
    view.apa_text = analysis::formatApaText(result);
    view.method_text = analysis::formatMethodText(result);
    view.warnings = result.warnings;
    for (auto& [kind, table] : analysis::makeContrastTables(result))
      view.tables.emplace_back(kind, std::make_shared<const Table>(std::move(table)));
  } catch (const Error& error) {
    view.failure = std::format("No test was made.\n{}.", analysis::capitaliseText(error.what()));
  }
  return view;
}

// Replaces the items of `box` without emitting signals.
void setComboItems(QComboBox& box, const QStringList& items, std::ptrdiff_t current_index) {
  const QSignalBlocker signal_blocker(box);
  box.clear();
  box.addItems(items);
  box.setCurrentIndex(current_index >= 0 && current_index < items.size() ? static_cast<int>(current_index) : 0);
}

class StatisticsPage final : public Page {
 public:
  explicit StatisticsPage(Jobs& jobs) : Page("Statistics", jobs) {
    const auto apply = [this] { applyControls(); };
    QBoxLayout* row = addControlRow();
    measure_box_ = addComboBox(row, "Measure", {}, apply);
    aoi_box_ = addComboBox(row, "AOIs", {}, apply);
    level_box_ = addComboBox(row, "States", getLevelLabels(), apply);
    image_box_ = addComboBox(row, "Image", {}, apply);
    row->addWidget(new QLabel("by"));
    variable_boxes_[0] = addComboBox(row, "First variable", {}, apply);
    row->addWidget(new QLabel("×"));
    variable_boxes_[1] = addComboBox(row, "Second variable", {}, apply);
    variable_boxes_[2] = addComboBox(row, "Third variable", {}, apply);
    pairwise_box_ = addCheckBox(row, "Pairwise", false, apply);
    addItems(row, {kStretch, makeExportButton()});
    saved_box_ = addComboBox(getToolRow(), "Contrasts in the report", {}, [this] { openSavedContrast(); });
    getToolRow()->addWidget(save_button_);
    buildResultArea();
  }

 private:
  void buildResultArea() {
    view_->setObjectName("contrast");
    apa_label_->setObjectName("APA text");
    method_label_->setObjectName("method");
    warning_label_->setObjectName("contrast warnings");
    for (QLabel* label : {apa_label_, method_label_}) label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    const auto copy_text = [this] {
      QGuiApplication::clipboard()->setText(toQString(shown_.apa_text + "\n\n" + shown_.method_text));
    };
    QWidget* text_panel = makePanel(
        makeColumn({makeRow({makeLabel("Result", "heading"), kStretch, makeButton("Copy", copy_text, "link")}),
                    apa_label_,
                    warning_label_,
                    makeLabel("Method", "heading"),
                    method_label_,
                    {nullptr, 1}}));
    text_panel->layout()->setContentsMargins(8, 0, 8, 0);
    text_area_->setWidget(text_panel);
    text_area_->setWidgetResizable(true);
    text_area_->setFrameShape(QFrame::NoFrame);
    text_area_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    text_area_->setFixedWidth(340);
    table_tabs_->setObjectName("contrast tables");
    table_tabs_->setExpanding(false);
    table_tabs_->setDrawBase(false);
    connect(table_tabs_, &QTabBar::currentChanged, this, [this] { showCurrentTable(); });
    table_view_->setPlaceholder("No cluster exceeded the threshold.");
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(view_->wrapInScrollArea());
    splitter->addWidget(table_panel_);
    splitter->setSizes({720, 280});
    getBodyLayout()->addLayout(makeRow({{splitter, 1}, text_area_}), 1);
  }

  void refreshContent() override {
    if (!hasSessions()) return cancelComputation(isAnalysisComplete() ? getEmptyMessage(*getAnalysis()) : "");
    startComputation(
        "Listing the measures", [source = getAnalysis()](const Progress&) { return listContrastChoices(*source); },
        [this](ContrastChoices choices) {
          choices_ = std::move(choices);
          chooseInitialContrast();
          startContrast();
        });
  }

  // Retains the current contrast if this analysis still offers it. Its variables follow a change of the window's split.
  void chooseInitialContrast() {
    const Path& study_directory = getAnalysis()->getStudy().layout.root;
    const bool is_new_study = std::exchange(study_directory_, study_directory) != study_directory;
    const auto is_offered = [&](const std::string& name) { return std::ranges::contains(choices_.variables, name); };
    const auto split_variables = getAnalysis()->getOptions().split_variables | std::views::filter(is_offered) |
                                 std::views::take(variable_boxes_.size()) | std::ranges::to<std::vector>();
    const bool is_new_split = std::exchange(split_variables_, split_variables) != split_variables;
    if (!is_new_study && is_new_split && !split_variables.empty()) {
      spec_.variables = split_variables;
      return;
    }
    if (!is_new_study && !spec_.variables.empty() &&
        (is_saved_spec_ || std::ranges::all_of(spec_.variables, is_offered)))
      return;
    is_saved_spec_ = !choices_.saved_contrasts.empty();
    if (is_saved_spec_) {
      spec_ = choices_.saved_contrasts.back();
      return;
    }
    spec_ = {choices_.selectors.size() > 1 ? "dwell_ms" : "fixation_count", split_variables};
    if (choices_.selectors.size() > 1) spec_.options.aoi = choices_.selectors[1];
    spec_.options.level = analysis::Level::Class;
    if (spec_.variables.empty()) spec_.variables.assign_range(choices_.variables | std::views::take(1));
  }

  void showControls() {
    if (!std::ranges::contains(choices_.measures, spec_.measure, &analysis::ContrastMeasure::name))
      choices_.measures.push_back({spec_.measure, spec_.measure, spec_.options.aoi.has_value()});
    const auto measure = std::ranges::find(choices_.measures, spec_.measure, &analysis::ContrastMeasure::name);
    setComboItems(
        *measure_box_,
        toQStringList(choices_.measures, [](const auto& entry) { return analysis::capitaliseText(entry.label); }),
        measure - choices_.measures.begin());
    if (spec_.options.aoi) appendIfAbsent(choices_.selectors, *spec_.options.aoi);
    setComboItems(
        *aoi_box_, toQStringList(choices_.selectors, [](const auto& aoi) { return "on " + aoi.formatLabel(); }),
        spec_.options.aoi ? std::ranges::find(choices_.selectors, *spec_.options.aoi) - choices_.selectors.begin()
                          : std::min<std::ptrdiff_t>(aoi_box_->currentIndex(), std::ssize(choices_.selectors)));
    aoi_box_->setVisible(measure->takes_aoi);
    setComboItems(*level_box_, getLevelLabels(), std::to_underlying(spec_.options.level));
    level_box_->setVisible(spec_.getKind() == ContrastKind::Transitions);
    const QStringList images = QStringList{"All images, pooled"} + getImageNames();
    setComboItems(*image_box_, images,
                  spec_.scope.images.size() == 1 ? images.indexOf(toQString(spec_.scope.images.front())) : 0);
    image_box_->setVisible(spec_.getKind() == ContrastKind::HeatMap);
    for (const std::string& name : spec_.variables) appendIfAbsent(choices_.variables, name);
    const QStringList variables = QStringList{"No variable"} + toQStringList(choices_.variables);
    for (std::size_t index = 0; index < variable_boxes_.size(); ++index) {
      const bool is_chosen = index < spec_.variables.size();
      setComboItems(*variable_boxes_[index], variables,
                    is_chosen ? variables.indexOf(toQString(spec_.variables[index]), 1) : 0);
    }
    variable_boxes_[2]->setVisible(spec_.variables.size() >= 2);
    const QSignalBlocker signal_blocker(pairwise_box_);
    pairwise_box_->setChecked(spec_.is_pairwise);
  }

  void applyControls() {
    if (choices_.measures.empty()) return;
    const bool was_heat_map = spec_.getKind() == ContrastKind::HeatMap;
    const analysis::ContrastMeasure& measure = choices_.measures.at(measure_box_->currentIndex());
    spec_ = {.measure = measure.name, .is_pairwise = pairwise_box_->isChecked()};
    is_saved_spec_ = false;
    if (measure.takes_aoi) spec_.options.aoi = choices_.selectors.at(aoi_box_->currentIndex());
    spec_.options.level = analysis::kLevels.at(level_box_->currentIndex());
    for (const QComboBox* box : variable_boxes_) {
      if (const auto name = getSelectedEntry(*box)) appendIfAbsent(spec_.variables, *name);
    }
    if (spec_.getKind() == ContrastKind::HeatMap && image_box_->count() > 1) {
      const auto image = was_heat_map ? getSelectedEntry(*image_box_) : image_box_->itemText(1).toStdString();
      if (image) spec_.scope.images = {*image};
    }
    startContrast();
  }

  void openSavedContrast() {
    if (saved_box_->currentIndex() < 1) return;
    spec_ = choices_.saved_contrasts.at(saved_box_->currentIndex() - 1);
    is_saved_spec_ = true;
    startContrast();
  }

  void startContrast() {
    showControls();
    if (spec_.variables.empty()) {
      return cancelComputation(choices_.variables.empty()
                                   ? "No variable has two or more values. Add a column to the trials under Design, or "
                                     "to the subjects under Subjects."
                                   : "Choose a variable whose conditions to compare.");
    }
    ContrastSpec spec = spec_;
    if (!is_saved_spec_) {
      spec.options = getAnalysis()->getOptions().time_course;
      spec.options.aoi = spec_.options.aoi;
      spec.options.level = spec_.options.level;
    }
    save_button_->setEnabled(false);
    startComputation(
        "Testing",
        [source = getAnalysis(), spec](const Progress& progress) {
          return computeContrastView(*source, spec, progress);
        },
        [this](ContrastView view) { showContrast(std::move(view)); });
  }

  void showContrast(ContrastView view) {
    shown_ = std::move(view);
    const bool is_course = shown_.spec.getKind() == ContrastKind::Looks || shown_.spec.getKind() == ContrastKind::Pupil;
    setCaption(toQString(shown_.caption) +
               (is_course && !is_saved_spec_ && shown_.figure ? " The bins are set under Time courses." : ""));
    view_->setFigure(shown_.figure, toQString(shown_.failure));
    apa_label_->setText(toQString(shown_.apa_text));
    method_label_->setText(toQString(std::format("{}\n\n{}", shown_.spec.formatTitle(), shown_.method_text)));
    if (!choices_.file_error.empty()) shown_.warnings.push_back(choices_.file_error);
    warning_label_->setText(toQString(joinText(shown_.warnings, "\n")));
    warning_label_->setVisible(!shown_.warnings.empty());
    text_area_->setVisible(!shown_.tables.empty());
    table_panel_->setVisible(!shown_.tables.empty());
    if (!shown_.tables.empty()) {
      const QSignalBlocker signal_blocker(table_tabs_);
      const QString selected_title = table_tabs_->tabText(table_tabs_->currentIndex());
      while (table_tabs_->count() > 0) table_tabs_->removeTab(0);
      for (const analysis::ContrastTable kind : std::views::keys(shown_.tables)) {
        const int index = table_tabs_->addTab(toQString(analysis::kContrastTableTitles[kind]));
        if (table_tabs_->tabText(index) == selected_title) table_tabs_->setCurrentIndex(index);
      }
      showCurrentTable();
    }
    showSavedContrasts();
  }

  void showMessage(const QString& message) override { showContrast({.failure = message.toStdString()}); }

  void showCurrentTable() {
    const auto& [kind, table] = shown_.tables.at(table_tabs_->currentIndex());
    table_view_->showTable(table);
    setExportable({"contrast-" + toQString(analysis::kContrastTables[kind]), shown_.figure, table});
  }

  // Returns the saved contrast that is shown, or null.
  [[nodiscard]] const ContrastSpec* findSavedContrast() const {
    const std::string title = (is_saved_spec_ ? spec_ : shown_.spec).formatTitle();
    const auto found = std::ranges::find(choices_.saved_contrasts, title, &ContrastSpec::formatTitle);
    return found == choices_.saved_contrasts.end() ? nullptr : &*found;
  }

  // Returns whether the report has the shown contrast with the same options.
  [[nodiscard]] bool isInReport() const {
    const ContrastSpec* saved = findSavedContrast();
    return saved && (is_saved_spec_ || *saved == shown_.spec);
  }

  void showSavedContrasts() {
    const ContrastSpec* saved = findSavedContrast();
    const QString heading = toQString(formatCount(choices_.saved_contrasts.size(), "contrast") + " in the report");
    setComboItems(*saved_box_,
                  QStringList{heading} + toQStringList(choices_.saved_contrasts, &ContrastSpec::formatTitle),
                  isInReport() ? saved - choices_.saved_contrasts.data() + 1 : 0);
    saved_box_->setVisible(!choices_.saved_contrasts.empty());
    save_button_->setText(isInReport() ? "Remove from report" : (saved ? "Update in report" : "Add to report"));
    save_button_->setEnabled(isInReport() || !shown_.tables.empty());
  }

  void toggleSavedContrast() {
    const ContrastSpec* saved = findSavedContrast();
    const bool should_remove = saved && isInReport();
    const auto edit_file = [source = getAnalysis(), should_remove,
                            spec = should_remove ? *saved : shown_.spec](const Progress&) {
      return (should_remove ? analysis::removeContrast : analysis::saveContrast)(source->getStudy(), spec);
    };
    getActionJobs().startJob("Saving the contrasts", edit_file, [this](std::vector<ContrastSpec> contrasts) {
      choices_.saved_contrasts = std::move(contrasts);
      showSavedContrasts();
    });
  }

  Path study_directory_;
  std::vector<std::string> split_variables_;  // Of the previous analysis.
  ContrastChoices choices_;
  ContrastSpec spec_;
  bool is_saved_spec_ = false;  // `spec_` came from the file, and has its own scope and time course options.
  ContrastView shown_;
  QComboBox* measure_box_;
  QComboBox* aoi_box_;
  QComboBox* level_box_;
  QComboBox* image_box_;
  std::array<QComboBox*, analysis::FactorialDesign::kMaxFactorCount> variable_boxes_{};
  QCheckBox* pairwise_box_;
  QComboBox* saved_box_;
  QPushButton* save_button_ = makeButton("Add to report", [this] { toggleSavedContrast(); });
  FigureView* view_ = new FigureView;
  QLabel* apa_label_ = makeLabel("");
  QLabel* warning_label_ = makeLabel("", "warning");
  QLabel* method_label_ = makeLabel("", "caption");
  QScrollArea* text_area_ = new QScrollArea;
  QTabBar* table_tabs_ = new QTabBar;
  TableView* table_view_ = new TableView;
  QWidget* table_panel_ = makePanel(makeColumn({table_tabs_, {table_view_, 1}}, 0));
};

}  // namespace

Page* makeStatisticsPage(Jobs& jobs) { return new StatisticsPage(jobs); }

}  // namespace gazewright::app
