#include "core/storage/study_edits.h"

#include <gmock/gmock.h>

#include <atomic>

#include "analysis/evaluation/analysis.h"
#include "core/storage/correction_files.h"
#include "core/storage/subject_deletion.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/synthetic_study.h"

namespace gazewright::analysis {
namespace {

using enum TrialCorrection::Action;
using testing::ElementsAre;
using testing::Pair;

class StudyEditTest : public testing::Test {
 protected:
  [[nodiscard]] TrialSet findTrial(int number) const { return findTrials(study, "<b>", {}, {number}); }
  // Replaces `study` with the result of `edit`, and returns the inverse edit.
  StudyEdit applyEdit(const StudyEdit& edit) {
    EditResult result = edit(study);
    study = std::move(result.study);
    return result.inverse;
  }
  // Reloads the study from disk, as another process would.
  [[nodiscard]] std::map<std::string, std::size_t> loadExclusionCounts() const {
    std::map<std::string, std::size_t> counts;
    for (const auto& [exclusion, count] : selectViewings(loadStudy(study_directory), {}).exclusion_counts)
      counts[exclusion.formatReason()] = count;
    return counts;
  }

  TemporaryDirectory temporary_directory;
  Path study_directory = writeSyntheticStudy(temporary_directory.getPath());
  Study study = loadStudy(study_directory);
};

TEST_F(StudyEditTest, InverseUndoesEditAndSessionsAreUnchanged) {
  const auto contents_before = hashDirectoryFiles(study_directory);
  const auto session_contents = hashDirectoryFiles(study_directory / "sessions");
  for (const StudyEdit& edit :
       {correctTrials(findTrial(1), {0, Exclude, "sneezed"}), correctTrials(findTrial(2), {0, Shift, "drift", {3, 4}}),
        replaceExclusionRules({{QualityMeasure::Fixations, 7, "too few"}}), setAoiMargin(2),
        changeAoi("1.png", "<b>", std::nullopt),
        copyAois({{.name = "new", .region = Box{0, 0, 9, 9}}}, {400, 300}, {"2.png"})}) {
    const StudyEdit undo = applyEdit(edit);
    const auto contents_after = hashDirectoryFiles(study_directory);
    EXPECT_NE(contents_after, contents_before);
    EXPECT_EQ(hashDirectoryFiles(study_directory / "sessions"), session_contents);
    const StudyEdit redo = applyEdit(undo);
    EXPECT_EQ(hashDirectoryFiles(study_directory), contents_before);
    const StudyEdit second_undo = applyEdit(redo);
    EXPECT_EQ(hashDirectoryFiles(study_directory), contents_after);
    applyEdit(second_undo);
  }
}

TEST_F(StudyEditTest, EditAndUndoRetainConcurrentChanges) {
  const Study other_study = loadStudy(study_directory);
  const StudyEdit undo = applyEdit(correctTrials(findTrial(1), {0, Exclude, "sneezed"}));
  correctTrials(findTrial(2), {0, Exclude, "coughed"})(other_study);
  applyEdit(undo);
  EXPECT_THAT(loadExclusionCounts(), ElementsAre(Pair("by hand: coughed", 1)));

  changeAoi("1.png", "<b>", std::nullopt)(other_study);
  const StudyEdit undo_aoi = applyEdit(changeAoi("1.png", "=1+1", std::nullopt));
  EXPECT_EQ(loadStudy(study_directory).stimuli.at("1.png").aois.size(), 1);
  changeAoi("1.png", "new", Aoi{.name = "new", .region = Box{0, 0, 9, 9}})(other_study);
  applyEdit(undo_aoi);
  EXPECT_THAT(study.stimuli.at("1.png").aois | std::views::transform(&Aoi::name) | std::ranges::to<std::vector>(),
              testing::UnorderedElementsAre("=1+1", "a,\"b\"", "new"));

  setExclusionRule(QualityMeasure::Accuracy, ExclusionRule{QualityMeasure::Accuracy, 1, "other"})(other_study);
  applyEdit(replaceExclusionRules({{QualityMeasure::Fixations, 2, "too few"}}, std::vector<ExclusionRule>()));
  EXPECT_EQ(readExclusionRules(study.layout).size(), 2);
}

TEST_F(StudyEditTest, EditAndUndoRejectConcurrentChangeOfSameEntry) {
  const Study other_study = loadStudy(study_directory);
  const StudyEdit undo = applyEdit(correctTrials(findTrial(1), {0, Exclude, "sneezed"}));
  correctTrials(findTrial(1), {0, Keep, "checked"})(other_study);
  changeAoi("1.png", "<b>", Aoi{.name = "<b>", .region = Box{0, 0, 9, 9}})(other_study);
  const auto contents_before = hashDirectoryFiles(study_directory);
  EXPECT_ERROR(undo(study), "changed elsewhere");
  EXPECT_ERROR(changeAoi("1.png", "<b>", std::nullopt)(study), "1.json: changed elsewhere");
  EXPECT_EQ(hashDirectoryFiles(study_directory), contents_before);
}

TEST_F(StudyEditTest, EditSharesParsedViewingsAndLeavesInputUnchanged) {
  const Study edited = correctTrials(findTrial(1), {0, Shift, "drift", {3, 4}})(study).study;
  for (const auto& [before, after] : std::views::zip(study.sessions, edited.sessions)) {
    EXPECT_EQ(after.parsed_viewings.data(), before.parsed_viewings.data());
    const Point shift_px = after.viewings[0].fixations[0].position_px - before.viewings[0].fixations[0].position_px;
    EXPECT_EQ(shift_px, (before.record.header.subject == "<b>" ? Point{3, 4} : Point()));
  }
}

TEST_F(StudyEditTest, ExclusionStoresReason) {
  applyEdit(correctTrials(findTrial(2), {0, Exclude, "=said \"oops\", twice"}));
  EXPECT_THAT(loadExclusionCounts(), ElementsAre(Pair("by hand: =said \"oops\", twice", 1)));
  EXPECT_EQ(selectViewings(study, {}).images[1].scanpaths.size(), 2);
  EXPECT_ERROR(correctTrials(findTrial(2), {0, Exclude, " "}), "a reason is needed");
  EXPECT_ERROR(findTrial(9), "no trial 9 of subject <b>");
}

TEST_F(StudyEditTest, KeepCorrectionOverridesRule) {
  applyEdit(replaceExclusionRules({{QualityMeasure::Fixations, 6, "too few"}}));
  EXPECT_TRUE(loadExclusionCounts().empty());
  applyEdit(replaceExclusionRules({{QualityMeasure::Fixations, 7, "too few"}}));
  applyEdit(correctTrials(findTrial(1), {0, Keep, "looked at it"}));
  EXPECT_THAT(loadExclusionCounts(), ElementsAre(Pair("fixations below 7: too few", 8)));
}

TEST_F(StudyEditTest, WarnsIfRuleMeasureIsMissing) {
  applyEdit(replaceExclusionRules({{QualityMeasure::Accuracy, 1, "as preregistered"}}));
  EXPECT_THAT(selectViewings(study, {}).warnings,
              ElementsAre(testing::HasSubstr("cannot be evaluated for 9 viewings")));
}

TEST_F(StudyEditTest, ExcludedSubjectIsNotCounted) {
  applyEdit(correctTrials(findTrials(study, "<b>", {}, {}), {0, Exclude, "asleep"}));
  EXPECT_EQ(selectViewings(study, {}).countSubjects(), 2);
}

TEST_F(StudyEditTest, ExclusionPreservesViewingNumbers) {
  for (Session& session : study.sessions) session.record.header.subject = "s";
  study.sessions[0].viewings =
      correctViewings(study.sessions[0], {}, std::array{TrialCorrection{1, Exclude, "asleep"}});
  const Selection selection =
      selectViewings(study, {.images = {study.sessions[0].getPresentation(study.sessions[0].viewings[0]).image}});
  EXPECT_THAT(selection.getViewerNames(), ElementsAre("s#2", "s#3"));
}

TEST_F(StudyEditTest, ShiftReplacesPreviousShiftAndRevertsExactly) {
  const auto get_first_position = [&] {
    return std::ranges::find(selectViewings(study, {}).images[0].scanpaths, Viewer{"<b>"}, &Scanpath::viewer)
        ->fixations[0]
        .position_px;
  };
  applyEdit(correctTrials(findTrial(1), {0, Shift, "drift", {0.1, 1e3 / 7}}));
  applyEdit(correctTrials(findTrial(1), {0, Shift, "drift", {5, -2}}));
  EXPECT_EQ(get_first_position(), (Point{205, 68}));
  applyEdit(revertTrials(findTrial(1), Exclude));
  EXPECT_EQ(get_first_position(), (Point{205, 68}));
  applyEdit(revertTrials(findTrial(1)));
  EXPECT_EQ(get_first_position(), (Point{200, 70}));
}

TEST_F(StudyEditTest, InvalidRulesFileErrorNamesLine) {
  writeAtomically(study_directory / "corrections/rules.csv", "measure,limit,reason\ndata_loss,25,too much\n");
  EXPECT_ERROR(loadStudy(study_directory), "rules.csv, line 2: the limit is 25");
}

TEST_F(StudyEditTest, DeletingSubjectRemovesCorrections) {
  applyEdit(correctTrials(findTrial(1), {0, Exclude, "felt ill"}));
  deleteSubjectData(study.layout, "<b>");
  EXPECT_TRUE(std::filesystem::is_empty(study_directory / "corrections"));
}

TEST_F(StudyEditTest, RejectsDuplicateOrReservedAoiName) {
  EXPECT_ERROR(changeAoi("1.png", "<b>", Aoi{"=1+1"})(study), "already has");
  EXPECT_ERROR(changeAoi("1.png", "<b>", Aoi{"background"})(study), "outside the AOIs");
}

class CountingModel final : public Model {
 public:
  mutable std::atomic<int> run_count = 0;

