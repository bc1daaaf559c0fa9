#include "app/gui/pages/aoi_canvas.h"

#include <QMouseEvent>
#include <QPainterPath>

#include "core/storage/images.h"

namespace gazewright::app {
namespace {

constexpr double kHandleRadiusPx = 4;

}  // namespace

void AoiCanvas::setBackgroundScene(Scene scene) {
  if (scene.pyramid != background_scene_.pyramid) cancelGesture();
  background_scene_ = std::move(scene);
}

void AoiCanvas::setAois(std::vector<Aoi> aois, double margin_px) {
  aois_ = std::move(aois);
  margin_px_ = margin_px;
  if (!background_scene_.pyramid) return;
  Scene display_scene = background_scene_;
  display_scene.aois.clear();
  for (const Aoi& aoi : aois_) display_scene.aois.emplace_back(aoi, getImageSize());
  setScene(std::move(display_scene));
}

void AoiCanvas::setTool(Tool tool) {
  tool_ = tool;
  cancelGesture();
  setCursor(tool == Tool::Select ? Qt::ArrowCursor : Qt::CrossCursor);
}

void AoiCanvas::selectAoi(const std::string& name) {
  selected_name_ = name;
  update();
  on_selection_changed();
}

const Aoi* AoiCanvas::getSelectedAoi() const {
  const auto found = std::ranges::find(aois_, selected_name_, &Aoi::name);
  return found == aois_.end() || !getScene() ? nullptr : &*found;
}

void AoiCanvas::cancelGesture() {
  press_position_px_.reset();
  drag_.reset();
  draft_region_.reset();
  draft_corners_.clear();
  update();
}

Size AoiCanvas::getImageSize() const { return core::getImageSize(background_scene_.pyramid->levels.front()); }

Point AoiCanvas::mapToImage(const QMouseEvent& event) const {
  const QPointF position_px = findPanelFrame()->view_from_image.inverted().map(event.position());
  const auto clamp_and_round = [](double value, int size_px) {
    return std::round(10 * std::clamp(value, -0.5, size_px - 0.5)) / 10;
  };
  return {clamp_and_round(position_px.x(), getImageSize().width),
          clamp_and_round(position_px.y(), getImageSize().height)};
}

double AoiCanvas::getHitRadiusPx() const { return 2 * kHandleRadiusPx / findPanelFrame()->view_from_image.m11(); }

std::vector<DragHandle> AoiCanvas::getHandles() const {
  const Aoi* const aoi = getSelectedAoi();
  if (!aoi || tool_ != Tool::Select) return {};
  return listDragHandles(draft_region_ ? *draft_region_ : aoi->region);
}

Region AoiCanvas::computeDraggedRegion(Point position_px) const {
  if (drag_) return dragRegion(initial_region_, *drag_, position_px);
  if (tool_ == Tool::Rectangle) return makeBoxFromCorners(*press_position_px_, position_px);
  return makeEllipseFromCorners(*press_position_px_, position_px);
}

void AoiCanvas::mousePressEvent(QMouseEvent* event) {
  if (!findPanelFrame() || event->button() != Qt::LeftButton) return SceneView::mousePressEvent(event);
  const Point position_px = mapToImage(*event);
  if (tool_ == Tool::Polygon) {
    if (draft_corners_.size() > 2 && distance(position_px, draft_corners_.front()) < getHitRadiusPx())
      return finishPolygon();
    draft_corners_.push_back(position_px);
    return mouseMoveEvent(event);
  }
  if (tool_ == Tool::Select) {
    for (const DragHandle& handle : getHandles()) {
      if (distance(handle.position_px, position_px) < getHitRadiusPx()) drag_ = handle;
    }
    if (!drag_) {
      const auto aoi_index = findAoiIndex(aois_, position_px, getHitRadiusPx() / 2);
      selectAoi(aoi_index ? aois_[*aoi_index].name : "");
      if (!aoi_index) return SceneView::mousePressEvent(event);
      drag_ = DragHandle{position_px};
    }
    initial_region_ = getSelectedAoi()->region;
  }
  press_position_px_ = position_px;
}

void AoiCanvas::mouseMoveEvent(QMouseEvent* event) {
  SceneView::mouseMoveEvent(event);
  if (!findPanelFrame()) return;
  const Point position_px = mapToImage(*event);
  if (!draft_corners_.empty()) {
    std::get<Polygon>(draft_region_.emplace(Polygon{draft_corners_})).vertices.push_back(position_px);
  } else if (press_position_px_ &&
             (draft_region_ || distance(position_px, *press_position_px_) > getHitRadiusPx() / 2)) {
    draft_region_ = computeDraggedRegion(position_px);
  }
  if (draft_region_) update();
}

void AoiCanvas::mouseReleaseEvent(QMouseEvent* event) {
  SceneView::mouseReleaseEvent(event);
  if (!press_position_px_ || event->button() != Qt::LeftButton) return;
  mouseMoveEvent(event);
  const std::optional<Region> region = draft_region_;
  const bool is_new = !drag_;
  cancelGesture();
  if (region) is_new ? on_region_drawn(*region) : finishReshaping(*region);
}

// Closes the draft polygon. On a selected polygon, removes the clicked corner or inserts one into the nearest edge.
void AoiCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
  if (tool_ == Tool::Polygon) return finishPolygon();
  const auto* polygon = getSelectedAoi() ? std::get_if<Polygon>(&getSelectedAoi()->region) : nullptr;
  if (!polygon || polygon->vertices.empty()) return SceneView::mouseDoubleClickEvent(event);
  if (const auto result = togglePolygonCorner(*polygon, mapToImage(*event), getHitRadiusPx())) finishReshaping(*result);
}

