// Times GUI actions until their results are rendered. `blocked_ms` is the longest interval in which the event loop was
// blocked.
#include <benchmark/benchmark.h>

#include <format>

#include "core/base/text.h"
#include "tests/app/support/gui_driver.h"
#include "tests/app/support/isolated_desktop.h"
#include "tests/benchmarks/benchmark_studies.h"
#include "tests/benchmarks/registration.h"
#include "tests/benchmarks/window/actions.h"

namespace gazewright {
namespace {

constexpr std::string_view kNoStudy = "none";

// All actions share one window, as in interactive use. It is never destroyed, because Qt's statics are destroyed first.
app::MainWindow& getMainWindow() {
  static const TemporaryDirectory home;
  static app::MainWindow* const instance = [] {
    new app::IsolatedDesktop(home.getPath());
    auto* main_window = new app::MainWindow;
    main_window->show();
    return main_window;
  }();
  return *instance;
}

// Formats each step as "name elapsed_ms (blocked_ms)".
std::string formatSteps(const std::vector<TimingDriver::Step>& steps) {
  std::vector<std::string> parts;
  parts.reserve(steps.size());
  for (const auto& [name, elapsed_ms, blocked_ms] : steps)
    parts.push_back(std::format("{} {} ({})", name.toStdString(), elapsed_ms, blocked_ms));
  return joinText(parts, "; ");
}

void timeAction(benchmark::State& state, std::string_view study_name, const WindowAction& action) {
  const std::optional<Path> study = study_name == kNoStudy ? Path() : getBenchmarkStudy(study_name);
  if (!study) return state.SkipWithError(kMissingDataMessage);
  TimingDriver driver(getMainWindow());
  if (!action.page.isEmpty()) {
    if (getMainWindow().windowTitle().section(' ', 0, 0).toStdString() != study_name) getMainWindow().openStudy(*study);
    driver.waitUntilIdle();
    app::openPage(getMainWindow(), action.page);
  }
  for ([[maybe_unused]] auto iteration : state) {
    action.perform(driver);
    double elapsed_ms = 0;
    double blocked_ms = 0;
    for (const TimingDriver::Step& step : driver.getSteps()) {
      elapsed_ms += static_cast<double>(step.elapsed_ms);
      blocked_ms = std::max(blocked_ms, static_cast<double>(step.blocked_ms));
    }
    state.SetIterationTime(elapsed_ms / 1000);
    state.counters["blocked_ms"] = blocked_ms;
  }
  if (driver.getSteps().size() > 1) state.SetLabel(formatSteps(driver.getSteps()));
  if (!driver.getError().isEmpty()) state.SkipWithError(qUtf8Printable(driver.getError()));
}

void registerActions(std::string_view study, const std::vector<WindowAction>& actions) {
  for (const WindowAction& action : actions) {
    benchmark::RegisterBenchmark(std::format("window/{}/{}", study, action.name).c_str(), timeAction, study, action)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }
}

}  // namespace

void registerWindowBenchmarks() {
  registerActions(kNoStudy, makeStartActions());
  registerActions(kNoStudy, makeDesignActions());
  for (const std::string_view study : kBenchmarkStudies) {
    const auto open_study = [study](TimingDriver& driver) {
      driver.timeStep("open", [&] { driver.getWindow().openStudy(getBenchmarkStudy(study).value()); });
    };
    registerActions(study, {{"open and run the models", "", open_study}});
    registerActions(study, makeViewActions());
    registerActions(study, makeEditActions(study));
    registerActions(study, makeStudyActions(study));
  }
}

}  // namespace gazewright
