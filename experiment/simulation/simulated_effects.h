#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/enum_names.h"
#include "core/study/study.h"

namespace gazewright::experiment {

// Response time, probability of a correct response, dwell time on the target AOI, and pupil diameter.
enum class EffectMeasure { ResponseTime, Accuracy, TargetDwell, PupilSize };
inline constexpr EnumNames<EffectMeasure, 4> kEffectMeasures{{"rt_ms", "accuracy", "dwell_ms", "pupil_percent"}};

// A known effect of a variable on the virtual subject.
struct SimulatedEffect {
  std::string variable;              // A column of trials.csv or subjects.csv.
  std::optional<std::string> level;  // If nullopt, `size` is a slope per unit of the variable's numeric value.
  EffectMeasure measure = EffectMeasure::ResponseTime;
  double size = 0;

  friend bool operator==(const SimulatedEffect&, const SimulatedEffect&) = default;
};
using SimulatedEffects = std::vector<SimulatedEffect>;

// Parses comma-separated elements of the form VARIABLE=LEVEL:MEASURE=SIZE or VARIABLE:MEASURE=SLOPE. Throws Error if
// one is invalid.
[[nodiscard]] SimulatedEffects parseSimulatedEffects(std::string_view text);
[[nodiscard]] std::string formatSimulatedEffects(const SimulatedEffects& effects);

// Throws Error if an effect applies to no trial and no subject of `study`.
void validateSimulatedEffects(const SimulatedEffects& effects, const Study& study);

// Returns the sum of the `effects` on `measure` that apply to `trial`.
[[nodiscard]] double sumEffects(const SimulatedEffects& effects, EffectMeasure measure, const Trial& trial);

}  // namespace gazewright::experiment
