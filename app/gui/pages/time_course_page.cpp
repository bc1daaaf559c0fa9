#include <QDoubleSpinBox>
#include <QSignalBlocker>
#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "app/charts/time_course_views.h"
#include "app/gui/pages/empty_message.h"
#include "app/gui/pages/image_page.h"
#include "app/gui/pages/page_factories.h"
#include "app/gui/widgets/form.h"
#include "core/base/containers.h"
#include "core/base/csv_writer.h"
#include "core/base/text.h"

namespace gazewright::app {
namespace {

struct TimeCourseResult {
  Exportable content;
  std::vector<std::string> warnings;
  std::vector<analysis::AoiSelector> selectors;
};

std::optional<analysis::PupilOptions> promptForPupilOptions(QWidget* parent, analysis::PupilOptions options) {
  const Form::Range duration_range{0, 60'000, " ms"};
  const Form::Range time_range{-60'000, 60'000, " ms"};
  QDialog dialog(parent);
  auto* form = new Form;
  form->addHeading("Blinks and noise");
  form->addNumberField("Padding on each side of a blink", options.blink_padding_ms, duration_range);
  form->addNumberField("Longest gap to interpolate", options.max_gap_ms, duration_range);
  form->addNumberField("Moving average", options.smoothing_ms, duration_range)->setSpecialValueText("none");
  form->addHeading("Baseline, from the screen's onset");
  form->addNumberField("From", options.baseline_from_ms, time_range);
  form->addNumberField("To", options.baseline_to_ms, time_range);
  form->addHeading("Exclusion");
  form->addNumberField("Maximum missing data", options.max_missing_fraction, {0, 100, " %", 0, 0.01});
  const bool is_accepted = execDialog(dialog, "Pupil preprocessing", form, "Apply", [&] { options.validate(); });
  return is_accepted ? std::optional(options) : std::nullopt;
}

class TimeCoursePage final : public Page {
 public:
  TimeCoursePage(Jobs& jobs, TimeCourseCallback set_options)
      : Page("Time courses", jobs), set_options_(std::move(set_options)) {
    const auto refresh = [this] { refreshContent(); };
    const auto apply = [this] { set_options_(readOptions()); };
    QBoxLayout* row = addControlRow();
    kind_group_ = addSegmentedButtons(row, {"Looks", "Pupil"}, refresh);
    aoi_box_ = addComboBox(row, "AOIs", {}, apply);
    row->addWidget(pupil_button_);
    origin_box_ =
        addComboBox(row, "Time 0", {"From the onset", "Back from the response", "Back from the offset"}, apply);
    bin_box_ = addDurationBox(row, "Bin width", "Bins of ", 1, 10);
    span_box_ = addDurationBox(row, "The maximum distance from time 0", "Up to ", 0, 500);
    span_box_->setSpecialValueText("Whole screen");
    subjects_box_ = addCheckBox(row, "Each subject", false, refresh);
    addItems(row, {kStretch, makeExportButton()});
    addItems(getToolRow(), {makeButton("Export single trials…", [this] { exportTrials(); }, "link")});
    view_->setObjectName("time course");
    addItems(getBodyLayout(), {{view_->wrapInScrollArea(), 1}, warning_label_});
  }

 private:
  QDoubleSpinBox* addDurationBox(QBoxLayout* row, const QString& label, const QString& prefix, double min_ms,
                                 double step_ms) {
    auto* box = new QDoubleSpinBox;
    box->setObjectName(label);
    box->setToolTip(label);
    box->setAccessibleName(label);
    box->setDecimals(0);
    box->setPrefix(prefix);
    box->setSuffix(" ms");
    box->setRange(min_ms, 600'000);
    box->setSingleStep(step_ms);
    box->setKeyboardTracking(false);
    connect(box, &QDoubleSpinBox::valueChanged, this, [this] { set_options_(readOptions()); });
    row->addWidget(box);
    return box;
  }

  [[nodiscard]] bool isPupil() const { return kind_group_->checkedId() == 1; }

  [[nodiscard]] analysis::TimeCourseOptions readOptions() const {
    analysis::TimeCourseOptions options{
        .bin_ms = bin_box_->value(),
        .origin = static_cast<analysis::TimeOrigin>(origin_box_->currentIndex()),
        .span_ms = span_box_->value() > 0 ? std::optional(span_box_->value()) : std::nullopt,
        .pupil = pupil_options_};
    const auto index = static_cast<std::size_t>(std::max(aoi_box_->currentIndex(), 0));
    if (index < analysis::kLevels.size()) {
      options.level = analysis::kLevels[index];
    } else {
      options.aoi = selectors_[index - analysis::kLevels.size()];
    }
    return options;
  }

  void showOptions(const analysis::TimeCourseOptions& options) {
    const std::array signal_blockers{QSignalBlocker(aoi_box_), QSignalBlocker(origin_box_), QSignalBlocker(bin_box_),
                                     QSignalBlocker(span_box_)};
    if (options.aoi) appendIfAbsent(selectors_, *options.aoi);
    aoi_box_->clear();
    aoi_box_->addItems(getLevelLabels());
    for (const analysis::AoiSelector& selector : selectors_)
      aoi_box_->addItem("Only " + toQString(selector.formatLabel()));
    aoi_box_->setCurrentIndex(static_cast<int>(
        options.aoi ? std::ssize(analysis::kLevels) + (std::ranges::find(selectors_, *options.aoi) - selectors_.begin())
                    : std::to_underlying(options.level)));
    origin_box_->setCurrentIndex(std::to_underlying(options.origin));
    bin_box_->setValue(options.bin_ms);
    span_box_->setValue(options.span_ms.value_or(0));
    pupil_options_ = options.pupil;
  }

  void refreshContent() override {
    showOptions(getAnalysis()->getOptions().time_course);
    aoi_box_->setVisible(!isPupil());
    pupil_button_->setVisible(isPupil());
    setCaption(isPupil() ? "The change of pupil size from each trial's baseline, averaged over each subject's trials "
                           "and then over subjects."
                         : "The proportion of fixation time on each AOI, averaged over each subject's trials and then "
                           "over subjects.");
    if (!hasSessions()) return cancelComputation(isAnalysisComplete() ? getEmptyMessage(*getAnalysis()) : "");
    const auto compute_result = [source_analysis = getAnalysis(), is_pupil = isPupil(),
                                 show_subjects = subjects_box_->isChecked()](const Progress& progress) {
      Chart chart = (is_pupil ? computePupilChart : computeLookChart)(*source_analysis, progress, show_subjects);
      return TimeCourseResult{
          {is_pupil ? "pupil" : "looks", chart.figure, std::make_shared<const Table>(std::move(chart.table))},
          std::move(chart.warnings),
          analysis::listAoiSelectors(source_analysis->getSelection())};
    };
    startComputation("Computing the time course", compute_result,
                     [this](const TimeCourseResult& result) { showResult(result); });
  }

  void showResult(const TimeCourseResult& result) {
    if (selectors_ != result.selectors) {
      const analysis::TimeCourseOptions options = readOptions();
      selectors_ = result.selectors;
      showOptions(options);
    }
    view_->setFigure(result.content.figure,
                     isPupil() ? "No trial has a pupil size for this choice. It takes a recording with samples."
                               : "No trial has looks for this choice. It takes AOIs, and fixations with durations.");
    warning_label_->setText(toQString(joinText(result.warnings, "  ")));
    warning_label_->setVisible(!result.warnings.empty());
    setExportable(result.content);
  }

  void showMessage(const QString& message) override {
    view_->showMessage(message);
    warning_label_->hide();
  }

  void editPupilOptions() {
    const auto options = promptForPupilOptions(this, pupil_options_);
    if (!options) return;
    pupil_options_ = *options;
    set_options_(readOptions());
  }

  void exportTrials() {
    const analysis::TableDefinition* table = isPupil() ? &analysis::kPupilTable : &analysis::kLookTable;
    const auto write_table = [table, source_analysis = getAnalysis()](const ByteSink& sink, const Progress& progress) {
      CsvWriter csv(sink);
      table->write(*source_analysis, csv, progress);
      csv.flush();
    };
    getActionJobs().saveFile(promptForSavePath(this, toQString(table->name), "csv"), write_table);
  }

  TimeCourseCallback set_options_;
  std::vector<analysis::AoiSelector> selectors_;  // The entries of `aoi_box_` after the levels.
  analysis::PupilOptions pupil_options_;
  QButtonGroup* kind_group_;
  QComboBox* aoi_box_;
  QComboBox* origin_box_;
  QDoubleSpinBox* bin_box_;
  QDoubleSpinBox* span_box_;
  QCheckBox* subjects_box_;
  QPushButton* pupil_button_ = makeButton("Preprocessing…", [this] { editPupilOptions(); });
  FigureView* view_ = new FigureView;
  QLabel* warning_label_ = makeLabel("", "caption");
};

}  // namespace

Page* makeTimeCoursePage(Jobs& jobs, TimeCourseCallback set_options) {
  return new TimeCoursePage(jobs, std::move(set_options));
}

}  // namespace gazewright::app
