#include "app/controller/design/trial_table.h"

#include <gmock/gmock.h>

#include <format>
#include <map>
#include <set>

#include "core/base/random.h"
#include "tests/support/files.h"

namespace gazewright::app {
namespace {

using testing::ElementsAre;
using Names = std::vector<std::string>;

class TrialTableTest : public testing::Test {
 protected:
  void pasteTable(std::string_view text, int next_number = 1) {
    pasteTrialTable(files.trials, parseClipboardCells(text), 0, next_number);
  }

  [[nodiscard]] Names getColumn(std::string_view column) const {
    Names cells;
    cells.reserve(files.trials.size());
    for (const Trial& trial : files.trials) cells.push_back(trial.findCell(column).value_or("absent"));
    return cells;
  }

  ProtocolFiles files{.settings = {.protocol = ProtocolSettings::makeDefault(Task::Custom)}};
};

TEST_F(TrialTableTest, PastesByPositionAndAddsRowsAndColumns) {
  pasteTable("load\tPractice\r\nlow\tyes\r\n high \t\r\n\t\r\n");
  pasteTable("LOAD\tcue\nlow\tleft\nhigh\tright\nlow\tleft\n", 7);
  EXPECT_THAT(listTrialColumns(files.settings.protocol, files.trials), ElementsAre("trial", "practice", "load", "cue"));
  EXPECT_THAT(getColumn("trial"), ElementsAre("1", "2", "7"));
  EXPECT_THAT(getColumn("practice"), ElementsAre("1", "0", "0"));
  EXPECT_THAT(getColumn("load"), ElementsAre("low", "high", "low"));
}

TEST_F(TrialTableTest, PastesByTrialNumber) {
  pasteTable("load\na\nb\n");
  pasteTable("cue\ttrial\nx\t2\ny\t\nz\t9\n", 3);
  EXPECT_THAT(getColumn("trial"), ElementsAre("1", "2", "10", "9"));
  EXPECT_THAT(getColumn("cue"), ElementsAre("", "x", "y", "z"));
}

TEST_F(TrialTableTest, RejectsInvalidPaste) {
  EXPECT_ERROR(pasteTable("a\tA\n1\t2\n"), "\"A\" is pasted twice");
  EXPECT_ERROR(pasteTable("trial\n1\n1\n"), "trial 1 is pasted twice");
  EXPECT_ERROR(pasteTable("trial\nfirst\n"), "row 2: trial is \"first\"");
  EXPECT_ERROR(pasteTable("practice\nmaybe\n"), "trial 1, column \"practice\"");
  EXPECT_ERROR(pasteTable("a\n1\t2\n"), "cell 2 (\"2\") has no column");
  EXPECT_ERROR(pasteTable("a" + std::string(kMaxTrialRowCount + 2, '\n')), "at most 100000");
}

TEST_F(TrialTableTest, RenamingColumnUpdatesReferences) {
  ProtocolSettings& protocol = files.settings.protocol;
  protocol.screens = {{.image = "$scene_a", .text = "Find the ${word}!"}};
  protocol.max_run_column = "word";
  pasteTable("scene_a\tword\tload\na.png\tcup\tlow\n");
  renameTrialColumn(files, "word", "object");
  renameTrialColumn(files, "scene_a", "picture");
  EXPECT_EQ(files.trials[0].variables, (Variables{{"object", "cup"}, {"load", "low"}, {"picture", "a.png"}}));
  EXPECT_EQ(files.trials[0].scene_a, "");
  EXPECT_EQ(files.trials[0].expandValue(protocol.screens[0].text), "Find the cup!");
  EXPECT_EQ(protocol.max_run_column, "object");
  EXPECT_ERROR(renameTrialColumn(files, "object", "Load"), "already exists");
  EXPECT_ERROR(removeTrialColumn(files, "picture"), "uses the column \"picture\"");
  removeTrialColumn(files, "load");
  EXPECT_THAT(getColumn("load"), ElementsAre("absent"));
}

TEST_F(TrialTableTest, ListsAddedColumnWithBuiltinName) {
  addTrialColumn(files, "change", 1);
  EXPECT_THAT(listTrialColumns(files.settings.protocol, files.trials), ElementsAre("trial", "practice", "change"));
  EXPECT_THAT(getColumn("change"), ElementsAre(""));
}

TEST_F(TrialTableTest, CrossingDoesNotRepeatPractice) {
  pasteTable("item\tpractice\np\t1\nq\t1\ncup\t0\n");
  crossWithFactor(files, "delay", Names{"0", "50"}, 4);
  EXPECT_THAT(getColumn("trial"), ElementsAre("1", "2", "3", "4"));
  EXPECT_THAT(getColumn("item"), ElementsAre("p", "q", "cup", "cup"));
  EXPECT_THAT(getColumn("delay"), ElementsAre("0", "50", "0", "50"));
}

TEST_F(TrialTableTest, CounterbalancingGivesLatinSquareForAnyRowOrder) {
  Random random(3);
  for (int condition_count = 2; condition_count <= 5; ++condition_count) {
    // The items alternate between two sizes, each of which has a multiple of `condition_count` items.
    const int item_count = 4 * condition_count;
    Names rows;
    for (int item = 0; item < item_count; ++item) {
      for (int condition = 0; condition < condition_count; ++condition)
        rows.insert(rows.end(),
                    std::format("item{:02}\t{}\tc{}\n", item, item % 2 == 0 ? "small" : "large", condition));
    }
    random.shuffle(rows);
    files.trials.clear();
    pasteTable("item\tsize\tcue\n" + joinText(rows, ""));
    counterbalanceTrials(files, "item", Names{"cue"});
    std::set<Names> list_items;
    std::map<Names, int> cell_counts;
    for (const Trial& trial : files.trials) {
      const Variables& cells = trial.variables;
      list_items.insert({cells.getValue("list"), cells.getValue("item")});
      ++cell_counts[{cells.getValue("list"), cells.getValue("size"), cells.getValue("cue")}];
    }
    EXPECT_EQ(list_items.size(), condition_count * item_count);
    EXPECT_EQ(cell_counts.size(), condition_count * 2 * condition_count);
    EXPECT_THAT(cell_counts, testing::Each(testing::Pair(testing::_, 2)));
  }
}

TEST_F(TrialTableTest, CounterbalancingRejectsIncompleteItem) {
  pasteTable("item\tcue\ncup\tleft\ncup\tright\negg\tleft\n");
  EXPECT_ERROR(counterbalanceTrials(files, "item", Names{"cue"}), "item \"egg\" has trials in 1 of the 2 conditions");
}

}  // namespace
}  // namespace gazewright::app
