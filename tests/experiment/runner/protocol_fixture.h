#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include "core/storage/study_loader.h"
#include "experiment/runner/protocol.h"
#include "tests/experiment/scripted_rig.h"
#include "tests/support/files.h"
#include "tests/support/short_study.h"

namespace gazewright::experiment {

// The 640 x 480 scenes are scaled to 1024 x 768 pixels starting at x = 171, which puts the changed square here.
inline constexpr Point kOnChangePx{1020, 384};
inline constexpr Point kOffChangePx{340, 384};

class ProtocolTest : public testing::Test {
 protected:
  // Runs the protocol and returns the session as reloaded from disk.
  Session runSession() {
    running_study = loadStudyDesign(layout.root);
    SessionRecord record{makeSessionHeader("s1", 1, {SourceKind::Mouse})};
    record.header.settings = settings;
    record.header.plan = plan;
    const Path file = SessionFile::create(layout.getSessionsDirectory(), record);
    {
      SessionWriter writer(file);
      FrameLoop frame_loop(rig, *source, [this](const RunStatus& status) { alarms.insert(status.alarm); });
      if (output) frame_loop.addOutput(*output);
      frame_loop.startRecording(writer, 0);
      SessionContext context{running_study, record, writer, frame_loop, 128, true};
      is_finished = runProtocol(context);
    }
    return loadSession(running_study, file);
  }

  // Extends the script to call `action` once, when the screen, image or text `trigger` has been displayed for
  // `after_ms`.
  void scheduleAction(const std::string& trigger, double after_ms, const std::function<void()>& action) {
    rig.script = [=, previous_script = rig.script, has_run = false](const ScreenContent& screen,
                                                                    double elapsed_ms) mutable {
      if (previous_script) previous_script(screen, elapsed_ms);
      const std::string screen_text = screen.prompt + screen.text;
      const bool is_match = screen_text.empty() ? screen.image && screen.image->stimulus->getName() == trigger
                                                : screen_text.contains(trigger);
      const bool is_named = screen.trial_screen && screen.trial_screen->spec.name.getText() == trigger;
      if ((is_match || is_named) && elapsed_ms > after_ms - 1e-6 && !std::exchange(has_run, true)) action();
    };
  }
  void scheduleAction(const std::string& trigger, double after_ms, InputEvent::Kind kind, Point position_px = {}) {
    scheduleAction(trigger, after_ms, [=, this] { rig.postInput(kind, position_px); });
  }

  static std::vector<TrialStatus> getTrialStatuses(const Session& session) {
    return session.record.trials | std::views::transform(&TrialRecord::status) | std::ranges::to<std::vector>();
  }

  TemporaryDirectory temporary_directory;
  StudyLayout layout = writeShortStudy(temporary_directory / "study");
  StudySettings settings = readSettings(layout);
  std::vector<Trial> plan = readTrials(layout);
  Study running_study;  // Outlives the frames, which point to its stimuli.
  ScriptedRig rig;
  tracker::GazeSource* source = &rig;
  RunOutput* output = nullptr;
  std::set<std::string> alarms;
  bool is_finished = false;
};

}  // namespace gazewright::experiment
