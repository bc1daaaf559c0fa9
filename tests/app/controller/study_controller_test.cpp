#include <QtCore/qtestsupport_core.h>
#include <gmock/gmock.h>
#include <QCoreApplication>

#include "app/controller/study_controller.h"
#include "tests/support/files.h"
#include "tests/support/synthetic_study.h"

namespace gazewright::app {
namespace {

class StudyControllerTest : public testing::Test {
 protected:
  void SetUp() override {
    QObject::connect(&controller, &StudyController::analysisChanged,
                     [this](bool is_complete, const QString& model_error) {
                       const analysis::Analysis& analysis = *controller.getAnalysis();
                       events.push_back(std::format("{}: {} images, {} models", is_complete ? "complete" : "partial",
                                                    analysis.getImages().size(), analysis.getModels().size()));
                       if (!model_error.isEmpty()) events.push_back(model_error.toStdString());
                     });
    for (const auto signal : {&StudyController::analysisFailed, &StudyController::storageFailed})
      QObject::connect(&controller, signal,
                       [this](const QString& error) { events.push_back("failed: " + error.toStdString()); });
    controller.openStudy(study / "study.toml");
  }

  // Waits until the controller is idle, and returns the events since the previous call.
  std::vector<std::string> takeEvents() {
    EXPECT_TRUE(QTest::qWaitFor([&] { return !controller.isBusy(); }, 120'000));
    return std::exchange(events, {});
  }

  [[nodiscard]] double getAnalysedMarginDeg() const {
    return controller.getAnalysis()->getStudy().settings.analysis.aoi_margin_deg;
  }

  int argument_count = 0;
  std::unique_ptr<QCoreApplication> application =
      QCoreApplication::instance() ? nullptr : std::make_unique<QCoreApplication>(argument_count, nullptr);
  TemporaryDirectory temp_directory;
  Path study = writeSyntheticStudy(temp_directory.getPath());
  std::vector<std::string> events;
  Jobs jobs;
  StudyController controller{jobs};
};

TEST_F(StudyControllerTest, ClearsResultsThenPublishesSubjectsBeforeModels) {
  EXPECT_THAT(takeEvents(), testing::ElementsAre("partial: 0 images, 0 models", "partial: 3 images, 0 models",
                                                 "complete: 3 images, 3 models"));
}

TEST_F(StudyControllerTest, DropsResultsOfSupersededOptions) {
  takeEvents();
  controller.setOptions({.selection = {.images = {"1.png"}}});
  controller.setOptions({.selection = {.images = {"1.png", "2.png"}}, .models = {analysis::BuiltinModel::Centre}});
  EXPECT_THAT(takeEvents(), testing::ElementsAre("partial: 2 images, 0 models", "complete: 2 images, 1 models"));
}

TEST_F(StudyControllerTest, ReanalysesInOneStepAfterEditUndoAndRedo) {
  takeEvents();
  const double original_margin_deg = getAnalysedMarginDeg();
  controller.getEditor().applyEdit("", setAoiMargin(2.5));
  EXPECT_THAT(takeEvents(), testing::ElementsAre("complete: 3 images, 3 models"));
  for (const int undo_index : {0, 1, 0}) {
    controller.getEditor().getUndoStack().setIndex(undo_index);
    takeEvents();
    EXPECT_EQ(getAnalysedMarginDeg(), undo_index == 0 ? original_margin_deg : 2.5);
  }
}

TEST_F(StudyControllerTest, ReloadIncludesConcurrentEdit) {
  takeEvents();
  controller.reloadStudy();
  controller.getEditor().applyEdit("", setAoiMargin(2.5));
  takeEvents();
  EXPECT_EQ(getAnalysedMarginDeg(), 2.5);
}

TEST_F(StudyControllerTest, RetainsOptionsAndCacheOnlyForSameDirectory) {
  takeEvents();
  const auto first_analysis = controller.getAnalysis();
  controller.setOptions({.selection = {.subjects = {"<b>", "deleted"}}, .seed = 7});
  controller.reloadStudy();
  takeEvents();
  EXPECT_THAT(controller.getOptions().selection.subjects, testing::ElementsAre("<b>"));
  EXPECT_EQ(&controller.getAnalysis()->getCache(), &first_analysis->getCache());
  controller.openStudy(writeSyntheticStudy(temp_directory / "other"));
  takeEvents();
  EXPECT_EQ(controller.getOptions().seed, 1);
  EXPECT_NE(&controller.getAnalysis()->getCache(), &first_analysis->getCache());
}

TEST_F(StudyControllerTest, ReportsFailuresAndKeepsStudy) {
  takeEvents();
  controller.openStudy(temp_directory / "absent");
  EXPECT_THAT(takeEvents(), testing::ElementsAre(testing::ContainsRegex("^failed: .*absent")));
  controller.setOptions({.selection = {.images = {"9.png"}}});
  EXPECT_THAT(takeEvents(), testing::ElementsAre(testing::ContainsRegex("^failed: .*9.png")));
  controller.setOptions({.models = {analysis::BuiltinModel::Centre}, .model_options = {"unknown-option"}});
  EXPECT_THAT(takeEvents(), testing::ElementsAre("partial: 3 images, 0 models", "complete: 3 images, 0 models",
                                                 testing::HasSubstr("unknown-option")));
}

}  // namespace
}  // namespace gazewright::app
