#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/study/design_problem.h"
#include "core/study/trial_list.h"

// The screens of one trial, with typed values.
namespace gazewright::inline core {

// The response that ends a screen before its timeout.
enum class ScreenResponse { None, Press, Click, Keys, Rating };
inline constexpr EnumNames<ScreenResponse, 5> kScreenResponses{{"none", "press", "click", "keys", "rating"}};

inline constexpr std::string_view kPressResponse = "press";
inline constexpr std::string_view kClickResponse = "click";
inline constexpr std::string_view kNoResponse = "none";

// The names of the response keys that are not a printable character. Escape is reserved for the operator.
inline constexpr std::array<std::string_view, 8> kNamedKeys{"space", "enter", "tab", "backspace",
                                                            "left",  "right", "up",  "down"};
// Returns `key` in lower case if it is one printable character of any script or in kNamedKeys, or else nullopt. " " is
// "space", and "return" is "enter".
[[nodiscard]] std::optional<std::string> normalizeKeyName(std::string_view key);

struct SequenceImage {
  std::string image;  // Empty for a blank.
  double duration_ms = 0;
};

struct GazeWait {
  std::string aoi;  // Empty for the screen's centre.
  double radius_deg = 1.5;
  double hold_ms = 300;
};

struct SaccadeChange {
  std::string image;
  double velocity_deg_s = 100;
  double after_ms = 0;
};

struct GazeAperture {
  enum class Kind { Window, Mask };

  Kind kind = Kind::Window;
  double radius_deg = 0;
  std::string image;  // Fills the hidden part; empty for the background.
};

// All images of one screen have the same size in a valid design.
struct ResolvedScreen {
  ScreenName name = kStimulusScreen;
  std::size_t spec_index = 0;         // In the list of ScreenSpec.
  bool is_shown = true;               // From `show_if`. If false, the members below are not resolved.
  std::optional<double> duration_ms;  // nullopt only with a response or `until_gaze`.

  std::string image;                    // Empty if there is none, or if `sequence` has elements.
  std::vector<SequenceImage> sequence;  // Repeats until the screen ends.
  std::string text;
  bool has_cross = false;
  std::optional<ScreenName> feedback_for;  // Set for a feedback screen: the earlier screen whose response it reports.

  ScreenResponse response = ScreenResponse::None;
  std::vector<std::string> keys;  // Normalised. For a rating, "1" to the number of points.
  int rating_point_count = 0;
  std::vector<std::string> rating_labels;  // Empty, or one per point, of which some may be empty.
  // A key, kPressResponse, an AOI name, a rating or kNoResponse. Empty if the response is not scored.
  std::string correct;
  std::string yes_key;  // Empty unless there are one or two keys.
  // `target`, or else the AOI of a correct click or of `until_gaze`, or else, on a screen with an image, the trial's
  // column `changed_object` or `target`. May be empty.
  std::string target_aoi;

  std::optional<GazeWait> until_gaze;
  std::optional<SaccadeChange> saccade_change;
  std::optional<GazeAperture> aperture;

  std::optional<int> marker;
  std::optional<int> response_marker;

  // Returns the distinct non-empty images: those of `image` or `sequence` in order, then the gaze-contingent ones.
  [[nodiscard]] std::vector<std::string> listImages() const;
};

// Throws a DesignError that names the screen, key, trial and column of the first invalid value of
// `screens[screen_index]`. It does not check that images and AOIs exist; `findDesignProblems` does.
[[nodiscard]] ResolvedScreen resolveScreen(std::span<const ScreenSpec> screens, std::size_t screen_index,
                                           const Trial& trial);
// Returns the screens that `trial` shows, in order. Throws like `resolveScreen`.
[[nodiscard]] std::vector<ResolvedScreen> resolveScreens(std::span<const ScreenSpec> screens, const Trial& trial);

// Returns the problem of `screens[screen_index]` that does not depend on a trial, if there is one: an invalid or
// duplicate name, an invalid literal, or keys that exclude each other.
[[nodiscard]] std::optional<DesignProblem> findScreenProblem(std::span<const ScreenSpec> screens,
                                                             std::size_t screen_index);

// Returns the screen that is analysed by default: the one named `analysed_screen`, or else the first with an image, or
// else the first. Returns nullptr only if `screens` is empty.
[[nodiscard]] const ScreenSpec* findMainScreen(std::span<const ScreenSpec> screens, std::string_view analysed_screen);

}  // namespace gazewright::inline core
