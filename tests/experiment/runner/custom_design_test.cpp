#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "experiment/display/rating_layout.h"
#include "experiment/runner/interludes.h"
#include "experiment/runner/operator_keys.h"
#include "experiment/runner/run.h"
#include "tests/experiment/runner/protocol_fixture.h"
#include "tests/experiment/trajectory_source.h"

namespace gazewright::experiment {
namespace {

using testing::Contains;
using testing::ElementsAre;

class CustomDesignTest : public ProtocolTest {
 protected:
  CustomDesignTest() { settings.protocol.task = Task::Custom; }

  ScreenSpec& addScreen(const char* name, const char* duration_ms, const char* image = "") {
    return settings.protocol.screens.emplace_back(ScreenSpec{ScreenName(name), image, duration_ms});
  }
  void scheduleKey(const std::string& trigger, double after_ms, const KeyPress& key) {
    scheduleAction(trigger, after_ms, [=, this] { rig.postKey(key); });
  }
  // Extends the script to append each new text on the subject's screen to `texts`.
  void recordTexts() {
    rig.script = [this, previous_script = rig.script](const ScreenContent& screen, double elapsed_ms) {
      if (previous_script) previous_script(screen, elapsed_ms);
      if (elapsed_ms == 0 && !screen.text.empty()) texts.push_back(screen.text.substr(0, screen.text.find('\n')));
    };
  }

