#include "analysis/tables/tables.h"

#include <gmock/gmock.h>
#include <oneapi/tbb/global_control.h>

#include <QStringList>

#include "analysis/evaluation/pairwise_comparison.h"
#include "analysis/tables/comparison.h"
#include "analysis/tables/methods_text.h"
#include "analysis/tables/table_format.h"
#include "core/base/csv_writer.h"
#include "core/storage/study_edits.h"
#include "core/storage/study_loader.h"
#include "tests/analysis/tables/tables_fixture.h"
#include "tests/support/files.h"
#include "tests/support/synthetic_study.h"

namespace gazewright::analysis {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct DocumentedTable {
  std::string description;
  std::vector<std::string> column_names;
  std::map<std::string, std::string> column_descriptions;
};

// A section has a level-3 heading, a paragraph, "Columns: `a`, `b`." and rows such as "| `a`, `b` | Description |".
std::map<std::string, DocumentedTable> readDocumentedTables() {
  std::map<std::string, DocumentedTable> tables;
  for (const QString& section :
       QString::fromStdString(readText(SOURCE_DIRECTORY "/docs/tables.md")).remove('`').split("\n### ").mid(1)) {
    const QStringList blocks = section.split("\n\n");
    DocumentedTable& table = tables[blocks[0].toStdString()];
    table.description = blocks[1].simplified().toStdString();
    const bool has_column_list = blocks[2].startsWith("Columns: ");
    if (has_column_list) {
      for (const QString& name : blocks[2].section(':', 1).chopped(1).split(','))
        table.column_names.push_back(name.trimmed().toStdString());
    }
    for (const QString& row : blocks[has_column_list ? 3 : 2].split('\n', Qt::SkipEmptyParts).mid(2)) {
      for (const QString& name : row.section('|', 1, 1).split(','))
        table.column_descriptions[name.trimmed().toStdString()] = row.section('|', 2, -2).trimmed().toStdString();
    }
  }
  return tables;
}

TEST(TableSchema, MatchesManual) {
  auto documented_tables = readDocumentedTables();
  const auto shared_descriptions = documented_tables.at("Shared columns").column_descriptions;
  auto tables = std::ranges::to<std::vector>(getAllTables());
  tables.push_back(&kComparisonTable);
  EXPECT_EQ(documented_tables.size(), tables.size() + 1);
  for (const TableDefinition* table : tables) {
    SCOPED_TRACE(table->name);
    auto [description, names, descriptions] = documented_tables.at(std::string(table->name));
    EXPECT_EQ(table->description, description);
    EXPECT_EQ(table->columns | std::views::transform(&Column::name) | std::ranges::to<std::vector>(), names);
    for (const std::string& name : std::views::keys(descriptions)) EXPECT_THAT(names, testing::Contains(name));
    descriptions.insert_range(shared_descriptions);
    for (const Column& column : table->columns)
      EXPECT_EQ(column.description, descriptions.at(column.name)) << column.name;
  }
}

TEST_F(TablesTest, RowsHaveOneCellPerColumn) {
  const Analysis analysis = makeAnalysis();
  std::vector<Table> tables(1);
  writeComparison(analysis, std::array{std::string("sp")}, tables[0]);
  for (const TableDefinition* definition : getAllTables()) tables.push_back(definition->compute(analysis));
  for (const Table& table : tables) EXPECT_THAT(table.rows, testing::Each(testing::SizeIs(table.columns.size())));
}

TEST_F(TablesTest, OutputIsIndependentOfThreadCount) {
  const std::string parallel_csv = formatAllTablesAsCsv(makeAnalysis());
  const tbb::global_control single_thread(tbb::global_control::max_allowed_parallelism, 1);
  EXPECT_EQ(formatAllTablesAsCsv(makeAnalysis()), parallel_csv);
}

TEST_F(TablesTest, CachedOutputMatchesUncachedAfterEdits) {
  const auto cache = std::make_shared<Cache>();
  std::string before = formatAllTablesAsCsv(makeAnalysis({}, cache));
  const TrialSet trial = findTrials(study, "<b>", {}, {1});
  for (const StudyEdit& edit :
       {changeAoi("1.png", "low", Aoi{.name = "low", .region = Box{100, 200, 90, 90}}), setAoiMargin(2),
        correctTrials(trial, {0, TrialCorrection::Action::Shift, "drift", {45, 0}}),
        correctTrials(trial, {0, TrialCorrection::Action::Exclude, "asleep"})}) {
    study = edit(study).study;
    const std::string after = formatAllTablesAsCsv(makeAnalysis({}, cache));
    EXPECT_EQ(after, formatAllTablesAsCsv(makeAnalysis()));
    EXPECT_NE(after, std::exchange(before, after));
  }
}

TEST_F(TablesTest, AoiMeasuresMatchSyntheticData) {
  const Table aois = kAoiTable.compute(makeAnalysis());
  const auto get_cell = [&](const Table& table, const char* aoi, const char* column) {
    return findCell(table, {{"image", "2.png"}, {"subject", "=1+1"}, {"aoi", aoi}}, column);
  };
  EXPECT_EQ(get_cell(aois, "<b>", "first_fixation_ms"), Cell(200.0));
  EXPECT_EQ(get_cell(aois, "<b>", "dwell_ms"), Cell(400.0));
  EXPECT_EQ(get_cell(aois, "<b>", "revisits"), Cell(1));

  const Table windowed = kAoiTable.compute(makeAnalysis({.from_ms = 200, .to_ms = 650}));
  EXPECT_EQ(get_cell(windowed, "<b>", "dwell_ms"), Cell(250.0));
  EXPECT_EQ(get_cell(windowed, "=1+1", "first_fixation_ms"), Cell(400.0));
  EXPECT_EQ(get_cell(windowed, "a,\"b\"", "first_fixation_ms"), Cell());
}

TEST_F(TablesTest, CountsPathsOfMergedVisits) {
  const Table paths = kPathTable.compute(makeAnalysis({.subjects = {"=1+1"}, .images = {"1.png", "3.png"}}));
  // On each image: red, blue, red, blue, red, background.
  const Conditions conditions{{"viewers", "subjects"}, {"level", "colour"}, {"length", 3}, {"state_1", "red"}};
  EXPECT_EQ(findCell(paths, conditions, "count"), Cell(4));
  EXPECT_EQ(findCell(paths, conditions, "share"), Cell(0.5));
  EXPECT_ERROR(makeAnalysis({.subjects = {"nobody"}}), "there is no subject nobody");
}

TEST_F(TablesTest, ScoresMatchHandCalculation) {
  // The model follows the first subject on 1.png, and alternates between AOIs 0 and 1 on the other images.
  std::string csv = "image,x_px,y_px\n";
  for (const char* point : {"70,70", "200,70", "70,70", "200,70", "330,70", "200,230", "200,230"})
    csv += std::format("1.png,{}\n", point);
  for (int index = 0; index < 14; ++index)
    csv += std::format("{}.png,{},70\n", 2 + index / 7, 70 + 130 * (index % 7 % 2));
  const ModelId model = ModelId::fromPath(temporary_directory.writeFile("fixed.csv", csv));
  const Analysis analysis(std::make_shared<const Study>(study), {.models = {model}});
  const Table scores = filterRows(kScoreTable.compute(analysis), "model", "fixed");
  const auto expect_score = [&](const char* metric, const char* image, const char* subject, double expected) {
    SCOPED_TRACE(metric);
    expectNumbers(scores, {{"metric", metric}, {"image", image}, {"subject", subject}},
                  {{"value", expected}, {"weight", 1}, {"fitted", 0}});
  };
  expect_score("mpd-object", "1.png", "=1+1", 0);
  expect_score("scanmatch", "1.png", "=1+1", 1);
  expect_score("sp", "2.png", "=1+1", 4.0 / 6);
  expect_score("sp", "2.png", "<b>", 3.0 / 6);
  // The subject's cube has rows (0, 1/2, 0, 1/2) and (1/4, 0, 1/4, 0); the model's has (0, 1, 0, 0) and (1, 0, 0, 0).
  expect_score("mpd-object", "2.png", "=1+1", 0.25 + 0.25 + 0.5625 + 0.0625);
  expectNumbers(scores, {{"metric", "nss"}, {"image", "2.png"}, {"subject", "<b>"}}, {{"weight", 6}});
}

// On each of the three images, an AOI leads three times to the next, once to the previous and once to the background.
TEST_F(TablesTest, PooledTransitionsMatchHandCalculation) {
  const Table table = filterRows(kPooledTransitionTable.compute(makeAnalysis()), "subject", "");
  EXPECT_EQ(filterRows(table, "level", "object").rows.size(), 9);
  expectNumbers(table, {{"from", "=1+1"}, {"to", "<b>"}}, {{"count", 9}, {"probability", 0.6}, {"per_1000", 1000}});
  expectNumbers(table, {{"from", "<b>"}, {"to", "=1+1"}}, {{"count", 3}, {"probability", 0.2}, {"per_1000", 333}});
  expectNumbers(table, {{"from", "red"}, {"to", "red"}}, {{"count", 12}, {"probability", 0.4}, {"per_1000", 1000}});
  expectNumbers(table, {{"from", "blue"}, {"to", "background"}},
                {{"count", 3}, {"probability", 0.2}, {"per_1000", 250}});
}

// The background's stationary probability b solves b = 0.2 (1 - b). The three AOIs share the remainder equally.
TEST_F(TablesTest, StationaryDistributionAndEntropyMatchHandCalculation) {
  const Table stationary = filterRows(kStationaryTable.compute(makeAnalysis()), "viewers", "subjects");
  expectNumbers(stationary, {{"level", "object"}, {"state", "background"}}, {{"share", 1.0 / 6}});
  expectNumbers(stationary, {{"level", "object"}, {"state", "<b>"}}, {{"share", 5.0 / 18}});
  const Table entropy = filterRows(kEntropyTable.compute(makeAnalysis()), "level", "object");
  expectNumbers(entropy, {{"image", ""}, {"subject", ""}},
                {{"states", 4},
                 {"transitions", 45},
                 {"max_entropy_bits", 2},
                 {"transition_entropy_bits", -5.0 / 6 * (0.6 * std::log2(0.6) + 0.4 * std::log2(0.2))},
                 {"stationary_entropy_bits", 5.0 / 6 * std::log2(18.0 / 5) + std::log2(6.0) / 6}});
  expectNumbers(entropy, {{"image", "1.png"}, {"subject", "<b>"}}, {{"states", 4}, {"transitions", 5}});
}

// The visits a, a, b, b, c, d have 84 orders without a repeat. These contain ab 78 times in all, and 12 contain it
// twice.
TEST_F(TablesTest, TransitionTestsMatchEnumeration) {
  const Conditions conditions{{"viewers", "subjects"}, {"from", "=1+1"}, {"to", "<b>"}};
  const Table one_image = kTransitionTestTable.compute(makeAnalysis({.subjects = {"=1+1"}, .images = {"1.png"}}));
  expectNumbers(one_image, conditions, {{"count", 2}, {"expected", 78.0 / 84}, {"p", 12.0 / 84}, {"above_chance", 0}},
                0.06);
  const Table three_images = kTransitionTestTable.compute(makeAnalysis({.subjects = {"=1+1"}}));
  expectNumbers(three_images, conditions, {{"count", 6}, {"p", std::pow(12.0 / 84, 3)}, {"above_chance", 1}}, 0.01);
}

TEST_F(TablesTest, SaccadeHistogramMatchesHandCalculation) {
  const Table table = filterRows(kSaccadeTable.compute(makeAnalysis()), "viewers", "subjects");
  EXPECT_EQ(table.rows.size(), 27);
  // Between AOIs, saccades are 13 or 26 degrees. To the background, they are 16 or 20.6 degrees.
  for (const auto& [from_deg, count] : std::map<int, double>{{12, 0}, {13, 24}, {16, 3}, {20, 6}, {26, 12}})
    expectNumbers(table, {{"from_deg", from_deg}}, {{"to_deg", from_deg + 1}, {"count", count}, {"share", count / 45}});
}

TEST_F(TablesTest, DurationHistogramOmitsTruncatedFixations) {
  editViewings(study.sessions[0], [](auto& viewings) {
    viewings[0].fixations[0].is_truncated = true;
    viewings[0].fixations.back().duration_ms = 5000;
  });
  const Table table = filterRows(kDurationTable.compute(makeAnalysis()), "viewers", "subjects");
  expectNumbers(table, {{"from_ms", 200}}, {{"to_ms", 250}, {"count", 52}, {"share", 52.0 / 53}});
  expectNumbers(table, {{"to_ms", {}}}, {{"from_ms", 2000}, {"count", 1}});
}

TEST_F(TablesTest, FixationsByTrialMatchHandCalculation) {
  EXPECT_THAT(kFixationsByTrialTable.compute(makeAnalysis()).rows,
              testing::IsEmpty());  // A dataset has no trial order.
  for (std::size_t first_count = 4; Session& session : study.sessions) {
    for (TrialRecord& trial : session.record.trials) trial.presentations[0].offset_ms = 1200;
    editViewings(session, [&](auto& viewings) {
      for (Viewing& viewing : viewings) viewing.fixations.resize(first_count - viewing.trial_index);
    });
    ++first_count;
  }
  const Table table = kFixationsByTrialTable.compute(makeAnalysis());
  expectNumbers(table, {{"position", 1}}, {{"mean", 5}, {"sd", 1}, {"count", 3}});  // 4, 5 and 6 fixations.
  expectNumbers(table, {{"position", 3}}, {{"mean", 3}, {"sd", 1}, {"count", 3}});  // 2, 3 and 4 fixations.
}

TEST_F(TablesTest, PerfectCentreBaselineReachesCeiling) {
  const Table leaderboard = kLeaderboardTable.compute(makeAnalysis());
  const auto get_cell = [&](const char* metric, const char* predictor, const char* column) {
    return findCell(leaderboard, {{"metric", metric}, {"predictor", predictor}}, column);
  };
  // All subjects fixate the same four positions on every image.
  EXPECT_EQ(get_cell("sp", "all other subjects", "mean"), Cell(1.0));
  EXPECT_EQ(get_cell("sp", "centre", "rank"), Cell(1));
  EXPECT_EQ(get_cell("sp", "centre", "share_of_ceiling"), Cell(1.0));
  EXPECT_EQ(get_cell("sp", "random", "share_of_ceiling"), Cell(0.0));
  EXPECT_EQ(get_cell("sp", "centre", "fitted_images"), Cell(0));
  EXPECT_GT(getCellNumber(get_cell("auc", "centre", "low")).value(), 0.95);
  EXPECT_EQ(findCell(kModelDifferenceTable.compute(makeAnalysis()), {{"metric", "nss"}}, "better"), Cell("centre"));
}

TEST_F(TablesTest, SkipsOnlyFailedModels) {
  writeAtomically(study.layout.getModelsDirectory() / "com.weights", "Gazewright com weights 1\ncut short");
  writeAtomically(study.layout.getModelsDirectory() / "external/partial.csv", "image,x_px,y_px\n1.png,5,5\n");
  const auto shared_study = std::make_shared<const Study>(study);
  const ModelId partial_model = parseModelId("partial", study.layout.getModelsDirectory());
  AnalysisOptions options{.models = {BuiltinModel::Com, BuiltinModel::Centre, partial_model, BuiltinModel::Random},
                          .model_options = {"no-inhibition"}};
  EXPECT_ERROR(Analysis(shared_study, options), "com.weights: corrupt file: SHA-256 mismatch");

  options.skip_failed_models = true;
  options.models.push_back(ModelId::fromPath(temporary_directory / "deleted"));
  const Analysis analysis(shared_study, options);
  EXPECT_THAT(analysis.getModelFailures(), ElementsAre(HasSubstr("com.weights: corrupt file: SHA-256 mismatch"),
                                                       HasSubstr("deleted: the model is missing"),
                                                       HasSubstr("partial.csv: the scanpath on 2.png is missing")));
  EXPECT_EQ(analysis.findModel("random"), 1);
  EXPECT_EQ(toCsv(kVisitTable.compute(analysis)), toCsv(kVisitTable.compute(makeAnalysis())));
}

TEST_F(TablesTest, PerfectDetectionRateHasWilsonInterval) {
  for (Session& session : study.sessions) {
    for (TrialRecord& trial : session.record.trials) trial.outcome = Outcome::Responded;
  }
  const Table detection = kDetectionTable.compute(makeAnalysis());
  EXPECT_EQ(findCell(detection, {}, "detected"), Cell(9));
  EXPECT_NEAR(getCellNumber(findCell(detection, {}, "rate_low")).value(), 0.7009, 1e-4);  // 9 / (9 + 1.96²).
  EXPECT_EQ(findCell(detection, {}, "rate_high"), Cell(1.0));
}

TEST_F(TablesTest, ListsTrialInterruptedBeforeImageOnset) {
  Session& session = study.sessions[0];
  session.record.trials.back() = {.number = 3};
  editViewings(session, [](auto& viewings) { viewings.pop_back(); });
  EXPECT_EQ(makeAnalysis().getSelection().exclusion_counts.at({Exclusion::Cause::Interrupted}), 1);
  EXPECT_EQ(findCell(kExclusionTable.compute(makeAnalysis()), {{"trial", 3}}, "reason"), Cell("interrupted"));
}

TEST_F(TablesTest, WarnsAboutMixedProtocols) {
  convertToNativeRecordings();
  EXPECT_THAT(makeAnalysis().getSelection().formatWarnings(), testing::IsEmpty());
  study.sessions[1].record.header.settings.protocol.memorize_ms = 2000;
  EXPECT_THAT(makeAnalysis().getSelection().formatWarnings(), ElementsAre(HasSubstr("different tasks or durations")));
}

TEST_F(TablesTest, SimilarityClassRequiresSignificance) {
  study.sessions[1].viewings = study.sessions[0].viewings;
  const Table mpd = filterRows(kMpdTable.compute(makeAnalysis()), "level", "object");
  EXPECT_EQ(findCell(mpd, {{"comparison", "between subjects"}}, "similarity"), Cell("very similar"));
  // The baselines are not significantly better than chance.
  EXPECT_EQ(findCell(mpd, {{"comparison", "random"}}, "similarity"), Cell(""));
  EXPECT_LT(getCellNumber(findCell(mpd, {{"comparison", "centre"}}, "minus_uniform")).value(), 0);
  EXPECT_EQ(findCell(mpd, {{"comparison", "centre"}}, "similarity"), Cell(""));
}

TEST_F(TablesTest, MethodsTextOmitsProtocolOfImportedSessions) {
  for (Session& session : study.sessions) {
    session.record.header.source = {SourceKind::Import, "eyelink"};
    session.record.header.uses_vendor_fixations = true;
  }
  const std::string text = formatMethodsText(makeAnalysis());
  EXPECT_THAT(text, HasSubstr("Gaze was imported from another tracker's recording (format: eyelink);"));
  EXPECT_THAT(text, HasSubstr("The fixations of 9 scanpaths were taken as imported."));
  EXPECT_THAT(text, testing::Not(HasSubstr("A trial showed")));
}

TEST_F(TablesTest, DisambiguatesSubjectAndModelNames) {
  for (Session& session : study.sessions) {
    if (session.record.header.subject == "<b>") session.record.header.subject = "random";
  }
  const Analysis analysis = makeAnalysis();
  EXPECT_EQ(analysis.findScanpath(0, "random").value().path.kind, ViewerKind::Model);
  const Table matrix = computeSimilarityMatrix(analysis, getMetricPart(MetricId::StringEdit), 0).toTable();
  EXPECT_EQ(findCell(matrix, {{"a", "=1+1"}}, "subject:random"), Cell(0.5));
}

TEST_F(TablesTest, FiltersVariablesByImage) {
  for (TrialRecord& trial : study.sessions[0].record.trials) trial.variables["condition"] = "easy";
  EXPECT_EQ(findCell(kVariableTable.compute(makeAnalysis({.images = {"2.png"}})), {}, "image"), Cell("2.png"));
}

class FittedModel final : public Model {
 public:
  [[nodiscard]] ModelId getId() const override { return ModelId::fromPath("fitted"); }
  [[nodiscard]] std::string getSelectorName() const override { return ""; }
  [[nodiscard]] std::vector<Point> predictPoints(const ViewedImage& /*image*/, std::size_t count) const override {
    return {count, Point{200, 230}};
  }
  [[nodiscard]] QImage predictMap(const ViewedImage& /*image*/) const override { throw Error("Sp needs no map"); }
  [[nodiscard]] bool wasFittedTo(const Stimulus& stimulus) const override { return stimulus.getName() != "2.png"; }
};

TEST_F(TablesTest, CountsFittedImages) {
  const Analysis analysis = makeAnalysis();
  const ModelEvaluator evaluator(analysis);
  const FittedModel model;
  const Predictor predictor{.model = &model};
  const Observations values = evaluator.computeScores(predictor, MetricId::Sp, {});
  EXPECT_DOUBLE_EQ(evaluator.computeEstimate(values).mean.value(), 1.0 / 6);
  EXPECT_EQ(evaluator.countFittedImages(predictor, values), 2);
}

TEST_F(TablesTest, PairValuesAgreeAcrossTables) {
  const Analysis analysis = makeAnalysis();
  const std::vector<std::string_view> names = getEntryNames(getAllMetrics());
  Table comparison;
  writeComparison(analysis, std::vector<std::string>(names.begin(), names.end()), comparison);
  for (const char* b : {"<b>", "random"}) {
    const Table pair = comparePair(analysis, 0, "=1+1", b).value().toTable();
    for (const MetricPart& part : getAllMetricParts()) {
      const Cell value =
          findCell(comparison, {{"image", "1.png"}, {"a", "=1+1"}, {"b", b}, {"metric", part.name}}, "value");
      EXPECT_EQ(formatCell(findCell(pair, {{"metric", part.name}}, "value")), formatCell(value)) << part.name;
      EXPECT_EQ(findCell(computeSimilarityMatrix(analysis, part, 0).toTable(), {{"a", "=1+1"}}, b), value) << part.name;
    }
  }
  // 0 1 0 1 2 against 1 2 1 2 0, and then the background: three edits in six.
  EXPECT_EQ(findCell(comparison, {{"image", "1.png"}, {"a", "=1+1"}, {"b", "<b>"}, {"metric", "ss"}}, "value"),
            Cell(0.5));
}

TEST(Latex, EscapesSpecialCharacters) {
  Table table({"aoi", {"dwell", kMilliseconds}});
  table.addRow({"<b> & 50% \\input{x}", -12.34});
  table.addRow({"[1]", {}});
  EXPECT_THAT(toLatex(table),
              HasSubstr("{lr}\n\\toprule\naoi & dwell (ms) \\\\\n\\midrule\n"
                        "\\textless{}b\\textgreater{} \\& 50\\% \\textbackslash{}input\\{x\\} & $-12.3$ \\\\\n"
                        "{[}1{]} & -- \\\\\n"));
}

}  // namespace
}  // namespace gazewright::analysis
