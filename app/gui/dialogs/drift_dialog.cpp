#include <QMouseEvent>

#include "app/gui/dialogs/workspace_dialogs.h"
#include "app/gui/widgets/figure_view.h"
#include "app/gui/widgets/form.h"

namespace gazewright::app {
namespace {

class DriftCorrectionView final : public SceneView {
 public:
  std::function<void(QPointF offset_px)> on_dragged;

 private:
  void mousePressEvent(QMouseEvent* event) override {
    last_position_ = event->position();
    if (event->button() != Qt::LeftButton) SceneView::mousePressEvent(event);
  }

  void mouseMoveEvent(QMouseEvent* event) override {
    if (!event->buttons().testFlag(Qt::LeftButton) || !findPanelFrame()) return SceneView::mouseMoveEvent(event);
    on_dragged((event->position() - std::exchange(last_position_, event->position())) /
               findPanelFrame()->view_from_image.m11());
  }

  QPointF last_position_;
};

}  // namespace

std::optional<TrialCorrection> promptForDriftCorrection(QWidget* parent, const QString& title, const Scene& scene,
                                                        TrialCorrection correction) {
  QDialog dialog(parent);
  auto* view = new DriftCorrectionView;
  view->setCursor(Qt::SizeAllCursor);
  auto* row = new QHBoxLayout;
  QLabel* caption =
      makeLabel("Drag the scanpath to where it belongs. The recording stays as it is, and the shift can be taken back.",
                "caption");
  QBoxLayout* column = makeColumn({caption, {view->wrapInScrollArea(), 1}, row});
  const auto add_form = [row](int stretch = 0) {
    auto* new_form = new Form;
    row->addLayout(new_form, stretch);
    return new_form;
  };
  const Form::Range range{-5000, 5000, " px", 1};
  const std::array offset_boxes{add_form()->addNumberField("Right", correction.shift_px.x, range),
                                add_form()->addNumberField("Down", correction.shift_px.y, range)};
  add_form(1)->addTextField("Reason", correction.reason);
  const auto update_scene = [&, initial_shift_px = correction.shift_px] {
    Scene shifted_scene = scene;
    for (Fixation& fixation : shifted_scene.panels[0].paths[0].path.fixations)
      fixation.position_px += correction.shift_px - initial_shift_px;
    view->setScene(std::move(shifted_scene));
  };
  for (QDoubleSpinBox* box : offset_boxes) {
    box->setSingleStep(1);
    QObject::connect(box, &QDoubleSpinBox::valueChanged, view, update_scene);
  }
  view->on_dragged = [&](QPointF offset_px) {
    offset_boxes[0]->setValue(offset_boxes[0]->value() + offset_px.x());
    offset_boxes[1]->setValue(offset_boxes[1]->value() + offset_px.y());
  };
  update_scene();
  dialog.resize(QSize(980, 680).boundedTo(parent->window()->size()));
  const bool is_accepted = execDialog(dialog, title, column, "Apply", [&] { correction.validate(); });
  return is_accepted ? std::optional(correction) : std::nullopt;
}

}  // namespace gazewright::app
