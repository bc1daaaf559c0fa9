#include "analysis/selection/selection_warnings.h"

#include <format>
#include <ranges>
#include <set>
#include <utility>

#include "core/base/text.h"

namespace gazewright::analysis {
namespace {

bool hasMixedProtocols(const Selection& selection) {
  std::set<std::vector<std::string>> timings;
  for (const Session* session : selection.included_sessions) {
    if (!session->record.header.isNativeRecording()) continue;
    const std::vector<ScreenSpec> screens = session->record.header.getScreens();
    const std::vector durations_ms(std::from_range, screens | std::views::transform(&ScreenSpec::duration_ms));
    timings.insert(durations_ms);
  }
  return timings.size() > 1;
}

std::map<std::string, std::size_t> countUnevaluatedByRule(const Selection& selection) {
  std::map<std::string, std::size_t> counts;
  for (const ViewedImage& image : selection.images) {
    for (const ScanpathSource& source : image.sources) {
      for (const std::string& condition : source.viewing->unevaluated_rules) ++counts[condition];
    }
  }
  return counts;
}

// Returns the number of selected sessions whose samples lack `eye`.
std::size_t countSessionsWithoutEye(const Selection& selection, Eye eye) {
  return std::ranges::count_if(selection.sessions, [&](const Session* session) {
    return std::ranges::contains(session->channels, true) && !session->channels[std::to_underlying(eye)];
  });
}

}  // namespace

std::vector<std::string> collectSelectionWarnings(const Study& study, const Selection& selection) {
  std::vector<std::string> warnings;
  if (hasMixedProtocols(selection)) warnings.emplace_back("Sessions with different tasks or durations are pooled.");
  // In a study without images, no session has an included scanpath.
  const auto& passing_sessions = study.stimuli.empty() ? selection.sessions : selection.included_sessions;
  if (passing_sessions.empty() && !selection.options.filters.empty())
    warnings.push_back(std::format("No viewing passes the filter {}.", selection.options.formatFilters()));
  const Eye eye = study.settings.analysis.eye.value_or(Eye::Mean);
  if (const std::size_t count = eye == Eye::Mean ? 0 : countSessionsWithoutEye(selection, eye); count > 0) {
    warnings.push_back(
        std::format("The {} eye was not recorded separately in {}.", kEyes[eye], formatCount(count, "session")));
  }
  for (const auto& [condition, count] : countUnevaluatedByRule(selection)) {
    warnings.push_back(std::format("The rule \"{}\" cannot be evaluated for {}: the measure is missing.", condition,
                                   formatCount(count, "viewing")));
  }
  const auto trial_without_aoi = std::ranges::find_if(
      study.trials, [&](const Trial& trial) { return lacksChangedAoi(study, trial, study.settings.protocol); });
  if (trial_without_aoi != study.trials.end()) {
    warnings.push_back(std::format("Trial {} needs an AOI named \"{}\" on {} to score clicks.",
                                   trial_without_aoi->number, trial_without_aoi->changed_object,
                                   trial_without_aoi->scene_b));
  }
  return warnings;
}

}  // namespace gazewright::analysis
