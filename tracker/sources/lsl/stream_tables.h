#pragma once

#include <span>

#include "core/base/table.h"
#include "tracker/sources/lsl/gaze_decoder.h"
#include "tracker/sources/lsl/lsl_inlet.h"

namespace gazewright::tracker {

// Writes a row for each stream, with its mapping or the reason why it cannot be recorded.
void writeLslStreamTable(std::span<const LslStream> streams, const ColumnMapping& mapping, TableSink& sink);

// Writes the newest sample of `inlet` ten times a second for `duration_s`: its gaze in fractions of `screen` from the
// top left corner, or the value of every channel if `decoder` is null.
void writeLslPreviewTable(LslInlet& inlet, const GazeDecoder* decoder, const ScreenGeometry& screen, double duration_s,
                          TableSink& sink);

}  // namespace gazewright::tracker
