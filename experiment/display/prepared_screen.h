#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/study/resolved_screen.h"
#include "experiment/design/design_validation.h"
#include "experiment/display/screen_content.h"

// From the resolved screens of a trial to what is drawn, for the run and for previews.
namespace gazewright::experiment {

// A screen of one trial with its images decoded, so that composing a frame reads no file.
struct PreparedScreen {
  ResolvedScreen spec;
  Trial trial;
  Task task = Task::Custom;
  std::map<std::string, PreparedImage> images;  // Keyed by file name.

  // Returns nullopt for a blank, or an image that was not found.
  [[nodiscard]] std::optional<PreparedImage> findImage(const std::string& name) const;
  // Returns the AOI named `name` of the first image that has one, or nullptr.
  [[nodiscard]] const Aoi* findAoi(const std::string& name) const;
  // Returns the placement of the images, or the whole screen at scale 1 if there are none.
  [[nodiscard]] Placement getPlacement(Size screen_px) const;
};
using PreparedScreenPointer = std::shared_ptr<const PreparedScreen>;

// Decodes each distinct image of `screens` once, in parallel, and scales it to fit `screen_px`. The results point to
// the stimuli from `find_stimulus`, and omit an image for which it returns nullptr. Throws Error if a file is
// unreadable.
[[nodiscard]] std::vector<PreparedScreenPointer> prepareScreens(std::span<const ResolvedScreen> screens,
                                                                const Trial& trial, Task task,
                                                                const StimulusLookup& find_stimulus, Size screen_px);

// What varies between the frames of one screen.
struct FrameState {
  std::size_t sequence_index = 0;  // Taken modulo the length of the sequence.
  bool has_saccade_changed = false;
  std::optional<Point> gaze_px;                                        // The centre of a moving window or mask.
  std::optional<SubjectText> feedback = SubjectText::FeedbackCorrect;  // For a feedback screen.
};

// Returns the content of `screen` in `state`, for `paintSubjectLayer`. The caller sets `background_grey`.
[[nodiscard]] ScreenContent composeFrame(const PreparedScreenPointer& screen, const ProtocolSettings& protocol,
                                         const ScreenGeometry& geometry, const FrameState& state = {});

// Returns the index of the element of `screen.sequence` that is scheduled `elapsed_ms` after the onset, or 0.
[[nodiscard]] std::size_t getSequenceIndex(const ResolvedScreen& screen, double elapsed_ms);

}  // namespace gazewright::experiment
