#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "core/study/resolved_screen.h"
#include "core/study/study.h"

// Scores responses against the current AOIs, so that results reflect later AOI edits.
namespace gazewright::inline core {

// A click or a fixation within this distance of the target AOI is on it.
inline constexpr double kTargetMarginDeg = 1;

// Returns whether `position_px` in `scene_b` is within kTargetMarginDeg of the changed object, or nullopt if `scene_b`
// has no AOI named `planned_trial.changed_object`.
[[nodiscard]] std::optional<bool> isOnChangedObject(const Stimulus& scene_b, const Trial& planned_trial,
                                                    Point position_px, double px_per_degree);

// Returns the AOI named `name` of the first of `screen.listImages()` that has one, or nullptr.
[[nodiscard]] const Aoi* findScreenAoi(const Study& study, const ResolvedScreen& screen, const std::string& name);

// Returns the image on which a viewing of `screen` is analysed: the first that has the target AOI, or else the first.
// The filler of a moving window or mask is never chosen. Returns an empty string if `screen` has no image.
[[nodiscard]] std::string chooseViewedImage(const Study& study, const ResolvedScreen& screen);

// Returns whether `response`, which is nullopt after a timeout, is correct, or nullopt if `screen` is not scored or its
// AOI is missing. `px_per_degree` is in image pixels.
[[nodiscard]] std::optional<bool> isResponseCorrect(const Study& study, const ResolvedScreen& screen,
                                                    const std::optional<ResponseRecord>& response,
                                                    double px_per_degree);

// The signal-detection outcome. It is defined for a scored press, click, single key or pair of keys. A click beside the
// target is a miss. A timeout with a pair of keys has no outcome.
enum class Detection { Hit, Miss, FalseAlarm, CorrectRejection };
inline constexpr EnumNames<Detection, 4> kDetections{{"hit", "miss", "false_alarm", "correct_rejection"}};

struct ScreenScore {
  ScreenResponse kind = ScreenResponse::None;
  std::optional<ResponseRecord> response;
  std::optional<bool> is_correct;  // nullopt if the screen is not scored, or was interrupted before a response.
  std::optional<Detection> detection;
};

// Scores one presentation, of a preset or a custom task.
[[nodiscard]] ScreenScore scoreScreen(const Study& study, const Session& session, const Viewing& viewing);

// The result of a trial.
struct Response {
  std::optional<Outcome> outcome;      // The recorded outcome if the AOI was removed or the image replaced.
  std::optional<bool> gaze_on_change;  // On the target within the 500 ms before the response.
  // Of the main response: on the first scored screen, or else the first that takes a response other than a rating.
  ScreenScore score;
  std::optional<int> rating;  // On the first rating screen.
  // From the onset of the target's screen to the first fixation on the target; nullopt if there was none. That screen
  // is the one of the main response if it has the target AOI, or else the last one that has it.
  std::optional<double> time_to_target_ms;
};

[[nodiscard]] Response scoreResponse(const Study& study, const Session& session, std::size_t trial_index);

// Returns the name of the target AOI of `viewing`, or an empty string. Its image need not have that AOI.
[[nodiscard]] std::string getTargetAoiName(const Session& session, const Viewing& viewing);

}  // namespace gazewright::inline core
