#include <algorithm>
#include <format>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "analysis/contrasts/contrast_kinds.h"
#include "core/base/text.h"

namespace gazewright::analysis {
namespace {

// A presentation of the analysed screen that has no image, and so is in no Selection.
struct ImagelessViewing {
  std::size_t session_index = 0;  // Into `Study::sessions`.
  const Viewing* viewing = nullptr;
  std::string text;  // As displayed.
};

std::vector<ImagelessViewing> listImagelessViewings(const Selection& selection) {
  std::vector<ImagelessViewing> viewings;
  for (const Session* session : selection.sessions) {
    const SessionHeader& header = session->record.header;
    const std::vector<ScreenSpec> screens = header.getScreens();
    const auto screen = std::ranges::find(screens, header.resolveScreen(selection.options.screen), &ScreenSpec::name);
    if (screen == screens.end()) continue;
    for (const Viewing& viewing : session->viewings) {
      const Presentation& presentation = session->getPresentation(viewing);
      const Trial& trial = header.plan[viewing.trial_index];
      if (presentation.screen != screen->name || !presentation.image.empty() || trial.practice) continue;
      if (selection.includesTrial(*session, viewing.trial_index, "")) {
        viewings.push_back({static_cast<std::size_t>(session - selection.study->sessions.data()), &viewing,
                            trial.expandValue(screen->text)});
      }
    }
  }
  return viewings;
}

// Runs `spec` on a copy of the study in which each of `viewings` has a placeholder image, which is its item in the
// model. Many distinct texts are a sample of items, whereas a few are the conditions themselves.
ContrastResult runWithPlaceholderImages(const Analysis& analysis, std::span<const ImagelessViewing> viewings,
                                        const ContrastSpec& spec, const Progress& progress) {
  constexpr std::size_t kMinTextItemCount = 8;
  const Selection& selection = analysis.getSelection();
  std::set<std::string> texts;
  for (const ImagelessViewing& viewing : viewings) texts.insert(viewing.text);
  const bool has_text_items = texts.size() >= kMinTextItemCount;
  const bool has_images = !selection.included_sessions.empty();
  const auto study = std::make_shared<Study>(analysis.getStudy());
  for (const auto& [session_index, viewing, text] : viewings) {
    TrialRecord& trial = study->sessions[session_index].record.trials[viewing->trial_index];
    std::string name = has_text_items ? std::format("[{}]", text)
                       : has_images   ? std::format("[trial {}]", trial.number)
                                      : "[no image]";
    std::ranges::replace(name, '/', '|');  // `Stimulus::getName` omits a directory.
    Presentation& presentation = trial.presentations[viewing->presentation_index];
    presentation.image = name;
    study->stimuli.try_emplace(name, Stimulus{name, presentation.placement.image_px});
  }
  const Analysis extended_analysis(study, {.selection = selection.options, .seed = analysis.getOptions().seed});
  ContrastResult result = runOnSelection(extended_analysis, spec, progress);
  const char* item = has_text_items ? "each text" : has_images ? "each row of trials.csv" : "the screen";
  result.warnings.push_back(
      std::format("In {} without an image, {} counts as one image.", formatCount(viewings.size(), "viewing"), item));
  std::map<std::string, std::size_t> exclusion_counts;
  for (const ImagelessViewing& imageless : viewings) {
    if (imageless.viewing->exclusion) ++exclusion_counts[imageless.viewing->formatExclusion()];
  }
  for (const auto& [reason, count] : exclusion_counts)
    result.warnings.push_back(
        std::format("Excluded: {} without an image ({}).", formatCount(count, "viewing"), reason));
  return result;
}

}  // namespace

ContrastResult runOnAllTrials(const Analysis& analysis, const ContrastSpec& spec, const Progress& progress) {
  const ContrastKind kind = spec.getKind();
  const bool is_trial_measure =
      kind == ContrastKind::TrialMeasure || kind == ContrastKind::DPrime || kind == ContrastKind::Criterion;
  const std::vector<ImagelessViewing> viewings = is_trial_measure && !spec.options.aoi
                                                     ? listImagelessViewings(analysis.getSelection())
                                                     : std::vector<ImagelessViewing>();
  return viewings.empty() ? runOnSelection(analysis, spec, progress)
                          : runWithPlaceholderImages(analysis, viewings, spec, progress);
}

}  // namespace gazewright::analysis
