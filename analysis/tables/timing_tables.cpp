// Tables of the measured timing of the display and the camera.

#include <algorithm>
#include <cmath>
#include <optional>

#include "analysis/tables/session_rows.h"
#include "analysis/tables/tables.h"

namespace gazewright::analysis {
namespace {

using namespace columns;

void writeImageOnsetRows(const Session& session, const Viewing& viewing, SessionRowWriter& rows) {
  const TrialRecord& trial = session.getTrial(viewing);
  const Presentation& presentation = session.getPresentation(viewing);
  for (std::size_t index = 0; index < presentation.image_onsets.size(); ++index) {
    const ImageOnset& onset = presentation.image_onsets[index];
    const bool is_last = index + 1 == presentation.image_onsets.size();
    const std::optional<double> end_ms =
        is_last ? presentation.offset_ms : presentation.image_onsets[index + 1].time_ms;
    const auto duration_ms = end_ms.transform([&](double time_ms) { return time_ms - onset.time_ms; });
    const Cell refresh_count = duration_ms && trial.timing
                                   ? Cell(static_cast<int>(std::lround(*duration_ms / trial.timing->refresh_ms)))
                                   : Cell();
    rows.addRow(session, viewing.trial_index,
                {trial.number, presentation.screen.getText(), index + 1, onset.image, onset.time_ms,
                 onset.time_ms - presentation.onset_ms, duration_ms, refresh_count, is_last});
  }
}

void writeImageOnsetTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  SessionRowWriter rows(analysis, kImageOnsetTable, sink);
  const Selection& selection = analysis.getSelection();
  forEachSession(analysis, progress, [&](const Session& session) {
    for (const Viewing& viewing : session.viewings) {
      if (selection.options.screen
              ? selection.includesViewing(session, viewing)
              : selection.includesTrial(session, viewing.trial_index, session.getPresentation(viewing).image))
        writeImageOnsetRows(session, viewing, rows);
    }
  });
}

void writeTimingTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  SessionRowWriter rows(analysis, kTimingTable, sink);
  const Selection& selection = analysis.getSelection();
  forEachSession(analysis, progress, [&](const Session& session) {
    for (std::size_t index = 0; index < session.record.trials.size(); ++index) {
      const TrialRecord& trial = session.record.trials[index];
      const auto is_selected = [&](const Presentation& presentation) {
        return selection.includesTrial(session, index, presentation.image);
      };
      if (!trial.timing || std::ranges::none_of(trial.presentations, is_selected)) continue;
      const DisplayTiming& timing = *trial.timing;
      rows.addRow(
          session, index,
          {trial.number, index + 1, timing.refresh_ms, kOnsetMethods[timing.getOnsetMethod()],
           makeOptionalCell(timing.window_system, [](WindowSystem system) { return kWindowSystems[system]; }),
           timing.hasVerifiedOnsets(), makeOptionalCell(trial.camera, &LockedCamera::rate_hz),
           makeOptionalCell(trial.camera, &LockedCamera::exposure_ms),
           makeOptionalCell(trial.camera, &LockedCamera::exposure), makeOptionalCell(trial.camera, &LockedCamera::gain),
           makeOptionalCell(trial.camera, &LockedCamera::warning)});
    }
  });
}

}  // namespace

const TableDefinition kImageOnsetTable{
    "image-onsets",
    "Image onsets",
    "Each image or blank of a sequence, and each change during a saccade, as it was shown.",
    makeSessionColumns({kTrial,
                        kScreen,
                        {"index", "Its position among the screen's onsets, from 1"},
                        {"image", "Empty for a blank"},
                        {"onset", kMilliseconds, "On the session's clock"},
                        {"screen_time", kMilliseconds, "From the onset of the screen"},
                        {"duration", kMilliseconds, "How long it was shown"},
                        {"refreshes", "That duration in refreshes of the display"},
                        {"last", "1 if the end of the screen ended it, possibly early"}}),
    writeImageOnsetTable,
    RowScope::Trial};

const TableDefinition kTimingTable{
    "timing",
    "Display and camera",
    "How each trial's onsets were timed, and the camera's settings.",
    makeSessionColumns({kTrial,
                        {"position", "Its position in the subject's own order, from 1"},
                        {"refresh", kMilliseconds, "The display's frame time"},
                        {"onset_method", "flip (the driver's timestamp), swap or clock"},
                        {"window_system", "x11, xwayland, wayland or other; empty without a window"},
                        {"onsets_verified", "1 for flip timestamps under X11"},
                        {"camera_rate_hz", "The frame rate of the camera's mode"},
                        {"exposure", kMilliseconds, "Empty if the driver does not define the unit"},
                        {"exposure_raw", "In the camera's own units"},
                        {"gain", "In the camera's own units"},
                        {"camera_warning", "The controls that the camera rejected or ignored"}}),
    writeTimingTable,
    RowScope::Trial};

}  // namespace gazewright::analysis
