#pragma once

#include "core/io/import/import_plan.h"
#include "core/io/import/stimulus_factory.h"

namespace gazewright::inline core {

// Returns the offset to subtract from timestamps. Epoch timestamps, which reveal the date, are rebased to the first
// trial. Others are unchanged, so that they match the source file.
[[nodiscard]] double computeClockOriginMs(const Recording& recording);

// Returns the records of the session that `plan` describes, and adds its stimuli. `format` is that of the file.
[[nodiscard]] SessionRecord makeImportedSession(const Recording& recording, const RecordingPlan& plan,
                                                const std::string& format, StimulusFactory& stimulus_factory);

}  // namespace gazewright::inline core
