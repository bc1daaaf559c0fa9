#pragma once

#include <optional>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/json.h"

namespace gazewright::analysis {

// Returns parse(text of `directory` / `file_name`), or nullopt if `directory` is empty or has no such file. An
// exception from `parse` is rethrown as an Error that names the file.
template <typename Parse>
[[nodiscard]] auto loadWeightsFile(const Path& directory, const Path& file_name, const Parse& parse)
    -> std::optional<std::invoke_result_t<Parse, std::string>> {
  const Path file = directory / file_name;
  if (directory.empty() || !std::filesystem::exists(file)) return std::nullopt;
  const std::string text = readText(file);
  try {
    return parse(text);
  } catch (const std::exception& error) {
    throw Error("{}: the fitted weights cannot be used ({}); fit the model again, or delete the file", file.string(),
                error.what());
  }
}

// Parses `text`, and throws unless its "format_version" is `expected_version`.
[[nodiscard]] inline Json parseVersionedJson(std::string_view text, int expected_version) {
  Json root = Json::parse(text);
  if (const Json& version = root.at("format_version"); version != expected_version)
    throw Error("format_version is {}, expected {}", version.dump(), expected_version);
  return root;
}

}  // namespace gazewright::analysis
