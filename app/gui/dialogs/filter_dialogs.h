#pragma once

#include <QWidget>
#include <optional>
#include <string>
#include <vector>

#include "app/controller/variable_choices.h"

// The modal dialogs of the filter bar. Each returns nullopt if the user cancels.
namespace gazewright::app {

// Edits `filter`, which is empty for a new one.
[[nodiscard]] std::optional<analysis::VariableFilter> promptForFilter(QWidget* parent,
                                                                      std::vector<VariableChoice> choices,
                                                                      const analysis::VariableFilter& filter);

// Offers the images of the screen that `options` selects. Returns no names if all are chosen.
[[nodiscard]] std::optional<std::vector<std::string>> promptForImages(QWidget* parent, const Study& study,
                                                                      const analysis::SelectionOptions& options);

}  // namespace gazewright::app