  std::vector<std::string> texts;
};

// Returns the numbers of read and write system calls of this thread. It makes one read itself.
std::array<long, 2> countThreadIoCalls() {
  std::array<char, 512> buffer{};
  const int descriptor = ::open("/proc/thread-self/io", O_RDONLY | O_CLOEXEC);
  const bool is_read = ::read(descriptor, buffer.data(), buffer.size() - 1) > 0;
  ::close(descriptor);
  std::array<long, 2> counts{-1, -1};
  std::istringstream stream(is_read ? buffer.data() : "");
  std::string key;
  for (long value = 0; stream >> key >> value;) {
    if (key == "syscr:") counts[0] = value;
    if (key == "syscw:") counts[1] = value;
  }
  return counts;
}

struct FlickerCase {
  double refresh_hz;
  int image_refresh_count;  // For 240 ms.
  int blank_refresh_count;  // For 80 ms.
};

class FlickerTest : public CustomDesignTest, public testing::WithParamInterface<FlickerCase> {
 protected:
  FlickerTest() {
    rig.refresh_ms = 1000 / GetParam().refresh_hz;
    plan.resize(1);
    addScreen("cross", "100").cross = "true";
    ScreenSpec& flicker = addScreen("flicker", "3000");
    flicker.images = {"$scene_a", "", "$scene_b", ""};
    flicker.image_durations_ms = {"240", "80", "240", "80"};
    addScreen("end", "100").text = "Ende";
  }
};

TEST_P(FlickerTest, EveryImageLastsItsWholeNumberOfRefreshes) {
  std::vector<std::pair<std::string, int>> runs;
  rig.script = [&](const ScreenContent& screen, double /*elapsed_ms*/) {
    if (!screen.trial_screen || screen.trial_screen->spec.sequence.empty()) return;
    const std::string name = screen.image ? screen.image->stimulus->getName() : "";
    if (runs.empty() || runs.back().first != name) runs.emplace_back(name, 0);
    ++runs.back().second;
  };
  const Presentation presentation = runSession().record.trials.at(0).presentations.at(1);
  ASSERT_GE(runs.size(), 18);
  ASSERT_EQ(presentation.image_onsets.size(), runs.size());
  for (std::size_t index = 0; index + 1 < runs.size(); ++index) {
    const std::string expected_name = std::array{"1a.png", "", "1b.png", ""}[index % 4];
    const int expected_count = index % 2 == 0 ? GetParam().image_refresh_count : GetParam().blank_refresh_count;
    EXPECT_EQ(runs[index], std::pair(expected_name, expected_count));
    EXPECT_EQ(presentation.image_onsets[index].image, expected_name);
    EXPECT_NEAR(presentation.image_onsets[index + 1].time_ms - presentation.image_onsets[index].time_ms,
                expected_count * rig.refresh_ms, 1e-3);
  }
  EXPECT_NEAR(presentation.offset_ms.value() - presentation.onset_ms, 3000, 1e-3);
}

TEST_P(FlickerTest, PresentsOnlyPreloadedImagesWithoutFileAccess) {
  if (countThreadIoCalls()[0] < 0) GTEST_SKIP() << "the kernel has no per-thread I/O accounting";
  std::optional<std::array<long, 2>> first_counts;
  std::array<long, 2> last_counts{};
  rig.script = [&](const ScreenContent& screen, double elapsed_ms) {
    if (!screen.trial_screen) return;
    if (!first_counts) first_counts = countThreadIoCalls();
    if (screen.text == "Ende" && elapsed_ms == 0) last_counts = countThreadIoCalls();
    const auto has_same_pixels = [&](const ScreenContent& preloaded) {
      return preloaded.image && preloaded.image->pixels.cacheKey() == screen.image->pixels.cacheKey();
    };
    EXPECT_TRUE(!screen.image || std::ranges::any_of(rig.preloaded_screens, has_same_pixels));
  };
  runSession();
  EXPECT_THAT(last_counts, ElementsAre(first_counts.value()[0] + 1, first_counts.value()[1]));
}

TEST_P(FlickerTest, LateFrameSkipsNoElement) {
  scheduleAction("flicker", 150, [&] { rig.now_ms += 30 * rig.refresh_ms; });
  const Presentation presentation = runSession().record.trials.at(0).presentations.at(1);
  EXPECT_EQ(presentation.image_onsets.at(1).image, "");
  EXPECT_EQ(presentation.late_frame_count, 1);
}
INSTANTIATE_TEST_SUITE_P(CustomDesignTest, FlickerTest,
                         testing::Values(FlickerCase{60, 14, 5}, FlickerCase{144, 35, 12}));

class KeyDesignTest : public CustomDesignTest {
 protected:
  KeyDesignTest() {
    ScreenSpec& probe = addScreen("probe", "1000", "$scene_b");
    probe.keys = {"s", "c"};
    probe.correct = "c";
    probe.marker = "20";
    ScreenSpec& feedback = addScreen("feedback", "200");
    feedback.feedback = "true";
  }
};

TEST_F(KeyDesignTest, ScoresKeysAtTheirTimestampsAndGivesFeedback) {
  settings.protocol.texts = {{SubjectText::FeedbackCorrect, "正解"},
                             {SubjectText::FeedbackIncorrect, "Falsch"},
                             {SubjectText::FeedbackTimeout, "Zu langsam"}};
  plan.push_back(plan[0]);
  scheduleAction("1b.png", 500,
                 [&] { rig.postInput({.kind = InputEvent::Kind::Key, .time_ms = rig.now_ms - 7, .key = {"c"}}); });
  scheduleKey("2b.png", 300, {"s"});
  recordTexts();
  const Session session = runSession();
  EXPECT_THAT(getTrialStatuses(session), testing::Each(TrialStatus::Complete));
  const auto get_probe = [&](std::size_t index) { return session.record.trials.at(index).presentations.at(0); };
  EXPECT_EQ(get_probe(0).response.value().value, "c");
  EXPECT_NEAR(get_probe(0).response.value().rt_ms, 493, 1e-6);
  EXPECT_NEAR(get_probe(0).offset_ms.value() - get_probe(0).onset_ms, 500 + rig.refresh_ms, 1e-6);
  EXPECT_EQ(get_probe(0).is_correct, true);
  EXPECT_EQ(get_probe(1).is_correct, false);
  EXPECT_FALSE(get_probe(2).response);
  EXPECT_THAT(texts, ElementsAre(testing::_, "正解", "Falsch", "Zu langsam", "Thank you."));
}

TEST_F(KeyDesignTest, KeyDuringLastRefreshDecidesFirstFeedbackFrame) {
  settings.protocol.texts = {{SubjectText::FeedbackCorrect, "Richtig"}};
  plan.resize(1);
  rig.script = [this, was_probe = false](const ScreenContent& screen, double /*elapsed_ms*/) mutable {
    const bool is_probe = screen.trial_screen && screen.trial_screen->spec.name.getText() == "probe";
    if (std::exchange(was_probe, is_probe) && !is_probe)
      rig.postInput({.kind = InputEvent::Kind::Key, .time_ms = rig.now_ms - 2, .key = {"c"}});
  };
  recordTexts();
  const std::vector<Presentation> presentations = runSession().record.trials.at(0).presentations;
  EXPECT_THAT(texts, ElementsAre(testing::_, "Richtig", "Thank you."));
  const Presentation& probe = presentations.at(0);
  const Presentation& feedback = presentations.at(1);
  EXPECT_NEAR(probe.response.value().rt_ms, 998, 1e-3);
  EXPECT_NEAR(probe.offset_ms.value() - probe.onset_ms, 1000, 1e-3);
  EXPECT_NEAR(feedback.onset_ms - probe.offset_ms.value(), rig.refresh_ms, 1e-3);
  EXPECT_NEAR(feedback.offset_ms.value() - feedback.onset_ms, 200, 1e-3);
}

TEST_F(KeyDesignTest, KeyDuringLastRefreshAnswersItsOwnScreen) {
  settings.protocol.screens.pop_back();
  addScreen("end", "200").text = "Ende";
  scheduleAction("Ende", 0,
                 [&] { rig.postInput({.kind = InputEvent::Kind::Key, .time_ms = rig.now_ms - 2, .key = {"c"}}); });
  EXPECT_NEAR(runSession().record.trials.at(0).presentations.at(0).response.value().rt_ms, 998, 1e-6);
}

TEST_F(KeyDesignTest, OperatorNeedsControlKey) {
  scheduleKey("1b.png", 100, {"p"});
  scheduleKey("2b.png", 100, {.name = "s", .has_control = true});
  const Session session = runSession();
  EXPECT_THAT(getTrialStatuses(session), ElementsAre(TrialStatus::Complete, TrialStatus::Skipped));
  EXPECT_FALSE(session.record.trials.at(1).presentations.at(0).response);
}

TEST_F(KeyDesignTest, SendsResponseOnceBeforeNextFrame) {
  struct RecordingOutput final : RunOutput {
    void sendEvent(const TrialEvent& event) override { events.push_back(event); }
    std::vector<TrialEvent> events;
  } recording_output;
  output = &recording_output;
  plan.resize(1);
  scheduleAction("probe", 500, [&] {
    rig.postKey({"c"});
    EXPECT_EQ(recording_output.events.size(), 2);
  });
  const Presentation probe = runSession().record.trials.at(0).presentations.at(0);
  const auto is_event = [&](MessageKind kind, double elapsed_ms, std::size_t screen_index, const char* text,
                            std::optional<int> marker, std::size_t option_index) {
    return testing::FieldsAre(kind, testing::DoubleNear(probe.onset_ms + elapsed_ms, 1e-6), 1, screen_index, text,
                              marker, option_index);
  };
  EXPECT_THAT(recording_output.events,
              ElementsAre(is_event(MessageKind::Onset, 0, 0, "probe", 20, 0),
                          is_event(MessageKind::Response, 500, 0, "c", {}, 1),
                          is_event(MessageKind::Onset, 500 + rig.refresh_ms, 1, "feedback", {}, 0)));
}

TEST(ConvertOperatorKey, SubjectKeysActOnlyWithControl) {
  using enum InputEvent::Kind;
  const std::vector<std::string> subject_keys{"c", "1"};
  const auto convert = [](const KeyPress& key, std::span<const std::string> keys, bool has_prompt) {
    return convertOperatorKey({.kind = Key, .key = key}, keys, has_prompt).kind;
  };
  EXPECT_EQ(convert({"c"}, {}, false), Recalibrate);
  EXPECT_EQ(convert({"з", "p"}, {}, false), Pause);
  EXPECT_EQ(convert({"c"}, subject_keys, true), Key);
  EXPECT_EQ(convert({"&", "1"}, subject_keys, true), Key);
  EXPECT_EQ(convert({"c", "", true}, subject_keys, false), Recalibrate);
  EXPECT_EQ(convert({"p"}, subject_keys, false), Key);
  EXPECT_EQ(convert({"enter"}, subject_keys, true), Continue);
  EXPECT_EQ(convert({"escape"}, subject_keys, false), Abort);
  EXPECT_EQ(formatOperatorKeyHint(subject_keys), "\nHold Ctrl with the subject's keys: C, digits");
}

TEST_F(CustomDesignTest, ScoresClickAndTakesRatingByMouseOrKey) {
  ScreenSpec& search = addScreen("find", "", "$scene_b");
  search.mouse = "click";
  search.correct = "right";
  addScreen("confidence", "").rating = "5";
  const QPointF button = getRatingButtonRect(3, 5, settings.screen->size_px).center();
  scheduleAction("1b.png", 500, InputEvent::Kind::Press, kOnChangePx);
  scheduleAction("confidence", 50, InputEvent::Kind::Press, {button.x() - 220, button.y()});  // A double click.
  scheduleAction("confidence", 400, InputEvent::Kind::Press, {5, 5});
  scheduleAction("confidence", 600, InputEvent::Kind::Press, {button.x(), button.y()});
  scheduleAction("2b.png", 500, InputEvent::Kind::Press, kOffChangePx);
  scheduleKey("confidence", 900, {"é", "2"});
  const std::vector<TrialRecord> trials = runSession().record.trials;
  EXPECT_EQ(trials.at(0).presentations.at(0).is_correct, true);
  EXPECT_NEAR(trials.at(0).presentations.at(0).response.value().click_px.value().x, (1020.5 - 171) / 1.6 - 0.5, 1e-6);
  EXPECT_EQ(trials.at(0).presentations.at(1).response.value().value, "4");
  EXPECT_EQ(trials.at(1).presentations.at(0).is_correct, false);
  EXPECT_EQ(trials.at(1).presentations.at(1).response.value().value, "2");
}

// Gaze is at the centre until the onset of the trial's first screen, and then follows `trajectory`.
class ContingentTest : public CustomDesignTest {
 protected:
  ContingentTest() {
    plan.resize(1);
    source = &trajectory_source;
    rig.script = [this](const ScreenContent& screen, double /*elapsed_ms*/) {
      if (screen.trial_screen && !onset_ms) onset_ms = rig.now_ms;
      if (screen.trial_screen) frames.emplace_back(rig.now_ms, screen);
    };
  }

