#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <format>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "analysis/contrasts/contrast.h"
#include "analysis/selection/variable_lookup.h"
#include "analysis/tables/methods_text.h"
#include "analysis/tables/trial_measures.h"

namespace gazewright::analysis {
namespace {

// Five subjects answer 12 words. The even ones have the load "high", which adds 100 ms. The other terms of rt_ms have
// the same mean under both loads. The correct key is 1 for words 1 to 6; only word 1 is answered wrongly.
Study makeWordStudy() {
  Study study;
  study.settings.protocol.task = Task::Custom;
  study.settings.protocol.screens = {
      {.name = ScreenName("word"), .text = "$word", .keys = {"1", "2"}, .correct = "$correct"}};
  study.trials.reserve(12);
  for (int number = 1; number <= 12; ++number) {
    study.trials.push_back({.number = number,
                            .change = number == 2 ? Change::Colour : Change::None,
                            .variables = {{"word", std::format("w/{}", number)},
                                          {"load", number % 2 == 0 ? "high" : "low"},
                                          {"correct", number <= 6 ? "1" : "2"}}});
  }
  for (int subject = 0; subject < 5; ++subject) {
    Session& session = study.sessions.emplace_back();
    SessionHeader& header = session.record.header;
    header.subject = std::format("s{}", subject);
    header.source = {SourceKind::Mouse};
    header.settings = study.settings;
    header.plan = study.trials;
    std::vector<Viewing> viewings;
    for (const Trial& trial : study.trials) {
      const int noise_ms =
          std::array{-30, 5, 25, -12, 40, -28}.at(((trial.number - 1) / 2 + subject * (1 + trial.number % 2)) % 6);
      const double rt_ms = 500 + 20 * subject + (trial.number % 2 == 0 ? 100 : 0) + noise_ms;
      const ResponseRecord response{trial.number == 1 ? "2" : trial.variables.getValue("correct"), rt_ms};
      viewings.push_back({.trial_index = session.record.trials.size(), .px_per_degree = 30});
      session.record.trials.push_back({.number = trial.number,
                                       .status = TrialStatus::Complete,
                                       .presentations = {{.screen = ScreenName("word"), .response = response}}});
    }
    session.viewings = std::move(viewings);
  }
  return study;
}

ContrastResult runWordContrast(Study study, const char* formula, const SelectionOptions& selection = {}) {
  return runContrast(Analysis(std::make_shared<const Study>(std::move(study)), {selection}),
                     ContrastSpec::parseFormula(formula));
}

TEST(ImagelessDesign, ContrastsResponseTimesWithTextsAsItems) {
  const ContrastResult result = runWordContrast(makeWordStudy(), "rt_ms ~ load");
  EXPECT_EQ(result.design.subjects.size(), 5);
  EXPECT_EQ(result.design.images.size(), 12);
  EXPECT_EQ(result.design.factorial.getTrials().size(), 60);
  EXPECT_NEAR(std::get<ModelDetails>(result.details).model.comparisons.at(0).difference.value, 100, 1e-3);
}

TEST(ImagelessDesign, FewTextsAreOneItem) {
  Study study = makeWordStudy();
  for (Session& session : study.sessions) session.record.header.settings.protocol.screens[0].text = "$load";
  const ContrastResult result = runWordContrast(std::move(study), "rt_ms ~ load");
  EXPECT_THAT(result.design.images, testing::ElementsAre("[no image]"));
  EXPECT_NEAR(std::get<ModelDetails>(result.details).model.comparisons.at(0).difference.value, 100, 1e-3);
}

TEST(ImagelessDesign, AnswerColumnDoesNotHideTheScore) {
  const SelectionOptions correct_trials{.filters = {VariableFilter{"correct", {"1"}}}};
  EXPECT_EQ(runWordContrast(makeWordStudy(), "rt_ms ~ load", correct_trials).design.factorial.getTrials().size(), 55);
  const Study study = makeWordStudy();
  const VariableLookup lookup(study);
  EXPECT_THAT(lookup.listValues(lookup.requireVariable("correct")), testing::ElementsAre("0", "1"));
  EXPECT_THAT(lookup.listValues(lookup.requireVariable("trial_correct")), testing::ElementsAre("1", "2"));
}

TEST(ImagelessDesign, ChangeIsAVariableWithoutSceneB) {
  const Study study = makeWordStudy();
  const VariableLookup lookup(study);
  EXPECT_THAT(lookup.listValues(lookup.requireVariable("change")), testing::ElementsAre("colour", "none"));
}

TEST(ImagelessDesign, HasMeasuresAndMethodsText) {
  const Analysis analysis(std::make_shared<const Study>(makeWordStudy()), {});
  const auto get_name = [](const MeasureInfo& info) { return info.column.name; };
  EXPECT_TRUE(std::ranges::contains(listTrialMeasures(analysis), "rt_ms", get_name));
  const std::string text = formatMethodsText(analysis);
  EXPECT_THAT(text, testing::StartsWith("The analysis covers 5 subjects."));
  EXPECT_THAT(text, testing::HasSubstr("A trial showed a text until a key press (1 or 2). A session had 12 trials"));
}

}  // namespace
}  // namespace gazewright::analysis
