#include "analysis/tables/time_course_tables.h"

#include <optional>
#include <string>
#include <vector>

#include "analysis/evaluation/pupil_change.h"
#include "analysis/evaluation/shared_columns.h"
#include "analysis/tables/row_writers.h"
#include "analysis/tables/split_tables.h"
#include "analysis/tables/tables.h"

namespace gazewright::analysis {
namespace {

using namespace columns;

constexpr const char* kBinStartText =
    "The bin's start, from the screen's onset. Negative back from the response or the offset, and before the onset";
constexpr const char* kLookedAtText = "The AOI, class, colour or shape, or background";
constexpr const char* kSubjectIntervalText = "The ends of the 95% t interval over subjects";
constexpr const char* kBinSubjectsText = "The number of subjects with a value in this bin";

void writeLookTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  const TimeCourseOptions& options = analysis.getOptions().time_course;
  const Alignment alignment = alignViewings(analysis.getSelection(), options, DataExtent::Screen);
  const TimeBins bins = makeTimeBins(alignment.viewings, options);
  const VariableColumns variables(analysis.getStudy(), kLookTable);
  writeInOrder(alignment.viewings.size(), sink, progress, [&](std::size_t index, TableSink& viewing_sink) {
    const SelectedViewing& viewing = alignment.viewings[index].viewing;
    ScanpathRowSink rows(viewing_sink, variables, viewing);
    const std::string image = viewing.image->stimulus->getName();
    const States& states = analysis.getImages()[viewing.image_index].coded.getStates()[options.level];
    const std::vector<StateLooks> looks = computeViewingLooks(alignment.viewings[index], states, bins, options);
    for (std::size_t bin = 0; bin < bins.count; ++bin) {
      for (const auto& [name, values] : looks) {
        if (!values[bin]) continue;
        rows.addRow({image, viewing.getSubject(), bins.getStartMs(bin), name, values[bin],
                     viewing.image->sources[viewing.scanpath_index].onsets_estimated,
                     viewing.getScanpath().kind == ViewerKind::Simulated});
      }
    }
  });
}

std::vector<std::string> listLookWarnings(const Analysis& analysis) {
  const TimeCourseOptions& options = analysis.getOptions().time_course;
  if (options.aoi) return computeLooks(analysis, *options.aoi, options).warnings;
  return alignViewings(analysis.getSelection(), options, DataExtent::Screen).warnings;
}

// Writes a row for each bin of `series` that has a mean. It starts with `first_cells`.
void writeSeriesRows(const TimeCourseSummary& summary, const TimeCourseSummary::Series& series,
                     const std::vector<Cell>& first_cells, bool is_simulated, TableSink& sink) {
  for (std::size_t bin = 0; bin < summary.bins.count; ++bin) {
    if (!series.mean[bin]) continue;
    std::vector<Cell> row = first_cells;
    row.insert(row.end(), {summary.bins.getStartMs(bin), series.mean[bin], series.ci_low[bin], series.ci_high[bin],
                           series.subject_counts[bin], is_simulated});
    sink.appendRow(row);
  }
}

void appendSummaryRows(const Analysis& analysis, const TimeCourseSummary& summary, const std::vector<Cell>& first_cells,
                       std::vector<Table>& cell_tables) {
  const bool is_simulated = analysis.getSelection().countSimulatedSubjects() > 0;
  for (const TimeCourseSummary::Series& series : summary.series)
    writeSeriesRows(summary, series, first_cells, is_simulated, cell_tables[series.cell_index]);
}

void writeLookSummaryTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  makeLookSummaryTable(analysis, summariseLooks(analysis, analysis.getOptions().time_course, progress)).copyTo(sink);
}

void writePupilSummaryTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  const TimeCourse course = computePupilChange(analysis, analysis.getOptions().time_course, progress);
  makePupilSummaryTable(analysis, summariseTimeCourse(course, analysis.getSplit())).copyTo(sink);
}

// Writes `table` with write_trial(pupil, trial, rows). All cells of a split are preprocessed together, so that they
// have one baseline.
void writePupilRows(const Analysis& analysis, const TableDefinition& table, TableSink& sink, const Progress& progress,
                    const auto& write_trial) {
  const VariableColumns variables(analysis.getStudy(), table);
  std::vector<Column> header = table.columns;
  header.append_range(variables.getColumns());
  CellRowSink cell_rows(analysis.getSplit(), sink);
  cell_rows.setHeader(header);
  const PupilTrials pupil = computePupilTrials(analysis, analysis.getOptions().time_course, progress);
  for (const PupilTrials::Trial& trial : pupil.trials) {
    const auto cell_index = analysis.getSplit().findCellIndex(trial.viewing);
    if (!cell_index) continue;
    cell_rows.setCellIndex(*cell_index);
    ScanpathRowSink rows(cell_rows, variables, trial.viewing);
    write_trial(pupil, trial, rows);
  }
}

void writePupilTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  writePupilRows(analysis, kPupilTable, sink, progress,
                 [](const PupilTrials& pupil, const PupilTrials::Trial& trial, TableSink& rows) {
                   const SessionHeader& header = trial.viewing.getSession().record.header;
                   const std::string image = trial.viewing.image->stimulus->getName();
                   for (std::size_t bin = 0; bin < trial.changes.size(); ++bin) {
                     if (!trial.changes[bin]) continue;
                     rows.addRow({image, header.subject, pupil.bins.getStartMs(bin), trial.changes[bin],
                                  kPupilUnits[header.pupil_unit], header.simulated});
                   }
                 });
}

void writePupilTrialTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  writePupilRows(analysis, kPupilTrialTable, sink, progress,
                 [](const PupilTrials& pupil, const PupilTrials::Trial& trial, TableSink& rows) {
                   const SessionHeader& header = trial.viewing.getSession().record.header;
                   rows.addRow({trial.viewing.image->stimulus->getName(), header.subject, trial.baseline,
                                kPupilUnits[header.pupil_unit], pupil.baseline_interval.from_ms,
                                pupil.baseline_interval.to_ms, trial.missing_fraction,
                                trial.exclusion ? kPupilExclusions[*trial.exclusion] : "", header.simulated});
                 });
}

std::vector<std::string> listPupilWarnings(const Analysis& analysis) {
  return computePupilTrials(analysis, analysis.getOptions().time_course).warnings;
}

}  // namespace

Table makeLookSummaryTable(const Analysis& analysis, const LookSummaries& looks) {
  std::vector cell_tables(analysis.getSplit().cells.size(), Table(kLookSummaryTable.columns));
  for (const LookSummaries::Entry& entry : looks.entries)
    appendSummaryRows(analysis, entry.summary, {entry.name}, cell_tables);
  return mergeCellTables(analysis.getSplit(), cell_tables);
}

Table makePupilSummaryTable(const Analysis& analysis, const TimeCourseSummary& pupil) {
  std::vector cell_tables(analysis.getSplit().cells.size(), Table(kPupilSummaryTable.columns));
  appendSummaryRows(analysis, pupil, {kPupilUnits[pupil.pupil_unit]}, cell_tables);
  return mergeCellTables(analysis.getSplit(), cell_tables);
}

const TableDefinition kLookTable{
    .name = "looks",
    .summary = "Looks over time",
    .description =
        "The proportion of looks to each AOI or class in each time bin of each trial. A bin without a "
        "fixation has no row.",
    .columns =
        makeScanpathColumns({kImage,
                             kSubject,
                             {"time", kMilliseconds, kBinStartText},
                             {"aoi", kLookedAtText},
                             {"proportion", "Of the bin's time in fixations. Those off the image count in that time"},
                             kOnsetsEstimated,
                             kSimulated}),
    .write_rows = writeLookTable,
    .row_scope = RowScope::Trial,
    .is_time_series = true,
    .list_warnings = listLookWarnings};

const TableDefinition kLookSummaryTable{
    .name = "looks-summary",
    .summary = "Looks over time, mean over subjects",
    .description =
        "The proportion of looks in each time bin, averaged over each subject's trials and then over "
        "subjects. Across images, AOIs are pooled by name, and those that are only numbered by class.",
    .columns = {{"aoi", kLookedAtText},
                {"time", kMilliseconds, kBinStartText},
                {"proportion", "The mean over subjects, on the images that have this AOI"},
                {"low", kSubjectIntervalText},
                {"high", kSubjectIntervalText},
                {"subjects", kBinSubjectsText},
                kSimulated},
    .list_warnings = listLookWarnings,
    .write_split = writeLookSummaryTable};

const TableDefinition kPupilTable{
    .name = "pupil",
    .summary = "Pupil size over time",
    .description =
        "The change of pupil size from the baseline in each time bin of each trial, after blinks are padded "
        "and interpolated and the size is smoothed. Excluded trials and bins without a size have no row.",
    .columns =
        makeScanpathColumns({kImage,
                             kSubject,
                             {"time", kMilliseconds, kBinStartText},
                             {"pupil_change", "The mean over the bin's samples, minus the baseline, in pupil_unit"},
                             kPupilUnit,
                             kSimulated}),
    .row_scope = RowScope::Trial,
    .is_time_series = true,
    .list_warnings = listPupilWarnings,
    .write_split = writePupilTable};

const TableDefinition kPupilSummaryTable{
    .name = "pupil-summary",
    .summary = "Pupil size over time, mean over subjects",
    .description =
        "The change of pupil size from the baseline in each time bin, averaged over each subject's trials "
        "and then over subjects.",
    .columns = {kPupilUnit,
                {"time", kMilliseconds, kBinStartText},
                {"pupil_change", "The mean over subjects, in pupil_unit"},
                {"low", kSubjectIntervalText},
                {"high", kSubjectIntervalText},
                {"subjects", kBinSubjectsText},
                kSimulated},
    .list_warnings = listPupilWarnings,
    .write_split = writePupilSummaryTable};

const TableDefinition kPupilTrialTable{
    .name = "pupil-trials",
    .summary = "Pupil baselines and exclusions",
    .description = "The baseline and the missing data of each trial that has samples, and whether it counts in pupil.",
    .columns = makeScanpathColumns(
        {kImage,
         kSubject,
         {"baseline", "The mean size over the baseline's samples, in pupil_unit"},
         kPupilUnit,
         {"baseline_from", kMilliseconds, "The baseline's ends, from the screen's onset"},
         {"baseline_to", kMilliseconds, "The baseline's ends, from the screen's onset"},
         {"missing", "The proportion of the time course that is lost or padded, before interpolation"},
         kExcluded,
         kSimulated}),
    .row_scope = RowScope::Trial,
    .list_warnings = listPupilWarnings,
    .write_split = writePupilTrialTable};

}  // namespace gazewright::analysis
