// Tables of the trials, their screens and the timed messages.

#include <algorithm>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "analysis/tables/session_rows.h"
#include "analysis/tables/tables.h"
#include "core/base/descriptive_statistics.h"
#include "core/base/text.h"
#include "core/study/responses.h"

namespace gazewright::analysis {
namespace {

using namespace columns;

constexpr const char* kDetectionDescription =
    "The signal-detection outcome: hit, miss, false_alarm or correct_rejection";

Cell getMeasuredDurationMs(const Presentation& presentation) {
  return presentation.offset_ms ? Cell(*presentation.offset_ms - presentation.onset_ms) : Cell();
}

Cell getScreenDurationMs(const TrialRecord& trial, const ScreenName& screen) {
  const auto presentation = std::ranges::find(trial.presentations, screen, &Presentation::screen);
  return presentation == trial.presentations.end() ? Cell() : getMeasuredDurationMs(*presentation);
}

Cell makeDetectionCell(const ScreenScore& score) {
  return makeOptionalCell(score.detection, [](Detection detection) { return kDetections[detection]; });
}

Cell makeClickCell(const ScreenScore& score, double Point::* coordinate) {
  return makeOptionalCell(score.response ? score.response->click_px : std::nullopt, coordinate);
}

// Change::None is also the default of a custom design that has no such column, which must not read as a catch trial.
std::string getChangeText(const SessionHeader& header, const Trial& trial) {
  const auto has_change = [](const Trial& other) { return other.change != Change::None; };
  const bool is_defined = header.settings.protocol.task == Task::Custom
                              ? trial.variables.contains("change") || std::ranges::any_of(header.plan, has_change)
                              : !trial.scene_b.empty();
  return is_defined ? trial.findCell("change").value_or("") : "";
}

// Returns the value of the `image` column. `viewing` is null if the trial did not reach the analysed screen.
std::string getTrialImage(const Session& session, std::size_t index, const Viewing* viewing) {
  const SessionHeader& header = session.record.header;
  const ProtocolSettings& protocol = header.settings.protocol;
  if (viewing && (!header.isNativeRecording() || protocol.task == Task::Custom))
    return session.getPresentation(*viewing).image;
  const ScreenSpec* screen =
      protocol.task == Task::Custom ? findMainScreen(protocol.screens, protocol.analysed_screen) : nullptr;
  return screen && header.isNativeRecording() ? header.plan[index].getImage(*screen) : header.plan[index].scene_a;
}

// `viewing` is null if the trial did not reach the analysed screen.
void writeTrialRow(const Study& study, const Session& session, std::size_t index, const Viewing* viewing,
                   SessionRowWriter& rows) {
  const TrialRecord& trial = session.record.trials[index];
  const Trial& planned_trial = session.record.header.plan[index];
  const Presentation* imported_display =
      viewing && !session.record.header.isNativeRecording() ? &session.getPresentation(*viewing) : nullptr;
  const Response response = scoreResponse(study, session, index);
  int late_frame_count = 0;
  for (const Presentation& presentation : trial.presentations) late_frame_count += presentation.late_frame_count;
  const Cell outcome = makeOptionalCell(response.outcome, [](Outcome value) { return kOutcomes[value]; });
  const Cell timed_by =
      makeOptionalCell(trial.timing, [](DisplayTiming timing) { return timing.is_vsync_locked ? "refresh" : "clock"; });
  const auto marks = trial.marks | std::views::transform([](TrialMark mark) { return kTrialMarks[mark]; });
  const ScreenScore& score = response.score;
  // A trial without a response screen, such as an imported one, may have a variable of the column's name.
  const auto or_variable = [&](const Cell& cell, std::string_view name) {
    if (score.kind != ScreenResponse::None || response.rating) return cell;
    return makeVariableCell(planned_trial.findCell(name).value_or(trial.variables.getValue(name)));
  };
  rows.addRow(
      session, index,
      {trial.number,
       index + 1,
       kTrialStatuses[trial.status],
       outcome,
       makeOptionalCell(score.response, &ResponseRecord::rt_ms),
       imported_display ? getMeasuredDurationMs(*imported_display) : getScreenDurationMs(trial, kMemorizeScreen),
       getScreenDurationMs(trial, kDistractorScreen),
       getScreenDurationMs(trial, kSearchScreen),
       getTrialImage(session, index, viewing),
       getChangeText(session.record.header, planned_trial),
       planned_trial.changed_object,
       planned_trial.practice,
       makeClickCell(score, &Point::x),
       makeClickCell(score, &Point::y),
       response.gaze_on_change,
       timed_by,
       makeOptionalCell(trial.timing, &DisplayTiming::refresh_ms),
       trial.timing ? late_frame_count : Cell(),
       joinText(marks, "|"),
       viewing                                 ? Cell(viewing->formatExclusion())
       : trial.status == TrialStatus::Complete ? Cell(planned_trial.practice ? "practice" : "")
                                               : Cell(kTrialStatuses[trial.status])},
      {viewing ? getDisplayNumber(session, *viewing) : Cell(), trial.click_latency_ms,
       or_variable(makeOptionalCell(score.response, &ResponseRecord::value), "response"),
       or_variable(score.is_correct, "correct"), or_variable(makeDetectionCell(score), "detection"),
       or_variable(response.rating, "rating"), response.time_to_target_ms});
}

void writeTrialTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  SessionRowWriter rows(analysis, kTrialTable, sink);
  const Selection& selection = analysis.getSelection();
  forEachSession(analysis, progress, [&](const Session& session) {
    const SessionHeader& header = session.record.header;
    const std::vector<ScreenSpec> screens = header.getScreens();
    const std::optional<ScreenName> analysed_screen = header.resolveScreen(selection.options.screen);
    for (std::size_t index = 0; index < session.record.trials.size(); ++index) {
      bool has_viewing = false;
      for (const Viewing& viewing : std::ranges::equal_range(session.viewings, index, {}, &Viewing::trial_index)) {
        const Presentation& presentation = session.getPresentation(viewing);
        if (presentation.screen != analysed_screen) continue;
        has_viewing = true;
        if (selection.includesTrial(session, index, presentation.image))
          writeTrialRow(analysis.getStudy(), session, index, &viewing, rows);
      }
      const auto screen = std::ranges::find(screens, analysed_screen, &ScreenSpec::name);
      const std::string planned_image = screen == screens.end() ? "" : header.plan[index].getImage(*screen);
      if (!has_viewing && selection.includesTrial(session, index, planned_image))
        writeTrialRow(analysis.getStudy(), session, index, nullptr, rows);
    }
  });
}

void writeScreenRow(const Study& study, const Session& session, const Viewing& viewing, SessionRowWriter& rows) {
  const TrialRecord& trial = session.getTrial(viewing);
  const Presentation& presentation = session.getPresentation(viewing);
  const ScreenScore score = scoreScreen(study, session, viewing);
  RunningStatistics delays_ms;
  std::optional<double> max_delay_ms;
  for (const ContingentUpdate& update : presentation.contingent_updates) {
    delays_ms.add(update.getDelayMs());
    max_delay_ms = std::max(max_delay_ms, std::optional(update.getDelayMs()));
  }
  rows.addRow(session, viewing.trial_index,
              {trial.number, presentation.screen.getText(), getDisplayNumber(session, viewing), presentation.image,
               session.record.header.isScanpathImport() ? Cell() : presentation.onset_ms,
               getMeasuredDurationMs(presentation), makeOptionalCell(score.response, &ResponseRecord::value),
               score.is_correct, makeOptionalCell(score.response, &ResponseRecord::rt_ms),
               trial.timing ? presentation.late_frame_count : Cell(), viewing.formatExclusion()},
              {viewing.trial_index + 1, makeDetectionCell(score), makeClickCell(score, &Point::x),
               makeClickCell(score, &Point::y), presentation.gaze_reached_ms, delays_ms.getMean(), max_delay_ms});
}

void writeScreenTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  SessionRowWriter rows(analysis, kScreenTable, sink);
  const Selection& selection = analysis.getSelection();
  forEachSession(analysis, progress, [&](const Session& session) {
    const std::optional<ScreenName> chosen_screen = session.record.header.resolveScreen(selection.options.screen);
    for (const Viewing& viewing : session.viewings) {
      const Presentation& presentation = session.getPresentation(viewing);
      if ((!selection.options.screen || presentation.screen == chosen_screen) &&
          selection.includesTrial(session, viewing.trial_index, presentation.image))
        writeScreenRow(analysis.getStudy(), session, viewing, rows);
    }
  });
}

void writeMessageTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  SessionRowWriter rows(analysis, kMessageTable, sink);
  forEachSession(analysis, progress, [&](const Session& session) {
    std::vector<TimedMessage> messages = session.record.messages;
    std::ranges::stable_sort(messages, {}, &TimedMessage::time_ms);
    ViewingCursor cursor(session);
    for (const TimedMessage& message : messages) {
      const Viewing* viewing = cursor.advanceTo(message.time_ms);
      const Presentation* presentation = viewing ? &session.getPresentation(*viewing) : nullptr;
      const auto trial_index = viewing ? std::optional(viewing->trial_index) : std::nullopt;
      if (!analysis.getSelection().includesTrial(session, trial_index, presentation ? presentation->image : ""))
        continue;
      rows.addRow(
          session, trial_index,
          {message.time_ms, kMessageKinds[message.kind], message.text,
           viewing ? session.getTrial(*viewing).number : Cell(), viewing ? presentation->screen.getText() : Cell(),
           viewing ? getDisplayNumber(session, *viewing) : Cell(), makeOptionalCell(presentation, &Presentation::image),
           viewing ? message.time_ms - presentation->onset_ms : Cell()});
    }
  });
}

void writeVariableTable(const Analysis& analysis, TableSink& sink, const Progress& /*progress*/) {
  const VariableColumns variable_columns(analysis.getStudy(), kVariableTable);
  for (const Session* session : analysis.getSelection().sessions) {
    const SessionHeader& header = session->record.header;
    const std::vector<Cell> subject_cells = variable_columns.makeCells(session, {});
    const std::vector<Variables> trial_variables = collectTrialVariables(analysis.getStudy(), *session);
    for (std::size_t index = 0; index < session->record.trials.size(); ++index) {
      const auto screen = header.isNativeRecording() ? header.resolveScreen(std::nullopt) : std::nullopt;
      const std::string image = getTrialImage(*session, index, screen ? session->findViewing(index, *screen) : nullptr);
      if (!analysis.getSelection().includesTrial(*session, index, image)) continue;
      for (const auto& [name, value] : trial_variables[index]) {
        std::vector<Cell> row{header.subject, header.sitting, session->record.trials[index].number,
                              image,          name,           makeVariableCell(value)};
        row.append_range(subject_cells);
        sink.appendRow(row);
      }
    }
  }
}

}  // namespace

