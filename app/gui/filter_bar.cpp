#include "app/gui/filter_bar.h"

#include <QLabel>
#include <QSignalBlocker>
#include <algorithm>
#include <ranges>
#include <utility>

#include "app/controller/qt_strings.h"
#include "app/gui/dialogs/filter_dialogs.h"
#include "app/gui/widgets/controls.h"
#include "core/base/containers.h"
#include "core/base/text.h"

namespace gazewright::app {
namespace {

QLabel* makeBarLabel(const QString& text) {
  QLabel* label = makeLabel(text, "caption");
  label->setWordWrap(false);
  return label;
}

}  // namespace

FilterBar::FilterBar(StudyController& controller)
    : controller_(&controller),
      filter_row_(makeRow({}, 8)),
      add_button_(makeButton("Add filter…", [this] { editFilter(std::nullopt); })),
      images_button_(makeButton("Images…", [this] { editImages(); })) {
  setObjectName("filter bar");
  add_button_->setToolTip("Analyse only the trials with some values of a variable");
  images_button_->setToolTip("Analyse only some images");
  QBoxLayout* row = makeRow({makeBarLabel("Show"), images_button_, filter_row_, add_button_}, 6);
  row->addSpacing(16);
  row->addWidget(makeBarLabel("Split by"));
  split_boxes_ = {addComboBox(row, "Split by", {}, [this] { applySplit(); }),
                  addComboBox(row, "Also split by", {}, [this] { applySplit(); })};
  row->addStretch();
  row->setContentsMargins(0, 0, 0, 0);
  setLayout(row);
  // Many filters must not widen the window.
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  connect(controller_, &StudyController::studyReplaced, this, [this](bool is_reload) {
    if (!is_reload) choices_.clear();
    showOptions();
  });
  connect(controller_, &StudyController::analysisInvalidated, this, &FilterBar::loadChoices);
}

void FilterBar::loadChoices() {
  const std::shared_ptr<const Study> study = controller_->getStudy();
  if (listed_study_.lock() == study) return;
  const auto on_listed = [this, study](std::vector<VariableChoice> choices) {
    listed_study_ = study;
    choices_ = std::move(choices);
    analysis::AnalysisOptions options = controller_->getOptions();
    if (study == controller_->getStudy() && removeUnknownVariables(options, choices_))
      controller_->setOptions(std::move(options));
    showOptions();
  };
  choices_job_ = controller_->getJobs().startJob(
      "Analysing", [study](const Progress&) { return listVariableChoices(*study); }, on_listed,
      [this](const QString& /*error*/) { showOptions(); });
}

void FilterBar::showOptions() {
  constexpr int kMaxFilterWidth = 220;
  const analysis::AnalysisOptions& options = controller_->getOptions();
  while (const std::unique_ptr<QLayoutItem> item{filter_row_->takeAt(0)}) {
    // The clicked button may be one of these.
    if (QWidget* widget = item->widget()) {
      widget->hide();
      widget->deleteLater();
    }
  }
  for (std::size_t index = 0; index < options.selection.filters.size(); ++index) {
    const QString label = toQString(options.selection.filters[index].formatLabel());
    QPushButton* edit_button = makeButton(
        fontMetrics().elidedText(label, Qt::ElideRight, kMaxFilterWidth).replace('&', "&&"),
        [this, index] { editFilter(index); }, "primary");
    edit_button->setToolTip(escapeToolTip(label));
    QPushButton* remove_button = makeButton("Remove", [this, index] { removeFilter(index); }, "link");
    remove_button->setObjectName("Remove filter");
    remove_button->setAccessibleName("Remove filter");
    remove_button->setToolTip("Remove this filter");
    addItems(filter_row_, {edit_button, remove_button});
  }
  add_button_->setEnabled(std::ranges::any_of(choices_, &VariableChoice::can_filter));
  const std::size_t image_count = options.selection.images.size();
  images_button_->setText(image_count == 0 ? "All images…" : toQString(formatCount(image_count, "image") + "…"));

  std::vector names(std::from_range, choices_ | std::views::transform(&VariableChoice::name));
  for (const std::string& name : options.split_variables) appendIfAbsent(names, name);
  for (std::size_t index = 0; index < split_boxes_.size(); ++index) {
    QComboBox* box = split_boxes_[index];
    const QSignalBlocker signal_blocker(box);
    box->clear();
    box->addItems(QStringList{index == 0 ? "Nothing" : "Nothing else"} + toQStringList(names));
    if (index < options.split_variables.size())
      box->setCurrentIndex(1 +
                           static_cast<int>(std::ranges::find(names, options.split_variables[index]) - names.begin()));
    box->setVisible(index <= options.split_variables.size());
  }
}

void FilterBar::applyOptions(analysis::AnalysisOptions options) {
  controller_->setOptions(std::move(options));
  showOptions();
}

void FilterBar::editFilter(std::optional<std::size_t> filter_index) {
  const auto filter = promptForFilter(
      this, choices_,
      filter_index ? controller_->getOptions().selection.filters[*filter_index] : analysis::VariableFilter());
  if (!filter) return;
  analysis::AnalysisOptions options = controller_->getOptions();
  std::vector<analysis::VariableFilter>& filters = options.selection.filters;
  if (filter_index && *filter_index < filters.size())
    filters.erase(filters.begin() + static_cast<std::ptrdiff_t>(*filter_index));
  std::erase_if(filters, [&](const analysis::VariableFilter& other) { return other.variable == filter->variable; });
  filters.push_back(*filter);
  applyOptions(std::move(options));
}

void FilterBar::removeFilter(std::size_t filter_index) {
  analysis::AnalysisOptions options = controller_->getOptions();
  options.selection.filters.erase(options.selection.filters.begin() + static_cast<std::ptrdiff_t>(filter_index));
  applyOptions(std::move(options));
}

void FilterBar::editImages() {
  const std::shared_ptr<const Study> study = controller_->getStudy();
  const auto images = promptForImages(this, *study, controller_->getOptions().selection);
  if (!images) return;
  analysis::AnalysisOptions options = controller_->getOptions();
  options.selection.images = *images;
  applyOptions(std::move(options));
}

void FilterBar::applySplit() {
  analysis::AnalysisOptions options = controller_->getOptions();
  options.split_variables.clear();
  for (const QComboBox* box : split_boxes_) {
    if (const auto name = getSelectedEntry(*box)) appendIfAbsent(options.split_variables, *name);
  }
  applyOptions(std::move(options));
}

}  // namespace gazewright::app
