#include "app/gui/application.h"

#include <QApplication>
#include <format>

#include "app/gui/main_window.h"
#include "app/gui/rig_check/rig_page.h"
#include "app/gui/run/live_run.h"
#include "app/gui/run/monitors.h"
#include "app/gui/run/run_dialog.h"
#include "app/gui/widgets/theme.h"
#include "app/report/report.h"
#include "core/storage/study_loader.h"

namespace gazewright::app {
namespace {

std::unique_ptr<QApplication> createApplication() {
  static std::string program_name = "gazewright";
  static int argument_count = 1;
  static std::array<char*, 2> arguments{program_name.data()};
  return std::make_unique<QApplication>(argument_count, arguments.data());
}

std::unique_ptr<QApplication> createDesktopApplication() {
  // Without this check, QApplication aborts with no actionable message.
  if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
      qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
    throw Error(
        "the window needs a display, but DISPLAY, WAYLAND_DISPLAY and QT_QPA_PLATFORM are unset; "
        "use a command (see --help), or --headless for a run");
  }
  auto application = createApplication();
  applyTheme();
  return application;
}

// Fonts and Qt Charts require a QApplication, but no display or desktop settings.
std::unique_ptr<QApplication> createOffscreenApplication() {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qunsetenv("QT_QPA_PLATFORMTHEME");
  QApplication::setDesktopSettingsAware(false);
  return createApplication();
}

}  // namespace

int runMainWindow(const Path& study_directory) {
  const auto application = createDesktopApplication();
  MainWindow window;
  window.show();
  if (!study_directory.empty()) window.openStudy(study_directory);
  return QApplication::exec();
}

experiment::RunResult runInWindow(experiment::RunRequest request) {
  const auto application = createDesktopApplication();
  QApplication::setQuitOnLastWindowClosed(false);
  const Study study = loadStudyDesign(request.study);
  QScreen* monitor = getDefaultSubjectMonitor();
  request.screen = estimateScreenGeometry(*monitor, study.settings.screen);
  if (parseGazeSource(request.source).isLiveEyeTracker()) {
    RunDialog dialog(request, nullptr);
    if (dialog.exec() != QDialog::Accepted) return {};
    request = dialog.getRequest();
    monitor = dialog.getMonitor();
  }
  experiment::Run run(request);
  experiment::RunResult result = runLiveSession(run, monitor);
  if (const auto& screen = run.getHeader().settings.screen; screen != readSettings(study.layout).screen) {
    result.warnings.push_back(std::format(
        "The session used this monitor's geometry ({} x {} px, {:g} x {:g} mm), which differs from the study's screen.",
        screen->size_px.width, screen->size_px.height, screen->width_mm, screen->height_mm));
  }
  return result;
}

RigReport writeRigCheckPage(experiment::RigCheckRequest request, const RigCheckScreenOptions& options,
                            const Path& page_path) {
  const auto application = request.is_headless ? createOffscreenApplication() : createDesktopApplication();
  QApplication::setQuitOnLastWindowClosed(false);
  QScreen* monitor = request.is_headless ? nullptr : findMonitor(options.monitor_name);
  std::optional<ScreenGeometry>& geometry = request.settings.screen;
  geometry = monitor ? estimateScreenGeometry(*monitor, geometry) : geometry.value_or(ScreenGeometry());
  if (options.distance_mm) {
    validateViewingDistance(*options.distance_mm, "--distance-mm");
    geometry->distance_mm = *options.distance_mm;
  }
  const std::optional<RigReport> report = runRigCheck(request, monitor);
  if (!report) throw Error("the rig check was stopped, and no page was written");
  writeAtomically(page_path, renderRigPage(*report));
  return *report;
}

void writeReportOffscreen(const analysis::Analysis& analysis, std::span<const analysis::ContrastSpec> extra_contrasts,
                          const Path& output_directory, const Progress& progress) {
  const auto application = createOffscreenApplication();
  Report report(analysis, progress, extra_contrasts);
  while (report.renderNextChart()) {
  }
  report.writeFiles(output_directory);
}

}  // namespace gazewright::app
