#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/io/import/display_resolver.h"
#include "core/study/session.h"

namespace gazewright::inline core {

// The session that a recording would become. Both the preview and the import use this plan.
struct RecordingPlan {
  struct PlannedPresentation {
    Interval interval;
    ScreenComposition composition;
  };
  struct Trial {
    int number = 0;
    Variables variables;
    std::vector<PlannedPresentation> presentations;
    std::vector<VendorFixation> fixations;  // Vendor fixations of `eye` in screen pixels, if used.
    std::map<Eye, std::vector<VendorFixation>> other_eye_fixations;
  };

  std::string subject;
  ScreenGeometry screen;  // Partly defaults while parameters are missing.
  bool uses_vendor_fixations = false;
  Eye eye = Eye::Mean;  // The selected eye, or the only one that was recorded.
  std::vector<Trial> trials;
};

struct FilePlan {
  std::vector<RecordingPlan> recordings;
  std::vector<MissingParameter> missing_parameters;  // From the file, and from planning with the options.
  std::vector<std::string> warnings;
};

// Returns `options.subject`, or else the id in `recording`, or else the name of `file` without extensions.
[[nodiscard]] std::string getSubjectId(const RecordingFile& file, const Recording& recording,
                                       const ImportOptions& options);

// Returns a line for each of `parameters`, keyed by its option hint.
[[nodiscard]] std::map<std::string, std::string> formatMissingParameters(const Path& path,
                                                                         std::span<const MissingParameter> parameters);
// Throws one Error with all of `lines`, unless there are none.
void requireNoMissingParameters(const std::map<std::string, std::string>& lines);

// `study_screen` supplies the values that both `options` and `file` omit, if its resolution matches. Throws Error if
// `file` is rejected or cannot be imported with `options`.
[[nodiscard]] FilePlan planImport(const RecordingFile& file, const ImportOptions& options,
                                  const std::optional<ScreenGeometry>& study_screen,
                                  const Path& study_stimuli_directory);

}  // namespace gazewright::inline core
