#pragma once

#include <vector>

#include "core/base/progress.h"
#include "core/base/table.h"
#include "core/study/device_settings.h"

namespace gazewright::tracker {

struct TestMarkerOptions {
  std::vector<int> codes{1, 2, 4, 8, 16, 32, 64, 128};  // Each line of a trigger box in turn.
  double interval_ms = 250;
  double receiver_timeout_ms = 10'000;  // The longest wait for a consumer of an LSL stream.

  void validate() const;
};

// Opens `outputs`, sends a marker for each code, and writes a row for each delivery. Throws Error if an output is
// missing or becomes disconnected.
void sendTestMarkers(const std::vector<MarkerOutputSpec>& outputs, const TestMarkerOptions& options, TableSink& sink,
                     const Progress& progress = {});

}  // namespace gazewright::tracker
