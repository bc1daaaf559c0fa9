#pragma once

#include "app/controller/aoi_editing.h"
#include "app/gui/widgets/figure_view.h"

namespace gazewright::app {

// A scene view for drawing, selecting, moving and reshaping AOIs. It reports edits through callbacks; the owner applies
// them.
class AoiCanvas final : public SceneView {
 public:
  enum class Tool { Select, Ellipse, Rectangle, Polygon };

  // Takes effect at the next `setAois`, whose AOIs replace `scene.aois`.
  void setBackgroundScene(Scene scene);
  void setAois(std::vector<Aoi> aois, double margin_px);
  [[nodiscard]] const std::vector<Aoi>& getAois() const { return aois_; }
  void setTool(Tool tool);
  void selectAoi(const std::string& name);
  // Returns nullptr if no AOI is selected.
  [[nodiscard]] const Aoi* getSelectedAoi() const;

  std::function<void(Region)> on_region_drawn;
  std::function<void(Aoi)> on_aoi_reshaped;
  std::function<void()> on_selection_changed;
  std::function<void()> on_removal_requested;

 private:
  void paintOverlay(QPainter& painter) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

  [[nodiscard]] Size getImageSize() const;
  [[nodiscard]] Point mapToImage(const QMouseEvent& event) const;
  // Returns the maximum distance at which the pointer hits a handle, in image pixels.
  [[nodiscard]] double getHitRadiusPx() const;
  [[nodiscard]] std::vector<DragHandle> getHandles() const;
  [[nodiscard]] Region computeDraggedRegion(Point position_px) const;
  void finishPolygon();
  void finishReshaping(Region region);
  void cancelGesture();

  Scene background_scene_;
  std::vector<Aoi> aois_;
  double margin_px_ = 0;
  Tool tool_ = Tool::Select;
  std::string selected_name_;
  std::optional<Point> press_position_px_;
  std::optional<DragHandle> drag_;
  Region initial_region_;  // Of the dragged AOI.
  std::optional<Region> draft_region_;
  std::vector<Point> draft_corners_;  // Corners of the polygon being drawn.
};

}  // namespace gazewright::app
