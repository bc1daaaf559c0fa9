#include "analysis/contrasts/contrast_tables.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>
#include <vector>

#include "analysis/contrasts/contrast_text.h"
#include "analysis/evaluation/shared_columns.h"

namespace gazewright::analysis {
namespace {

constexpr Unit kPValueUnit{.decimal_count = 4};
constexpr Unit kDfUnit{.decimal_count = 2};

Column makeLabelledColumn(const char* name, const char* label, const char* description, const Unit& unit = {}) {
  Column column(name, {.symbol = unit.symbol, .decimal_count = unit.decimal_count}, description);
  column.label = label;
  return column;
}

Table makeTestTable(std::initializer_list<Column> other_columns) {
  Table table({{"effect", "A variable, an interaction (a:b), or two conditions (variable: first - second)"},
               {"statistic", "The value of the statistic that the column test names"},
               Column("p", kPValueUnit, "Corrected over the clusters, or over the pairs of one effect"),
               {"test", "The kind of statistic"}});
  table.columns.append_range(other_columns);
  return table;
}

std::pair<Column, Column> makeIntervalColumns(const char* description, const Unit& unit) {
  return {makeLabelledColumn("ci_low", "95% CI low", description, unit),
          makeLabelledColumn("ci_high", "95% CI high", description, unit)};
}

Table makeModelTestTable(const ContrastResult& result, const ModelDetails& details) {
  const FactorialDesign& design = result.design.factorial;
  Table table = makeTestTable({Column("df1", kDfUnit, "The numerator degrees of freedom of F"),
                               Column("df2", kDfUnit, "The denominator degrees of freedom of F, or those of t")});
  for (const EffectTest& test : details.model.effects) {
    table.addRow({design.formatEffect(test.effect, ":"), test.f, test.p_value, "F", static_cast<int>(test.numerator_df),
                  test.denominator_df});
  }
  if (!result.spec.is_pairwise) return table;
  const Unit& unit = details.column.unit;
  const auto [low, high] = makeIntervalColumns("Of the difference, with Bonferroni's correction", unit);
  table.columns.insert(
      table.columns.end(),
      {makeLabelledColumn("difference", "difference", "First minus second; in log odds for a logistic model", unit),
       makeLabelledColumn("se", "SE", "The standard error of the difference", unit), low, high});
  for (std::vector<Cell>& row : table.rows) row.resize(table.columns.size());
  for (const PairwiseComparison& pair : details.model.comparisons) {
    const ModelEstimate& difference = pair.difference;
    table.addRow({formatTestName(design, {pair.effect, LevelPair(pair.first_index, pair.second_index)}, ":"),
                  difference.value / difference.standard_error, pair.p_value, "t", Cell(), difference.df,
                  difference.value, difference.standard_error, difference.ci_low, difference.ci_high});
  }
  return table;
}

Table makePermutationTestTable(const ContrastResult& result) {
  const auto* course = std::get_if<TimeCourseSummary>(&result.details);
  const auto* maps = std::get_if<HeatMapDetails>(&result.details);
  constexpr const char* kBounds = "The cluster's bounding box";
  Table table = makeTestTable({});
  if (course) {
    table = makeTestTable({Column("from", kMilliseconds, "The start of the cluster's first bin"),
                           Column("to", kMilliseconds, "The end of its last bin")});
  } else if (maps) {
    table = makeTestTable({Column("left", kPixels, kBounds),
                           Column("top", kPixels, kBounds),
                           Column("width", kPixels, kBounds),
                           Column("height", kPixels, kBounds),
                           {"cell_count", "The number of grid cells in the cluster"}});
  }
  for (const PermutationResult& test : result.permutation_tests) {
    const std::string name = formatTestName(result.design.factorial, test, ":");
    if (test.overall) {
      table.addRow({name, test.overall->statistic, test.overall->p_value,
                    std::holds_alternative<TransitionDetails>(result.details) ? "T" : "mean difference"});
    }
    for (const Cluster& cluster : test.clusters) {
      table.addRow({name, cluster.mass, cluster.p_value, test.level_count == 2 ? "sum of t" : "sum of F"});
      std::vector<Cell>& row = table.rows.back();
      if (course) {
        row.insert(row.end(), {course->bins.getStartMs(cluster.feature_indices.front()),
                               course->bins.getStartMs(cluster.feature_indices.back() + 1)});
      } else if (maps) {
        const Box box = maps->computeBoundsPx(cluster);
        row.insert(row.end(), {box.left, box.top, box.width, box.height, cluster.feature_indices.size()});
      }
    }
  }
  return table;
}

Column makeConditionColumn() { return {"condition", "The values of the variables"}; }

Table makeModelMeanTable(const ContrastResult& result, const ModelDetails& details) {
  const FactorialDesign& design = result.design.factorial;
  const Unit& unit = details.column.unit;
  const auto [low, high] = makeIntervalColumns("Of the mean, over subjects and images", unit);
  Table table(
      {makeConditionColumn(),
       makeLabelledColumn("mean", "estimated mean", "The model's estimate for a typical subject and image", unit),
       low,
       high,
       makeLabelledColumn("se", "SE", "The standard error; in log odds for a logistic model", unit),
       Column("df", kDfUnit, "The degrees of freedom of the interval"),
       {"subjects", "The number of subjects in the condition"},
       {"count", "The number of values in the condition"}});
  for (const MeanGroup& group : result.mean_groups) {
    for (const ConditionMean& condition : group.conditions) {
      const std::size_t cell = table.rows.size();
      const auto [ci_low, ci_high] = condition.interval.value_or(std::pair(condition.mean, condition.mean));
      table.addRow({design.formatCell(cell, design.getAllFactors()), condition.mean, ci_low, ci_high,
                    details.model.cell_means[cell].standard_error, details.model.cell_means[cell].df,
                    condition.mean_by_subject.size(),
                    std::ranges::count(design.getTrials(), cell, &DesignTrial::cell_index)});
    }
  }
  return table;
}

Table makeVarianceTable(const ContrastResult& result, const ModelDetails& details) {
  Table table(
      {{"term", "A random intercept, or the residual"},
       makeLabelledColumn("sd", "SD", "Its standard deviation; in log odds for a logistic model", details.column.unit),
       {"groups", "The number of its intercepts"}});
  for (const VarianceComponent& component : details.model.components)
    table.addRow({formatRandomTerm(result.design.factorial, component), component.sd, component.group_count});
  if (details.model.residual_sd) table.addRow({"residual", details.model.residual_sd, details.values.size()});
  return table;
}

Table makeModelDataTable(const ContrastResult& result, const ModelDetails& details) {
  const FactorialDesign& design = result.design.factorial;
  Table table({columns::kSubject, columns::kImage, {"value", "The measure"}});
  for (std::size_t factor = 0; factor < design.getFactors().size(); ++factor) {
    table.columns.emplace_back(formatFactorCode(factor), Unit(), "The value of the variable at this position");
    table.columns.emplace_back(formatFactorCode(factor) + "_index", Unit(), "The position of that value, from 1");
  }
  for (const auto& [trial, value] : std::views::zip(design.getTrials(), details.values)) {
    table.addRow({result.design.subjects[trial.subject_index], result.design.images[trial.image_index], value});
    for (std::size_t factor = 0; factor < design.getFactors().size(); ++factor) {
      const std::size_t level = design.getLevelIndex(trial.cell_index, factor);
      table.rows.back().insert(table.rows.back().end(), {design.getFactors()[factor].levels[level], level + 1});
    }
  }
  return table;
}

Table makeCourseMeanTable(const TimeCourseSummary& summary) {
  const auto [low, high] = makeIntervalColumns("Of the mean, over subjects", {});
  Table table({makeConditionColumn(),
               Column("time", kMilliseconds, "The start of the bin"),
               {"mean", "The mean over subjects of each subject's mean over trials"},
               low,
               high,
               {"subjects", "The number of subjects with a value"}});
  for (const TimeCourseSummary::Series& series : summary.series) {
    for (std::size_t bin = 0; bin < summary.bins.count; ++bin) {
      table.addRow({series.label, summary.bins.getStartMs(bin), series.mean[bin], series.ci_low[bin],
                    series.ci_high[bin], series.subject_counts[bin]});
    }
  }
  return table;
}

Table makeTransitionMeanTable(const FactorialDesign& design, const TransitionDetails& details) {
  Table table({makeConditionColumn(),
               columns::kFrom,
               columns::kTo,
               {"mean", "The mean over subjects of each subject's row probability"}});
  for (std::size_t condition = 0; condition < details.matrices.size(); ++condition) {
    for (const auto& [from, to] : details.cells) {
      table.addRow({design.formatCell(condition, design.getAllFactors()), details.states[from], details.states[to],
                    details.matrices[condition].getValue(from, to)});
    }
  }
  return table;
}

// The cells of each test are in descending order of their statistic.
Table makeTransitionCellTable(const ContrastResult& result, const TransitionDetails& details) {
  Table table = makeTestTable({columns::kFrom, columns::kTo});
  table.columns[2].description = "Corrected over the cells by the maximum statistic";
  for (const PermutationResult& test : result.permutation_tests) {
    auto order = std::views::iota(0UZ, test.cells.size()) | std::ranges::to<std::vector>();
    std::ranges::stable_sort(order, {}, [&](std::size_t cell) { return -test.cells[cell].statistic; });
    for (const std::size_t cell : order) {
      table.addRow({formatTestName(result.design.factorial, test, ":"), test.cells[cell].statistic,
                    test.cells[cell].p_value, "T of one cell", details.states[details.cells[cell].first],
                    details.states[details.cells[cell].second]});
    }
  }
  return table;
}

Table makeSimilarityMeanTable(const ContrastResult& result) {
  Table table({{"effect", "The variable"},
               {"pairs", "Whether the two scanpaths are of the same condition"},
               {"mean", "The metric's mean over those pairs"}});
  for (const MeanGroup& group : result.mean_groups) {
    for (const ConditionMean& condition : group.conditions)
      table.addRow({group.label, condition.label, condition.mean});
  }
  return table;
}

}  // namespace

std::string formatFactorCode(std::size_t factor_index) { return std::format("factor{}", factor_index + 1); }

std::map<ContrastTable, Table> makeContrastTables(const ContrastResult& result) {
  using enum ContrastTable;
  std::map<ContrastTable, Table> tables;
  if (const auto* model = std::get_if<ModelDetails>(&result.details)) {
    tables[Tests] = makeModelTestTable(result, *model);
    tables[Means] = makeModelMeanTable(result, *model);
    tables[Variance] = makeVarianceTable(result, *model);
    tables[Data] = makeModelDataTable(result, *model);
  } else {
    tables[Tests] = makePermutationTestTable(result);
  }
  if (const auto* transitions = std::get_if<TransitionDetails>(&result.details)) {
    tables[Means] = makeTransitionMeanTable(result.design.factorial, *transitions);
    tables[Cells] = makeTransitionCellTable(result, *transitions);
  }
  if (const auto* course = std::get_if<TimeCourseSummary>(&result.details))
    tables[Means] = makeCourseMeanTable(*course);
  if (std::holds_alternative<SimilarityDetails>(result.details)) tables[Means] = makeSimilarityMeanTable(result);
  for (Table& table : std::views::values(tables)) {
    table.columns.push_back(columns::kSimulated);
    for (std::vector<Cell>& row : table.rows) row.emplace_back(result.is_simulated);
  }
  return tables;
}

}  // namespace gazewright::analysis