  const Point centre_px = settings.screen->size_px.getCentre();
  std::optional<double> onset_ms;
  TrajectorySource::Trajectory trajectory;  // Of the time since the onset.
  TrajectorySource trajectory_source{
      [this](double time_ms) { return onset_ms ? trajectory(time_ms - *onset_ms) : centre_px; }};
  std::vector<std::pair<double, ScreenContent>> frames;
};

TEST_F(ContingentTest, GazeMustStayInAoiForHoldTime) {
  addScreen("wait", "3000", "$scene_a").until_gaze = GazeWaitSpec{.aoi = "right", .hold_ms = "200"};
  trajectory = [&](double ms) -> std::optional<Point> {
    if (ms > 450 && ms < 500) return std::nullopt;
    return ms < 300 ? kOffChangePx : kOnChangePx;
  };
  const Presentation wait = runSession().record.trials.at(0).presentations.at(0);
  EXPECT_NEAR(wait.gaze_reached_ms.value(), 700.5, 0.51);
  ASSERT_EQ(wait.contingent_updates.size(), 1);
  EXPECT_NEAR(wait.contingent_updates[0].swap_ms, wait.offset_ms.value(), 1e-3);
  EXPECT_LE(wait.contingent_updates[0].getDelayMs(), rig.refresh_ms + 1e-3);
}

TEST_F(ContingentTest, GazeBesideCrossTimesOut) {
  addScreen("wait", "1000").until_gaze = GazeWaitSpec{};
  trajectory = [&](double /*ms*/) { return centre_px + Point{1.7 * settings.screen->getPxPerDegree(), 0}; };
  const Presentation wait = runSession().record.trials.at(0).presentations.at(0);
  EXPECT_FALSE(wait.gaze_reached_ms);
  EXPECT_NEAR(wait.offset_ms.value() - wait.onset_ms, 1000, 1e-3);
}

TEST_F(ContingentTest, ImageChangesInFirstSwapDuringSaccade) {
  addScreen("scene", "1500", "$scene_a").saccade_change = SaccadeChangeSpec{.image = "$scene_b", .after_ms = "300"};
  // A saccade that is too early, a displacement across a blink, and a saccade of 10 degrees at 250 degrees/s at 1002
  // ms.
  trajectory = [&](double ms) -> std::optional<Point> {
    if (ms > 500 && ms < 600) return std::nullopt;
    const double x_deg = (ms > 100 ? -5 : 0) + (ms > 550 ? -3 : 0) + 0.25 * std::clamp(ms - 1002, 0.0, 40.0);
    return centre_px + Point{x_deg * settings.screen->getPxPerDegree(), 0};
  };
  const Presentation scene = runSession().record.trials.at(0).presentations.at(0);
  const auto changed = std::ranges::find_if(
      frames, [](const auto& frame) { return frame.second.image->stimulus->getName() == "1b.png"; });
  ASSERT_NE(changed, frames.end());
  EXPECT_NEAR(changed->first - scene.onset_ms, 61 * rig.refresh_ms, 1e-3);
  ASSERT_EQ(scene.image_onsets.size(), 1);
  EXPECT_NEAR(scene.image_onsets[0].time_ms, changed->first, 1e-3);
  EXPECT_NEAR(scene.contingent_updates.at(0).getDelayMs(), 4.5, 0.51);
}

TEST_F(ContingentTest, WindowFollowsNewestSampleAndStaysDuringBlink) {
  addScreen("scene", "1000", "$scene_a").moving_window = GazeApertureSpec{.radius_deg = "2"};
  trajectory = [&](double ms) { return ms > 500 && ms < 600 ? std::nullopt : std::optional(Point{ms, 100}); };
  const Presentation scene = runSession().record.trials.at(0).presentations.at(0);
  ASSERT_EQ(frames.size(), 60);
  EXPECT_EQ(frames[0].second.aperture.value().centre_px, centre_px);
  for (const auto& [swap_ms, screen] : frames | std::views::drop(1)) {
    const double read_ms = swap_ms - scene.onset_ms - 4;
    EXPECT_NEAR(screen.aperture.value().centre_px.value().x, (read_ms > 500 && read_ms < 600 ? 500 : read_ms) - 0.5,
                0.51);
  }
  EXPECT_EQ(scene.contingent_updates.size(), 54);
  for (const ContingentUpdate& update : scene.contingent_updates) EXPECT_NEAR(update.getDelayMs(), 4.5, 0.51);
}

class BlockTest : public CustomDesignTest {
 protected:
  BlockTest() {
    addScreen("scene", "100", "$scene_a");
    ProtocolSettings& protocol = settings.protocol;
    protocol.instructions = "General";
    protocol.texts = {{SubjectText::Break, "Break"},
                      {SubjectText::PracticeStart, "Practice"},
                      {SubjectText::PracticeEnd, "Main"},
                      {SubjectText::Calibration, "Dots"},
                      {SubjectText::ClosingValidation, "Last dots"},
                      {SubjectText::End, "End"}};
    protocol.blocks = {{"a", "Block A"}, {"b", "Block B", true, true}};
    plan = {plan[0], plan[1], plan[0], plan[1]};
    plan[0].practice = true;
    for (std::size_t index = 0; index < plan.size(); ++index) plan[index].variables["block"] = index < 2 ? "a" : "b";
  }
};

TEST_F(BlockTest, RunsInstructionsBreakAndRecalibrationInOrder) {
  rig.requirement = tracker::GazeSource::SetupRequirement::Validation;
  rig.script = [&](const ScreenContent& screen, double /*elapsed_ms*/) {
    if (screen.validation) rig.postInput(InputEvent::Kind::Continue);
  };
  recordTexts();
  EXPECT_EQ(runSession().record.attempts.size(), 3);
  EXPECT_THAT(texts, ElementsAre("Dots", "General", "Block A", "Main", "Break", "Dots", "Block B", "Last dots", "End"));
}

TEST_F(BlockTest, ResumedRunRepeatsInstructionsOfCurrentBlock) {
  using enum Interlude::Kind;
  EXPECT_THAT(planInterludes(settings.protocol, plan, 3, {}),
              ElementsAre(Interlude{Instructions, "General"}, Interlude{Instructions, "Block B"}));
  EXPECT_THAT(planInterludes(settings.protocol, plan, 0, {}), Contains(Interlude{Instructions, "Block A\n\nPractice"}));
  EXPECT_THAT(planInterludes(settings.protocol, plan, 3, 2), testing::IsEmpty());
}

TEST_F(CustomDesignTest, RunRejectsInvalidCellBeforeRecording) {
  addScreen("probe", "$limit", "$scene_a");
  plan[0].variables["limit"] = "500";
  plan[1].variables["limit"] = "soon";
  writeSettings(layout, settings);
  writeTrialList(layout.getTrialsPath(), plan);
  EXPECT_ERROR(experiment::Run({.study = layout.root, .subject = "s1", .source = "mouse"}),
               R"(screen "probe", trial 2, column "limit")");
  EXPECT_FALSE(findSession(layout, "s1", 1));
}

TEST_F(CustomDesignTest, ResumesWithStoredDesignAndList) {
  addScreen("probe", "100", "$picture");
  plan = {plan[0], plan[1], plan[0]};
  for (std::size_t index = 0; index < plan.size(); ++index) {
    plan[index] = {.number = static_cast<int>(index + 1),
                   .variables = {{"picture", index == 1 ? "2b.png" : "1b.png"}, {"list", index < 2 ? "A" : "B"}}};
  }
  settings.protocol.shuffle = false;
  writeSettings(layout, settings);
  writeTrialList(layout.getTrialsPath(), plan);
  RunRequest request{.study = layout.root, .subject = "s1", .source = "mouse"};
  scheduleAction("probe", 50, InputEvent::Kind::Abort);
  EXPECT_EQ(experiment::Run(request).executeOnDisplay(rig).remaining_trial_count, 1);
  settings.protocol.screens[0].image = "grey.png";
  writeSettings(layout, settings);
  request.resume = true;
  EXPECT_TRUE(experiment::Run(request).executeOnDisplay(rig).is_finished);
  const SessionRecord record = loadStudy(layout.root).sessions.at(0).record;
  EXPECT_EQ(record.header.list, "A");
  EXPECT_EQ(record.trials.at(1).presentations.at(0).image, "2b.png");
}

}  // namespace
}  // namespace gazewright::experiment
