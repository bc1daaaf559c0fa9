#pragma once

#include <optional>

#include "core/study/study.h"

namespace gazewright::inline core {

enum class QualityMeasure { Accuracy, Precision, DataLoss, Drift, Fixations };
inline constexpr EnumNames<QualityMeasure, 5> kQualityMeasures{
    {"accuracy_deg", "rms_s2s_deg", "data_loss", "drift_deg", "fixations"}};

// Returns `measure` for `viewing`, or nullopt if the recording lacks it. Accuracy comes from the latest accepted
// validation before the viewing, and drift is the offset before the trial, under the current calibration.
[[nodiscard]] std::optional<double> measureQuality(const Session& session, const Viewing& viewing,
                                                   QualityMeasure measure);

// Returns the accuracy of the validation after the last trial.
[[nodiscard]] std::optional<double> getFinalAccuracyDeg(const Session& session);

}  // namespace gazewright::inline core
