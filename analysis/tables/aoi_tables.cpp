// Tables of AOI measures and visits.

#include "analysis/aoi/aoi_measures.h"
#include "analysis/evaluation/shared_columns.h"
#include "analysis/tables/aoi_columns.h"
#include "analysis/tables/row_writers.h"
#include "analysis/tables/tables.h"
#include "core/base/descriptive_statistics.h"

namespace gazewright::analysis {
namespace {

using namespace columns;

// A model's onsets, if any, are never measured.
bool hasEstimatedOnsets(const CodedImage& image, const CodedPath& coded) {
  const ScanpathSource* source = image.findSource(coded);
  return !source || source->onsets_estimated;
}

std::vector<Fixation> copyWithEstimatedOnsets(const CodedPath& coded) {
  std::vector<Fixation> fixations = coded.path.fixations;
  estimateOnsets(fixations);
  return fixations;
}

std::vector<AoiMeasures> measureCodedPath(const CodedImage& image, const CodedPath& coded) {
  return measurePathAois(image.getImage(), coded.path, coded.visits, image.findSource(coded));
}

std::vector<Column> makeAoiTableColumns() {
  constexpr const char* kAttributeText = "The AOI's attributes";
  std::vector<Column> own_columns{
      kImage, kSubject, kAoi, {"class", kAttributeText}, {"colour", kAttributeText}, {"shape", kAttributeText}};
  const auto get_columns = std::views::transform(&AoiMeasureColumn::column);
  own_columns.append_range(getGeneralAoiColumns() | get_columns);
  own_columns.insert(own_columns.end(), {kOnsetsEstimated, kSimulated});
  return makeScanpathColumns(own_columns, {std::from_range, getReadingAoiColumns() | get_columns});
}

void writePathAois(const CodedImage& image, const CodedPath& coded, ScanpathRowSink& rows) {
  const Stimulus& stimulus = *image.getImage().stimulus;
  const std::string name = stimulus.getName();
  std::vector<AoiMeasures> measures = measureCodedPath(image, coded);
  const bool has_durations = coded.path.kind != ViewerKind::Model || computeDwellMs(coded.path.fixations);
  std::vector<Cell> cells;
  std::vector<Cell> last_cells;
  for (auto [aoi, aoi_measures] : std::views::zip(stimulus.aois, measures)) {
    if (!has_durations) aoi_measures.dwell_ms.reset();
    const auto get_cells =
        std::views::transform([&](const AoiMeasureColumn& column) { return column.get_cell(aoi_measures); });
    cells.assign({name, coded.path.viewer.name, aoi.name, aoi.object_class, aoi.colour, aoi.shape});
    cells.append_range(getGeneralAoiColumns() | get_cells);
    cells.insert(cells.end(), {hasEstimatedOnsets(image, coded), coded.path.kind == ViewerKind::Simulated});
    last_cells.assign_range(getReadingAoiColumns() | get_cells);
    rows.appendRowParts(cells, last_cells);
  }
}

void writeAoiTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  writeForEachPath(analysis, kAoiTable, sink, progress, writePathAois);
  ScanpathRowSink unviewed_rows(sink, VariableColumns(analysis.getStudy(), kAoiTable));
  for (const ViewedImage& image : analysis.getSelection().images) {
    if (!image.scanpaths.empty() || !analysis.getModels().empty()) continue;
    for (const Aoi& aoi : image.stimulus->aois) {
      unviewed_rows.appendPaddedRow({image.stimulus->getName(), {}, aoi.name, aoi.object_class, aoi.colour, aoi.shape},
                                    kAoiTable);
    }
  }
}

void writeAoiSummary(const Analysis& analysis, TableSink& sink, const Progress& /*progress*/) {
  const bool is_simulated = analysis.getSelection().countSimulatedSubjects() > 0;
  for (const Analysis::Image& image : analysis.getImages()) {
    const Stimulus& stimulus = *image.coded.getImage().stimulus;
    if (stimulus.aois.empty()) continue;
    for (std::vector<Cell>& row : summariseAois(image.coded).rows) {
      row.insert(row.begin(), stimulus.getName());
      row.emplace_back(is_simulated);
      sink.appendRow(row);
    }
  }
}

void writeVisitTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  writeForEachPath(
      analysis, kVisitTable, sink, progress, [&](const CodedImage& image, const CodedPath& coded, TableSink& rows) {
        const std::vector<std::string>& names = image.getStates()[Level::Object].names;
        if (names.empty()) return;
        const std::string name = image.getImage().stimulus->getName();
        const std::vector<Fixation> fixations = copyWithEstimatedOnsets(coded);
        for (const CarryOver& part : collectCarryOver(image.getImage(), coded.path, image.findSource(coded))) {
          rows.addRow({name,
                       coded.path.viewer.name,
                       {},
                       names[image.getStates()[Level::Object].state_by_object[part.object_index]],
                       0,
                       part.onset_ms,
                       part.dwell_ms,
                       false,
                       hasEstimatedOnsets(image, coded),
                       coded.path.kind == ViewerKind::Simulated});
        }
        for (int index = 0; const Visit& visit : coded.visits) {
          const auto visit_fixations = std::span(fixations).subspan(visit.first_fixation_index, visit.fixation_count);
          rows.addRow({name, coded.path.viewer.name, index++,
                       names[image.getStates()[Level::Object].state_by_object[visit.object_index]],
                       visit_fixations.size(), visit_fixations.front().onset_ms, computeDwellMs(visit_fixations),
                       visit.is_linked, hasEstimatedOnsets(image, coded), coded.path.kind == ViewerKind::Simulated});
        }
      });
}

}  // namespace

