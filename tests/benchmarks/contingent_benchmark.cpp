#include <benchmark/benchmark.h>

#include <QImage>
#include <QPainter>
#include <algorithm>
#include <cmath>
#include <vector>

#include "app/gui/run/screen_painter.h"
#include "core/base/clock.h"
#include "core/base/descriptive_statistics.h"
#include "experiment/display/headless_display.h"
#include "experiment/runner/protocol.h"
#include "tests/experiment/trajectory_source.h"
#include "tests/support/files.h"
#include "tests/support/short_study.h"

namespace gazewright {
namespace {

// Paints each frame of a trial on the CPU, which costs more than the window's OpenGL calls, and measures the real time
// between the ends of consecutive frames. Its own clock is simulated, so nothing waits.
class RasterDisplay final : public experiment::SimulatedDisplay {
 public:
  RasterDisplay(const ScreenGeometry& geometry, double refresh_hz)
      : SimulatedDisplay(refresh_hz),
        geometry_(geometry),
        frame_(geometry.size_px.width, geometry.size_px.height, QImage::Format_RGB32) {}

  double presentFrame(const experiment::ScreenContent& screen) override {
    if (screen.trial_screen) {
      QPainter painter(&frame_);
      app::paintSubjectLayer(painter, screen, geometry_);
    }
    const double now_ms = getMonotonicMs();
    if (screen.trial_screen && is_in_trial_) work_ms_.push_back(now_ms - previous_frame_ms_);
    is_in_trial_ = screen.trial_screen != nullptr;
    previous_frame_ms_ = now_ms;
    return SimulatedDisplay::presentFrame(screen);
  }

  [[nodiscard]] const std::vector<double>& getWorkMs() const { return work_ms_; }

 private:
  ScreenGeometry geometry_;
  QImage frame_;
  bool is_in_trial_ = false;
  double previous_frame_ms_ = 0;
  std::vector<double> work_ms_;
};

// Runs 8 trials of `screen` at 1920 x 1080 pixels and `state.range(0)` Hz, with a 1000 Hz tracker.
// `first_swap_fraction` counts the changes that appeared in the first swap after their sample.
void contingentFrame(benchmark::State& state, void (*configure_screen)(ScreenSpec&)) {
  const TemporaryDirectory temporary_directory;
  ShortStudyOptions options{.trial_count = 8, .image_px = {1920, 1080}};
  options.settings.screen = ScreenGeometry();
  options.settings.protocol.task = Task::Custom;
  configure_screen(options.settings.protocol.screens.emplace_back(ScreenSpec{ScreenName("scene"), "$scene_a", "2000"}));
  const Study study = loadStudyDesign(writeShortStudy(temporary_directory / "study", options).root);
  SessionRecord record{makeSessionHeader("s1", 1, {SourceKind::Mouse})};
  record.header.settings = options.settings;
  record.header.plan = study.trials;
  const auto refresh_hz = static_cast<double>(state.range(0));
  RasterDisplay display(*options.settings.screen, refresh_hz);
  // Every 700 ms, a saccade of 400 pixels in 40 ms, between the centre and a point to its right.
  experiment::TrajectorySource source([](double time_ms) {
    const double phase_ms = std::fmod(time_ms, 1400);
    return Point{960 + 10 * (std::clamp(phase_ms - 660, 0.0, 40.0) - std::clamp(phase_ms - 1360, 0.0, 40.0)), 540};
  });
  for ([[maybe_unused]] auto iteration : state) {
    SessionWriter writer(SessionFile::create(study.layout.getSessionsDirectory(), record));
    experiment::FrameLoop frame_loop(display, source, {});
    frame_loop.startRecording(writer, 0);
    experiment::SessionContext context{study, record, writer, frame_loop, 128, false};
    experiment::runProtocol(context);
  }
  std::vector<double> delays_ms;
  for (const Presentation& presentation : record.getAllPresentations()) {
    for (const ContingentUpdate& update : presentation.contingent_updates) delays_ms.push_back(update.getDelayMs());
  }
  if (delays_ms.empty()) return state.SkipWithError("no gaze-contingent change occurred");
  std::vector<double> work_ms = display.getWorkMs();
  std::ranges::sort(work_ms);
  const auto first_swap_count =
      std::ranges::count_if(delays_ms, [&](double delay_ms) { return delay_ms <= 1000 / refresh_hz; });
  state.counters["first_swap_fraction"] = static_cast<double>(first_swap_count) / static_cast<double>(delays_ms.size());
  state.counters["max_delay_ms"] = std::ranges::max(delays_ms);
  state.counters["median_work_ms"] = computeMedian(work_ms);
  state.counters["p99_work_ms"] = work_ms[work_ms.size() * 99 / 100];
}

void configureContingentRuns(benchmark::internal::Benchmark* registered) {
  registered->ArgName("hz")->Arg(60)->Arg(144)->Iterations(1)->Unit(benchmark::kSecond);
}
void addMovingWindow(ScreenSpec& screen) { screen.moving_window = GazeApertureSpec{"3", "$scene_b"}; }
void addMovingMask(ScreenSpec& screen) { screen.moving_mask = GazeApertureSpec{"3"}; }
void addSaccadeChange(ScreenSpec& screen) { screen.saccade_change = SaccadeChangeSpec{"$scene_b"}; }

BENCHMARK_CAPTURE(contingentFrame, moving_window, addMovingWindow)->Apply(configureContingentRuns);
BENCHMARK_CAPTURE(contingentFrame, moving_mask, addMovingMask)->Apply(configureContingentRuns);
BENCHMARK_CAPTURE(contingentFrame, saccade_change, addSaccadeChange)->Apply(configureContingentRuns);

}  // namespace
}  // namespace gazewright
