// Tables of the order of AOI visits.

#include <list>

#include "analysis/evaluation/shared_columns.h"
#include "analysis/evaluation/transitions.h"
#include "analysis/statistics/transition_test.h"
#include "analysis/tables/row_writers.h"
#include "analysis/tables/tables.h"

namespace gazewright::analysis {
namespace {

using namespace columns;

const Column kTransitionCount{"count", "How often the step was made"};
const Column kProbability{"probability", "Its share of the steps from this state"};
const Column kPerThousand{"per_1000", "The count, scaled so that the largest is 1000"};

constexpr std::size_t kMaxPathLength = 5;

void writeTransitions(const TransitionMatrix& matrix, const std::string& image, const std::string& viewer, Level level,
                      bool is_simulated, TableSink& sink) {
  for (const auto& [state_pair, count] : matrix.getCounts()) {
    const auto& [from, to] = state_pair;
    sink.addRow({image, viewer, kLevelNames[level], from, to, count,
                 matrix.getValue(from, to, TransitionScale::Probability),
                 std::lround(matrix.getValue(from, to, TransitionScale::PerThousand)), is_simulated});
  }
}

void writeEntropy(const TransitionMatrix& matrix, const std::string& image, const std::string& viewer, Level level,
                  bool is_simulated, TableSink& sink) {
  const std::size_t state_count = matrix.getStateNames().size();
  if (state_count == 0) return;
  const std::size_t transition_count = std::ranges::fold_left(std::views::values(matrix.getCounts()), 0UZ, std::plus());
  const auto statistics = matrix.computeStatistics();
  sink.addRow({image, viewer, kLevelNames[level], state_count, transition_count,
               statistics ? statistics->transition_entropy_bits : Cell(),
               statistics ? statistics->stationary_entropy_bits : Cell(), std::log2(state_count), is_simulated});
}

using MatrixWriter = decltype(writeTransitions);

template <MatrixWriter* Write, const TableDefinition* Definition>
void writePathMatrices(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  writeForEachPath(analysis, *Definition, sink, progress,
                   [&](const CodedImage& image, const CodedPath& coded, TableSink& rows) {
                     for (const Level level : analysis.getOptions().levels) {
                       TransitionMatrix matrix;
                       matrix.add(coded, image.getStates()[level]);
                       Write(matrix, image.getImage().stimulus->getName(), coded.path.viewer.name, level,
                             coded.path.kind == ViewerKind::Simulated, rows);
                     }
                   });
}

template <MatrixWriter* Write>
void writePooledMatrices(const Analysis& analysis, TableSink& sink, const Progress& /*progress*/) {
  for (const Level level : analysis.getOptions().levels) {
    for (const auto& [model_name, is_simulated] : analysis.listViewerGroups())
      Write(poolTransitions(analysis, level, model_name), "", model_name.value_or(""), level, is_simulated, sink);
  }
}

// Calls write(group, level, rows) for each viewer group and level.
void writeForEachGroup(const Analysis& analysis, TableSink& sink, const Progress& progress, const auto& write) {
  const std::vector<ViewerGroup> groups = analysis.listViewerGroups();
  const std::vector<Level>& levels = analysis.getOptions().levels;
  writeInOrder(groups.size() * levels.size(), sink, progress, [&](std::size_t index, TableSink& rows) {
    write(groups[index / levels.size()], levels[index % levels.size()], rows);
  });
}

using StatePath = std::vector<std::string_view>;

// Returns the state sequences of `length` with their counts, most frequent first.
std::vector<std::pair<StatePath, std::size_t>> countPaths(const Analysis& analysis, const ViewerGroup& group,
                                                          Level level, std::size_t length) {
  std::map<StatePath, std::size_t> counts;
  analysis.forEachViewerPath(group.model_name, {}, [&](const CodedImage& image, const CodedPath& coded) {
    const States& states = analysis.getPooledStates(image, level);
    if (states.names.empty()) return;
    StatePath window;
    for (const Visit& visit : coded.visits) {
      if (!visit.is_linked) window.clear();
      if (window.size() == length) window.erase(window.begin());
      window.emplace_back(states.names[states.state_by_object[visit.object_index]]);
      if (window.size() == length) ++counts[window];
    }
  });
  std::vector<std::pair<StatePath, std::size_t>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) { return entry.second; });
  return sorted;
}

void writeEntropyTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  ScanpathRowSink pooled_rows(sink, VariableColumns(analysis.getStudy(), kEntropyTable));
  writePooledMatrices<writeEntropy>(analysis, pooled_rows, progress);
  writePathMatrices<writeEntropy, &kEntropyTable>(analysis, sink, progress);
}

void writeStationaryTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  writeForEachGroup(analysis, sink, progress, [&](const ViewerGroup& group, Level level, TableSink& rows) {
    const TransitionMatrix matrix = poolTransitions(analysis, level, group.model_name);
    const auto statistics = matrix.computeStatistics();
    for (std::size_t index = 0; const std::string& state : matrix.getStateNames()) {
      rows.addRow({group.getName(), kLevelNames[level], state,
                   statistics ? statistics->stationary_distribution[index++] : Cell(), group.is_simulated});
    }
  });
}

void writePathTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  writeForEachGroup(analysis, sink, progress, [&](const ViewerGroup& group, Level level, TableSink& rows) {
    for (std::size_t length = 2; length <= kMaxPathLength; ++length) {
      const auto paths = countPaths(analysis, group, level, length);
      const double total = std::ranges::fold_left(std::views::values(paths), 0.0, std::plus());
      for (const auto& [path, count] : paths) {
        std::vector<Cell> row{group.getName(), kLevelNames[level], length};
        row.append_range(path);
        row.resize(row.size() + kMaxPathLength - length);
        row.insert(row.end(), {count, static_cast<double>(count) / total, group.is_simulated});
        rows.appendRow(row);
      }
    }
  });
}

void writeTransitionTests(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  constexpr double kAlpha = 0.05;
  const Progress cancellation_only = progress.makeSubrange(0, 0);
  writeForEachGroup(analysis, sink, progress, [&](const ViewerGroup& group, Level level, TableSink& rows) {
    std::list<std::vector<Visit>> visit_storage;
    std::vector<VisitSequence> sequences;
    analysis.forEachViewerPath(group.model_name, {}, [&](const CodedImage& image, const CodedPath& coded) {
      sequences.push_back({visit_storage.emplace_back(coded.visits), &analysis.getPooledStates(image, level)});
    });
    auto tests =
        testTransitions(sequences, Random(analysis.getOptions().seed).fork(group.getName()), cancellation_only);
    std::ranges::stable_sort(tests, {},
                             [](const TransitionTest& test) { return std::pair(test.p_adjusted, test.p_value); });
    for (const TransitionTest& test : tests) {
      rows.addRow({group.getName(), kLevelNames[level], test.from, test.to, test.count, test.expected_count,
                   test.p_value, test.p_adjusted, test.p_adjusted <= kAlpha, group.is_simulated});
    }
  });
}

}  // namespace

const TableDefinition kTransitionTable{
    "transitions",
    "Transitions of each scanpath",
    "Steps from one visit to the next, in each scanpath. Visits are merged before they are mapped to colour or shape, "
    "so a step between two red objects is red to red. Pairs that never occur have no row.",
    makeScanpathColumns(
        {kImage, kSubject, kLevel, kFrom, kTo, kTransitionCount, kProbability, kPerThousand, kSimulated}),
    writePathMatrices<writeTransitions, &kTransitionTable>,
    RowScope::Trial};

const TableDefinition kPooledTransitionTable{
    "pooled-transitions",
    "Transitions over all subjects and images",
    "Transitions summed over all subjects and images, and for each model over images (Faisal et al., Tables 2 and 3).",
    {{"image", "Always empty"},
     {"subject", "Empty for the subjects, or a model's name"},
     kLevel,
     kFrom,
     kTo,
     kTransitionCount,
     kProbability,
     kPerThousand,
     kSimulated},
    writePooledMatrices<writeTransitions>};

const TableDefinition kTransitionTestTable{
    "transition-tests",
    "Transitions against chance",
    "Which transitions are more frequent than chance, by 999 permutations of each scanpath's own visits in which no "
    "object follows itself.",
    {kViewers,
     kLevel,
     kFrom,
     kTo,
     kTransitionCount,
     {"expected", "Its mean count over the permutations"},
     {"p", "One-sided, for this transition alone"},
     {"p_adjusted", "Corrected for all pairs of states of these viewers at this level"},
     {"above_chance", "1 if the adjusted p is 0.05 or less"},
     kSimulated},
    writeTransitionTests,
    RowScope::Summary,
    [](std::span<const Cell> row) {
      return kTransitionTestTable.getCell(row, "viewers") == ViewerGroup().getName() &&
             kTransitionTestTable.getCell(row, "above_chance") == true;
    }};

const TableDefinition kEntropyTable{
    "entropy",
    "Transition and stationary entropy",
    "How predictable the next visit is, and how evenly visits are spread. Rows without an image are pooled. Entropy is "
    "underestimated in short scanpaths, so compare only paths of like length.",
    makeScanpathColumns(
        {kImage,
         kSubject,
         kLevel,
         {"states", "The number of states, with the background"},
         {"transitions", "The number of transitions"},
         {"transition_entropy", kBits,
          "The entropy of the next state given the present one, weighted by the stationary distribution"},
         {"stationary_entropy", kBits, "The entropy of the stationary distribution"},
         {"max_entropy", kBits, "The logarithm of the number of states, by which either can be normalised"},
         kSimulated}),
    writeEntropyTable,
    RowScope::Trial,
    [](std::span<const Cell> row) { return kEntropyTable.getCell(row, "image") == ""; }};

const TableDefinition kStationaryTable{
    "stationary",
    "Stationary distribution",
    "The long-run share of each state under the pooled transition probabilities.",
    {kViewers, kLevel, {"state", "The state's name"}, {"share", "Its long-run share of visits"}, kSimulated},
    writeStationaryTable};

const TableDefinition kPathTable{
    "paths",
    "Paths of two to five visits",
    "How often each run of two to five visits occurs, most frequent first. Runs overlap, and none crosses a break.",
    {kViewers,
     kLevel,
     {"length", "The number of visits"},
     {"state_1", "The states in order"},
     {"state_2", "The states in order"},
     {"state_3", "The states in order"},
     {"state_4", "The states in order"},
     {"state_5", "The states in order"},
     {"count", "How often it occurs"},
     {"share", "Its share of all runs of this length"},
     kSimulated},
    writePathTable};

}  // namespace gazewright::analysis
