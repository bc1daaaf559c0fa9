#pragma once

#include <QPainter>
#include <optional>
#include <string>

#include "experiment/runner/frame_loop.h"

// Painting shared by the subject window and the operator console. Coordinates are pixels of the subject's screen.
namespace gazewright::app {

void paintSubjectLayer(QPainter& painter, const experiment::ScreenContent& screen, const ScreenGeometry& geometry);

// Returns the first letter or digit of `text` that no installed font has, or nullopt.
[[nodiscard]] std::optional<char32_t> findMissingGlyph(const std::string& text);

// Paints the prompt, the validation errors and, if `screen` requests it, the live eye image.
void paintOperatorLayer(QPainter& painter, const experiment::ScreenContent& screen,
                        const tracker::SourceStatus& source_status, const ScreenGeometry& geometry);

// Paints the camera frame with the detected pupil and glints, scaled to fit `area`.
void paintEye(QPainter& painter, const QRectF& area, const tracker::SourceStatus& source_status);

}  // namespace gazewright::app
