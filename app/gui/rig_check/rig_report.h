#pragma once

#include <QScreen>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/table.h"
#include "experiment/runner/rig_check/findings.h"
#include "experiment/runner/rig_check/rig_check.h"

namespace gazewright::app {

// The results of a rig check. It names no person, computer, address, file or serial number.
struct RigReport {
  experiment::RigMeasurements measurements;
  SourceKind source_kind = SourceKind::Camera;
  bool is_simulated = false;
  double duration_s = 0;
  Table system;   // The software and the monitor, as the columns property and value.
  Table cameras;  // The modes of the connected cameras; empty unless the source is one.

  // For example "2 of 9 checks failed."
  [[nodiscard]] std::string formatSummary() const;
  // Returns the advice for each failed check, and the other warnings.
  [[nodiscard]] std::vector<std::string> listWarnings() const;
};

// Runs the check on `monitor`, or headless if it is null. Returns nullopt if the operator aborts it. For the GUI
// thread.
[[nodiscard]] std::optional<RigReport> runRigCheck(experiment::RigCheckRequest request, QScreen* monitor);

// Returns `findings` with their labels and units, for display.
[[nodiscard]] Table makeFindingDisplayTable(std::span<const experiment::RigFinding> findings);

}  // namespace gazewright::app
