#include <QHeaderView>
#include <QShortcut>

#include "analysis/tables/tables.h"
#include "app/controller/study_editor.h"
#include "app/gui/pages/aoi_canvas.h"
#include "app/gui/pages/image_page.h"
#include "app/gui/pages/page_factories.h"
#include "app/gui/widgets/form.h"
#include "app/gui/widgets/table_view.h"

namespace gazewright::app {
namespace {

constexpr std::array kToolHints{
    "Click an AOI to select it; drag it or its handles. A double click adds or removes a polygon's corner. Every edit "
    "is saved at once.",
    "Drag from one corner of the ellipse's bounds to the other.", "Drag from one corner to the other.",
    "Click each corner. Enter or a double click closes the polygon, and Esc gives it up."};

struct AoiAttribute {
  const char* label;
  std::string Aoi::* field;
};
constexpr std::array kAoiAttributes{AoiAttribute{"Class", &Aoi::object_class}, AoiAttribute{"Colour", &Aoi::colour},
                                    AoiAttribute{"Shape", &Aoi::shape}};

class AoiPage final : public ImagePage {
 public:
  AoiPage(Jobs& jobs, SharedViewState& view_state, StudyEditor& editor)
      : ImagePage("AOIs", jobs, view_state), editor_(&editor) {
    QBoxLayout* row = addControlRow();
    tool_group_ = addSegmentedButtons(row, {"Select", "Ellipse", "Rectangle", "Polygon"},
                                      [this] { selectTool(tool_group_->checkedId()); });
    for (const auto [tool_id, key] : std::views::zip(std::views::iota(0), std::string_view("VERP"))) {
      tool_group_->button(tool_id)->setToolTip(QString("Key %1").arg(key));
      new QShortcut(QKeySequence(key), this, [this, tool_id] { selectTool(tool_id); });
    }
    row->addSpacing(12);
    show_fixations_box_ = addCheckBox(row, "Show fixations", false, makeRedrawCallback());
    row->addStretch();
    addUndoButtons(row, editor.getUndoStack());
    row->addWidget(makeExportButton());

    canvas_->setObjectName("canvas");
    table_->setObjectName("measures");
    table_->setFixedHeight(136);
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    addItems(getContentLayout(), {{makeColumn({{canvas_->wrapInScrollArea(), 1}, table_}), 1}, makeForm()});

    canvas_->on_region_drawn = [this](Region region) { addAoi(std::move(region)); };
    canvas_->on_aoi_reshaped = [this](Aoi aoi) {
      applyAoiEdit("reshaping an AOI", canvas_->getSelectedAoi()->name, std::move(aoi));
    };
    canvas_->on_removal_requested = [this] { removeSelectedAoi(); };
    canvas_->on_selection_changed = [this] { showSelection(); };
    connect(table_, &QTableView::clicked, this, [this](const QModelIndex& index) {
      canvas_->selectAoi(std::get<std::string>(table_->getRowCells(index.row())[0].value));
    });
    connect(&editor, &StudyEditor::editsSaved, this, [this] { showAois(); });
    selectTool(0);
  }

 private:
  QWidget* makeForm() {
    auto* panel = new QWidget;
    panel->setFixedWidth(204);
    auto* form = new Form(panel);
    form->setContentsMargins(4, 0, 0, 0);
    form->setHorizontalSpacing(8);
    form->addHeading("Selected AOI");
    form->addEditor("Name", name_edit_);
    connect(name_edit_, &QLineEdit::editingFinished, this, [this] { setAoiAttribute(&Aoi::name, name_edit_->text()); });
    for (auto [box, attribute] : std::views::zip(attribute_boxes_, kAoiAttributes)) {
      box = form->addEditor(attribute.label, makeEditableComboBox());
      const auto commit_attribute = [this, box, attribute] { setAoiAttribute(attribute.field, box->currentText()); };
      connect(box->lineEdit(), &QLineEdit::editingFinished, this, commit_attribute);
      connect(box, &QComboBox::activated, this, commit_attribute);
    }
    form->addEditor("Angle", angle_box_)->setRange(-180, 180);
    form->addRow(delete_button_);
    form->addHeading("This image");
    form->addRow(copy_button_);
    form->addHeading("The whole study");
    form->addEditor("Margin", margin_box_)->setRange(0, 10);
    margin_box_->setSingleStep(0.25);
    margin_box_->setToolTip("A fixation outside all AOIs counts for the nearest within the margin");
    for (QDoubleSpinBox* box : {angle_box_, margin_box_}) {
      box->setSuffix("°");
      box->setKeyboardTracking(false);
    }
    connect(angle_box_, &QDoubleSpinBox::valueChanged, this, [this](double angle_deg) {
      Aoi aoi = *canvas_->getSelectedAoi();
      std::get<Ellipse>(aoi.region).angle_deg = angle_deg;
      applyAoiEdit("turning an AOI", aoi.name, aoi);
    });
    connect(margin_box_, &QDoubleSpinBox::valueChanged, this, [this](double margin_deg) {
      runOrShowError(this, [&] { editor_->applyEdit("setting the margin", setAoiMargin(margin_deg)); });
    });
    return panel;
  }

