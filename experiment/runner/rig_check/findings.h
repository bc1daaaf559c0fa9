#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/enum_names.h"
#include "core/base/table.h"
#include "experiment/runner/rig_check/measurements.h"

namespace gazewright::experiment {

// `Unrated` is for a value without a limit.
enum class RigVerdict { Unrated, Pass, Fail };
inline constexpr EnumNames<RigVerdict, 3> kRigVerdicts{{"", "pass", "fail"}};

struct RigFinding {
  std::string_view name;  // For scripts. Ends in the unit.
  std::string_view label;
  Cell value;
  std::string_view unit_symbol;
  RigVerdict verdict = RigVerdict::Unrated;
  std::string limit;   // For example "at most 1"; empty if unrated.
  std::string advice;  // Empty unless it failed.
};

[[nodiscard]] std::vector<RigFinding> evaluateMonitor(const MonitorMeasurements& monitor);
[[nodiscard]] std::vector<RigFinding> evaluateSource(const SourceMeasurements& source);
// Returns the findings of the monitor, then those of the source.
[[nodiscard]] std::vector<RigFinding> evaluateRig(const RigMeasurements& measurements);

// Writes the columns measure, value, limit and result.
void writeFindingTable(std::span<const RigFinding> findings, TableSink& sink);

}  // namespace gazewright::experiment
