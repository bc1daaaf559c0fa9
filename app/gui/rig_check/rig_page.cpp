#include "app/gui/rig_check/rig_page.h"

#include <QByteArray>
#include <algorithm>
#include <format>
#include <numeric>
#include <ranges>
#include <span>
#include <utility>

#include "app/charts/plot.h"
#include "app/report/html.h"

namespace gazewright::app {
namespace {

constexpr std::size_t kMaxRigPageRowCount = 1000;

// Plots the shortest and the longest interval of each bin, so that a long check stays small and hides no outlier.
void addIntervalChart(HtmlPage& page, std::span<const double> intervals_ms, const QString& y_title,
                      std::string_view caption) {
  constexpr std::size_t kMaxBinCount = 500;
  if (intervals_ms.empty()) return;
  Plot plot{.x_title = "Time (s)", .y_title = y_title, .y_max = 1.2 * std::ranges::max(intervals_ms)};
  Plot::Line line{.colour = getSeriesColour(0)};
  double time_s = 0;
  for (const auto bin : intervals_ms | std::views::chunk((intervals_ms.size() + kMaxBinCount - 1) / kMaxBinCount)) {
    const auto [shortest_ms, longest_ms] = std::ranges::minmax(bin);
    time_s += std::reduce(bin.begin(), bin.end()) / 1000;
    line.points.append({time_s, shortest_ms});
    if (longest_ms > shortest_ms) line.points.append({time_s, longest_ms});
  }
  plot.x_max = time_s;
  plot.lines.push_back(std::move(line));
  Figure figure = makePlotFigure(std::move(plot));
  if (!figure) return;
  figure.size = {900, 260};
  const QByteArray png = QByteArray::fromStdString(encodeFigure(figure, FigureFormat::Png));
  page.addFigure("data:image/png;base64," + png.toBase64().toStdString(), caption, true);
}

}  // namespace

std::string renderRigPage(const RigReport& report) {
  HtmlPage page;
  page.addParagraph(std::format("{} The measurement lasted {:g} s.", report.formatSummary(), report.duration_s));
  for (const std::string& warning : report.listWarnings()) page.addParagraph(warning, "warning");

  page.addHeading(2, "Monitor");
  if (const auto& monitor = report.measurements.monitor) {
    page.addTable(makeFindingDisplayTable(experiment::evaluateMonitor(*monitor)), kMaxRigPageRowCount);
    page.addParagraph(
        formatOnsetMethod(monitor->timing) + " The panel's own delay can only be measured with a photodiode.",
        "caption");
    addIntervalChart(page, monitor->frame_intervals_ms, "Frame interval (ms)", "The time between consecutive frames.");
  } else {
    page.addParagraph("Not measured, because the check was headless.");
  }

  page.addHeading(2, "Gaze source");
  if (const auto& source = report.measurements.source) {
    page.addParagraph(std::format("Kind: {}.", kSourceKinds[report.source_kind]));
    page.addTable(makeFindingDisplayTable(experiment::evaluateSource(*source)), kMaxRigPageRowCount);
    page.addParagraph(
        std::format("Precision and accuracy are medians over windows of {:g} ms, during fixation of a central "
                    "target. Those in degrees are absent without calibrated gaze. Data loss includes blinks.",
                    experiment::kPrecisionWindowMs),
        "caption");
    addIntervalChart(page, source->sample_intervals_ms, "Sample interval (ms)",
                     "The time between consecutive samples. Dropped samples have interpolated times.");
  } else {
    page.addParagraph("Not measured, because the source was the mouse.");
  }

  page.addHeading(2, "System");
  page.addTable(report.system, kMaxRigPageRowCount);
  if (!report.cameras.rows.empty()) {
    page.addHeading(2, "Cameras");
    page.addTable(report.cameras, kMaxRigPageRowCount);
  }
  page.addParagraph("This page holds no eye image, gaze position, name, address or serial number.", "caption");
  return page.renderDocument("Gazewright rig check");
}

}  // namespace gazewright::app
