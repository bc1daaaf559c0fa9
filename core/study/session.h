#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include "core/gaze/eye.h"
#include "core/gaze/pupil_unit.h"
#include "core/gaze/scanpath.h"
#include "core/gaze/timed_message.h"
#include "core/gaze/tracker_correction.h"
#include "core/study/display_timing.h"
#include "core/study/session_source.h"
#include "core/study/settings.h"
#include "core/study/trial_list.h"

// The records of a session file, excluding samples. Times are on the session's monotonic clock.
namespace gazewright::inline core {

struct SessionHeader {
  std::string uuid;
  std::string subject;
  int sitting = 1;
  SessionSource source;
  bool simulated = false;
  std::uint64_t seed = 0;
  StudySettings settings;   // Snapshot from the time of the run.
  std::vector<Trial> plan;  // In this subject's presentation order.
  std::string program_version = GAZEWRIGHT_VERSION;
  // For a recording imported from another tracker:
  bool uses_vendor_fixations = false;  // Use the imported fixations instead of parsing the samples.
  std::optional<Eye> eye;              // The default of `AnalysisSettings::eye`, and the eye of imported fixations.
  std::string content_hash;            // Identifies the imported data, regardless of file name and compression.
  // For every session:
  PupilUnit pupil_unit = PupilUnit::Arbitrary;
  std::string subject_key;  // Random, and equal in all sessions of one person. Empty in a file of format version 1.
  std::vector<ScreenSpec> stored_screens;  // As read from the file; empty in a new header. Use `getScreens`.
  std::string list;                        // The list that the subject was assigned, or empty if the design has none.

  // Returns the screens of a trial. An import has the single screen kStimulusScreen, which a trial may repeat.
  [[nodiscard]] std::vector<ScreenSpec> getScreens() const;
  // Returns the distinct images of `plan`.
  [[nodiscard]] std::set<std::string> listPlannedImages() const;
  // Returns the screen that `requested` selects in this session, or nullopt if it has none. No request selects the main
  // screen, and kMemorizeScreen also selects the displays of an import.
  [[nodiscard]] std::optional<ScreenName> resolveScreen(const std::optional<ScreenName>& requested) const;
  // Returns the eye that is analysed under `analysis`.
  [[nodiscard]] Eye resolveEye(const AnalysisSettings& analysis) const {
    return analysis.eye.value_or(eye.value_or(Eye::Mean));
  }

  // Returns whether the session has only scanpaths from a dataset, without screen geometry or a clock.
  [[nodiscard]] bool isScanpathImport() const { return !isNativeRecording() && !source.argument; }
  // Returns false for all imports. An imported recording has screen geometry and a clock, but a placeholder protocol.
  [[nodiscard]] bool isNativeRecording() const { return source.kind != SourceKind::Import; }
};

struct TargetPresentation {
  Point position_px;  // In screen coordinates.
  Interval interval;
};

// A calibration and its validation. If `calibration` is empty, a validation of the active calibration.
struct CalibrationAttempt {
  std::vector<TargetPresentation> calibration;
  std::vector<TargetPresentation> validation;
  std::string mapping;  // Description of the mapping; empty if the fit failed.
  bool is_accepted = false;
  bool is_final_validation = false;               // Run after the last trial, to measure drift.
  std::vector<TargetPresentation> head_movement;  // The targets that were fixated while the head moved.
  std::optional<TrackerCorrection> correction;    // Fitted for a tracker that cannot be calibrated from here.
};

// A stable fixation on the central target before a trial.
struct DriftCheck {
  Interval fixation_interval;
  Point offset_px;  // Gaze minus target. Subtracted from the trial's fixations, never from the stored samples.
};

// A subject's response to one screen.
struct ResponseRecord {
  std::string value;              // A key name, kPressResponse, kClickResponse, or a rating from "1".
  double rt_ms = 0;               // From the screen's onset.
  std::optional<Point> click_px;  // In the coordinates of `Presentation::image`.

  friend bool operator==(const ResponseRecord&, const ResponseRecord&) = default;
};

// An image file as it was at the time of a presentation.
struct ImageVersion {
  std::string image;
  std::string image_hash;
  std::string pixel_hash;
};

// The measured onset of an element of a sequence, or of the image that a saccade triggered.
struct ImageOnset {
  double time_ms = 0;
  std::string image;  // Empty for a blank.
};

// A frame whose content depended on a gaze sample.
struct ContingentUpdate {
  double sample_ms = 0;  // The timestamp of that sample.
  double swap_ms = 0;    // The onset of the frame.

