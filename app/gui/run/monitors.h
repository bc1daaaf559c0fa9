#pragma once

#include <QScreen>
#include <optional>
#include <string>

#include "core/geometry/screen.h"

namespace gazewright::app {

// Returns the last non-primary monitor, or the primary one if there is no other.
[[nodiscard]] QScreen* getDefaultSubjectMonitor();

// Returns the monitor `name`, or the default one if it is empty. Throws an Error that lists the names if there is none.
[[nodiscard]] QScreen* findMonitor(const std::string& name);

// Returns the length in device pixels that Qt has divided by `pixel_ratio` and rounded to `logical_px`. Of several such
// lengths it returns the one divisible by the highest power of two, since monitors have even sizes.
[[nodiscard]] int recoverDeviceLengthPx(int logical_px, double pixel_ratio);

// Returns the size in device pixels, independent of desktop scaling.
[[nodiscard]] Size getMonitorSizePx(const QScreen& monitor);

// Returns `study_geometry` if its resolution matches `monitor`, otherwise an estimate from the reported physical size.
[[nodiscard]] ScreenGeometry estimateScreenGeometry(const QScreen& monitor,
                                                    const std::optional<ScreenGeometry>& study_geometry);

}  // namespace gazewright::app
