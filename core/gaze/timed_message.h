#pragma once

#include <optional>
#include <string>

#include "core/base/enum_names.h"
#include "core/gaze/eye.h"

// Events on the clock of a recording's samples.
namespace gazewright::inline core {

// The text of an Onset is the screen's name. That of an Imported message is arbitrary, and may identify the subject.
enum class MessageKind { Onset, Response, Marker, Imported };
inline constexpr EnumNames<MessageKind, 4> kMessageKinds{{"onset", "response", "marker", "imported"}};

struct TimedMessage {
  double time_ms = 0;
  std::string text;
  MessageKind kind = MessageKind::Imported;

  friend bool operator==(const TimedMessage&, const TimedMessage&) = default;
};

// The result of a validation, as another tracker reported it.
struct ImportedValidation {
  double time_ms = 0;
  Eye eye = Eye::Mean;
  double mean_error_deg = 0;
  std::optional<double> max_error_deg;

  friend bool operator==(const ImportedValidation&, const ImportedValidation&) = default;
};

}  // namespace gazewright::inline core
