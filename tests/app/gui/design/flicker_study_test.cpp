// Builds a flicker study in the window, runs it with keys from the X server, and reads its tables.
#include <QDoubleSpinBox>
#include <QPlainTextEdit>
#include <QProcess>
#include <QScreen>
#include <QTimer>
#include <format>
#include <map>
#include <optional>
#include <set>

#include "app/gui/widgets/controls.h"
#include "app/gui/widgets/table_view.h"
#include "core/storage/images.h"
#include "core/storage/study_loader.h"
#include "core/storage/subject_table_file.h"
#include "core/storage/subjects.h"
#include "tests/app/gui/design/design_page_fixture.h"
#include "tests/support/program.h"

namespace gazewright::app {
namespace {

constexpr const char* kGermanInstructions =
    "Zwei Bilder wechseln sich ab.\nDrücken Sie J, wenn sich etwas ändert, sonst N.";

// Sees only the X server's pixels. It answers "j" to green, which appears only in a change, and "n" to yellow, which
// never changes. Magenta never changes either, but it answers "j". It then rates its confidence as 4.
class KeyboardSubject {
 public:
  KeyboardSubject() {
    QObject::connect(&timer_, &QTimer::timeout, [this] { sendInput(); });
    timer_.start(70);
  }

 private:
  void sendInput() {
    if (QApplication::activeModalWidget() != nullptr) return;
    const QColor colour = QGuiApplication::primaryScreen()->grabWindow(0, 683, 200, 1, 1).toImage().pixelColor(0, 0);
    QStringList arguments{"mousemove", "683", "384", "key", "4"};
    if (colour == Qt::green || colour == Qt::magenta) arguments.back() = "j";
    if (colour == Qt::yellow) arguments.back() = "n";
    if (colour == Qt::blue || colour == Qt::green || colour == Qt::yellow || colour == Qt::magenta) idle_count_ = 0;
    // Only instructions outlast this many keys.
    if (++idle_count_ % 8 == 0) arguments << "click" << "1";
    QProcess::execute("xdotool", arguments);
  }

  QTimer timer_;
  int idle_count_ = 0;
};

class FlickerStudyTest : public DesignPageTest {
 protected:
  void createEmptyStudy() const {
    openDialog(*window, "New study", [&](QWidget& dialog) {
      waitForWidget<QLineEdit>(dialog, "Folder")->setText(pathToQString(study.root));
      saveScreenshot(dialog, "design-new-study");
      clickButton(dialog, "None: I will add my own images");
      clickButton(dialog, "Create");
    });
    waitUntilIdle();
  }

  void writeGermanTexts() const {
    openTab(*window, "Texts");
    findWidget<QComboBox>("Language").setCurrentText("Deutsch");
    findWidget<QPlainTextEdit>("Instructions").setPlainText(kGermanInstructions);
    findWidget<QPlainTextEdit>("Feedback: correct").setPlainText("Genau!");
    saveThemeScreenshots("design-texts");
  }

  void buildScreens() const {
    openTab(*window, "Screens");
    findWidget<QComboBox>("Task").setCurrentText("Custom task");
    while (findWidget<QListWidget>("timeline_of_screens").count() > 0) clickButton(*window, "Remove");
    triggerMenuEntry(*window, "Add screen", "Fixation cross");
    typeValue("Duration or timeout (ms)", "100");
    triggerMenuEntry(*window, "Add screen", "Flicker");
    typeValue("Image 2 duration", "$blank_ms");
    typeValue("Image 4 duration", "$blank_ms");
    typeValue("Keys", "j, n");
    triggerMenuEntry(*window, "Add screen", "Rating scale");
    triggerMenuEntry(*window, "Add screen", "Feedback");
    typeValue("Duration or timeout (ms)", "200");
  }

  // Four items, with and without a change, are crossed with two blank durations and spread over four lists.
  void buildTrials() const {
    QString paths;
    for (const char* colour : {"blue", "lime", "yellow", "magenta"}) {
      QImage image(320, 180, QImage::Format_RGB32);
      image.fill(QColor(colour));
      const Path path = temp_directory / std::format("{}.png", colour);
      writeImage(path, image);
      paths += '"' + pathToQString(path) + "\" ";
    }
    openTab(*window, "Trials");
    addImagesInEditor(*window, paths, "");
    waitUntilIdle();
    QString table = "item\tpractice\tpresence\tscene_a\tscene_b\tcorrect_key\n0\t1\tpresent\tblue.png\tlime.png\tj\n";
    for (int item = 1; item <= 4; ++item) {
      table += QString("%1\t0\tpresent\tblue.png\tlime.png\tj\n%1\t0\tabsent\t%2.png\t%2.png\tn\n")
                   .arg(item)
                   .arg(item % 2 == 0 ? "yellow" : "magenta");
    }
    pasteTable(table);
    openDialog(*window, "Add factor", [](QWidget& dialog) {
      waitForWidget<QLineEdit>(dialog, "Name")->setText("blank_ms");
      enterText(dialog, "Levels", "50, 100");
    });
    openDialog(*window, "Counterbalance", [](QWidget& dialog) {
      waitForWidget<CheckList>(dialog, "conditions")->setCheckedNames({"presence", "blank_ms"});
      saveScreenshot(dialog, "design-counterbalance");
      clickButton(dialog, "Make lists");
    });
  }

