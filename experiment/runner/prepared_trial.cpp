#include "experiment/runner/prepared_trial.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/storage/images.h"
#include "core/study/responses.h"

namespace gazewright::experiment {
namespace {

// Qt evicts textures beyond 1 GiB, and an evicted one would be uploaded again during the trial.
constexpr std::uint64_t kMaxTrialImageMegabytes = 1000;

Presentation makePresentation(const SessionContext& context, const PreparedScreen& screen) {
  Presentation presentation{.screen = screen.spec.name,
                            .image = chooseViewedImage(context.study, screen.spec),
                            .placement = screen.getPlacement(context.getScreenGeometry().size_px)};
  for (const auto& [name, image] : screen.images) {
    const ImageVersion version{name, image.stimulus->hash, computePixelHash(image.stimulus->path)};
    if (name == presentation.image) {
      presentation.image_hash = version.image_hash;
      presentation.pixel_hash = version.pixel_hash;
    } else {
      presentation.other_images.push_back(version);
    }
  }
  return presentation;
}

std::vector<FrameState> listDistinctStates(const ResolvedScreen& screen, Point gaze_px) {
  std::vector<FrameState> states(std::max<std::size_t>(1, screen.sequence.size()), {.gaze_px = gaze_px});
  for (std::size_t index = 0; index < states.size(); ++index) states[index].sequence_index = index;
  if (screen.saccade_change) states.push_back({.has_saccade_changed = true, .gaze_px = gaze_px});
  if (screen.feedback_for)
    states.insert(states.end(),
                  {{.feedback = SubjectText::FeedbackIncorrect}, {.feedback = SubjectText::FeedbackTimeout}});
  return states;
}

void preloadTrial(const SessionContext& context, const PreparedTrial& trial) {
  const ScreenGeometry& geometry = context.getScreenGeometry();
  std::vector<ScreenContent> contents;
  for (const PreparedScreenPointer& screen : trial.screens) {
    for (const FrameState& state : listDistinctStates(screen->spec, geometry.size_px.getCentre()))
      contents.push_back(composeFrame(screen, context.getProtocol(), geometry, state));
  }
  if (context.mustLocateChange() && !trial.presentations.empty())
    contents.push_back(context.makeMaskScreen(trial.presentations.back().placement));
  context.frame_loop.getDisplay().preloadScreens(contents);
}

}  // namespace

PreparedTrial prepareTrial(const SessionContext& context, const Trial& trial) {
  const SessionHeader& header = context.record.header;
  // The virtual subject's effects can depend on the subject's variables too.
  Trial trial_with_subject = trial;
  for (const auto& [name, value] : context.study.subjects.getVariables(header.subject)) {
    if (!trial.findCell(name)) trial_with_subject.variables[name] = value;
  }
  PreparedTrial prepared{prepareScreens(
      resolveScreens(header.getScreens(), trial), trial_with_subject, context.getProtocol().task,
      [&](const std::string& name) { return &context.study.stimuli.at(name); }, context.getScreenGeometry().size_px)};
  prepared.presentations = parallelMap(
      prepared.screens.size(), [&](std::size_t index) { return makePresentation(context, *prepared.screens[index]); });
  preloadTrial(context, prepared);
  return prepared;
}

void checkTrialMemory(const Study& study, const SessionHeader& header, std::span<const Trial> trials) {
  const std::vector<ScreenSpec> screens = header.getScreens();
  const Size screen_px = header.settings.screen->size_px;
  const std::uint64_t max_image_count =
      kMaxTrialImageMegabytes * 1'000'000 / (4ULL * screen_px.width * screen_px.height);
  for (const Trial& trial : trials) {
    if (const std::size_t image_count = trial.getImages(screens).size(); image_count > max_image_count) {
      throw Error("{}, trial {}: image count is {}, expected at most {} ({} MB at {} x {} pixels)",
                  study.layout.getTrialsPath().string(), trial.number, image_count, max_image_count,
                  kMaxTrialImageMegabytes, screen_px.width, screen_px.height);
    }
  }
}

std::vector<std::string> collectSubjectKeys(const SessionHeader& header) {
  const std::vector<ScreenSpec> screens = header.getScreens();
  std::set<std::string> keys;
  for (const Trial& trial : header.plan) {
    for (const ResolvedScreen& screen : resolveScreens(screens, trial))
      keys.insert(screen.keys.begin(), screen.keys.end());
  }
  return {keys.begin(), keys.end()};
}

std::set<std::string> collectSubjectTexts(const SessionHeader& header) {
  const ProtocolSettings& protocol = header.settings.protocol;
  const std::vector<ScreenSpec> screens = header.getScreens();
  std::set<std::string> texts{protocol.instructions};
  for (std::size_t index = 0; index < kSubjectTexts.names.size(); ++index)
    texts.insert(protocol.getText(static_cast<SubjectText>(index)));
  for (const BlockSpec& block : protocol.blocks) texts.insert(block.instructions);
  for (const Trial& trial : header.plan) {
    for (const ResolvedScreen& screen : resolveScreens(screens, trial)) {
      texts.insert(screen.text);
      texts.insert(screen.rating_labels.begin(), screen.rating_labels.end());
    }
  }
  return texts;
}

}  // namespace gazewright::experiment
