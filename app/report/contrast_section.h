#pragma once

#include <map>
#include <span>
#include <string>

#include "analysis/contrasts/contrast_spec.h"
#include "app/report/html.h"

namespace gazewright::app {

// Adds a section with the text, figure and tables of each of `contrasts` to `page`, and their files and an R script to
// `files`. A contrast that cannot be tested has the cause instead.
void addContrastSection(const analysis::Analysis& analysis, std::span<const analysis::ContrastSpec> contrasts,
                        HtmlPage& page, std::map<std::string, std::string>& files, const Progress& progress);

}  // namespace gazewright::app