Table summariseAois(const CodedImage& image) {
  struct AoiSummary {
    RunningStatistics first_fixation_ms;
    RunningStatistics dwell_ms;
    RunningStatistics fixations;
    RunningStatistics revisits;
    std::size_t seen_by_count = 0;
  };
  const std::vector<Aoi>& aois = image.getImage().stimulus->aois;
  std::vector<AoiSummary> summaries(aois.size() + 1);
  for (const CodedPath& coded : image.getSubjectPaths()) {
    for (auto [summary, measures] : std::views::zip(summaries, measureCodedPath(image, coded))) {
      summary.first_fixation_ms.add(measures.first_fixation_ms);
      summary.dwell_ms.add(measures.dwell_ms);
      summary.fixations.add(measures.fixation_count);
      summary.revisits.add(measures.revisit_count);
      summary.seen_by_count += measures.visit_count > 0 ? 1 : 0;
    }
  }
  Table table(std::vector(kAoiSummaryTable.columns.begin() + 1, kAoiSummaryTable.columns.end() - 1));
  for (const auto& [index, summary] : std::views::enumerate(summaries)) {
    table.addRow({index < std::ssize(aois) ? aois[index].name : kBackground, summary.seen_by_count,
                  image.getSubjectPaths().size(), summary.first_fixation_ms.getMean(), summary.dwell_ms.getMean(),
                  summary.fixations.getMean(), summary.revisits.getMean()});
  }
  return table;
}

const TableDefinition kAoiTable{"aois",
                                "AOI measures of each scanpath",
                                "What each scanpath did on each AOI. An AOI that was never seen has no latency.",
                                makeAoiTableColumns(),
                                writeAoiTable,
                                RowScope::Trial};

const TableDefinition kAoiSummaryTable{
    "aoi-summary",
    "AOI measures, mean over scanpaths",
    "Means over the scanpaths on each image, for each AOI and the background.",
    {kImage,
     kAoi,
     {"seen_by", "The number of scanpaths with a fixation on it"},
     {"scanpaths", "The number of scanpaths on the image"},
     {"first_fixation", kMilliseconds, "The mean time to the first fixation, over the scanpaths with one"},
     {"dwell", kMilliseconds, "The mean over all scanpaths"},
     {"fixations", "The mean over all scanpaths"},
     {"revisits", "The mean over all scanpaths"},
     kSimulated},
    writeAoiSummary};

const TableDefinition kVisitTable{
    "visits",
    "Visits",
    "Each scanpath as a sequence of visits: consecutive fixations on one AOI, or on the background.",
    makeScanpathColumns(
        {kImage,
         kSubject,
         {"index",
          "Its position in the scanpath, from 0. Empty for the rest of a fixation that began before the time window"},
         kAoi,
         {"fixations", "The number of its fixations"},
         {"onset", kMilliseconds, "When the first began, from the image's onset"},
         {"dwell", kMilliseconds, "The sum of their durations"},
         {"linked", "1 if a transition leads here; 0 for the first, and after gaze was lost or off the image"},
         kOnsetsEstimated,
         kSimulated}),
    writeVisitTable,
    RowScope::Trial};

}  // namespace gazewright::analysis
