// Tables of data quality, validations and exclusions.

#include <algorithm>
#include <array>
#include <utility>

#include "analysis/tables/session_rows.h"
#include "analysis/tables/tables.h"
#include "core/base/descriptive_statistics.h"
#include "core/study/trial_quality.h"

namespace gazewright::analysis {
namespace {

using namespace columns;

// The accuracy of the applicable validation, precision, data loss and drift offset.
using TrialQuality = std::array<std::optional<double>, 4>;

TrialQuality measureTrialQuality(const Session& session, const Viewing& viewing) {
  TrialQuality measures;
  for (std::size_t i = 0; i < measures.size(); ++i)
    measures[i] = measureQuality(session, viewing, static_cast<QualityMeasure>(i));
  return measures;
}

void writeQualityTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  SessionRowWriter rows(analysis, kQualityTable, sink);
  forEachSession(analysis, progress, [&](const Session& session) {
    const SessionHeader& header = session.record.header;
    std::vector<std::pair<const Viewing*, TrialQuality>> trials;
    std::array<RunningStatistics, std::tuple_size_v<TrialQuality>> means;
    for (const Viewing& viewing : session.viewings) {
      if (header.isScanpathImport() || !analysis.getSelection().includesViewing(session, viewing)) continue;
      const TrialQuality& measures = trials.emplace_back(&viewing, measureTrialQuality(session, viewing)).second;
      for (std::size_t i = 0; i < measures.size(); ++i) means[i].add(measures[i]);
    }
    // `viewing` is null for the row of means.
    const auto add_row = [&](const Viewing* viewing, const TrialQuality& measures) {
      rows.addRow(
          session, viewing ? std::optional(viewing->trial_index) : std::nullopt,
          {viewing ? session.getTrial(*viewing).number : Cell(), measures[0], measures[1], measures[2], measures[3],
           viewing ? Cell() : getFinalAccuracyDeg(session), makeOptionalCell(viewing, &Viewing::formatExclusion),
           header.source.formatSpec(), session.correction_reason},
          {viewing ? getDisplayNumber(session, *viewing) : Cell(),
           viewing ? session.getPresentation(*viewing).image : Cell()});
    };
    TrialQuality session_means;
    std::ranges::transform(means, session_means.begin(), &RunningStatistics::getMean);
    add_row(nullptr, session_means);
    for (const auto& [viewing, measures] : trials) add_row(viewing, measures);
  });
}

void writeExclusionTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  SessionRowWriter rows(analysis, kExclusionTable, sink);
  forEachSession(analysis, progress, [&](const Session& session) {
    if (session.correction_reason)
      rows.addRow(session, {}, {{}, {}, "recalibrated", {}, {}, session.correction_reason}, {Cell()});
    for (const Viewing& viewing : session.viewings) {
      const Presentation& presentation = session.getPresentation(viewing);
      if (!analysis.getSelection().includesViewing(session, viewing)) continue;
      const auto add_action = [&](const char* action, const std::string& reason, std::optional<Point> shift_px = {}) {
        if (reason.empty()) return;
        rows.addRow(session, viewing.trial_index,
                    {session.getTrial(viewing).number, presentation.image, action,
                     makeOptionalCell(shift_px, &Point::x), makeOptionalCell(shift_px, &Point::y), reason},
                    {getDisplayNumber(session, viewing)});
      };
      add_action("excluded", viewing.formatExclusion());
      if (!viewing.correction) continue;
      add_action("kept", viewing.correction->keep_reason);
      add_action("shifted", viewing.correction->shift_reason, viewing.correction->shift_px);
    }
    for (const std::size_t index : findUnshownTrials(session, analysis.getSelection())) {
      const TrialRecord& trial = session.record.trials[index];
      const SessionHeader& header = session.record.header;
      const std::string image =
          getPlannedImage(header.plan[index], header.getScreens(),
                          {.screen = header.resolveScreen(analysis.getOptions().selection.screen)});
      rows.addRow(session, index, {trial.number, image, "excluded", {}, {}, kTrialStatuses[trial.status]}, {Cell()});
    }
  });
}

void writeValidationTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  SessionRowWriter rows(analysis, kValidationTable, sink);
  forEachSession(analysis, progress, [&](const Session& session) {
    for (std::size_t index = 0; index < session.validations.size(); ++index) {
      const CalibrationAttempt& attempt = session.record.attempts[index];
      const char* status = attempt.is_accepted ? "accepted" : "rejected";
      int point_number = 0;
      for (const TargetQuality& target : session.validations[index].targets) {
        rows.addRow(session, {},
                    {index + 1, attempt.is_final_validation ? "closing" : status, ++point_number, target.target_px.x,
                     target.target_px.y, makeOptionalCell(target.gaze_px, &Point::x),
                     makeOptionalCell(target.gaze_px, &Point::y), target.accuracy_deg, target.rms_s2s_deg,
                     target.sd_deg, target.data_loss},
                    {Cell(), Cell()});
      }
    }
    for (const auto& [index, validation] : std::views::enumerate(session.record.imported_validations)) {
      rows.addRow(session, {}, {index + 1, "imported", {}, {}, {}, {}, {}, validation.mean_error_deg, {}, {}, {}},
                  {kEyes[validation.eye], validation.max_error_deg});
    }
  });
}

}  // namespace

const TableDefinition kQualityTable{
    "quality",
    "Data quality",
    "Accuracy from the uncorrected validation, precision within fixations, and data loss. A row without a trial has "
    "the means over the session's trials.",
    makeSessionColumns({kTrial,
                        kAccuracyDeg,
                        kRmsS2sDeg,
                        kDataLoss,
                        {"drift", kDegrees, "The offset measured before the trial"},
                        {"closing_accuracy", kDegrees, "The accuracy of the check after the last trial"},
                        kExcluded,
                        {"source", "What gave the gaze"},
                        {"recalibrated", "The reason, if the session was calibrated again afterwards"}},
                       {kDisplay, kImage}),
    writeQualityTable,
    RowScope::Trial,
    [](std::span<const Cell> row) { return kQualityTable.getCell(row, "trial") == Cell(); }};

const TableDefinition kValidationTable{
    "validation",
    "Validation points",
    "Each point of each validation. Every attempt is kept, and no point is left out. An imported validation is one row "
    "with its mean error.",
    makeSessionColumns({{"attempt", "Its number in the session"},
                        {"status", "accepted, rejected, closing or imported"},
                        {"point", "The target's number in the attempt"},
                        {"target_x", kPixels, "The target on the screen"},
                        {"target_y", kPixels, "The target on the screen"},
                        {"gaze_x", kPixels, "The median gaze on the screen, in the last half of the target's time"},
                        {"gaze_y", kPixels, "The median gaze on the screen, in the last half of the target's time"},
                        {"accuracy", kDegrees, "The angle between the two"},
                        kRmsS2sDeg,
                        {"sd", kDegrees, "The spread of gaze about its mean"},
                        kDataLoss},
                       {{"eye", "The eye of an imported validation"},
                        {"max_error", kDegrees, "The largest error of an imported validation"}}),
    writeValidationTable,
    RowScope::Subject};

const TableDefinition kExclusionTable{"exclusions",
                                      "Exclusions and corrections",
                                      "Every viewing that is left out, kept against a rule or shifted, and every "
                                      "session that was calibrated again, with the reason.",
                                      makeSessionColumns({kTrial,
                                                          kImage,
                                                          {"action", "excluded, kept, shifted or recalibrated"},
                                                          {"dx", kPixels, "What a shift adds to the fixations"},
                                                          {"dy", kPixels, "What a shift adds to the fixations"},
                                                          {"reason", "Why"}},
                                                         {kDisplay}),
                                      writeExclusionTable,
                                      RowScope::Trial};

}  // namespace gazewright::analysis
