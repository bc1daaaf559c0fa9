#include <QFileDialog>
#include <QScreen>
#include <QScrollArea>
#include <QTabWidget>

#include <format>
#include <ranges>
#include "app/controller/status_messages.h"
#include "app/gui/dialogs/file_drop.h"
#include "app/gui/dialogs/mapping_editor.h"
#include "app/gui/dialogs/screen_fields.h"
#include "app/gui/dialogs/study_dialogs.h"
#include "app/gui/dialogs/trial_preview.h"
#include "app/gui/widgets/table_view.h"

namespace gazewright::app {
namespace {

void showLines(QLabel* label, std::vector<std::string> lines, std::string_view prefix) {
  for (std::string& line : lines) line = std::format("{}{}.", prefix, line);
  label->setText(toQStringList(truncateLines(lines, 4)).join('\n'));
  label->setVisible(!lines.empty());
}

// Returns a row for each assignment of the mapping, and then for each column that the import ignores.
Table makeMappingTable(const ImportPreview& preview) {
  Table table({"read as", "column or value"});
  for (const auto& [key, value] : preview.mapping) table.addRow({key, value});
  for (const std::string& column : preview.unused_columns) table.addRow({"not used", column});
  return table;
}

QString formatMappingSummary(const ImportPreview& preview) {
  constexpr std::size_t kMaxColumnCount = 8;
  std::string text =
      preview.mapping.empty() ? "" : std::format("Read as: {}.", formatColumnAssignments(preview.mapping));
  if (!preview.unused_columns.empty()) {
    const std::size_t count = preview.unused_columns.size();
    text += std::format(
        "\nNot used: {}{}.", joinText(preview.unused_columns | std::views::take(kMaxColumnCount), ", "),
        count > kMaxColumnCount ? std::format(" and {} more, listed under Mapping", count - kMaxColumnCount) : "");
  }
  return toQString(text).trimmed();
}

class ImportDialog final : public QDialog {
 public:
  ImportDialog(ImportRequest request, Jobs& jobs, QWidget* parent);

  [[nodiscard]] const ImportRequest& getRequest() const { return request_; }

 private:
  QWidget* makeOptionsPanel();
  QLayout* makePreviewLayout();
  void addPaths(const std::vector<Path>& paths);
  void schedulePreview();
  void startPreviewJob();
  void showPreview(const std::shared_ptr<const ImportPreview>& preview);

