#pragma once

#include <memory>

#include "experiment/display/display.h"
#include "tracker/sources/gaze_source.h"

namespace gazewright::experiment {

class FrameLoop;

// A kind of source from which a run can record.
struct SourceEntry {
  SourceKind kind;
  std::string_view syntax;  // Of the value of --source.
  std::unique_ptr<tracker::GazeSource> (*open_source)(const SessionSource& source, const SessionHeader& session,
                                                      Display& display);
  // The window's list item and its initial value. Both are empty for cameras, which are listed individually.
  std::string_view label;
  std::string_view default_spec;
};

// Returns the entries in the order of the window's list and of the help text.
[[nodiscard]] std::span<const SourceEntry> getSourceEntries();
// `kind` must not be SourceKind::Import.
[[nodiscard]] const SourceEntry& getSourceEntry(SourceKind kind);

// Opens `source` for the session `record`, and sets the header's pupil unit. If `is_resumed`, throws Error unless that
// unit is unchanged.
[[nodiscard]] std::unique_ptr<tracker::GazeSource> openSessionSource(const SessionSource& source, SessionRecord& record,
                                                                     Display& display, bool is_resumed);

// Makes `frame_loop` draw what its source needs on every frame.
void attachSource(FrameLoop& frame_loop, const ScreenGeometry& screen);

// Returns what the operator must do with a source of `kind` before the calibration.
[[nodiscard]] std::string_view getSetupInstructions(SourceKind kind);

}  // namespace gazewright::experiment
