#pragma once

#include <QWidget>

#include "app/controller/design/design_document.h"

// The tabs of the Design page that are forms.
namespace gazewright::app {

// The order of the trials, the breaks and the blocks.
[[nodiscard]] QWidget* makeProcedureTab(DesignDocument& document);
// Every text that a subject sees outside the screens of a trial, with a preview.
[[nodiscard]] QWidget* makeTextsTab(DesignDocument& document);
[[nodiscard]] QWidget* makeCalibrationTab(DesignDocument& document);
[[nodiscard]] QWidget* makeCameraTab(DesignDocument& document);
[[nodiscard]] QWidget* makeAnalysisTab(DesignDocument& document);

}  // namespace gazewright::app
