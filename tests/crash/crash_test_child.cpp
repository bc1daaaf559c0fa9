// crash_test_child STUDY SUBJECT FRAME [paced]
// Runs a session and raises SIGKILL at frame FRAME. Before that, it prints the session time in milliseconds, the number
// of finished trials and the number of presented scenes.
#include <csignal>
#include <print>

#include "experiment/display/headless_display.h"
#include "experiment/display/prepared_screen.h"
#include "experiment/runner/run.h"
#include "tests/experiment/scripted_rig.h"

int main(int argc, char** argv) try {
  using namespace gazewright;
  const std::vector<std::string> arguments(argv, argv + argc);
  experiment::ScriptedRig rig;
  experiment::FramePacer pacer(rig.refresh_ms);
  std::size_t finished_trial_count = 0;
  std::set<std::string> presented_scenes;
  rig.script = [&, remaining_frames = std::stoi(arguments.at(3))](const experiment::ScreenContent& screen,
                                                                  double /*elapsed_ms*/) mutable {
    if (arguments.size() > 4) pacer.waitForNextFrame();
    if (screen.target_px) finished_trial_count = presented_scenes.size();
    if (screen.image && screen.trial_screen->spec.name == kMemorizeScreen)
      presented_scenes.insert(screen.image->stimulus->getName());
    if (--remaining_frames > 0) return;
    std::println("{} {} {}", formatValue(rig.now_ms - rig.refresh_ms), finished_trial_count, presented_scenes.size());
    (void)std::fflush(stdout);
    (void)std::raise(SIGKILL);
  };
  experiment::Run({.study = arguments.at(1), .subject = arguments.at(2), .source = "mouse"}).executeOnDisplay(rig);
} catch (const std::exception& error) {
  (void)std::fputs(error.what(), stderr);
  return 1;
}
