#include <gmock/gmock.h>

#include <QDialog>
#include <QSignalSpy>
#include <QSlider>
#include <QTabWidget>

#include "app/gui/pages/page.h"
#include "app/gui/pages/page_factories.h"
#include "app/gui/widgets/table_view.h"
#include "core/storage/study_loader.h"
#include "experiment/design/new_study.h"
#include "tests/app/support/gui_driver.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

namespace gazewright::app {
namespace {

class ComPageTest : public testing::Test {
 protected:
  void SetUp() override {
    experiment::createBreakfastStudy(study_directory, {.pair_count = 2, .seed = 8, .screen = {.size_px = {960, 540}}},
                                     {});
    page.resize(1130, 620);
    page.show();
    reloadStudy();
  }

  void reloadStudy() {
    page.setAnalysis(std::make_shared<const analysis::Analysis>(
                         std::make_shared<const Study>(loadStudy(study_directory)), analysis::AnalysisOptions()),
                     true);
    waitUntilIdle(jobs);
  }

  // Steps through the first seven fixations, and returns the label that the page shows for each.
  std::vector<std::string> readPageLabels() {
    waitForWidget<QSlider>(page)->setValue(1);
    std::vector<std::string> labels;
    for (; labels.size() < 7; clickButton(page, "Next saccade")) {
      labels.push_back(waitForWidget<QLabel>(page, "step_details")->text().section("Answer: ", 1).toStdString());
    }
    return labels;
  }

  [[nodiscard]] std::vector<std::string> readCommandLabels(const std::string& image,
                                                           std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"predict", study_directory, "--model", "com"});
    std::vector<std::string> labels;
    for (const auto& row : runAndParseTable(options)) {
      if (row.at("image") == image) labels.push_back(row.at("recognized"));
    }
    return labels;
  }

  TemporaryDirectory temp_directory;
  Path study_directory = temp_directory / "study";
  Jobs jobs;
  std::unique_ptr<Page> owned_page{makeComPage(jobs)};
  Page& page = *owned_page;
};

TEST_F(ComPageTest, MatchesPredictCommandAtEachStep) {
  EXPECT_EQ(readPageLabels(), readCommandLabels("pair01_a.png"));
  saveScreenshot(page, "attention");
  const auto layers = page.findChildren<QWidget*>("layer");
  ASSERT_EQ(layers.size(), 8);
  EXPECT_THAT(layers[4]->accessibleName().toStdString(), testing::StartsWith("Red  × 0."));

  const QImage scanpath_image = grabRenderedImage(*waitForWidget<Canvas>(page, "scene"));
  clickButton(page, "Show the re-centring field");
  EXPECT_NE(grabRenderedImage(*waitForWidget<Canvas>(page, "scene")), scanpath_image);
  saveScreenshot(page, "attention_field");
  const std::string svg = encodeFigure(makeFigureFromWidget(page), FigureFormat::Svg);
  EXPECT_THAT(svg, testing::HasSubstr(">Recognition window</text>"));
  EXPECT_THAT(svg, testing::HasSubstr(">Answer: "));

  waitForWidget<QComboBox>(page, "image")->setCurrentIndex(1);
  waitForWidget<QCheckBox>(page, "no-recognition")->click();
  EXPECT_FALSE(waitForWidget<QPushButton>(page, "Export")->isEnabled());
  waitUntilIdle(jobs);
  EXPECT_EQ(readPageLabels(), readCommandLabels("pair02_a.png", {"--model-option", "no-recognition"}));
  EXPECT_NE(readPageLabels(), readCommandLabels("pair02_a.png"));
}

TEST_F(ComPageTest, ReportsCorruptWeightsAndRefits) {
  temp_directory.writeFile("study/models/com.weights", "Gazewright com weights 1\ntruncated");
  reloadStudy();
  EXPECT_THAT(waitForWidget<Canvas>(page, "scene")->accessibleName().toStdString(),
              testing::HasSubstr("com.weights: corrupt file"));

  const QSignalSpy study_changed_spy(&page, &Page::studyChanged);
  clickButton(page, "Fit");
  waitUntil("the fit", [&] { return !study_changed_spy.isEmpty(); });
  auto* dialog = waitForWidget<QDialog>(page, "fit");
  waitForWidget<QTabWidget>(*dialog)->setCurrentIndex(1);
  EXPECT_THAT(waitForWidget<TableView>(*dialog)->getTable().columns | std::views::transform(&Column::name) |
                  std::ranges::to<std::vector>(),
              testing::IsSupersetOf({"class", "fork", "unknown"}));
  saveScreenshot(*dialog, "attention_fit");
  dialog->close();

  reloadStudy();
  EXPECT_EQ(readPageLabels(), readCommandLabels("pair01_a.png"));
}

}  // namespace
}  // namespace gazewright::app
