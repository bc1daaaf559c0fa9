#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/base/files.h"

namespace gazewright::app {

inline constexpr std::string_view kReportIndexName = "index.html";

// Throws an Error unless `directory` is absent, empty, or contains an earlier report and no other file.
void requireReportDirectory(const Path& directory);

// Replaces the earlier report in `directory`, if any, with `files`, which maps relative paths to contents and includes
// kReportIndexName. Applies all changes or none. Throws as requireReportDirectory does.
void replaceReportFiles(const Path& directory, const std::map<std::string, std::string>& files);

}  // namespace gazewright::app
