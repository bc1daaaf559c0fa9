#include "app/gui/pages/image_page.h"

#include <QShortcut>

#include "app/gui/pages/empty_message.h"

namespace gazewright::app {
namespace {

QIcon makeSwatchIcon(const DisplayedViewer& viewer) {
  QPixmap pixmap(32, 32);
  pixmap.fill(Qt::transparent);
  QPainter painter(&pixmap);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(viewer.colour);
  const double corner_radius = viewer.is_model ? 2 : 13;
  painter.drawRoundedRect(3, 3, 26, 26, corner_radius, corner_radius);
  return pixmap;
}

}  // namespace

ImagePage::ImagePage(const QString& title, Jobs& jobs, SharedViewState& view_state,
                     SharedViewState::ViewerSelection SharedViewState::* viewer_selection)
    : Page(title, jobs), view_state_(&view_state), viewer_selection_(viewer_selection) {
  QBoxLayout* list_column = makeColumn({{image_list_, 4}}, 2);
  QWidget* side_panel = makePanel(list_column);
  side_panel->setFixedWidth(viewer_selection ? 184 : 140);
  getBodyLayout()->addLayout(makeRow({side_panel, {content_layout_, 1}}), 1);
  image_list_->setToolTip("Page Up and Page Down step through the images");
  connect(image_list_, &QListWidget::currentTextChanged, this, [this](const QString& name) {
    view_state_->image_name = name.toStdString();
    applyViewState();
  });
  for (const auto& [key, step] : {std::pair(Qt::Key_PageUp, -1), std::pair(Qt::Key_PageDown, 1)}) {
    new QShortcut(key, this, [this, step] {
      if (image_list_->item(image_list_->currentRow() + step))
        image_list_->setCurrentRow(image_list_->currentRow() + step);
    });
  }
  if (!viewer_selection) return;
  subject_list_ = new CheckList("subjects", [this] {
    (view_state_->*viewer_selection_).subjects = subject_list_->getCheckedNames();
    makeRedrawCallback()();
  });
  model_list_ = new CheckList("models", [this] {
    (view_state_->*viewer_selection_).models = model_list_->getCheckedNames();
    makeRedrawCallback()();
  });
  addItems(
      list_column,
      {subject_list_->makeHeading("Subjects"), {subject_list_, 5}, makeLabel("Models", "heading"), {model_list_, 2}});
  for (QListWidget* list : std::initializer_list<QListWidget*>{image_list_, subject_list_, model_list_}) {
    list->setIconSize({13, 13});
    list->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  }
}

std::function<void()> ImagePage::makeRedrawCallback() {
  return [this] {
    if (image_list_->currentRow() >= 0) return redrawView();
    if (!isAnalysisComplete()) return cancelComputation("");
    cancelComputation(getAnalysis()->getOptions().selection.filters.empty() ? kNoImagesMessage
                                                                            : getEmptyMessage(*getAnalysis()));
  };
}

void ImagePage::refreshContent() {
  viewers_ = listViewers(*getAnalysis());
  image_list_->setImages(getImageNames());
  if (viewer_selection_) {
    const std::array signal_blockers{QSignalBlocker(subject_list_), QSignalBlocker(model_list_)};
    subject_list_->clear();
    model_list_->clear();
    for (const DisplayedViewer& viewer : viewers_)
      (viewer.is_model ? model_list_ : subject_list_)
          ->addEntry(viewer.name, viewer.label, false)
          ->setIcon(makeSwatchIcon(viewer));
  }
  applyViewState();
}

void ImagePage::showEvent(QShowEvent* /*event*/) {
  if (getAnalysis()) refreshContent();
}

void ImagePage::applyViewState() {
  image_list_->selectImage(toQString(view_state_->image_name));
  if (viewer_selection_ && image_list_->count() > 0) {
    const bool is_single = viewer_selection_ == &SharedViewState::single_viewers;
    std::vector<std::string> default_subjects;
    std::vector<std::string> default_models;
    const ViewSource source{*getAnalysis(), getImageIndex(), viewers_, *view_state_->image_cache};
    if (is_single) {
      for (const CellViewers& cell : source.groupSubjectsByCell())
        default_subjects.push_back(cell.subjects.front().name);
    }
    for (const DisplayedViewer& viewer : viewers_) {
      if (!is_single && !viewer.is_model) default_subjects.push_back(viewer.name);
      if (is_single && viewer.is_model && default_models.empty()) default_models.push_back(viewer.name);
    }
    subject_list_->setCheckedNames((view_state_->*viewer_selection_).subjects.value_or(default_subjects));
    model_list_->setCheckedNames((view_state_->*viewer_selection_).models.value_or(default_models));
  }
  makeRedrawCallback()();
}

DisplayedViewers ImagePage::getCheckedViewers() const {
  if (!viewer_selection_) return viewers_;
  const std::array checked_names{subject_list_->getCheckedNames(), model_list_->getCheckedNames()};
  const auto is_checked = [&](const DisplayedViewer& viewer) {
    return std::ranges::contains(checked_names[viewer.is_model], viewer.name);
  };
  return viewers_ | std::views::filter(is_checked) | std::ranges::to<DisplayedViewers>();
}

void ImagePage::setExportableView(const FigureView* view, std::shared_ptr<const Table> table, bool is_matrix) {
  const QString name_prefix = image_list_->isEnabled() ? pathToQString(getImage().stimulus->path.stem()) + ' ' : "";
  Exportable content{name_prefix + objectName().toLower(), {}, std::move(table), is_matrix};
  if (view->getFigure()) content.capture_figure = [view] { return view->getFigure(); };
  setExportable(std::move(content));
}

}  // namespace gazewright::app
