// Tables of the conspicuity maps and their combination.

#include "analysis/evaluation/weight_table.h"
#include "analysis/tables/row_writers.h"
#include "analysis/tables/tables.h"

namespace gazewright::analysis {
namespace {

using namespace columns;

void writeConspicuityTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  const Selector selector = parseSelector(analysis.getOptions().model_options);
  const VariableColumns variables(analysis.getStudy(), kConspicuityTable);
  for (const auto& [image, scores] :
       std::views::zip(analysis.getSelection().images, scoreConspicuityMaps(analysis, selector, progress))) {
    for (const auto& [scanpath_index, path] : std::views::enumerate(image.scanpaths)) {
      ScanpathRowSink rows(sink, variables, path.viewer, &image.sources[scanpath_index]);
      for (const auto& [map_index, map] : std::views::enumerate(kMapNames)) {
        const auto& [sp, d_prime] = (*scores)[map_index * image.scanpaths.size() + scanpath_index];
        rows.addRow({image.stimulus->getName(), path.viewer.name, path.kind == ViewerKind::Simulated, map.model,
                     kSelectorNames[selector], sp, toOptional(d_prime), d_prime.error_or("")});
      }
    }
  }
}

void writeConspicuitySummary(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  writeRows(computeDPrimeScatter(analysis, parseSelector(analysis.getOptions().model_options), progress), sink);
}

void writeCombinationWeights(const Analysis& analysis, TableSink& sink, const Progress& /*progress*/) {
  const Path weights_directory = analysis.getModelRunner().getContext().getWeightsDirectory();
  for (const auto& row : makeWeightTable(loadCombinationWeights(weights_directory)).rows) sink.appendRow(row);
}

}  // namespace

void writeRows(const DPrimeScatter& scatter, TableSink& sink) {
  for (const auto& [name, sp, d_prime, correlation] : scatter.by_map) {
    sink.addRow({name.model, name.title, sp.getMean(), d_prime.getMean(), correlation, d_prime.getCount(),
                 d_prime.getMissingCount(), kSelectorNames[scatter.selector], scatter.simulated_subject_count});
  }
}

const TableDefinition kConspicuityTable{
    "conspicuity",
    "Sp and D′ of each conspicuity map",
    "Sp and D′ of each of the 16 conspicuity maps against each scanpath (Privitera et al., Fig. 2).",
    makeScanpathColumns({kImage,
                         kSubject,
                         kSimulated,
                         {"map", "The model that gives the map"},
                         kSelector,
                         {"sp", "Sp of the map's seven points"},
                         {"d_prime", "How far the map's peaks at the fixations stand above those elsewhere"},
                         {"reason", "Why a value is missing"}}),
    writeConspicuityTable,
    RowScope::Trial};

const TableDefinition kConspicuitySummaryTable{"conspicuity-summary",
                                               "Conspicuity maps over all scanpaths",
                                               "Each conspicuity map's means over all scanpaths.",
                                               {kMap,
                                                kMapTitle,
                                                {"sp", "Their means"},
                                                {"d_prime", "Their means"},
                                                {"correlation", "Pearson's, of D′ with Sp"},
                                                kCount,
                                                kMissing,
                                                kSelector,
                                                kSimulatedSubjects},
                                               writeConspicuitySummary};

const TableDefinition kCombinationWeightTable{
    "combination-weights", "Weights of the combination",
    "The weights with which the combination mixes the conspicuity maps (Privitera et al., Fig. 5).",
    makeWeightColumns(), writeCombinationWeights};

}  // namespace gazewright::analysis
