#include "core/study/responses.h"

#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/study/corrections.h"

namespace gazewright::inline core {
namespace {

// One trial at 10 px per degree. Only b.png has the AOI "cup", from 100 to 120 px in x and y.
class CustomScoring : public testing::Test {
 protected:
  CustomScoring() {
    study.stimuli["a.png"] = {"a.png", {400, 300}, "hash-a"};
    study.stimuli["b.png"] = {
        .path = "b.png", .hash = "hash-b", .aois = {{.name = "cup", .region = Box{100, 100, 20, 20}}}};
    session.record.header.settings.protocol.task = Task::Custom;
    session.record.header.plan = {{.number = 1}};
    session.record.trials = {{1, TrialStatus::Complete}};
  }

  void addScreen(ScreenSpec spec, const std::optional<ResponseRecord>& response,
                 const std::vector<Fixation>& fixations = {}) {
    std::vector<ScreenSpec>& screens = session.record.header.settings.protocol.screens;
    spec.name = ScreenName(std::to_string(screens.size()));
    spec.duration_ms = "5000";
    screens.push_back(spec);
    session.record.trials[0].presentations.push_back({.screen = spec.name,
                                                      .image = spec.image,
                                                      .image_hash = "hash-" + spec.image.substr(0, 1),
                                                      .response = response});
    std::vector<Viewing> viewings(std::from_range, session.viewings);
    viewings.push_back({0, screens.size() - 1, 10, fixations});
    session.viewings = session.parsed_viewings = std::move(viewings);
  }

  [[nodiscard]] std::optional<Detection> classifyResponse(const ScreenSpec& spec,
                                                          const std::optional<ResponseRecord>& response) {
    addScreen(spec, response);
    return scoreScreen(study, session, session.viewings[session.viewings.size() - 1]).detection;
  }

  Study study;
  Session session;
};

TEST_F(CustomScoring, KeyPairHasFourOutcomes) {
  const ScreenSpec change{.keys = {"n", "y"}, .correct = "y"};
  const ScreenSpec no_change{.keys = {"n", "y"}, .correct = "n"};
  EXPECT_EQ(classifyResponse(change, ResponseRecord{"y"}), Detection::Hit);
  EXPECT_EQ(classifyResponse(change, ResponseRecord{"n"}), Detection::Miss);
  EXPECT_EQ(classifyResponse(no_change, ResponseRecord{"y"}), Detection::FalseAlarm);
  EXPECT_EQ(classifyResponse(no_change, ResponseRecord{"n"}), Detection::CorrectRejection);
  EXPECT_EQ(classifyResponse(no_change, std::nullopt), std::nullopt);
  EXPECT_EQ(classifyResponse({.keys = {"f", "j"}, .correct = "j", .yes_key = "j"}, ResponseRecord{"j"}),
            Detection::Hit);
}

TEST_F(CustomScoring, TimeoutIsTheAnswerNoForPress) {
  EXPECT_EQ(classifyResponse({.mouse = "press", .correct = "press"}, std::nullopt), Detection::Miss);
  EXPECT_EQ(classifyResponse({.mouse = "press", .correct = "none"}, std::nullopt), Detection::CorrectRejection);
  EXPECT_EQ(classifyResponse({.keys = {"space"}, .correct = "none"}, ResponseRecord{"space"}), Detection::FalseAlarm);
}

TEST_F(CustomScoring, InterruptionIsNoCorrectRejection) {
  session.record.trials[0].status = TrialStatus::Paused;
  EXPECT_EQ(classifyResponse({.mouse = "press", .correct = "none"}, std::nullopt), std::nullopt);
  EXPECT_EQ(scoreResponse(study, session, 0).outcome, std::nullopt);
}

TEST_F(CustomScoring, ClickIsScoredAgainstCurrentAoiWithMargin) {
  const ScreenSpec spec{.image = "b.png", .mouse = "click", .correct = "cup"};
  EXPECT_EQ(classifyResponse(spec, ResponseRecord{"click", 900, Point{135, 110}}), Detection::Miss);
  EXPECT_EQ(classifyResponse(spec, ResponseRecord{"click", 900, Point{128, 110}}), Detection::Hit);
  EXPECT_EQ(scoreResponse(study, session, 0).outcome, Outcome::WrongLocation);
  study.stimuli["b.png"].aois[0].region = Box{100, 100, 40, 20};
  EXPECT_EQ(scoreResponse(study, session, 0).outcome, Outcome::Hit);
}

TEST_F(CustomScoring, TrialHasScoredResponseRatingAndTimeToTarget) {
  const auto make_fixation = [](double x_px, double onset_ms) {
    return Fixation{.position_px = {x_px, 110}, .onset_ms = onset_ms, .duration_ms = 200};
  };
  addScreen({.keys = {"space"}}, ResponseRecord{"space", 100});
  addScreen({.image = "b.png", .keys = {"y", "n"}, .correct = "y", .target = "cup"}, ResponseRecord{"y", 1400},
            {make_fixation(110, -50), make_fixation(300, 180), make_fixation(110, 420), make_fixation(300, 1000)});
  addScreen({.rating = "5"}, ResponseRecord{"4", 700});
  const Response response = scoreResponse(study, session, 0);
  EXPECT_EQ(response.score.response, (ResponseRecord{"y", 1400}));
  EXPECT_EQ(response.score.is_correct, true);
  EXPECT_EQ(response.rating, 4);
  EXPECT_EQ(response.time_to_target_ms, 420);
  EXPECT_EQ(response.gaze_on_change, false);
}

TEST_F(CustomScoring, FlickerIsAnalysedOnTheImageWithTheTarget) {
  ResolvedScreen resolved{.sequence = {{"a.png", 240}, {"", 80}, {"b.png", 240}}};
  EXPECT_EQ(chooseViewedImage(study, resolved), "a.png");
  resolved.target_aoi = "cup";
  EXPECT_EQ(chooseViewedImage(study, resolved), "b.png");
}

TEST_F(CustomScoring, CorrectionOfOneRepetitionOverridesThatOfAll) {
  addScreen({.image = "a.png"}, std::nullopt, {{.position_px = {10, 10}}});
  using enum TrialCorrection::Action;
  const std::vector<TrialCorrection> corrections{
      {1, Shift, "drift", {5, 0}}, {1, Shift, "drift", {7, 0}, 2}, {1, Exclude, "cough", {}, 2}};
  const Viewing first = correctViewings(session, {}, corrections)[0];
  session.record.header.plan[0].repetition = 2;
  const Viewing second = correctViewings(session, {}, corrections)[0];
  EXPECT_EQ(first.fixations[0].position_px.x, 15);
  EXPECT_EQ(second.fixations[0].position_px.x, 17);
  EXPECT_FALSE(first.exclusion);
  EXPECT_TRUE(second.exclusion);
}

}  // namespace
}  // namespace gazewright::inline core