  ImportRequest request_;
  Jobs* jobs_;
  Jobs::Handle preview_job_;
  QTimer debounce_timer_;  // Delays rereading the files until typing stops.
  Form* form_ = new Form(new QWidget);
  int first_recording_row_ = 0;
  std::vector<QDoubleSpinBox*> screen_boxes_;
  TableView* file_table_ = new TableView;
  QTabWidget* tabs_ = new QTabWidget;
  TrialPreview* trial_preview_ = new TrialPreview;
  QSpinBox* trial_number_box_ = new QSpinBox;
  QLabel* trial_caption_ = makeLabel("", "caption");
  MappingEditor* mapping_editor_ =
      new MappingEditor(request_.options.read_options.mapping, [this] { schedulePreview(); });
  TableView* mapping_table_ = new TableView;
  QLabel* mapping_label_ = makeLabel("", "caption");
  QListWidget* message_list_ = new QListWidget;
  QLabel* errors_label_ = makeLabel("", "warning");
  QLabel* warnings_label_ = makeLabel("", "caption");
  QPushButton* import_button_ = nullptr;
};

ImportDialog::ImportDialog(ImportRequest request, Jobs& jobs, QWidget* parent)
    : QDialog(parent), request_(std::move(request)), jobs_(&jobs) {
  QBoxLayout* columns = makeRow({makeOptionsPanel(), {makePreviewLayout(), 1}}, 20);
  import_button_ = layoutDialog(*this, "Import", columns, "Import", [this] {
    if (request_.study_directory.empty()) throw Error("A study directory is required.");
  });
  resize(QSize(1280, 800).boundedTo(screen()->availableSize()));
  acceptDroppedFiles(*this, [this](const std::vector<Path>& paths) { addPaths(paths); });
  debounce_timer_.setSingleShot(true);
  debounce_timer_.setInterval(250);
  connect(&debounce_timer_, &QTimer::timeout, this, &ImportDialog::startPreviewJob);
  showPreview(std::make_shared<const ImportPreview>());
  startPreviewJob();
}

QWidget* ImportDialog::makeOptionsPanel() {
  QWidget* panel = form_->parentWidget();
  form_->setContentsMargins(0, 0, 8, 0);
  form_->setVerticalSpacing(4);
  ImportOptions& options = request_.options;
  form_->addDirectoryField("Into the study", request_.study_directory, "A study, or an empty folder");
  form_->addNumberField("Pixels per degree", options.px_per_degree, {0, 2000, "", 2}, "as images.csv says");
  first_recording_row_ = form_->rowCount();
  screen_boxes_.append_range(addScreenResolutionFields(*form_, options.screen.width_px, options.screen.height_px));
  screen_boxes_.append_range(addScreenDimensionFields(*form_, options.screen));
  form_->addHeading("Gaze");
  form_->addTextField("Subject", options.subject)->setPlaceholderText("as each file says, or is named");
  form_->addEnumField("Eye", options.eye, kEyes)->setToolTip("The default for analysis. Both eyes are stored");
  form_->addEnumField("Fixations", options.fixation_source, kFixationSources)
      ->setItemText(0, "ours if there are samples");
  form_->addHeading("Trials and images");
  form_->addTextField("Start message", options.read_options.trial_start_pattern)
      ->setPlaceholderText("the file's own trials");
  form_->addTextField("End message", options.read_options.trial_end_pattern)
      ->setPlaceholderText("a regular expression");
  form_->addTextField("Image message", options.read_options.image_message_pattern)
      ->setPlaceholderText("such as: show (.+)");
  form_->addTextField("Image variable", options.read_options.image_variable);
  form_->addDirectoryField("Folder of images", options.image_directory, "The folder of images");
  form_->addEnumField("Place on the screen", options.placement_mode, kImagePlacementModes)
      ->setItemText(0, "as the file says");
  form_->addBoolField("Go on without missing images", options.allow_missing_images);

  for (QLineEdit* line_edit : panel->findChildren<QLineEdit*>()) {
    line_edit->setMinimumWidth(0);
    if (line_edit->parent() == panel) connect(line_edit, &QLineEdit::textChanged, this, &ImportDialog::schedulePreview);
  }
  for (auto* box : panel->findChildren<QDoubleSpinBox*>())
    connect(box, &QDoubleSpinBox::valueChanged, this, &ImportDialog::schedulePreview);
  for (auto* box : panel->findChildren<QComboBox*>())
    connect(box, &QComboBox::currentIndexChanged, this, &ImportDialog::schedulePreview);
  for (auto* box : panel->findChildren<QCheckBox*>())
    connect(box, &QCheckBox::toggled, this, &ImportDialog::schedulePreview);
  auto* scroll_area = new QScrollArea;
  scroll_area->setWidget(panel);
  scroll_area->setWidgetResizable(true);
  scroll_area->setFrameShape(QFrame::NoFrame);
  scroll_area->setFixedWidth(std::max(450, panel->minimumSizeHint().width() + 20));
  return scroll_area;
}

QLayout* ImportDialog::makePreviewLayout() {
  const auto add_files = [this] {
    std::vector<Path> paths;
    for (const QString& file : QFileDialog::getOpenFileNames(this, "Recordings"))
      paths.emplace_back(file.toStdString());
    addPaths(paths);
  };
  const auto add_directory = [this] {
    const QString directory = QFileDialog::getExistingDirectory(this, "A dataset, or a folder of recordings");
    if (!directory.isEmpty()) addPaths({directory.toStdString()});
  };
  const auto clear_paths = [this] {
    request_.paths.clear();
    schedulePreview();
  };
  QBoxLayout* button_row = makeRow({makeButton("Add files…", add_files), makeButton("Add a folder…", add_directory),
                                    makeButton("Clear", clear_paths), kStretch});
  file_table_->setFixedHeight(132);
  file_table_->setPlaceholder(
      "Drop EyeLink, Tobii, SMI, Gazepoint or BIDS files here, or any table, or a dataset folder.");

  auto* page = new QWidget;
  page->setLayout(makeColumn({{trial_preview_, 1}, makeRow({{trial_caption_, 1}, trial_number_box_})}));
  trial_number_box_->setRange(1, 1);
  connect(trial_number_box_, &QSpinBox::valueChanged, this, &ImportDialog::schedulePreview);
  tabs_->addTab(page, "Preview");
  tabs_->addTab(mapping_editor_, "Columns");
  tabs_->addTab(mapping_table_, "Mapping");
  mapping_label_->setObjectName("Mapping summary");
  tabs_->addTab(message_list_, "Messages");
  errors_label_->setObjectName("Problems");
  return makeColumn({button_row, file_table_, {tabs_, 1}, mapping_label_, errors_label_, warnings_label_});
}

void ImportDialog::addPaths(const std::vector<Path>& paths) {
  request_.paths.append_range(paths);
  schedulePreview();
}

void ImportDialog::schedulePreview() {
  preview_job_.reset();
  import_button_->setEnabled(false);
  debounce_timer_.start();
}

void ImportDialog::startPreviewJob() {
  const auto compute_preview = [import_request = request_,
                                trial_index = trial_number_box_->value() - 1](const Progress& progress) {
    return std::make_shared<const ImportPreview>(previewImport(import_request.study_directory, import_request.paths,
                                                               import_request.options, trial_index, progress));
  };
  if (!request_.paths.empty()) trial_caption_->setText("Reading…");
  preview_job_ = jobs_->startJob(
      "Reading the recordings", compute_preview, [this](const auto& preview) { showPreview(preview); },
      [this](const QString& error) { showError(this, error); });
}

void ImportDialog::showPreview(const std::shared_ptr<const ImportPreview>& preview) {
  file_table_->setTable(preview->files);
  trial_preview_->setPreview(preview);
  trial_caption_->setText(toQString(preview->trial_caption));
  const QSignalBlocker signal_blocker(trial_number_box_);
  trial_number_box_->setMaximum(std::max(1, static_cast<int>(preview->trial_count)));
  trial_number_box_->setSuffix(QString(" of %1").arg(preview->trial_count));
  trial_number_box_->setVisible(preview->trial_count > 1);
  if (preview->table) mapping_editor_->setTable(*preview->table);
  const bool is_new_table = preview->table && !tabs_->isTabVisible(tabs_->indexOf(mapping_editor_));
  tabs_->setTabVisible(tabs_->indexOf(mapping_editor_), preview->table.has_value());
  if (is_new_table) tabs_->setCurrentWidget(mapping_editor_);
  mapping_table_->setTable(makeMappingTable(*preview));
  tabs_->setTabVisible(tabs_->indexOf(mapping_table_), !mapping_table_->getTable().rows.empty());
  mapping_label_->setText(formatMappingSummary(*preview));
  mapping_label_->setVisible(!mapping_label_->text().isEmpty());
  message_list_->clear();
  message_list_->addItems(toQStringList(preview->messages));
  tabs_->setTabVisible(tabs_->indexOf(message_list_), !preview->messages.empty());

  auto set_placeholders = [box = screen_boxes_.begin()](auto... file_values) mutable {
    ((*box++)->setSpecialValueText(file_values ? QString("%1, as the file says").arg(*file_values)
                                               : kAbsentScreenValue),
     ...);
  };
  const PartialScreenGeometry& file_screen = preview->screen;
  set_placeholders(file_screen.width_px, file_screen.height_px, file_screen.width_mm, file_screen.height_mm,
                   file_screen.distance_mm);
  form_->setRowVisible(first_recording_row_ - 1, preview->has_datasets);
  for (int row = first_recording_row_; row < form_->rowCount(); ++row)
    form_->setRowVisible(row, preview->has_recordings);
  showLines(errors_label_, preview->errors, "Not ready: ");
  showLines(warnings_label_, preview->warnings, "Note: ");
  import_button_->setEnabled(!preview->files.rows.empty() && preview->errors.empty());
}

}  // namespace

std::optional<ImportRequest> promptForImport(QWidget* parent, Jobs& jobs, ImportRequest request) {
  ImportDialog dialog(std::move(request), jobs, parent);
  return dialog.exec() == QDialog::Accepted ? std::optional(dialog.getRequest()) : std::nullopt;
}

}  // namespace gazewright::app
