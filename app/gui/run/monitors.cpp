#include "app/gui/run/monitors.h"

#include <QGuiApplication>
#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>
#include <utility>

#include "core/base/error.h"

namespace gazewright::app {

QScreen* getDefaultSubjectMonitor() { return QGuiApplication::screens().back(); }

QScreen* findMonitor(const std::string& name) {
  if (name.empty()) return getDefaultSubjectMonitor();
  QStringList names;
  for (QScreen* monitor : QGuiApplication::screens()) {
    if (monitor->name().toStdString() == name) return monitor;
    names.append(monitor->name());
  }
  throw Error("monitor is \"{}\", expected one of: {}", name, names.join(", ").toStdString());
}

int recoverDeviceLengthPx(int logical_px, double pixel_ratio) {
  const int nearest_px = qRound(logical_px * pixel_ratio);
  const int radius_px = static_cast<int>(std::ceil(pixel_ratio));
  // The same expression as in Qt, so that a tie is rounded in the same direction.
  const auto is_candidate = [&](int px) { return px > 0 && qRound(px * (1 / pixel_ratio)) == logical_px; };
  return std::ranges::max(std::views::iota(nearest_px - radius_px, nearest_px + radius_px + 1), {}, [&](int px) {
    return std::pair(is_candidate(px) ? std::countr_zero(static_cast<unsigned>(px)) : -1, -std::abs(px - nearest_px));
  });
}

Size getMonitorSizePx(const QScreen& monitor) {
  return {recoverDeviceLengthPx(monitor.size().width(), monitor.devicePixelRatio()),
          recoverDeviceLengthPx(monitor.size().height(), monitor.devicePixelRatio())};
}

ScreenGeometry estimateScreenGeometry(const QScreen& monitor, const std::optional<ScreenGeometry>& study_geometry) {
  ScreenGeometry geometry = study_geometry.value_or(ScreenGeometry());
  const Size size_px = getMonitorSizePx(monitor);
  if (study_geometry && study_geometry->size_px == size_px) return geometry;
  geometry.size_px = size_px;
  // Projectors and adapters report a zero or invalid physical size.
  constexpr double kMinPlausibleWidthMm = 150;
  if (monitor.physicalSize().width() >= kMinPlausibleWidthMm)
    geometry.width_mm = std::round(monitor.physicalSize().width());
  geometry.height_mm = std::round(geometry.width_mm * size_px.height / size_px.width);
  return geometry;
}

}  // namespace gazewright::app
