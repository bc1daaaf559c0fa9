#include "app/gui/rig_check/rig_report.h"

#include <QDate>
#include <QGuiApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QSysInfo>
#include <algorithm>
#include <format>
#include <string_view>
#include <thread>
#include <utility>
#include <variant>

#include "app/controller/threads.h"
#include "app/gui/rig/window_system.h"
#include "app/gui/run/live_run.h"
#include "tracker/cameras/devices.h"

namespace gazewright::app {
namespace {

std::string queryGraphicsDriver() {
  QOffscreenSurface surface;
  surface.create();
  QOpenGLContext context;
  if (!context.create() || !context.makeCurrent(&surface)) return "none";
  const auto query_string = [&](GLenum name) {
    return QByteArray(reinterpret_cast<const char*>(context.functions()->glGetString(name))).toStdString();
  };
  return query_string(GL_RENDERER) + ", OpenGL " + query_string(GL_VERSION);
}

Table describeSystem(const ScreenGeometry& geometry, const QScreen* monitor) {
  Table table({"property", "value"});
  table.addRow({"Date", QDate::currentDate().toString(Qt::ISODate).toStdString()});
  table.addRow({"Gazewright", std::format("{}, with Qt {}", GAZEWRIGHT_VERSION, qVersion())});
  table.addRow({"Operating system",
                QString("%1, kernel %2").arg(QSysInfo::prettyProductName(), QSysInfo::kernelVersion()).toStdString()});
  table.addRow({"Processor", std::format("{}, {} threads", QSysInfo::currentCpuArchitecture().toStdString(),
                                         std::thread::hardware_concurrency())});
  table.addRow({"Screen geometry",
                std::format("{} × {} px, {:g} × {:g} mm, seen from {:g} mm", geometry.size_px.width,
                            geometry.size_px.height, geometry.width_mm, geometry.height_mm, geometry.distance_mm)});
  if (!monitor) return table;
  const QString model = (monitor->manufacturer() + " " + monitor->model()).trimmed();
  table.addRow(
      {"Monitor", std::format("{}, nominally {:.4g} Hz, scaled to {:g}%; {} connected",
                              (model.isEmpty() ? monitor->name() : model).toStdString(), monitor->refreshRate(),
                              100 * monitor->devicePixelRatio(), QGuiApplication::screens().size())});
  table.addRow({"Graphics driver", queryGraphicsDriver()});
  table.addRow({"Desktop", qEnvironmentVariable("XDG_CURRENT_DESKTOP", "unknown").toStdString()});
  if (const std::optional<bool> has_compositor = detectCompositor())
    table.addRow({"Compositor", *has_compositor ? "running; the subject's window asks to bypass it" : "none"});
  return table;
}

// Omits the first column, `source`, which holds serial numbers.
Table describeCameras(const CameraSettings& settings) {
  Table table;
  tracker::writeCameraTable(tracker::listCameras(settings), table);
  table.columns.erase(table.columns.begin());
  for (std::vector<Cell>& row : table.rows) row.erase(row.begin());
  return table;
}

constexpr EnumNames<experiment::RigVerdict, 3> kRigVerdictLabels{{"", "✓ Pass", "✗ FAIL"}};

std::string appendUnitSymbol(const std::string& text, std::string_view symbol) {
  if (text.empty() || symbol.empty()) return text;
  return std::format("{}{}{}", text, symbol == "°" || symbol == "%" ? "" : " ", symbol);
}

std::string formatFindingValue(const experiment::RigFinding& finding) {
  const auto* number = std::get_if<double>(&finding.value.value);
  if (!number) return std::get<std::string>(finding.value.value);
  const int decimal_count = finding.unit_symbol == "°" || finding.unit_symbol == "px" ? 3 : 2;
  return appendUnitSymbol(std::format("{:.{}f}", *number, decimal_count), finding.unit_symbol);
}

}  // namespace

std::string RigReport::formatSummary() const {
  const std::vector<experiment::RigFinding> findings = experiment::evaluateRig(measurements);
  const auto failed_count =
      std::ranges::count(findings, experiment::RigVerdict::Fail, &experiment::RigFinding::verdict);
  const auto passed_count =
      std::ranges::count(findings, experiment::RigVerdict::Pass, &experiment::RigFinding::verdict);
  return failed_count == 0 ? std::format("All {} checks passed.", passed_count)
                           : std::format("{} of {} checks failed.", failed_count, failed_count + passed_count);
}

std::vector<std::string> RigReport::listWarnings() const {
  std::vector<std::string> warnings;
  const auto add_warning = [&](const std::string& warning) {
    if (!warning.empty() && !std::ranges::contains(warnings, warning)) warnings.push_back(warning);
  };
  if (is_simulated && measurements.source)
    add_warning("The gaze source is simulated, so its figures describe no hardware.");
  for (const experiment::RigFinding& finding : experiment::evaluateRig(measurements)) add_warning(finding.advice);
  std::ranges::for_each(measurements.warnings, add_warning);
  return warnings;
}

std::optional<RigReport> runRigCheck(experiment::RigCheckRequest request, QScreen* monitor) {
  request.is_headless = monitor == nullptr;
  experiment::RigCheck check(request);
  const SessionHeader& header = check.getHeader();
  RigReport report{.source_kind = header.source.kind,
                   .is_simulated = header.simulated,
                   .duration_s = request.duration_s,
                   .system = describeSystem(*header.settings.screen, monitor)};
  if (report.source_kind == SourceKind::Camera || report.source_kind == SourceKind::Usb)
    runAndWait([&] { report.cameras = describeCameras(request.settings.camera); });
  std::optional<experiment::RigMeasurements> measurements;
  if (monitor) {
    runOnMonitor(header, monitor, [&](experiment::Display& display, const experiment::RunObserver& observer) {
      measurements = check.executeOnDisplay(display, observer);
    });
  } else {
    measurements = check.executeHeadless();
  }
  if (!measurements) return std::nullopt;
  report.measurements = std::move(*measurements);
  return report;
}

Table makeFindingDisplayTable(std::span<const experiment::RigFinding> findings) {
  Table table({"measure", "value", "limit", "result"});
  for (const experiment::RigFinding& finding : findings) {
    table.addRow({finding.label, formatFindingValue(finding), appendUnitSymbol(finding.limit, finding.unit_symbol),
                  kRigVerdictLabels[finding.verdict]});
  }
  return table;
}

}  // namespace gazewright::app