void AoiCanvas::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const Point offset_px{(key == Qt::Key_Right) - (key == Qt::Key_Left) + 0.0,
                        (key == Qt::Key_Down) - (key == Qt::Key_Up) + 0.0};
  if (key == Qt::Key_Escape) {
    cancelGesture();
  } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
    finishPolygon();
  } else if (getSelectedAoi() && (key == Qt::Key_Delete || key == Qt::Key_Backspace)) {
    on_removal_requested();
  } else if (getSelectedAoi() && offset_px != Point()) {
    const double step_px = event->modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1;
    finishReshaping(dragRegion(getSelectedAoi()->region, {}, offset_px * step_px));
  } else {
    SceneView::keyPressEvent(event);
  }
}

void AoiCanvas::finishPolygon() {
  if (draft_corners_.size() < 3) return;
  const Polygon polygon{draft_corners_};
  cancelGesture();
  on_region_drawn(polygon);
}

void AoiCanvas::finishReshaping(Region region) {
  if (!getSelectedAoi()) return;
  Aoi aoi = *getSelectedAoi();
  aoi.region = std::move(region);
  on_aoi_reshaped(std::move(aoi));
}

void AoiCanvas::paintOverlay(QPainter& painter) {
  const auto frame = findPanelFrame();
  const Region* region = draft_region_ ? &*draft_region_ : (getSelectedAoi() ? &getSelectedAoi()->region : nullptr);
  if (!frame || !region) return;
  QPainterPath path;
  for (const QPolygonF& line : AoiOutline({.region = *region}, getImageSize()).lines) {
    path.addPolygon(frame->view_from_image.map(line));
  }
  const QColor fill_colour = applyAlpha(getSeriesColour(4), 70);
  painter.setClipRect(frame->area);
  // The AOI margin: a fixation inside it is assigned to this AOI unless another is nearer.
  if (margin_px_ > 0 && !draft_region_) {
    painter.strokePath(path, QPen(fill_colour, 2 * margin_px_ * frame->view_from_image.m11(), Qt::SolidLine,
                                  Qt::RoundCap, Qt::RoundJoin));
  }
  painter.setBrush(fill_colour);
  painter.setPen(QPen(getSeriesColour(4), 2));
  painter.drawPath(path);
  painter.setClipping(false);
  painter.setBrush(Qt::white);
  painter.setPen(QPen(Palette().foreground, 1));
  for (const DragHandle& handle : getHandles()) {
    const QPointF centre = frame->view_from_image.map(toQPointF(handle.position_px));
    if (frame->area.adjusted(-1, -1, 1, 1).contains(centre))
      painter.drawEllipse(centre, kHandleRadiusPx, kHandleRadiusPx);
  }
}

}  // namespace gazewright::app