const TableDefinition kTrialTable{
    "trials",
    "Trials",
    "Each trial that was begun, with its response and its measured timing. An imported trial has a row for each "
    "display.",
    makeSessionColumns(
        {kTrial,
         {"position", "Its place in the subject's own order, from 1"},
         {"status", "complete, interrupted, skipped or paused"},
         {"outcome", "hit, wrong_place, false_alarm, timeout, or responded where no place was given"},
         {"rt", kMilliseconds, "From the onset of scene B, or of the main response's screen, to the response"},
         {"memorize", kMilliseconds, "How long each phase was on the screen"},
         {"distractor", kMilliseconds, "How long each phase was on the screen"},
         {"search", kMilliseconds, "How long each phase was on the screen"},
         {"image", "Scene A, the image of a custom design's analysed screen, or the imported display"},
         {"change", "How scene B differs, and in which AOI"},
         {"changed_object", "How scene B differs, and in which AOI"},
         {"practice", "1 for a practice trial"},
         {"click_x", kPixels, "Where the subject clicked in the image"},
         {"click_y", kPixels, "Where the subject clicked in the image"},
         {"gaze_on_change", "1 if gaze was on the change or target in the half second before the response"},
         {"timed_by", "refresh if swaps were tied to the display's refresh, or else clock"},
         {"refresh", kMilliseconds, "The display's frame time"},
         {"late_frames", "The number of frames that came late"},
         {"marks", "What else happened, such as focus lost"},
         kExcluded},
        {kDisplay,
         {"click_latency", kMilliseconds, "From the press to the click"},
         {"response",
          "The key, press or click on the first scored screen, or else on the first that takes one; empty after a "
          "timeout"},
         {"correct", "1 if that response, or its absence, was correct; empty if it is not scored"},
         {"detection", kDetectionDescription},
         {"rating", "The response on the first rating scale, from 1"},
         {"time_to_target", kMilliseconds,
          "From the onset of the target's screen to the first fixation on the target or changed object"}}),
    writeTrialTable,
    RowScope::Trial};

const TableDefinition kScreenTable{
    "screens",
    "Screens",
    "Each screen that was shown, with its measured timing and its response. All screens are listed unless one is "
    "chosen.",
    makeSessionColumns(
        {kTrial,
         kScreen,
         kDisplay,
         kImage,
         {"onset", kMilliseconds, "On the session's clock"},
         {"duration", kMilliseconds, "How long it was shown"},
         {"response",
          "The key, press, click or rating; empty after a timeout, and for a screen that takes no response"},
         {"correct", "1 if the response, or its absence, was correct; empty if it is not scored"},
         {"rt", kMilliseconds, "From the screen's onset to the response"},
         {"late_frames", "The number of frames that came late"},
         kExcluded},
        {{"position", "The trial's position in the subject's own order, from 1"},
         {"detection", kDetectionDescription},
         {"click_x", kPixels, "Where the subject clicked in the image"},
         {"click_y", kPixels, "Where the subject clicked in the image"},
         {"gaze_reached", kMilliseconds, "From the onset until gaze met until_gaze; empty after a timeout"},
         {"contingent_delay", kMilliseconds, "The mean delay from a gaze sample to the swap that depended on it"},
         {"max_contingent_delay", kMilliseconds, "The longest such delay"}}),
    writeScreenTable,
    RowScope::Trial};

const TableDefinition kMessageTable{
    "messages",
    "Timed messages",
    "The onsets, responses and imported messages of each session. One that falls between screens has no trial.",
    makeSessionColumns({{"time", kMilliseconds, "On the session's clock, as in samples"},
                        {"kind", "onset, response, marker or imported"},
                        {"text", "The message. For an onset, the screen's name"},
                        kTrial,
                        kScreen,
                        kDisplay,
                        kImage,
                        {"screen_time", kMilliseconds, "From the onset of that screen"}}),
    writeMessageTable,
    RowScope::Trial};

const TableDefinition kVariableTable{
    "variables",
    "Variables of trials",
    "The variables of each trial, one in a row.",
    {kSubject, kSitting, kTrial, kImage, {"variable", "Its name"}, {"value", "Its value"}},
    writeVariableTable,
    RowScope::Subject};

}  // namespace gazewright::analysis
