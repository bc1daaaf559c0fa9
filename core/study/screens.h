#pragma once

#include <compare>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// A trial is a list of named screens.
namespace gazewright::inline core {

class ScreenName {
 public:
  explicit ScreenName(std::string_view text) : text_(text) {}

  [[nodiscard]] const std::string& getText() const { return text_; }
  friend std::strong_ordering operator<=>(const ScreenName&, const ScreenName&) = default;

 private:
  std::string text_;
};

// NOLINTBEGIN(bugprone-throwing-static-initialization): these names are too short to need an allocation.
// The screens of the presets: scene A, the distractor and scene B.
inline const ScreenName kMemorizeScreen{"memorize"};
inline const ScreenName kDistractorScreen{"distractor"};
inline const ScreenName kSearchScreen{"search"};
// Every display of an imported recording or dataset.
inline const ScreenName kStimulusScreen{"stimulus"};
// NOLINTEND(bugprone-throwing-static-initialization)

// A value of a screen as text: a literal such as "240" or "true", "$COLUMN" for the trial's value of that column of
// trials.csv, or text that contains "${COLUMN}". A leading "$$" is a literal "$". Empty means unset.
using SpecValue = std::string;

// `until_gaze`: the screen ends when gaze has stayed in a region for `hold_ms`.
struct GazeWaitSpec {
  SpecValue aoi;         // An AOI of the screen's image. If unset, the region is a circle at the screen's centre.
  SpecValue radius_deg;  // Of that circle (default 1.5), or the margin around `aoi` (default 0).
  SpecValue hold_ms;     // Default 300.

  friend bool operator==(const GazeWaitSpec&, const GazeWaitSpec&) = default;
};

// `saccade_change`: `image` replaces the screen's image during the first saccade after `after_ms`.
struct SaccadeChangeSpec {
  SpecValue image;           // If it is empty for a trial, nothing changes in that trial.
  SpecValue velocity_deg_s;  // The threshold of saccade detection. Default 100.
  SpecValue after_ms;        // From the screen's onset. Default 0.

  friend bool operator==(const SaccadeChangeSpec&, const SaccadeChangeSpec&) = default;
};

// `moving_window` shows the screen's image only inside a circle at the gaze position, and `moving_mask` only outside.
struct GazeApertureSpec {
  SpecValue radius_deg;  // If it is empty for a trial, that trial shows the whole image.
  SpecValue image;       // Fills the hidden part, for example a blurred copy. If unset, the background does.

  friend bool operator==(const GazeApertureSpec&, const GazeApertureSpec&) = default;
};

// An entry of [[screens]] in study.toml; the members are named as the keys. A screen without content is blank.
// `resolveScreen` converts it to typed values for one trial.
struct ScreenSpec {
  static constexpr std::size_t kMaxCount = 100;       // Per trial.
  static constexpr std::size_t kMaxImageCount = 100;  // Per screen.

  ScreenName name = kStimulusScreen;
  SpecValue image;        // A file name in stimuli/.
  SpecValue duration_ms;  // With a response or `until_gaze`, the timeout, which is then optional.
  SpecValue mouse;        // "press" or "click".

  std::vector<SpecValue> images;              // Repeated in turn; "" is a blank. Excludes `image`.
  std::vector<SpecValue> image_durations_ms;  // One per element of `images`, or one for all.
  SpecValue text;
  SpecValue cross;         // "true" for a fixation cross.
  SpecValue feedback;      // "true" to show whether an earlier response was correct.
  SpecValue feedback_for;  // That response's screen. By default the nearest earlier one with `correct`.

  std::vector<SpecValue> keys;           // See `normalizeKeyName`.
  SpecValue rating;                      // The number of points of a rating scale, from 2 to 9.
  std::vector<SpecValue> rating_labels;  // For the two ends, or one per point.
  // A key, "press", the name of an AOI for a click, or a rating. "none" if the correct answer is not to respond.
  SpecValue correct;
  SpecValue yes_key;  // Of two keys, the one that reports the signal. By default the first that is not "n".
  SpecValue target;   // The AOI for the time to first fixation. See `ResolvedScreen::target_aoi`.

  std::optional<GazeWaitSpec> until_gaze;
  std::optional<SaccadeChangeSpec> saccade_change;
  std::optional<GazeApertureSpec> moving_window;
  std::optional<GazeApertureSpec> moving_mask;

  SpecValue marker;           // From 1 to 255; sent at the onset.
  SpecValue response_marker;  // From 1 to 255; sent at the response.
  SpecValue show_if;          // A boolean, such as "$practice". The screen is skipped if it is false or an empty cell.

  [[nodiscard]] bool hasImage() const { return !image.empty() || !images.empty(); }
  [[nodiscard]] bool takesResponse() const { return !mouse.empty() || !keys.empty() || !rating.empty(); }
  friend bool operator==(const ScreenSpec&, const ScreenSpec&) = default;
};

// Returns the text that `value` denotes, with `get_cell(COLUMN)` for each column reference.
[[nodiscard]] std::string expandSpecValue(std::string_view value,
                                          const std::function<std::string(std::string_view)>& get_cell);
// Returns the names of the columns of trials.csv to which `value` refers.
[[nodiscard]] std::vector<std::string> listReferencedColumns(std::string_view value);
// Replaces every reference of `screens` to the column `old_name`.
void renameReferencedColumn(std::span<ScreenSpec> screens, std::string_view old_name, std::string_view new_name);
// Return the columns to which any value, or any image value, of `screens` refers, without duplicates.
[[nodiscard]] std::vector<std::string> listReferencedColumns(std::span<const ScreenSpec> screens);
[[nodiscard]] std::vector<std::string> listImageColumns(std::span<const ScreenSpec> screens);

}  // namespace gazewright::inline core
