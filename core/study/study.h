#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/containers.h"
#include "core/gaze/tracker_sample.h"
#include "core/study/gaze_quality.h"
#include "core/study/stimulus.h"
#include "core/study/study_layout.h"
#include "core/study/subject_table.h"
#include "core/study/viewings.h"

namespace gazewright::inline core {

// A session's records and the data derived from its samples. The samples are not kept in memory.
struct Session {
  Path path;
  SessionRecord record;
  SharedVector<Viewing> parsed_viewings;         // Derived from the recording alone.
  SharedVector<Viewing> viewings;                // `parsed_viewings` after exclusion rules and trial corrections.
  std::vector<Validation> validations;           // One per element of `record.attempts`.
  std::optional<std::string> correction_reason;  // Set if the gaze was recalibrated offline.
  ChannelSet channels{};                         // Those that the samples contain.
  Eye eye = Eye::Mean;                           // The one from which the viewings are derived.
  std::vector<std::string> warnings;             // From reading the file. `Study::warnings` includes them.

  [[nodiscard]] const TrialRecord& getTrial(const Viewing& viewing) const { return record.trials[viewing.trial_index]; }
  [[nodiscard]] const Presentation& getPresentation(const Viewing& viewing) const {
    return getTrial(viewing).presentations[viewing.presentation_index];
  }
  // Returns nullptr if the trial did not reach `screen`.
  [[nodiscard]] const Viewing* findViewing(std::size_t trial_index, const ScreenName& screen) const;
};

// An immutable snapshot of a study directory, safe for concurrent reads.
struct Study {
  StudyLayout layout;
  StudySettings settings;
  std::vector<Trial> trials;
  std::map<std::string, Stimulus> stimuli;  // Those referenced by a trial or session, keyed by file name.
  std::vector<Session> sessions;
  std::vector<std::string> warnings;  // Describe the files that were skipped.
  int withdrawn_count = 0;            // The number of deleted subjects.
  SubjectTable subjects;

  [[nodiscard]] bool hasHumanSessions() const;
};

// Returns the variables of each element of `session.record.trials`: those recorded with the session, overridden by the
// current row of trials.csv that has the same number and scene A, or for a custom task the same images. The columns
// that determined what a custom task presented keep their recorded values.
[[nodiscard]] std::vector<Variables> collectTrialVariables(const Study& study, const Session& session);

// Returns the names of the screens of the study's protocol and sessions, without duplicates.
[[nodiscard]] std::vector<ScreenName> collectScreenNames(const Study& study);

// Gives AOI classes, colours and shapes that differ only in case, spaces or Unicode form one spelling in all `stimuli`.
void unifyAoiSpellings(std::map<std::string, Stimulus>& stimuli);

// Returns whether `protocol` requires a click on the change, but scene B has no AOI for `trial.changed_object`.
[[nodiscard]] bool lacksChangedAoi(const Study& study, const Trial& trial, const ProtocolSettings& protocol);

}  // namespace gazewright::inline core
