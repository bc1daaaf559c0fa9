#include "analysis/contrasts/contrast_spec.h"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>
#include <utility>

#include "analysis/metrics/metric.h"
#include "analysis/tables/table_format.h"
#include "analysis/tables/trial_measures.h"
#include "core/base/containers.h"
#include "core/base/text.h"

namespace gazewright::analysis {

ContrastScope ContrastScope::fromSelection(const SelectionOptions& selection) {
  return {selection.screen ? selection.screen->getText() : "", selection.from_ms, selection.to_ms, selection.images,
          selection.filters};
}

SelectionOptions ContrastScope::restrictSelection(SelectionOptions selection) const {
  if (!screen.empty()) selection.screen = ScreenName(screen);
  if (from_ms || to_ms) {
    selection.from_ms = from_ms;
    selection.to_ms = to_ms;
  }
  if (!images.empty()) {
    std::vector<std::string> common_images = images;
    std::erase_if(common_images, [&](const std::string& image) { return !selection.hasImage(image); });
    if (common_images.empty()) throw Error("none of the contrast's images is selected: {}", joinText(images, ", "));
    selection.images = std::move(common_images);
  }
  for (const VariableFilter& filter : filters) appendIfAbsent(selection.filters, filter);
  return selection;
}

ContrastSpec ContrastSpec::parseFormula(std::string_view text, const TimeCourseOptions& default_options) {
  const std::size_t tilde = text.rfind('~');
  std::string_view measure_text = trimWhitespace(text.substr(0, tilde));
  if (tilde == std::string_view::npos || measure_text.empty())
    throw Error("the contrast is \"{}\", expected a formula such as \"dwell_ms[class=person] ~ task * age\"", text);
  std::string_view qualifier;
  if (const std::size_t bracket = measure_text.find('[');
      bracket != std::string_view::npos && measure_text.ends_with(']')) {
    qualifier = trimWhitespace(measure_text.substr(bracket + 1, measure_text.size() - bracket - 2));
    measure_text = trimWhitespace(measure_text.substr(0, bracket));
  }
  ContrastSpec spec{.measure = std::string(measure_text), .options = default_options};
  for (const auto name : std::views::split(text.substr(tilde + 1), '*'))
    spec.variables.emplace_back(trimWhitespace(std::string_view(name)));
  if (!qualifier.empty() && spec.getKind() == ContrastKind::Transitions) {
    spec.options.level = kLevelNames.parse(qualifier, "the level of transitions");
  } else if (!qualifier.empty()) {
    spec.options.aoi = AoiSelector::parse(qualifier);
  }
  spec.validate();
  return spec;
}

std::string ContrastSpec::formatFormula() const {
  std::string qualifier = options.aoi ? std::format("[{}]", options.aoi->formatArgument()) : "";
  if (getKind() == ContrastKind::Transitions) qualifier = std::format("[{}]", kLevelNames[options.level]);
  return std::format("{}{} ~ {}", measure, qualifier, joinText(variables, " * "));
}

std::string ContrastSpec::formatTitle() const {
  const SelectionOptions selection = scope.restrictSelection({});
  std::vector<std::string> parts{scope.screen.empty() ? "" : "screen " + scope.screen, selection.formatTimeWindow(),
                                 selection.formatFilters()};
  // The title identifies a saved contrast, so two alignments of one time course need distinct titles.
  const bool is_time_course = getKind() == ContrastKind::Looks || getKind() == ContrastKind::Pupil;
  if (is_time_course && options.origin != TimeOrigin::Onset)
    parts.push_back(std::format("aligned to the {}", kTimeOrigins[options.origin]));
  std::erase(parts, "");
  return parts.empty() ? formatFormula() : std::format("{} ({})", formatFormula(), joinText(parts, "; "));
}

ContrastKind ContrastSpec::getKind() const {
  const auto found = std::ranges::find(kContrastMeasures.names, measure);
  if (found != kContrastMeasures.names.end()) return static_cast<ContrastKind>(found - kContrastMeasures.names.begin());
  const bool is_metric = std::ranges::contains(getAllMetricParts(), measure, &MetricPart::name) ||
                         std::ranges::contains(getAllMetrics(), measure, &Metric::name);
  return is_metric ? ContrastKind::Similarity : ContrastKind::TrialMeasure;
}

void ContrastSpec::validate() const {
  if (variables.empty() || std::ranges::contains(variables, ""))
    throw Error("the contrast of {} names no variable whose conditions to compare", measure);
  if (options.aoi && getKind() != ContrastKind::Looks && getKind() != ContrastKind::TrialMeasure)
    throw Error("the AOI is {}, but the measure {} takes none", options.aoi->formatArgument(), measure);
  options.validate();
  PermutationOptions{permutation_count}.validate();
}

std::vector<ContrastMeasure> listContrastMeasures(const Analysis& analysis) {
  constexpr std::array kLabels{"Sensitivity d′",       "Response criterion c",      "Transition matrix",
                               "Time course of looks", "Time course of pupil size", "Heat map"};
  std::vector<ContrastMeasure> measures;
  for (const MeasureInfo& info : listTrialMeasures(analysis))
    measures.push_back({info.column.name, formatColumnTitle(info.column), info.is_aoi_measure});
  for (const auto& [name, label] : std::views::zip(kContrastMeasures.names, kLabels))
    measures.push_back({std::string(name), label, name == kContrastMeasures[ContrastKind::Looks]});
  for (const MetricPart& part : getAllMetricParts())
    measures.push_back({std::string(part.name), std::format("Scanpath similarity: {}", part.name)});
  return measures;
}

}  // namespace gazewright::analysis
