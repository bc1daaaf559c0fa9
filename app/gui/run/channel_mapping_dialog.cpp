#include "app/gui/run/channel_mapping_dialog.h"

#include <QGridLayout>
#include <QHeaderView>
#include <algorithm>
#include <array>
#include <chrono>
#include <format>
#include <utility>

#include "app/gui/run/gaze_trace_view.h"
#include "app/gui/widgets/form.h"

namespace gazewright::app {
namespace {

// Returns the mapping that `stream` gets from `assignments`, completed as far as it can be inferred.
std::string completeAssignments(const XdfStream& stream, const std::string& assignments) {
  try {
    return tracker::GazeDecoder(stream, tracker::parseChannelMapping(assignments)).formatMapping();
  } catch (const Error&) {
    return formatColumnAssignments(listXdfAssignments(inferXdfLayout(stream)));
  }
}

}  // namespace

ChannelMappingDialog::ChannelMappingDialog(XdfStream stream, SampleReader read_samples, const std::string& assignments,
                                           const ScreenGeometry& screen, QWidget* parent)
    : QDialog(parent),
      stream_(std::move(stream)),
      read_samples_(std::move(read_samples)),
      screen_(screen),
      value_table_(new QTableWidget(static_cast<int>(stream_.channels.size()), 2)),
      trace_view_(new GazeTraceView(screen.size_px)),
      problem_label_(makeLabel("", "warning")) {
  value_table_->setObjectName("Channel values");
  value_table_->setHorizontalHeaderLabels({"Channel", "Value"});
  value_table_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
  value_table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
  value_table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  value_table_->setSelectionMode(QAbstractItemView::NoSelection);
  value_table_->setMinimumWidth(280);
  for (int row = 0; row < value_table_->rowCount(); ++row) {
    value_table_->setItem(row, 0, new QTableWidgetItem(toQString(stream_.channels[row].label)));
    value_table_->setItem(row, 1, new QTableWidgetItem);
    value_table_->item(row, 1)->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
  }
  problem_label_->setObjectName("Mapping problem");
  QLayout* content = makeColumn(
      {makeLabel(
           "Look at each corner of the subject's screen. The dots must follow, and reach the corners of the outline.",
           "caption"),
       {makeRow({{value_table_, 2}, {trace_view_, 3}}, 12), 1},
       makeEditors(),
       problem_label_},
      10);
  accept_button_ = layoutDialog(*this, "Channels of " + toQString(stream_.name), content, "Use these channels");
  showMapping(completeAssignments(stream_, assignments));
  connect(&timer_, &QTimer::timeout, this, &ChannelMappingDialog::readSamples);
  timer_.start(std::chrono::milliseconds(33));
}

// Each of `choices` has a label as its key.
QComboBox* ChannelMappingDialog::makeChoiceBox(const std::string& key, const std::vector<ColumnAssignment>& choices) {
  auto* box = new QComboBox;
  box->setObjectName(toQString(key));
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(12);
  box->addItem("—", QString());
  for (const auto& [label, value] : choices) box->addItem(toQString(label), toQString(value));
  connect(box, &QComboBox::currentIndexChanged, this, &ChannelMappingDialog::updateDecoder);
  boxes_[key] = box;
  return box;
}

QLayout* ChannelMappingDialog::makeEditors() {
  std::vector<ColumnAssignment> channels;
  channels.reserve(stream_.channels.size());
  for (std::size_t index = 0; index < stream_.channels.size(); ++index)
    channels.push_back(
        {std::format("{}  {}", index + 1, stream_.channels[index].label), formatXdfChannel(stream_, index)});
  using Names = std::pair<const char*, const char*>;
  constexpr std::array kQuantities{Names("X", "x"), Names("Y", "y"), Names("Pupil size", "pupil"),
                                   Names("Validity", "valid")};
  constexpr std::array kEyeRows{Names("Left eye", "left_"), Names("Right eye", "right_"), Names("Both eyes", "")};
  auto* grid = new QGridLayout;
  for (int column = 1; const auto& [title, quantity] : kQuantities) {
    grid->addWidget(makeLabel(title, "heading"), 0, column);
    for (int row = 1; const Names& eye : kEyeRows)
      grid->addWidget(makeChoiceBox(std::string(eye.second) + quantity, channels), row++, column);
    grid->setColumnStretch(column++, 1);
  }
  for (int row = 1; const Names& eye : kEyeRows) grid->addWidget(new QLabel(eye.first), row++, 0);

  const auto add_unit_box = [&](int column, const char* title, const char* key,
                                const std::vector<ColumnAssignment>& choices) {
    grid->addWidget(makeLabel(title, "heading"), 4, column);
    grid->addWidget(makeChoiceBox(key, choices), 5, column);
  };
  add_unit_box(1, "Position unit", "position_unit",
               {{"Pixels", "px"},
                {"Screen, 0 to 1", "fraction"},
                {"Screen, −1 to 1", "norm"},
                {"Screen heights", "height"},
                {"Millimetres", "mm"},
                {"Centimetres", "cm"},
                {"Degrees", "deg"}});
  add_unit_box(2, "Origin", "origin",
               {{"Top left", "top-left"},
                {"Bottom left", "bottom-left"},
                {"Centre, y up", "centre"},
                {"Centre, y down", "centre-y-down"}});
  add_unit_box(3, "Pupil unit", "pupil_unit",
               {{"Arbitrary", "arbitrary"},
                {"Camera pixels", "px"},
                {"Millimetres", "mm"},
                {"Square mm", "mm2"},
                {"EyeLink area", "eyelink_area"},
                {"EyeLink diameter", "eyelink_diameter"}});
  return grid;
}

void ChannelMappingDialog::showMapping(const std::string& assignments) {
  for (const QString& assignment : toQString(assignments).split(", ", Qt::SkipEmptyParts)) {
    const auto box = boxes_.find(assignment.section('=', 0, 0).toStdString());
    if (box == boxes_.end()) {
      other_assignments_ += ',' + assignment.toStdString();
    } else {
      box->second->setCurrentIndex(std::max(0, box->second->findData(assignment.section('=', 1))));
    }
  }
  updateDecoder();
}

std::string ChannelMappingDialog::formatSelection() const {
  // Naming x keeps the decoder from inferring the channels when none is selected.
  std::string assignments = "x=none";
  for (const auto& [key, box] : boxes_) {
    if (box->currentIndex() > 0) assignments += std::format(",{}={}", key, box->currentData().toString().toStdString());
  }
  return assignments + other_assignments_;
}

std::string ChannelMappingDialog::getAssignments() const {
  const std::string assignments = decoder_ ? decoder_->formatMapping() : "";
  return assignments == completeAssignments(stream_, "") ? "" : assignments;
}

void ChannelMappingDialog::updateDecoder() {
  decoder_.reset();
  const ColumnMapping mapping = tracker::parseChannelMapping(formatSelection());
  QString problem;
  if (!mapXdfLayout(stream_, mapping).findXChannel()) {
    problem = "Choose the X and Y channels of at least one eye.";
  } else if (!mapping.position_unit || (!mapping.origin && mapping.position_unit > PositionUnit::Fraction)) {
    problem = "Choose the position unit and the origin.";
  }
  try {
    if (problem.isEmpty()) decoder_.emplace(stream_, mapping);
  } catch (const Error& error) {
    problem = QString("Not usable: %1.").arg(error.what());
  }
  problem_label_->setText(problem);
  problem_label_->setVisible(!decoder_);
  accept_button_->setEnabled(decoder_.has_value());
  trace_view_->clearSamples();
}

void ChannelMappingDialog::readSamples() {
  std::vector<tracker::LslSample> samples;
  try {
    samples = read_samples_();
  } catch (const Error& error) {
    timer_.stop();
    problem_label_->setText(QString("The preview has stopped: %1.").arg(error.what()));
    problem_label_->show();
  }
  if (samples.empty()) return;
  const std::vector<double>& values = samples.back().values;
  for (int row = 0; row < value_table_->rowCount(); ++row)
    value_table_->item(row, 1)->setText(QString::number(values[row], 'g', 5));
  if (decoder_) trace_view_->addSample(decoder_->decodeSample(0, values, screen_));
}

}  // namespace gazewright::app
