#pragma once

#include <QImage>

#include "core/base/random.h"

namespace gazewright::experiment::breakfast {

// Returns a mask of overlapping coloured discs and squares that suppresses the afterimage of `scene`. It uses only the
// size and mean brightness of `scene`.
[[nodiscard]] QImage renderDistractor(const QImage& scene, Random random);

}  // namespace gazewright::experiment::breakfast
