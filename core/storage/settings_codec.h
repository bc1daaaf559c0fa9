#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/study/settings.h"

// The TOML representation of StudySettings, in study.toml and in session files.
namespace gazewright::inline core {

// The format version of the study.toml and of the session files that this program writes. Each file has its own.
inline constexpr int kFormatVersion = 2;

// Throws an Error that names `source` unless `version` is from 1 to kFormatVersion.
void requireSupportedVersion(long version, std::string_view source);

// `source` identifies the input in error messages. Unknown keys throw, so that a misspelt setting is never ignored.
[[nodiscard]] StudySettings parseSettings(std::string_view toml, std::string_view source);
[[nodiscard]] std::string toToml(const StudySettings& settings);

// Returns the line of `key` in the entry of [[screens]] named `screen`, or of that entry if it lacks the key. Without
// `screen`, returns the line of `key` in [protocol].
[[nodiscard]] std::optional<int> findSettingLine(std::string_view toml, const std::optional<ScreenName>& screen,
                                                 std::string_view key);

// Returns the `format_version` of `toml`, which `requireSupportedVersion` accepts.
[[nodiscard]] int parseFormatVersion(std::string_view toml, std::string_view source);
// Returns `toml` with kFormatVersion as its `format_version`. All other text, including comments, is unchanged.
[[nodiscard]] std::string upgradeFormatVersion(std::string_view toml, std::string_view source);

}  // namespace gazewright::inline core