  [[nodiscard]] double getDelayMs() const { return swap_ms - sample_ms; }
};

struct Presentation {
  ScreenName screen = kStimulusScreen;
  // From `chooseViewedImage`. Empty for a screen without an image, whose `placement` covers the screen at scale 1.
  std::string image;
  std::string image_hash;  // Of the file. In a loaded Study, it equals `Stimulus::hash` if the pixels are unchanged.
  Placement placement;
  double onset_ms = 0;
  std::optional<double> offset_ms;  // nullopt if the program terminated first, and for imported scanpaths.
  int late_frame_count = 0;
  std::vector<Fixation> imported_fixations;
  std::string pixel_hash;  // From `computePixelHash`. Empty in a file of format version 1.
  // The tracker's fixations of each eye other than `SessionHeader::eye`, which `imported_fixations` holds.
  std::map<Eye, std::vector<Fixation>> other_eye_fixations;
  std::optional<double> px_per_degree;  // In image pixels, for an imported scanpath that has its own scale.
  // For a custom task. A preset task has its response in the TrialRecord; `scoreScreen` reads both.
  std::optional<ResponseRecord> response;  // nullopt after a timeout.
  std::optional<bool> is_correct;          // As scored during the run.
  std::optional<double> gaze_reached_ms;   // From the onset until `until_gaze` was met; nullopt after a timeout.
  std::vector<ImageVersion> other_images;  // The screen's images other than `image`.
  std::vector<ImageOnset> image_onsets;    // Each element of a sequence as shown, or the change during a saccade.
  // Each frame of a moving window or mask, the change during a saccade, and the swap that `until_gaze` triggered.
  std::vector<ContingentUpdate> contingent_updates;

  // Returns `image` unless it is empty, and the names of `other_images`.
  [[nodiscard]] std::vector<std::string> listImages() const;
};

enum class TrialStatus { Interrupted, Complete, Skipped, Paused };
inline constexpr EnumNames<TrialStatus, 4> kTrialStatuses{{"interrupted", "complete", "skipped", "paused"}};

// `Responded` is a press for which no location was requested or given.
enum class Outcome { Responded, Timeout, Hit, WrongLocation, FalseAlarm };
inline constexpr EnumNames<Outcome, 5> kOutcomes{{"responded", "timeout", "hit", "wrong_place", "false_alarm"}};

// An incident during a trial. In alphabetical order, in which they are stored and printed.
enum class TrialMark { BackwardTimestamp, FocusLost, MonitorLost, SourceAlarm, SourceLost };
inline constexpr EnumNames<TrialMark, 5> kTrialMarks{
    {"backward timestamp", "focus lost", "monitor lost", "source alarm", "source lost"}};

struct TrialRecord {
  int number = 0;
  TrialStatus status = TrialStatus::Interrupted;  // Until another status is recorded.
  std::optional<DriftCheck> drift;
  std::vector<Presentation> presentations;
  std::optional<Outcome> outcome;  // For a preset task, as scored during the run. Results use `scoreResponse`.
  std::optional<double> rt_ms;     // Relative to the onset of scene B.
  std::optional<Point> click_px;   // In the image coordinates of scene B.
  std::optional<DisplayTiming> timing;
  std::set<TrialMark> marks;
  Variables variables;                     // Of an imported trial.
  std::optional<double> click_latency_ms;  // From the press to the click that locates the change.
  std::optional<LockedCamera> camera;      // Per trial, because a resumed session locks the camera again.
};

struct SessionRecord {
  SessionHeader header;
  std::vector<CalibrationAttempt> attempts;
  std::vector<TrialRecord> trials;  // The started trials; trials[i] corresponds to header.plan[i].
  std::vector<TimedMessage> messages;
  std::vector<ImportedValidation> imported_validations;  // In time order.

  [[nodiscard]] auto getAllPresentations(this const auto& self) {
    return self.trials | std::views::transform(&TrialRecord::presentations) | std::views::join;
  }
  // Returns the corrections of all attempts, in order.
  [[nodiscard]] std::vector<TrackerCorrection> getCorrections() const;
  [[nodiscard]] bool isResumable() const { return header.isNativeRecording() && trials.size() < header.plan.size(); }
};

// Returns the interval in which `presentation` was displayed. Uses the scheduled duration if `offset_ms` is missing.
[[nodiscard]] Interval getPresentationInterval(const SessionHeader& header, const Presentation& presentation);

// Throws an Error that starts with `field_name` if `subject` is not a valid subject id.
void validateSubjectId(const std::string& subject, std::string_view field_name);

}  // namespace gazewright::inline core
