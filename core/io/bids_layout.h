#pragma once

#include <algorithm>
#include <format>
#include <string>
#include <string_view>

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/gaze/eye.h"
#include "core/study/session.h"

namespace gazewright::inline core {

// The values of the sidecar key RecordedEye.
inline constexpr EnumNames<Eye, 3> kBidsEyes{{"cyclopean", "left", "right"}};

// The paths within a BIDS dataset written by exportBids.
struct BidsLayout {
  Path root;

  [[nodiscard]] Path getStimuliDirectory() const { return root / "stimuli"; }
  // Contains the data that BIDS does not specify: study settings, the trial list, and one JSON record per session.
  [[nodiscard]] Path getSourceDataDirectory() const { return root / "sourcedata" / "gazewright"; }
  [[nodiscard]] Path getRecordPath(const SessionHeader& header) const {
    return getSourceDataDirectory() / (formatSessionStem(header) + ".json");
  }
  // `header.subject` must be a valid BIDS label.
  [[nodiscard]] Path getDataPath(const SessionHeader& header, const std::string& suffix) const {
    return root / ("sub-" + header.subject) / ("ses-" + std::to_string(header.sitting)) / "beh" /
           (formatSessionStem(header) + "_task-" + getTaskLabel(header) + "_" + suffix);
  }
  // `recording_number` counts the session's channels from 1.
  [[nodiscard]] Path getRecordingPath(const SessionHeader& header, int recording_number,
                                      std::string_view suffix) const {
    return getDataPath(header, std::format("recording-eye{}_{}", recording_number, suffix));
  }

  [[nodiscard]] static std::string formatSessionStem(const SessionHeader& header) {
    return "sub-" + header.subject + "_ses-" + std::to_string(header.sitting);
  }
  [[nodiscard]] static std::string getTaskLabel(const SessionHeader& header) {
    if (header.isNativeRecording() && header.settings.protocol.task == Task::Custom) return "custom";
    const bool has_search_phase =
        std::ranges::any_of(header.plan, [](const Trial& trial) { return !trial.scene_b.empty(); });
    return has_search_phase ? "changedetection" : "viewing";
  }
  [[nodiscard]] static bool isValidLabel(std::string_view text) {
    return !text.empty() && std::ranges::all_of(toLowerCase(text), [](char character) {
      return (character >= 'a' && character <= 'z') || (character >= '0' && character <= '9');
    });
  }
};

}  // namespace gazewright::inline core