  void selectTool(int tool_id) {
    tool_group_->button(tool_id)->setChecked(true);
    canvas_->setTool(static_cast<AoiCanvas::Tool>(tool_id));
    setCaption(kToolHints[tool_id]);
  }

  void redrawView() override {
    const auto compute_scene = [show_fixations = show_fixations_box_->isChecked()](const ViewSource& source,
                                                                                   const Progress&) {
      return std::pair(show_fixations ? makeFixationScene(source) : source.makeEmptyScene(),
                       std::make_shared<const Table>(
                           analysis::summariseAois(source.analysis.getImages()[source.image_index].coded)));
    };
    computeView(compute_scene, [this](std::pair<Scene, std::shared_ptr<const Table>> result) {
      const analysis::ViewedImage& image = getImage();
      const bool is_same_image = std::exchange(image_name_, image.stimulus->getName()) == image.stimulus->getName();
      px_per_degree_ = image.px_per_degree;
      canvas_->setBackgroundScene(std::move(result.first));
      table_->showTable(result.second);
      if (!is_same_image || !editor_->isBusy()) showAois();
      setExportableView(canvas_, result.second);
    });
  }

  // Reads the AOIs from `editor_`, whose study is newer than the analysis's.
  void showAois() {
    const Study& study = *editor_->getStudy();
    const auto stimulus = study.stimuli.find(image_name_);
    if (stimulus == study.stimuli.end()) return;
    const QSignalBlocker signal_blocker(margin_box_);
    margin_box_->setValue(study.settings.analysis.aoi_margin_deg);
    margin_box_->setEnabled(px_per_degree_ || margin_box_->value() > 0);
    canvas_->setAois(stimulus->second.aois, getMarginPx());
    showSelection();
  }

  void showSelection() {
    const Aoi* aoi = canvas_->getSelectedAoi();
    // Preserve uncommitted text while the same AOI stays selected.
    const bool is_same_aoi = std::exchange(form_aoi_name_, aoi ? aoi->name : "") == (aoi ? aoi->name : "");
    const auto set_text = [&](QLineEdit* line_edit, const std::string& text) {
      if (!is_same_aoi || !line_edit->isModified()) line_edit->setText(toQString(text));
    };
    set_text(name_edit_, form_aoi_name_);
    for (const auto& [box, attribute] : std::views::zip(attribute_boxes_, kAoiAttributes)) {
      if (aoi && (!box->lineEdit()->isModified() || !is_same_aoi)) {
        box->clear();
        box->addItems(toQStringList(listAoiValues(*editor_->getStudy(), attribute.field)));
      }
      set_text(box->lineEdit(), aoi ? aoi->*attribute.field : "");
      box->setEnabled(aoi != nullptr);
    }
    const auto* ellipse = aoi ? std::get_if<Ellipse>(&aoi->region) : nullptr;
    const QSignalBlocker signal_blocker(angle_box_);
    angle_box_->setValue(ellipse ? ellipse->angle_deg : 0);
    angle_box_->setEnabled(ellipse != nullptr);
    name_edit_->setEnabled(aoi != nullptr);
    delete_button_->setEnabled(aoi != nullptr);
    copy_button_->setEnabled(canvas_->getScene() && !canvas_->getAois().empty());
    table_->clearSelection();
    for (int row = 0; aoi && row < table_->model()->rowCount(); ++row) {
      if (table_->getRowCells(row)[0] == Cell(aoi->name)) table_->selectRow(row);
    }
  }

  void setAoiAttribute(std::string Aoi::* field, const QString& text) {
    for (QLineEdit* line_edit : findChildren<QLineEdit*>()) line_edit->setModified(false);
    if (!canvas_->getSelectedAoi() || canvas_->getSelectedAoi()->*field == text.trimmed().toStdString()) return;
    Aoi aoi = *canvas_->getSelectedAoi();
    aoi.*field = text.trimmed().toStdString();
    // Reset the text first: an error dialog takes the focus, which would re-enter this function.
    name_edit_->setText(toQString(canvas_->getSelectedAoi()->name));
    applyAoiEdit("describing an AOI", canvas_->getSelectedAoi()->name, std::move(aoi));
  }

