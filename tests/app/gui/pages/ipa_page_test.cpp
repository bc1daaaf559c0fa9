#include <gmock/gmock.h>

#include <QDialog>
#include <QSlider>
#include <QTabWidget>
#include <QTest>
#include <QTreeWidget>
#include <format>

#include "app/gui/pages/models/map_view.h"
#include "app/gui/widgets/table_view.h"
#include "tests/app/support/workspace_fixture.h"
#include "tests/support/program.h"

namespace gazewright::app {
namespace {

std::string encodeDisplayedFigure(const QWidget& window) {
  const auto* view = waitForWidget<FigureView>(window);
  waitUntil("the figure", [&] { return static_cast<bool>(view->getFigure()); });
  return encodeFigure(view->getFigure(), FigureFormat::Svg);
}

class IpaPageTest : public WorkspaceTest {
 protected:
  void openTab(int tab_index) { waitForWidget<QTabWidget>(window)->setCurrentIndex(tab_index); }
  [[nodiscard]] QString getScoreText(const QString& view_name) const {
    return waitForWidget<MapView>(window, view_name)->accessibleDescription();
  }
};

TEST_F(IpaPageTest, GalleryScoresMatchExportedTable) {
  openPage(window, "Conspicuity");
  waitUntilIdle();
  waitForWidget<QComboBox>(window, "Subject")->setCurrentText("s1");
  waitUntilIdle();
  saveScreenshot(window, "ipa-gallery");
  int compared_row_count = 0;
  for (const auto& row : runAndParseTable({"export", study, "--table", "conspicuity"})) {
    if (row.at("image") != "b0.png" || row.at("subject") != "s1") continue;
    EXPECT_EQ(getScoreText(toQString(row.at("map"))).toStdString(),
              std::format("Sp {:.2f}   D′ {:.2f}", std::stod(row.at("sp")), std::stod(row.at("d_prime"))));
    ++compared_row_count;
  }
  EXPECT_EQ(compared_row_count, 16);
}

TEST_F(IpaPageTest, SliderDragUpdatesPointsAndSp) {
  openPage(window, "Conspicuity");
  waitUntilIdle();
  QTest::mouseClick(waitForWidget<MapView>(window, "ipa:15"), Qt::LeftButton);
  EXPECT_TRUE(getScoreText("mixture").startsWith("Sp 0.00"));  // No fixation on b0.png is on red.
  const Scanpath before = waitForWidget<MapView>(window, "mixture")->getCard().predicted_points;
  for (const auto& [map, position] : {std::pair("ipa:15", 0), {"ipa:16", 80}}) {
    auto* slider = waitForWidget<QSlider>(window, map);
    slider->setSliderDown(true);
    slider->setSliderPosition(position);
    EXPECT_EQ(getScoreText("mixture").contains("the map is flat"), position == 0);
  }
  EXPECT_TRUE(getScoreText("mixture").startsWith("Sp 1.00"));
  EXPECT_NE(waitForWidget<MapView>(window, "mixture")->getCard().predicted_points.fixations, before.fixations);

  clickButton(window, "Equal");
  EXPECT_FALSE(getScoreText("mixture").startsWith("Sp 1.00"));
  waitForWidget<QComboBox>(window, "Subject")->setCurrentText("s0");
  clickButton(window, "A*");
  waitUntilIdle();
  EXPECT_TRUE(getScoreText("mixture").startsWith("Sp 1.00"));
  saveScreenshot(window, "ipa-mixer");
}

TEST_F(IpaPageTest, ScatterHasOnePointPerScanpathAndMap) {
  openPage(window, "Conspicuity");
  openTab(2);
  const std::string svg = encodeDisplayedFigure(window);
  EXPECT_THAT(svg, testing::HasSubstr("384 of 384 points"));  // 8 images, 3 subjects, 16 maps.
  const double correlation =
      std::stod(runAndParseTable({"export", study, "--table", "conspicuity-summary"}).back().at("correlation"));
  EXPECT_THAT(svg, testing::HasSubstr(std::format("correlation {:.2f}", correlation)));
  saveScreenshot(window, "ipa-scatter");
}

TEST_F(IpaPageTest, AssignsImageClassAndFitsWeights) {
  openPage(window, "Combination");
  waitUntilIdle();
  EXPECT_TRUE(waitForWidget<QLabel>(window, "source")->text().contains("shipped"));
  auto* images = waitForWidget<QTreeWidget>(window, "classes");
  images->setCurrentItem(images->topLevelItem(0));
  images->topLevelItem(1)->setSelected(true);
  QTest::keyClicks(waitForWidget<QComboBox>(window, "class"), "sky");
  clickButton(window, "Assign");
  waitUntilIdle();
  EXPECT_EQ(images->topLevelItem(1)->text(1), "sky");
  const CsvRows classes = runAndParseTable({"classes", study});
  EXPECT_EQ(classes.at(1).at("class"), "sky");
  EXPECT_EQ(classes.at(2).at("class"), "blues");

  clickButton(window, "Fit to this study");
  waitUntilIdle();
  auto* dialog = waitForWidget<QDialog>(window, "fit");
  EXPECT_EQ(waitForWidget<TableView>(*dialog)->getTable().rows.size(), 4 * 9);
  saveScreenshot(*dialog, "ipa-fit");
  dialog->close();
  for (const char* name : {"blues", "reds", "sky"})
    EXPECT_THAT(encodeDisplayedFigure(window), testing::HasSubstr(name));
  saveScreenshot(window, "ipa-weights");
}

TEST(ClassesCommand, AppliesClassTableAtomically) {
  const TemporaryDirectory temp_directory;
  const Path study = writeColourStudy(temp_directory.getPath());
  const auto before = hashDirectoryFiles(study);
  EXPECT_EQ(
      runProgram({"classes", study, "--from", temp_directory.writeFile("bad.csv", "image,class\nb0,sky\nzz,sky\n")})
          .exit_code,
      1);
  EXPECT_EQ(hashDirectoryFiles(study), before);
  const Path table = temp_directory.writeFile("good.csv", "image,class\nb0,sky\n");
  EXPECT_EQ(runAndParseTable({"classes", study, "--from", table}).at(0).at("class"), "sky");
  EXPECT_EQ(runAndParseTable({"fit", study, "--model", "combination"}).back().at("class"), "sky");
}

}  // namespace
}  // namespace gazewright::app
