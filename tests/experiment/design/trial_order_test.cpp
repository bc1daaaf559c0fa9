#include "experiment/design/trial_order.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include "core/storage/session_file.h"
#include "experiment/design/list_assignment.h"
#include "experiment/design/run_limit.h"
#include "tests/support/files.h"

namespace gazewright::experiment {
namespace {

// Returns a trial for each character of `levels`, which is its value of `column`.
std::vector<Trial> makeTrialsWithLevels(const char* column, std::string_view levels) {
  std::vector<Trial> trials;
  trials.reserve(levels.size());
  for (const char level : levels)
    trials.push_back({.number = static_cast<int>(trials.size()) + 1, .variables = {{column, std::string(1, level)}}});
  return trials;
}

std::string joinPlanCells(const std::vector<Trial>& plan, const char* column) {
  return joinText(plan | std::views::transform([&](const Trial& trial) { return trial.findCell(column).value(); }), "");
}

std::size_t measureLongestRun(const std::ranges::range auto& values) {
  std::size_t longest_length = 0;
  for (const auto run : values | std::views::chunk_by(std::ranges::equal_to()))
    longest_length = std::max<std::size_t>(longest_length, std::ranges::distance(run));
  return longest_length;
}

TEST(TrialPlan, PresetIsOneShuffleAndIgnoresBlockAndListColumns) {
  std::vector<Trial> trials = makeTrialsWithLevels("block", "aabbaabb");
  for (Trial& trial : trials) trial.variables["list"] = std::to_string(trial.number % 2);
  trials[3].practice = true;
  std::vector<int> expected{1, 2, 3, 5, 6, 7, 8};
  Random(42).fork("order").shuffle(expected);
  EXPECT_EQ(joinPlanCells(makeTrialPlan(trials, {}, 42), "trial"), "4" + joinText(expected, ""));
  EXPECT_TRUE(collectListNames({}, trials).empty());
}

TEST(TrialPlan, BlocksFollowTheirEntriesAndRepeatInPasses) {
  std::vector<Trial> trials = makeTrialsWithLevels("block", "aabbcp");
  trials[5].practice = trials[3].practice = true;
  const ProtocolSettings protocol{.task = Task::Custom, .shuffle = false, .repetitions = 2, .blocks = {{"b"}, {"a"}}};
  const std::vector<Trial> plan = makeTrialPlan(trials, protocol, 1);
  EXPECT_EQ(joinPlanCells(plan, "trial"), "6433121255");
  EXPECT_EQ(joinPlanCells(plan, "repetition"), "1112112212");
  EXPECT_EQ(findStartingBlock(protocol, plan, 1), &protocol.blocks.front());
  EXPECT_EQ(findStartingBlock(protocol, plan, 2), nullptr);
  EXPECT_EQ(findStartingBlock(protocol, plan, 4), &protocol.blocks.back());
}

TEST(TrialPlan, ShuffledBlocksStayWholeAfterPractice) {
  std::vector<Trial> trials = makeTrialsWithLevels("block", "ababp");
  trials[4].practice = true;
  std::set<std::string> orders;
  for (std::uint64_t seed = 0; seed < 20; ++seed)
    orders.insert(joinPlanCells(makeTrialPlan(trials, {.task = Task::Custom, .shuffle_blocks = true}, seed), "block"));
  EXPECT_THAT(orders, testing::ElementsAre("paabb", "pbbaa"));
}

TEST(TrialPlan, ListHasItsOwnTrialsAndTheSharedOnes) {
  std::vector<Trial> trials = makeTrialsWithLevels("list", "ABAB");
  trials[0].variables["list"] = "";
  const std::vector<Trial> plan = makeTrialPlan(trials, {.task = Task::Custom, .shuffle = false}, 1, "B");
  EXPECT_EQ(joinPlanCells(plan, "trial"), "124");
  EXPECT_EQ(joinPlanCells(plan, "list"), "BBB");
}

TEST(TrialPlan, ImpossibleRunLimitIsRefused) {
  const ProtocolSettings protocol{.max_run_length = 2, .max_run_column = "load"};
  EXPECT_EQ(joinPlanCells(makeTrialPlan(makeTrialsWithLevels("load", "hhhhl"), protocol, 1), "load"), "hhlhh");
  EXPECT_ERROR(
      makeTrialPlan(makeTrialsWithLevels("load", "hhhhhl"), protocol, 1),
      R"(column "load": max_run_length is 2, but 5 of the 6 trials have the value "h", which requires at least 3)");
  EXPECT_ERROR(makeTrialPlan(makeTrialsWithLevels("other", "hl"), protocol, 1), "expected a column of trials.csv");
}

TEST(RunLimit, HoldsAcrossPassesUpToTheTightestDesigns) {
  Random random(1);
  for (int iteration = 0; iteration < 60; ++iteration) {
    const std::size_t max_length = 1 + random.sampleIndex(4);
    const std::size_t pass_count = 1 + random.sampleIndex(3);
    std::vector<std::size_t> conditions(1 + random.sampleIndex(25));
    for (std::size_t& condition : conditions) condition = 1 + random.sampleIndex(2);
    const std::size_t max_count = max_length * conditions.size() + max_length / pass_count;
    conditions.insert(conditions.end(), iteration % 2 == 0 ? max_count : conditions.size(), 0);
    ASSERT_EQ(findExcessiveCondition(conditions, pass_count, max_length), std::nullopt);
    const std::vector<std::size_t> order = shuffleWithRunLimit(conditions, pass_count, max_length, random);
    ASSERT_EQ(order.size(), pass_count * conditions.size());
    EXPECT_LE(measureLongestRun(order | std::views::transform([&](std::size_t item) { return conditions[item]; })),
              max_length);
    for (const auto pass : order | std::views::chunk(conditions.size()))
      EXPECT_EQ(std::set(std::from_range, pass).size(), conditions.size());
    conditions.push_back(0);
    if (iteration % 2 == 0) {
      EXPECT_EQ(findExcessiveCondition(conditions, pass_count, max_length), 0);
    }
  }
}

TEST(RunLimit, ValidOrdersAreEquallyLikely) {
  // Of the 20 orders of aaabbb, 14 have no run of three.
  std::map<std::string, int> counts;
  const std::vector<Trial> trials = makeTrialsWithLevels("c", "aaabbb");
  for (std::uint64_t seed = 0; seed < 2800; ++seed)
    ++counts[joinPlanCells(makeTrialPlan(trials, {.max_run_length = 2, .max_run_column = "c"}, seed), "c")];
  EXPECT_EQ(counts.size(), 14);
  for (const auto& [order, count] : counts) EXPECT_NEAR(count, 200, 55) << order;
}

TEST(ListAssignment, BalancesListsOverallAndWithinGroups) {
  const TemporaryDirectory directory;
  Study study{{directory.getPath()}, {.protocol = {.task = Task::Custom}}, makeTrialsWithLevels("list", "BA")};
  const auto record_subject = [&](const std::string& subject, bool is_simulated = false) {
    SessionRecord session{makeSessionHeader(subject, 1, {SourceKind::Camera})};
    session.header.simulated = is_simulated;
    session.header.list = assignList(study, subject, is_simulated);
    SessionFile::create(study.layout.getSessionsDirectory(), session);
    return session.header.list;
  };
  EXPECT_EQ(record_subject("pilot", true), "A");
  std::string lists;
  for (int number = 1; number <= 4; ++number) {
    study.subjects.setVariables(std::format("s{}", number), {{"group", number % 2 == 0 ? "patient" : "control"}});
    lists += record_subject(std::format("s{}", number));
  }
  EXPECT_EQ(lists, "ABBA");
  EXPECT_EQ(assignList(study, "S2", false), "B");
  study.subjects.setVariables("s5", {{"list", "B"}});
  EXPECT_EQ(assignList(study, "s5", false), "B");
  study.subjects.setVariables("s5", {{"list", "C"}});
  EXPECT_ERROR(assignList(study, "s5", false), R"(subjects.csv: subject s5: list is "C", expected one of: A, B)");
}

}  // namespace
}  // namespace gazewright::experiment
