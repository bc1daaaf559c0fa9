#pragma once

#include <array>

#include "core/storage/study_loader.h"

namespace gazewright {

// Names that require escaping in a spreadsheet, in HTML and in CSV.
inline constexpr std::array kSpecialCharacterNames{"=1+1", "<b>", "a,\"b\""};

// Imports a small dataset and returns the study directory. It has 1.png to 3.png (400 x 300 px, 10 px per degree), each
// with three 60 x 60 px AOIs centred at (70, 70), (200, 70) and (330, 70). Subjects and AOIs are named from
// kSpecialCharacterNames. Subject s fixates AOIs s, s + 1, s, s + 1, s + 2 (modulo 3), then the background at (200,
// 230), for 200 ms each.
Path writeSyntheticStudy(const Path& parent_directory);

}  // namespace gazewright
