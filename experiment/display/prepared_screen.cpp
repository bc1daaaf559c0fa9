#include "experiment/display/prepared_screen.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/progress.h"
#include "core/storage/images.h"

namespace gazewright::experiment {
namespace {

PreparedImage prepareImage(const Stimulus& stimulus, Size screen_px) {
  const Placement placement = Placement::fitToScreen(stimulus.size_px, screen_px);
  return {&stimulus, placement,
          readImageWithAlpha(stimulus.path)
              .scaled(placement.displayed_px.width, placement.displayed_px.height, Qt::IgnoreAspectRatio,
                      Qt::SmoothTransformation)};
}

const std::string& getCurrentImageName(const ResolvedScreen& spec, const FrameState& state) {
  if (spec.saccade_change && state.has_saccade_changed) return spec.saccade_change->image;
  return spec.sequence.empty() ? spec.image : spec.sequence[state.sequence_index % spec.sequence.size()].image;
}

}  // namespace

std::optional<PreparedImage> PreparedScreen::findImage(const std::string& name) const {
  const auto found = images.find(name);
  return found == images.end() ? std::nullopt : std::optional(found->second);
}

const Aoi* PreparedScreen::findAoi(const std::string& name) const {
  for (const std::string& image_name : spec.listImages()) {
    const auto image = findImage(image_name);
    if (!image) continue;
    const std::vector<Aoi>& aois = image->stimulus->aois;
    if (const auto aoi = std::ranges::find(aois, name, &Aoi::name); aoi != aois.end()) return &*aoi;
  }
  return nullptr;
}

Placement PreparedScreen::getPlacement(Size screen_px) const {
  return images.empty() ? Placement{0, 0, screen_px, screen_px} : images.begin()->second.placement;
}

std::vector<PreparedScreenPointer> prepareScreens(std::span<const ResolvedScreen> screens, const Trial& trial,
                                                  Task task, const StimulusLookup& find_stimulus, Size screen_px) {
  std::vector<const Stimulus*> stimuli;
  for (const ResolvedScreen& screen : screens) {
    for (const std::string& name : screen.listImages()) {
      const Stimulus* stimulus = find_stimulus(name);
      if (stimulus && !stimulus->is_missing && !std::ranges::contains(stimuli, stimulus)) stimuli.push_back(stimulus);
    }
  }
  const auto images =
      parallelMap(stimuli.size(), [&](std::size_t index) { return prepareImage(*stimuli[index], screen_px); });
  std::vector<PreparedScreenPointer> prepared_screens;
  prepared_screens.reserve(screens.size());
  for (const ResolvedScreen& screen : screens) {
    PreparedScreen prepared{screen, trial, task};
    for (const std::string& name : screen.listImages()) {
      const auto image = std::ranges::find(images, find_stimulus(name), &PreparedImage::stimulus);
      if (image != images.end()) prepared.images.emplace(name, *image);
    }
    prepared_screens.push_back(std::make_shared<const PreparedScreen>(std::move(prepared)));
  }
  return prepared_screens;
}

ScreenContent composeFrame(const PreparedScreenPointer& screen, const ProtocolSettings& protocol,
                           const ScreenGeometry& geometry, const FrameState& state) {
  const ResolvedScreen& spec = screen->spec;
  ScreenContent content;
  content.trial_screen = screen;
  content.image = screen->findImage(getCurrentImageName(spec, state));
  if (spec.aperture) {
    const auto filler = screen->findImage(spec.aperture->image);
    content.aperture = {spec.aperture->kind == GazeAperture::Kind::Mask,
                        spec.aperture->radius_deg * geometry.getPxPerDegree(), state.gaze_px,
                        filler ? filler->pixels : QImage()};
  }
  content.has_cross = spec.has_cross;
  content.text = spec.text;
  if (spec.feedback_for && state.feedback)
    content.text += (spec.text.empty() ? "" : "\n") + protocol.getText(*state.feedback);
  if (spec.response == ScreenResponse::Rating)
    content.rating = {spec.rating_point_count, spec.rating_labels, protocol.getText(SubjectText::RatingHint)};
  content.expects_location = spec.response == ScreenResponse::Click || spec.response == ScreenResponse::Rating;
  content.expects_press = content.expects_location || spec.response == ScreenResponse::Press;
  return content;
}

std::size_t getSequenceIndex(const ResolvedScreen& screen, double elapsed_ms) {
  double period_ms = 0;
  for (const SequenceImage& element : screen.sequence) period_ms += element.duration_ms;
  if (period_ms <= 0) return 0;
  double remaining_ms = std::fmod(elapsed_ms, period_ms);
  std::size_t index = 0;
  for (; index + 1 < screen.sequence.size() && remaining_ms >= screen.sequence[index].duration_ms; ++index)
    remaining_ms -= screen.sequence[index].duration_ms;
  return index;
}

}  // namespace gazewright::experiment
