#include "analysis/selection/selection.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <set>
#include <utility>

#include "analysis/selection/selection_warnings.h"
#include "analysis/selection/variable_lookup.h"
#include "core/base/text.h"
#include "core/study/resolved_screen.h"

namespace gazewright::analysis {
namespace {

std::size_t countDistinctSubjects(const std::vector<const Session*>& sessions, bool simulated_only) {
  std::set<std::string_view> subjects;
  for (const Session* session : sessions) {
    if (session->record.header.simulated || !simulated_only) subjects.insert(session->record.header.subject);
  }
  return subjects.size();
}

void validateFilterNames(const Study& study, const SelectionOptions& options) {
  for (const std::string& subject : options.subjects) {
    if (std::ranges::none_of(study.sessions,
                             [&](const Session& session) { return session.record.header.subject == subject; })) {
      throw Error("{}: there is no subject {}", study.layout.root.string(), subject);
    }
  }
  for (const std::string& image : options.images) {
    if (!study.stimuli.contains(image)) throw Error("{}: there is no image {}", study.layout.root.string(), image);
  }
  const std::vector<ScreenName> screens = collectScreenNames(study);
  if (options.screen && options.screen != kMemorizeScreen && !std::ranges::contains(screens, *options.screen)) {
    throw Error("{}: there is no screen {}; the screens are {}", study.layout.root.string(), options.screen->getText(),
                joinText(screens | std::views::transform(&ScreenName::getText), ", "));
  }
}

void addScanpath(ViewedImage& image, const Session& session, const Viewing& viewing, int viewing_number,
                 const SelectionOptions& options) {
  const SessionHeader& header = session.record.header;
  const Viewer viewer{header.subject, std::max(1, viewing_number)};
  Scanpath path{viewer, header.simulated ? ViewerKind::Simulated : ViewerKind::Human,
                viewing.px_per_degree ? viewing.px_per_degree : image.stimulus->px_per_degree, viewing.fixations};
  std::erase_if(path.fixations, [](const Fixation& fixation) { return fixation.startsBeforeOnset(); });
  const bool onsets_estimated = estimateOnsets(path.fixations);
  image.sources.push_back({&session, &viewing, onsets_estimated, clipToTimeWindow(path.fixations, options)});
  image.scanpaths.push_back(std::move(path));
}

// Returns the pixels per degree of `stimulus`, or else of its fit to `screen`.
std::optional<double> findDefaultPxPerDegree(const Stimulus& stimulus, const std::optional<ScreenGeometry>& screen) {
  if (stimulus.px_per_degree || !screen) return stimulus.px_per_degree;
  return Placement::fitToScreen(stimulus.size_px, screen->size_px).getImagePxPerDegree(*screen);
}

double computeScaleRatio(double a, double b) { return std::max(a / b, b / a); }

// Sets `image.px_per_degree` and `image.model_scales`. Merging similar scales bounds the number of model runs.
void assignScales(ViewedImage& image, const std::optional<ScreenGeometry>& screen) {
  constexpr double kMaxScaleRatio = 1.05;
  if (image.scanpaths.empty()) image.px_per_degree = findDefaultPxPerDegree(*image.stimulus, screen);
  std::vector<double> scales;
  for (const Scanpath& path : image.scanpaths) {
    if (path.px_per_degree) scales.push_back(*path.px_per_degree);
  }
  if (scales.empty()) return;
  std::ranges::sort(scales);
  image.px_per_degree = image.model_scales.emplace_back(scales[(scales.size() - 1) / 2]);
  for (const double scale : scales) {
    const auto is_similar = [&](double other) { return computeScaleRatio(scale, other) <= kMaxScaleRatio; };
    if (std::ranges::none_of(image.model_scales, is_similar)) image.model_scales.push_back(scale);
  }
}

using ViewingCounts = std::map<std::pair<std::string_view, std::string_view>, int>;  // By subject and image.

// Returns each viewing's number among its subject's viewings of its image, or 0 for practice and other screens.
std::vector<int> numberViewings(const Session& session, const SelectionOptions& options, ViewingCounts& counts) {
  const SessionHeader& header = session.record.header;
  std::vector<int> numbers;
  numbers.reserve(session.viewings.size());
  for (const Viewing& viewing : session.viewings) {
    const Presentation& presentation = session.getPresentation(viewing);
    const bool is_counted =
        !header.plan[viewing.trial_index].practice && options.includesPresentation(header, presentation);
    numbers.push_back(is_counted ? ++counts[{header.subject, presentation.image}] : 0);
  }
  return numbers;
}

// Returns whether the session, or any of its trials, passes the filters of `selection`.
bool passesFilters(const Selection& selection, const Session& session) {
  return selection.options.filters.empty() || selection.includesTrial(session, std::nullopt, "") ||
         std::ranges::any_of(session.viewings, [&](const Viewing& viewing) {
           return selection.includesTrial(session, viewing.trial_index, session.getPresentation(viewing).image);
         });
}

// Returns the images that the study's trials plan for the analysed screen. A filter leaves only the viewed images.
std::set<std::string> listPlannedImages(const Study& study, const SelectionOptions& options) {
  std::set<std::string> names;
  if (!options.filters.empty()) return names;
  const ProtocolSettings& protocol = study.settings.protocol;
  const std::vector<ScreenSpec> screens = protocol.getScreens();
  const ScreenSpec* main_screen = findMainScreen(screens, protocol.analysed_screen);
  const SelectionOptions screen_options{.screen = options.screen || !main_screen ? options.screen : main_screen->name};
  for (const Trial& trial : study.trials) {
    const std::string name = getPlannedImage(trial, screens, screen_options);
    const auto stimulus = study.stimuli.find(name);
    if (!trial.practice && options.hasImage(name) && stimulus != study.stimuli.end() && !stimulus->second.is_missing)
      names.insert(name);
  }
  return names;
}

}  // namespace

std::string VariableFilter::formatLabel() const {
  constexpr std::size_t kMaxValueCount = 6;
  return std::format("{} {} {}", variable, is_negated ? "≠" : "=",
                     values.size() > kMaxValueCount ? formatCount(values.size(), "value") : joinText(values, ", "));
}

void SelectionOptions::validate() const {
  const double start_ms = from_ms.value_or(0);
  requireOption(start_ms >= 0, "the time window's start", start_ms, "must be 0 or more");
  if (to_ms) requireOption(*to_ms > start_ms, "the time window's end", *to_ms, "must be after its start");
}

bool SelectionOptions::hasImage(const std::string& name) const {
  return images.empty() || std::ranges::contains(images, name);
}

bool SelectionOptions::includesPresentation(const SessionHeader& header, const Presentation& presentation) const {
  return !presentation.image.empty() && presentation.screen == header.resolveScreen(screen) &&
         hasImage(presentation.image);
}

bool SelectionOptions::isInTimeWindow(double onset_ms) const {
  return onset_ms >= from_ms.value_or(0) && (!to_ms || onset_ms < *to_ms);
}

std::string SelectionOptions::formatTimeWindow() const {
  if (!hasTimeWindow()) return "";
  return std::format("from {:g} ms {}", from_ms.value_or(0), to_ms ? std::format("to {:g} ms", *to_ms) : "on");
}

std::string SelectionOptions::formatFilters() const {
  std::vector parts(std::from_range, filters | std::views::transform(&VariableFilter::formatLabel));
  if (!images.empty()) parts.push_back(images.size() == 1 ? images.front() : formatCount(images.size(), "image"));
  return joinText(parts, "; ");
}

std::optional<std::size_t> ViewedImage::findScanpathIndex(std::string_view viewer_label) const {
  const auto found =
      std::ranges::find(scanpaths, viewer_label, [](const Scanpath& path) { return path.viewer.formatLabel(); });
  return found == scanpaths.end() ? std::nullopt : std::optional(found - scanpaths.begin());
}

std::optional<double> ViewedImage::findModelScale(const Scanpath& path) const {
  if (model_scales.empty() || !path.px_per_degree) return px_per_degree;
  return std::ranges::min(model_scales, {},
                          [&](double scale) { return computeScaleRatio(scale, *path.px_per_degree); });
}

bool Selection::includesTrial(const Session& session, std::optional<std::size_t> trial_index,
                              const std::string& image) const {
  return options.hasImage(image) && std::ranges::all_of(options.filters, [&](const VariableFilter& filter) {
           const std::string value = variable_lookup->getValue(variable_lookup->requireVariable(filter.variable),
                                                               session, trial_index, image);
           return !value.empty() && std::ranges::contains(filter.values, value) != filter.is_negated;
         });
}

bool Selection::includesViewing(const Session& session, const Viewing& viewing) const {
  const Presentation& presentation = session.getPresentation(viewing);
  return options.includesPresentation(session.record.header, presentation) &&
         includesTrial(session, viewing.trial_index, presentation.image);
}

std::vector<SelectedViewing> Selection::listViewings() const {
  std::vector<SelectedViewing> viewings;
  for (std::size_t image_index = 0; image_index < images.size(); ++image_index) {
    const ViewedImage& image = images[image_index];
    for (std::size_t index = 0; index < image.scanpaths.size(); ++index)
      viewings.push_back({&image, index, image_index});
  }
  return viewings;
}

std::size_t Selection::countSubjects() const { return countDistinctSubjects(included_sessions, false); }
std::size_t Selection::countSimulatedSubjects() const { return countDistinctSubjects(included_sessions, true); }

bool Selection::hasPxPerDegree() const {
  return std::ranges::all_of(images, [](const ViewedImage& image) { return image.px_per_degree.has_value(); });
}

std::vector<std::string> Selection::getViewerNames() const {
  std::set<std::string> names;
  for (const ViewedImage& image : images) {
    for (const Scanpath& path : image.scanpaths) names.insert(path.viewer.formatLabel());
  }
  auto sorted = std::ranges::to<std::vector>(names);
  std::ranges::sort(sorted, isNaturalLess);
  return sorted;
}

bool Selection::isSimulated(const std::string& viewer) const {
  return std::ranges::any_of(images, [&](const ViewedImage& image) {
    const auto index = image.findScanpathIndex(viewer);
    return index && image.scanpaths[*index].kind == ViewerKind::Simulated;
  });
}

std::vector<std::string> Selection::formatWarnings() const {
  std::vector<std::string> messages;
  // If every viewing is excluded, the quality tables still list the sessions.
  const auto& reported_sessions = included_sessions.empty() ? sessions : included_sessions;
  if (const std::size_t simulated_count = countDistinctSubjects(reported_sessions, true); simulated_count > 0) {
    messages.push_back(
        simulated_count == countDistinctSubjects(reported_sessions, false)
            ? "All subjects are simulated."
            : std::format("People are pooled with {}.", formatCount(simulated_count, "simulated subject")));
  }
  messages.append_range(warnings);
  if (skipped_simulated_count > 0)
    messages.push_back(std::format("Left out: {}.", formatCount(skipped_simulated_count, "simulated session")));
  for (const auto& [exclusion, count] : exclusion_counts)
    messages.push_back(std::format("Excluded: {} ({}).", formatCount(count, "viewing"), exclusion.formatReason()));
  return messages;
}

std::size_t countSimulatedSubjects(std::span<const ViewedImage> images) {
  std::set<std::string_view> subjects;
  for (const Scanpath& path : images | std::views::transform(&ViewedImage::scanpaths) | std::views::join) {
    if (path.kind == ViewerKind::Simulated) subjects.insert(path.getSubject());
  }
  return subjects.size();
}

std::string getPlannedImage(const Trial& trial, std::span<const ScreenSpec> screens, const SelectionOptions& options) {
  const auto named = options.screen ? std::ranges::find(screens, *options.screen, &ScreenSpec::name) : screens.end();
  if (named != screens.end()) return trial.getImage(*named);
  const ScreenSpec* main_screen =
      !options.screen || options.screen == kMemorizeScreen ? findMainScreen(screens, {}) : nullptr;
  return main_screen ? trial.getImage(*main_screen) : "";
}

std::vector<std::size_t> findUnshownTrials(const Session& session, const Selection& selection) {
  const SessionRecord& record = session.record;
  std::vector<std::size_t> trial_indices;
  const auto screen = record.header.resolveScreen(selection.options.screen);
  if (!screen) return trial_indices;
  for (std::size_t index = 0; index < record.trials.size(); ++index) {
    if (record.trials[index].status == TrialStatus::Complete || session.findViewing(index, *screen)) continue;
    const std::string image =
        getPlannedImage(record.header.plan[index], record.header.getScreens(), {.screen = screen});
    if (selection.includesTrial(session, index, image)) trial_indices.push_back(index);
  }
  return trial_indices;
}

int getDisplayNumber(const Session& session, const Viewing& viewing) {
  const auto earlier = std::span(session.getTrial(viewing).presentations).first(viewing.presentation_index);
  return 1 +
         static_cast<int>(std::ranges::count(earlier, session.getPresentation(viewing).screen, &Presentation::screen));
}

Selection selectViewings(const Study& study, const SelectionOptions& options,
                         std::shared_ptr<const VariableLookup> variable_lookup) {
  options.validate();
  validateFilterNames(study, options);
  if (!variable_lookup && !options.filters.empty()) variable_lookup = std::make_shared<const VariableLookup>(study);
  Selection selection{.study = &study, .options = options, .variable_lookup = std::move(variable_lookup)};
  for (const VariableFilter& filter : options.filters)
    (void)selection.variable_lookup->requireVariable(filter.variable);
  std::map<std::string, ViewedImage> images;
  const auto get_or_add_image = [&](const std::string& name) -> ViewedImage& {
    return images.try_emplace(name, ViewedImage{&study.stimuli.at(name), {}, study.settings.analysis.aoi_margin_deg})
        .first->second;
  };
  for (const std::string& name : listPlannedImages(study, options)) get_or_add_image(name);

  ViewingCounts viewing_counts;
  const bool include_simulated = options.include_simulated || !study.hasHumanSessions();
  for (const Session& session : study.sessions) {
    if (!options.subjects.empty() && !std::ranges::contains(options.subjects, session.record.header.subject)) continue;
    // Viewings that are excluded or filtered out are numbered too, so that the others keep their numbers.
    const std::vector<int> viewing_numbers = numberViewings(session, options, viewing_counts);
    if (!passesFilters(selection, session)) continue;
    if (session.record.header.simulated && !include_simulated) {
      ++selection.skipped_simulated_count;
      continue;
    }
    selection.sessions.push_back(&session);
    bool is_included = false;
    for (const auto& [viewing, viewing_number] : std::views::zip(session.viewings, viewing_numbers)) {
      if (!selection.includesViewing(session, viewing)) continue;
      if (!viewing.exclusion) {
        addScanpath(get_or_add_image(session.getPresentation(viewing).image), session, viewing, viewing_number,
                    options);
        is_included = true;
      } else {
        ++selection.exclusion_counts[*viewing.exclusion];
      }
    }
    if (is_included) selection.included_sessions.push_back(&session);
    for (const std::size_t index : findUnshownTrials(session, selection)) {
      ++selection.exclusion_counts[Exclusion::fromStatus(session.record.trials[index].status)];
    }
  }
  for (auto& [name, viewed_image] : images) {
    assignScales(viewed_image, study.settings.screen);
    selection.images.push_back(std::move(viewed_image));
  }
  std::ranges::sort(selection.images, isNaturalLess,
                    [](const ViewedImage& viewed_image) { return viewed_image.stimulus->getName(); });
  selection.warnings = collectSelectionWarnings(study, selection);
  return selection;
}

bool estimateOnsets(std::vector<Fixation>& fixations) {
  bool any_estimated = false;
  std::optional<double> end_ms = 0;
  for (Fixation& fixation : fixations) {
    if (!fixation.onset_ms && end_ms && fixation.duration_ms) {
      fixation.onset_ms = end_ms;
      any_estimated = true;
    }
    end_ms = fixation.onset_ms && fixation.duration_ms ? std::optional(*fixation.onset_ms + *fixation.duration_ms)
                                                       : std::nullopt;
  }
  return any_estimated;
}

std::vector<Fixation> clipToTimeWindow(std::vector<Fixation>& fixations, const SelectionOptions& options) {
  if (!options.hasTimeWindow()) return {};
  const double from_ms = options.from_ms.value_or(0);
  const Interval until_end{0, options.to_ms.value_or(HUGE_VAL)};
  std::vector<Fixation> carry_over;
  for (Fixation fixation : std::exchange(fixations, {})) {
    if (!fixation.onset_ms) continue;
    const double end_ms = *fixation.onset_ms + fixation.duration_ms.value_or(0);
    if (options.isInTimeWindow(*fixation.onset_ms)) {
      fixations.push_back(clipFixation(fixation, until_end));
    } else if (*fixation.onset_ms < from_ms && end_ms > from_ms) {
      fixation.onset_ms = from_ms;
      fixation.duration_ms = end_ms - from_ms;
      carry_over.push_back(clipFixation(fixation, until_end));
    }
  }
  return carry_over;
}

CacheKey computeScanpathsKey(const ViewedImage& image) {
  CacheKey key =
      CacheKey().combineWith(image.stimulus->getName(), image.stimulus->hash, image.px_per_degree.value_or(0));
  for (const Scanpath& path : image.scanpaths) {
    key = key.combineWith(path.viewer.formatLabel(), path.getSubject(), path.px_per_degree.value_or(0));
    for (const Fixation& fixation : path.fixations) {
      key = key.combineWith(fixation.position_px.x, fixation.position_px.y, fixation.duration_ms.value_or(-1),
                            fixation.after_loss);
    }
  }
  return key;
}

double requirePxPerDegree(const ViewedImage& image) {
  if (image.px_per_degree) return *image.px_per_degree;
  throw Error("{}: pixels per degree are unknown; set --px-per-degree (for a study, run `import` again with it)",
              image.stimulus->path.string());
}

}  // namespace gazewright::analysis
