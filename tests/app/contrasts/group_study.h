#pragma once

#include "core/base/files.h"

namespace gazewright::app {

// Group names that need escaping in HTML, in a spreadsheet and in R.
inline constexpr const char* kFirstGroup = "<b>";
inline constexpr const char* kSecondGroup = "=q(\"no\")";

// Imports 12 subjects on 8 images (400 x 300 px, 10 px per degree), and returns the study directory. Each image has a
// face centred at (70, 70) and a cup at (330, 70). The variable `group` varies between subjects, `set` between images,
// `cue` within both, and `twin` is confounded with `group`. Only `group` has an effect: on the face, the first group
// dwells for 400 ms at the start and then looks at the cup, and the second for 200 ms after the cup and the background.
Path writeGroupStudy(const Path& parent_directory);

}  // namespace gazewright::app
