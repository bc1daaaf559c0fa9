#pragma once

#include <string>

#include "analysis/contrasts/contrast.h"
#include "app/charts/figure.h"

namespace gazewright::app {

// Returns the figure of `result`, with single subjects shown and significant clusters or cells marked. For a heat map
// it reads the image file, so call it off the GUI thread. The figure can be painted on any thread.
[[nodiscard]] Figure makeContrastFigure(const analysis::ContrastResult& result);

// Returns what the marks of that figure mean.
[[nodiscard]] std::string formatContrastCaption(const analysis::ContrastResult& result);

}  // namespace gazewright::app
