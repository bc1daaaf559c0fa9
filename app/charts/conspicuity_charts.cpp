#include "app/charts/conspicuity_charts.h"

#include "app/charts/plot.h"
#include "core/base/random.h"

namespace gazewright::app {

Figure makeDPrimeFigure(const analysis::DPrimeScatter& scatter) {
  if (scatter.points.empty()) return {};
  constexpr std::size_t kMaxDrawnPoints = 1500;
  std::vector<Point> drawn_points = scatter.points;
  Random(1).shuffle(drawn_points);
  drawn_points.resize(std::min(drawn_points.size(), kMaxDrawnPoints));
  const auto [min_point, max_point] = std::ranges::minmax(drawn_points, {}, &Point::x);
  const QString title =
      scatter.correlation ? QString("D′ (correlation %1)").arg(*scatter.correlation, 0, 'f', 2) : "D′";
  Plot plot{title, "Sp", std::floor(min_point.x), std::floor(max_point.x) + 1, 1};
  for (const Point point : drawn_points) plot.scatter_points.emplace_back(point.x, point.y);
  Plot::Line& trend = plot.lines.emplace_back(Plot::Line{{}, getSeriesColour(1)});
  for (const Point point : scatter.trend) trend.points.emplace_back(point.x, point.y);
  plot.legend = {{QString("%1 of %2 points").arg(drawn_points.size()).arg(scatter.points.size()), kAccentColour},
                 {"mean Sp over points", trend.colour, LegendEntry::Marker::Line}};
  return makePlotFigure(std::move(plot));
}

Figure makeWeightFigure(const analysis::CombinationWeights& weights) {
  Plot plot{"Map", "Weight"};
  for (int map_number = 1; map_number <= analysis::kMapCount; ++map_number)
    plot.categories << QString::number(map_number);
  const auto add_series = [&](std::string_view name, const analysis::MapWeights& mixture) {
    const QColor colour = getSeriesColour(plot.grouped_bars.size());
    plot.grouped_bars.push_back({{mixture.begin(), mixture.end()}, colour});
    plot.legend.push_back({toQString(name), colour, LegendEntry::Marker::Square});
    plot.y_max = std::max<double>(plot.y_max, std::ranges::max(mixture));
  };
  add_series(analysis::kAllImages, weights.all_images);
  for (const auto& [name, mixture] : weights.by_class) add_series(name, mixture);
  return makePlotFigure(std::move(plot));
}

}  // namespace gazewright::app