  void addAoi(Region region) {
    const std::string name = makeUniqueAoiName(canvas_->getAois());
    selectTool(0);
    applyAoiEdit("drawing an AOI", name, Aoi{.name = name, .region = std::move(region)});
  }

  void removeSelectedAoi() { applyAoiEdit("deleting an AOI", canvas_->getSelectedAoi()->name, std::nullopt); }

  // Replaces the AOI `name` with `aoi`, or deletes it for nullopt. Updates the canvas now and saves asynchronously.
  void applyAoiEdit(const QString& undo_text, const std::string& name, const std::optional<Aoi>& aoi) {
    std::vector<Aoi> aois = canvas_->getAois();
    upsertOrRemoveAoi(aois, name, aoi);
    if (!runOrShowError(this, [&] { validateAois(aois); })) return;
    editor_->applyEdit(undo_text, changeAoi(image_name_, name, aoi));
    canvas_->setAois(std::move(aois), getMarginPx());
    canvas_->selectAoi(aoi ? aoi->name : "");
  }

  void copyAoisToImages() {
    // Copy the state first: reloading the study while the dialog is open clears the canvas.
    const auto study = editor_->getStudy();
    const Size size_px = study->stimuli.at(image_name_).size_px;
    const std::vector<Aoi> all_aois = canvas_->getAois();
    const std::vector<Aoi> selected_aois =
        canvas_->getSelectedAoi() ? std::vector{*canvas_->getSelectedAoi()} : std::vector<Aoi>();
    QDialog dialog(this);
    auto* form = new Form;
    form->addRow(makeLabel("They are stretched to each image's size, and replace AOIs of the same names.", "caption"));
    bool only_selected = !selected_aois.empty();
    form->addBoolField("Only the selected AOI", only_selected)->setEnabled(only_selected);
    auto* target_list = new CheckList("targets");
    auto names = study->stimuli | std::views::keys | std::ranges::to<std::vector>();
    std::ranges::sort(names, isNaturalLess);
    for (const std::string& name : names) {
      if (name != image_name_ && !study->stimuli.at(name).is_missing)
        target_list->addEntry(name, toQString(name), false);
    }
    form->addRow(target_list->makeHeading("To these images"));
    form->addRow(target_list);
    const bool is_accepted = execDialog(dialog, "Copy AOIs", form, "Copy", [&] {
      if (target_list->getCheckedNames().empty()) throw Error("Select at least one target image.");
    });
    if (!is_accepted) return;
    editor_->applyEdit("copying AOIs",
                       copyAois(only_selected ? selected_aois : all_aois, size_px, target_list->getCheckedNames()));
  }

  [[nodiscard]] double getMarginPx() const { return margin_box_->value() * px_per_degree_.value_or(0); }

  // The canvas stays editable while only the measures of the current image are pending.
  void showMessage(const QString& message) override {
    table_->setPlaceholder(message);
    table_->setTable({});
    if (isVisible() && getImageIndex() < getAnalysis()->getImages().size() &&
        getImage().stimulus->getName() == image_name_)
      return;
    image_name_.clear();
    canvas_->showMessage(message);
    showSelection();
  }

  StudyEditor* editor_;
  std::string image_name_;  // The image on the canvas.
  std::string form_aoi_name_;
  std::optional<double> px_per_degree_;
  QButtonGroup* tool_group_;
  QCheckBox* show_fixations_box_;
  AoiCanvas* canvas_ = new AoiCanvas;
  TableView* table_ = new TableView;
  QLineEdit* name_edit_ = new QLineEdit;
  std::array<QComboBox*, kAoiAttributes.size()> attribute_boxes_{};
  QDoubleSpinBox* angle_box_ = new QDoubleSpinBox;
  QDoubleSpinBox* margin_box_ = new QDoubleSpinBox;
  QPushButton* delete_button_ = makeButton("Delete", [this] { removeSelectedAoi(); });
  QPushButton* copy_button_ = makeButton("Copy AOIs to…", [this] { copyAoisToImages(); });
};

}  // namespace

Page* makeAoiPage(Jobs& jobs, SharedViewState& view_state, StudyEditor& editor) {
  return new AoiPage(jobs, view_state, editor);
}

}  // namespace gazewright::app