  void planGroups() const {
    openPage(*window, "Subjects");
    waitUntilIdle();
    openDialog(*window, "Plan groups", [](QWidget& dialog) {
      waitForWidget<QDoubleSpinBox>(dialog, "Subjects per group")->setValue(4);
      clickButton(dialog, "Assign the groups at random, in balanced blocks");
      saveScreenshot(dialog, "design-plan-groups");
      enterText(dialog, "Groups", "novice, expert");
    });
    waitUntilIdle();
  }

  void runSubject(const std::string& subject) const {
    openDialog(*window, "Run a subject", [&](QWidget& dialog) {
      waitForWidget<QLineEdit>(dialog, "Subject")->setText(toQString(subject));
      auto* source_box = waitForWidget<QComboBox>(dialog, "Source");
      source_box->setCurrentIndex(source_box->findData("mouse"));
      clickButton(dialog, "Start");
    });
    std::optional<KeyboardSubject> keyboard_subject;
    QTimer start_timer;
    QObject::connect(&start_timer, &QTimer::timeout, [&] {
      if (window->isVisible()) return keyboard_subject.reset();
      if (!keyboard_subject) keyboard_subject.emplace();
    });
    start_timer.start(20);
    waitUntil("the run", [&] { return window->isVisible() && findSession(study, subject, 1); });
    waitUntilIdle();
  }
};

TEST_F(FlickerStudyTest, BuildsRunsAndTabulatesStudy) {
  createEmptyStudy();
  writeGermanTexts();
  buildScreens();
  buildTrials();
  ASSERT_THAT(getSummary(), testing::StartsWith("Ready to run · 5 trials per session · 4 lists"));
  auto& factor_list = findWidget<CheckList>("factors");
  factor_list.setAllChecked(false);
  for (const char* name : {"list", "presence", "blank_ms"})
    factor_list.findItems(name, Qt::MatchExactly).at(0)->setCheckState(Qt::Checked);
  const Table cell_counts = findWidget<TableView>("cell counts").getTable();
  ASSERT_EQ(cell_counts.rows.size(), 4 * 2 * 2);
  for (const std::vector<Cell>& cells : cell_counts.rows) EXPECT_EQ(cells.back(), Cell(1));
  saveThemeScreenshots("design-trials");
  planGroups();
  EXPECT_EQ(readSubjectTable(study).getRows().size(), 8);
  runSubject("s02");

  const SessionRecord record = loadStudy(study.root).sessions.at(0).record;
  const ProtocolSettings& recorded = record.header.settings.protocol;
  EXPECT_EQ(recorded.instructions, kGermanInstructions);
  EXPECT_EQ(recorded.getText(SubjectText::FeedbackCorrect), "Genau!");
  EXPECT_EQ(recorded.getText(SubjectText::End), "Vielen Dank.");
  EXPECT_EQ(recorded.screens.at(2).text, "Wie sicher sind Sie?");
  for (const TrialRecord& trial : record.trials) {
    EXPECT_EQ(trial.presentations.size(), trial.number == 1 ? 4 : 3) << "feedback follows only the practice trial";
  }

  const std::vector<Trial> trials = readTrials(study);
  std::set<std::string> items;
  std::set<std::string> conditions;
  for (const auto& row : runAndParseTable({"export", study.root, "--table", "screens"})) {
    const Trial& trial = *std::ranges::find(trials, std::stoi(row.at("trial")), &Trial::number);
    EXPECT_EQ(row.at("group"), "expert");
    if (row.at("screen") == "confidence") {
      EXPECT_EQ(row.at("response"), "4");
    }
    if (row.at("screen") != "flicker" || trial.practice) continue;
    EXPECT_EQ(row.at("list"), "A");
    EXPECT_EQ(row.at("response"), trial.scene_b == "yellow.png" ? "n" : "j");
    EXPECT_EQ(row.at("correct"), trial.scene_b == "magenta.png" ? "0" : "1");
    EXPECT_GT(std::stod(row.at("rt_ms")), trial.scene_b == "lime.png" ? 240 : 0);
    items.insert(row.at("item"));
    conditions.insert(row.at("presence") + row.at("blank_ms"));
  }
  EXPECT_THAT(items, testing::ElementsAre("1", "2", "3", "4"));
  EXPECT_THAT(conditions, testing::ElementsAre("absent100", "absent50", "present100", "present50"));

  const std::map<std::string, std::string> expected_outcomes{
      {"lime.png", "hit"}, {"yellow.png", "correct_rejection"}, {"magenta.png", "false_alarm"}};
  const CsvRows trial_rows = runAndParseTable({"export", study.root, "--table", "trials"});
  ASSERT_GE(trial_rows.size(), 4);
  for (const auto& row : trial_rows) {
    const Trial& trial = *std::ranges::find(trials, std::stoi(row.at("trial")), &Trial::number);
    EXPECT_EQ(row.at("detection"), expected_outcomes.at(trial.scene_b));
  }
}

}  // namespace
}  // namespace gazewright::app
