#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "core/study/device_settings.h"
#include "tracker/markers/marker_device.h"

namespace gazewright::tracker {

struct TriggerBoxProfile {
  enum class Protocol {
    Level,   // The lines hold a byte until we send 0.
    Pulse,   // A byte gives a pulse of a fixed length.
    Cedrus,  // XID 2 commands.
    Bitsi    // A byte gives a pulse, whose length is programmed once.
  };

  MarkerOutputKind kind;
  std::string_view label;
  Protocol protocol;
  int baud_rate;
  int pulse_ms;
};

[[nodiscard]] std::span<const TriggerBoxProfile> getTriggerBoxProfiles();

// Requires `spec.isSerial()`. Throws an Error with the remedy if the box cannot be opened, or does not answer.
[[nodiscard]] std::unique_ptr<MarkerDevice> openTriggerBox(const MarkerOutputSpec& spec);

}  // namespace gazewright::tracker