  [[nodiscard]] ModelId getId() const override { return ModelId::fromPath("counting.onnx"); }
  [[nodiscard]] std::string getSelectorName() const override { return ""; }
  [[nodiscard]] std::vector<Point> predictPoints(const ViewedImage& /*image*/, std::size_t count) const override {
    ++run_count;
    return std::vector<Point>(count);
  }
  [[nodiscard]] QImage predictMap(const ViewedImage& /*image*/) const override {
    ++run_count;
    QImage constant_map(400, 300, QImage::Format_Grayscale16);
    constant_map.fill(0);
    return constant_map;
  }
};

TEST_F(StudyEditTest, OnlyShiftInvalidatesModelCache) {
  const CountingModel model;
  const auto cache = std::make_shared<Cache>();
  const auto count_runs_after = [&](const StudyEdit& edit, const SelectionOptions& selection = {}) {
    applyEdit(edit);
    const Analysis analysis(std::make_shared<const Study>(study), {selection}, {}, cache);
    for (std::size_t index = 0; index < analysis.getImages().size(); ++index) {
      (void)analysis.getModelRunner().sampleScanpath(model, index);
      (void)analysis.getModelRunner().predictSpPoints(model, index);
      (void)analysis.getModelRunner().predictMap(model, index);
    }
    return model.run_count.exchange(0);
  };
  EXPECT_EQ(count_runs_after(setAoiMargin(1)), 9);
  EXPECT_EQ(count_runs_after(changeAoi("1.png", "<b>", std::nullopt)), 0);
  EXPECT_EQ(count_runs_after(correctTrials(findTrials(study, "<b>", {}, {}), {0, Exclude, "asleep"}), {.to_ms = 500}),
            0);
  EXPECT_EQ(count_runs_after(correctTrials(findTrial(1), {0, Shift, "drift", {3, 4}})), 1);
}

}  // namespace
}  // namespace gazewright::analysis
