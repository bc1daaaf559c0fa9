#include "tests/analysis/tables/tables_fixture.h"

namespace gazewright::analysis {
namespace {

TEST_F(TablesTest, ShortModelReportsItsPointCount) {
  const Table sp = kSpTable.compute(analyseModels({writeTableModel("short", "x_px,y_px", {"70,70", "200,70"})}));
  EXPECT_EQ(findCell(sp, {{"predictor", "short"}}, "points"), Cell(2));
  EXPECT_EQ(findCell(sp, {{"predictor", "random"}}, "points"), Cell(7));
}

TEST_F(TablesTest, CacheKeyCoversModelFileOutsideStudy) {
  const auto cache = std::make_shared<Cache>();
  const auto score_point = [&](const std::string& point) {
    const Analysis analysis = analyseModels({writeTableModel("outside", "x_px,y_px", {point})}, {}, cache);
    return getCellNumber(findCell(kSpTable.compute(analysis), {{"predictor", "outside"}}, "mean")).value();
  };
  EXPECT_NEAR(score_point("200,230"), 1.0 / 6, 1e-9);
  EXPECT_EQ(score_point("5,5"), 0);
}

// Predicts the single point (10 * pixels per degree, 230).
class ScaleDependentModel final : public Model {
 public:
  [[nodiscard]] ModelId getId() const override { return ModelId::fromPath("scaled"); }
  [[nodiscard]] std::string getSelectorName() const override { return ""; }
  [[nodiscard]] std::vector<Point> predictPoints(const ViewedImage& image, std::size_t count) const override {
    return {count, Point{10 * image.px_per_degree.value(), 230}};
  }
  [[nodiscard]] QImage predictMap(const ViewedImage& /*image*/) const override { throw Error("Sp needs no map"); }
};

TEST_F(TablesTest, ModelRunsAtScaleOfEachViewing) {
  editViewings(getSession("<b>"), [](auto& viewings) {
    for (Viewing& viewing : viewings) viewing.px_per_degree = 20;
  });
  const Analysis analysis = makeAnalysis();
  EXPECT_EQ(analysis.getSelection().images[0].px_per_degree, 10);
  const ModelEvaluator evaluator(analysis);
  const ScaleDependentModel model;
  const Observations scores = evaluator.computeScores({.model = &model}, MetricId::Sp, {});
  for (const Observation& score : scores[0])
    EXPECT_EQ(score.value, evaluator.getSubjectIds()[score.subject_index.value()] == "<b>" ? 1.0 / 6 : 0);
}

TEST_F(TablesTest, ResultsAreIndependentOfSubjectIds) {
  Random random(11);
  for (double px_per_degree = 8; Session& session : study.sessions) {
    editViewings(session, [&](auto& viewings) {
      for (Viewing& viewing : viewings) {
        viewing.px_per_degree = px_per_degree;
        viewing.fixations.resize(12 + random.sampleIndex(5), {.duration_ms = 200});
        for (Fixation& fixation : viewing.fixations)
          fixation.position_px = {random.sampleUniform(30, 370), random.sampleUniform(30, 130)};
      }
    });
    for (TrialRecord& trial : session.record.trials) trial.presentations[0].offset_ms = 4000;
    px_per_degree *= 1.5;
  }
  const auto format_summaries = [&] {
    const Analysis analysis = makeAnalysis();
    std::string text;
    for (const TableDefinition* table : {&kLeaderboardTable, &kModelDifferenceTable, &kMpdTable, &kSpTable,
                                         &kTransitionTestTable, &kFixationsByTrialTable})
      text += toLatex(table->compute(analysis));
    return text;
  };
  const std::string expected = format_summaries();
  std::ranges::reverse(study.sessions);
  for (char letter = 'a'; Session& session : study.sessions) session.record.header.subject = letter++;
  EXPECT_EQ(format_summaries(), expected);
}

TEST(IsNumberedAoi, RecognisesEnumerations) {
  for (const char* name : {"7", "AOI 12", "object_3", "#2", "ROI-01"})
    EXPECT_TRUE(isNumberedAoi({.name = name})) << name;
  for (const char* name : {"cup", "object", "word3", "3D glasses"}) EXPECT_FALSE(isNumberedAoi({.name = name})) << name;
  EXPECT_TRUE(isNumberedAoi({.name = "cup 2", .object_class = "cup"}));
}

// Subject "=1+1" visits the AOIs 0, 1, 0, 1, 2. Their numbers rotate between the images, and their classes do not.
TEST_F(TablesTest, NumberedAoisPoolByClass) {
  for (int offset = 0; Stimulus& stimulus : std::views::values(study.stimuli)) {
    for (int index = 0; index < 3; ++index) {
      stimulus.aois[index].name = std::format("AOI_{}", (index + offset) % 3);
      stimulus.aois[index].object_class = std::array{"face", "text", "logo"}[index];
    }
    ++offset;
  }
  const Analysis analysis = analyseModels({}, {.subjects = {"=1+1"}});
  expectNumbers(kPooledTransitionTable.compute(analysis), {{"from", "face"}, {"to", "text"}}, {{"count", 6}});
  for (const TableDefinition* table : {&kPooledTransitionTable, &kTransitionTestTable, &kStationaryTable, &kPathTable})
    EXPECT_THAT(toCsv(table->compute(analysis)), testing::Not(testing::HasSubstr("AOI_"))) << table->name;
  expectNumbers(kTransitionTable.compute(analysis), {{"image", "1.png"}, {"from", "AOI_0"}}, {{"count", 2}});

  for (Stimulus& stimulus : std::views::values(study.stimuli)) {
    for (Aoi& aoi : stimulus.aois) aoi.object_class.clear();
  }
  EXPECT_THAT(filterRows(kPooledTransitionTable.compute(makeAnalysis()), "level", "object").rows, testing::IsEmpty());
}

}  // namespace
}  // namespace gazewright::analysis
