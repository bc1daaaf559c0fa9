#include "tracker/markers/test_markers.h"

#include <chrono>
#include <format>
#include <ranges>
#include <thread>

#include "core/base/clock.h"
#include "tracker/markers/marker_dispatcher.h"

namespace gazewright::tracker {

void TestMarkerOptions::validate() const {
  for (const int code : codes) requireOption(code >= 1 && code <= 255, "a code", code, "must be from 1 to 255");
  requireOption(interval_ms >= 20 && interval_ms <= 10'000, "interval_ms", interval_ms, "must be from 20 to 10000");
}

void sendTestMarkers(const std::vector<MarkerOutputSpec>& outputs, const TestMarkerOptions& options, TableSink& sink,
                     const Progress& progress) {
  options.validate();
  if (outputs.empty()) throw Error("no marker output is selected");
  MarkerDispatcher dispatcher(outputs);
  for (const double deadline_ms = getMonotonicMs() + options.receiver_timeout_ms;
       !dispatcher.hasReceivers() && getMonotonicMs() < deadline_ms;) {
    progress.reportFraction(0);
    std::this_thread::sleep_for(MarkerDevice::kServiceTimeout);
  }
  sink.setHeader({"output", "code", "status", {"delay", {"_ms", "ms", 3}}});
  for (const auto& [index, code] : std::views::enumerate(options.codes)) {
    progress.reportFraction(static_cast<double>(index) / static_cast<double>(options.codes.size()));
    const std::string label = std::format("test/code={}", code);
    for (const MarkerDelivery& delivery : dispatcher.sendMarker({getMonotonicMs(), code, label}))
      sink.addRow({kMarkerOutputKinds[delivery.output], code, kMarkerStatuses[delivery.status], delivery.delay_ms});
    std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(options.interval_ms));
    if (const auto fault = dispatcher.getFault()) throw Error("{}", *fault);
  }
}

}  // namespace gazewright::tracker
