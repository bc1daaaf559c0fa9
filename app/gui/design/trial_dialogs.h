#pragma once

#include <QWidget>
#include <optional>
#include <string>
#include <vector>

#include "app/controller/design/design_document.h"
#include "app/controller/design/image_trials.h"

// The modal dialogs of the table of trials. Those that return nothing apply their edit to `document` on accept.
namespace gazewright::app {

// Asks which columns `images` fill. Returns nullopt if the user cancels.
[[nodiscard]] std::optional<ImageTrialsRequest> promptForImageTrials(QWidget* parent, const DesignDocument& document,
                                                                     std::vector<Path> images);

void execAddColumnDialog(QWidget* parent, DesignDocument& document);
void execRenameColumnDialog(QWidget* parent, DesignDocument& document, const std::string& column);
void execAddFactorDialog(QWidget* parent, DesignDocument& document);
void execCounterbalanceDialog(QWidget* parent, DesignDocument& document);

}  // namespace gazewright::app
