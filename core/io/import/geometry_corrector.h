#pragma once

#include <optional>

#include "core/io/import/import_plan.h"
#include "core/io/import/stimulus_factory.h"

namespace gazewright::inline core {

// Applies the screen options and the image placement of a repeated import to the sessions that one file already has in
// the study. A session retains its UUID, trials and stimuli, so its exclusions and AOIs stay valid.
class GeometryCorrector {
 public:
  // All arguments must outlive the corrector.
  GeometryCorrector(ImportTransaction& transaction, StimulusFactory& stimulus_factory, const RecordingFile& file,
                    const ImportOptions& options);

  // Stages the corrected form of `stored`, the session of `file.recordings[recording_index]`, and adds a warning that
  // lists the changes. Returns false, and stages nothing, if the options change nothing.
  bool correctSession(const SessionRecord& stored, std::size_t recording_index);

 private:
  [[nodiscard]] const FilePlan& planFile(const ScreenGeometry& screen);

  ImportTransaction* transaction_;
  StimulusFactory* stimulus_factory_;
  const RecordingFile* file_;
  const ImportOptions* options_;
  std::optional<Size> planned_screen_px_;
  FilePlan plan_;
};

}  // namespace gazewright::inline core
