#include "app/gui/run/monitor_fields.h"

#include <QGuiApplication>

#include "app/gui/dialogs/screen_fields.h"
#include "app/gui/run/monitors.h"

namespace gazewright::app {

QComboBox* addMonitorFields(Form& form, ScreenGeometry& geometry, const std::optional<ScreenGeometry>& saved_geometry) {
  form.addHeading("The subject's screen");
  QComboBox* monitor_box = form.addEditor("Monitor", new QComboBox);
  for (const QScreen* monitor : QGuiApplication::screens()) {
    const Size size_px = getMonitorSizePx(*monitor);
    monitor_box->addItem(QString("%1, %2 × %3 px").arg(monitor->name()).arg(size_px.width).arg(size_px.height));
  }
  monitor_box->setCurrentIndex(static_cast<int>(QGuiApplication::screens().indexOf(getDefaultSubjectMonitor())));
  geometry = estimateScreenGeometry(*getSelectedMonitor(*monitor_box), saved_geometry);
  const auto dimension_boxes = addScreenDimensionFields(form, geometry);
  QObject::connect(monitor_box, &QComboBox::currentIndexChanged, monitor_box, [=, &geometry] {
    const ScreenGeometry estimate = estimateScreenGeometry(*getSelectedMonitor(*monitor_box), saved_geometry);
    geometry.size_px = estimate.size_px;
    dimension_boxes[0]->setValue(estimate.width_mm);
    dimension_boxes[1]->setValue(estimate.height_mm);
  });
  return monitor_box;
}

QScreen* getSelectedMonitor(const QComboBox& monitor_box) {
  return QGuiApplication::screens().value(monitor_box.currentIndex(), getDefaultSubjectMonitor());
}

}  // namespace gazewright::app
