#pragma once

#include "app/charts/scene.h"

// Overlays on a stimulus. Lines are clipped to the panel here, because Qt's SVG generator ignores clip regions.
namespace gazewright::app {

// A label that would overlap another moves down one line, or is omitted if it still does not fit.
void drawAois(QPainter& painter, std::span<const AoiOutline> aois, const PanelFrame& frame);
void drawDiscs(QPainter& painter, const ScanpathLayer& layer, const PanelFrame& frame);
// Marker area is proportional to fixation duration. Square markers and dashed lines distinguish models from subjects.
void drawScanpath(QPainter& painter, const ScanpathLayer& layer, const PanelFrame& frame);
void drawArrow(QPainter& painter, const Arrow& arrow, const PanelFrame& frame);

}  // namespace gazewright::app
