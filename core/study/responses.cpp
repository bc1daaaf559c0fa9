#include "core/study/responses.h"

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "core/base/csv_reader.h"

namespace gazewright::inline core {
namespace {

const Aoi* findNamedAoi(const Stimulus& stimulus, const std::string& name) {
  const auto aoi = std::ranges::find(stimulus.aois, name, &Aoi::name);
  return aoi == stimulus.aois.end() ? nullptr : &*aoi;
}

// Returns the first of `images` that has the AOI `name`, or nullptr.
const Stimulus* findImageWithAoi(const Study& study, std::span<const std::string> images, const std::string& name) {
  for (const std::string& image : images) {
    const auto stimulus = study.stimuli.find(image);
    if (stimulus != study.stimuli.end() && findNamedAoi(stimulus->second, name)) return &stimulus->second;
  }
  return nullptr;
}

bool isOnTarget(const Aoi& target, Point position_px, double px_per_degree) {
  return computeDistanceToRegion(target.region, position_px) <= kTargetMarginDeg * px_per_degree;
}

// Returns the image of `presentation` that has the AOI `name`, or nullptr if there is none or its file has changed.
const Stimulus* findShownImageWithAoi(const Study& study, const Presentation& presentation, const std::string& name) {
  const Stimulus* stimulus = name.empty() ? nullptr : findImageWithAoi(study, presentation.listImages(), name);
  if (!stimulus || stimulus->is_missing) return nullptr;
  return stimulus->hash == presentation.image_hash ||
                 std::ranges::contains(presentation.other_images, stimulus->hash, &ImageVersion::image_hash)
             ? stimulus
             : nullptr;
}

bool hasCustomScreens(const SessionHeader& header) {
  return header.isNativeRecording() && header.settings.protocol.task == Task::Custom;
}

// Returns nullopt if the session's header does not describe the presentation.
std::optional<ResolvedScreen> resolvePresentedScreen(const Session& session, const Viewing& viewing) {
  const SessionHeader& header = session.record.header;
  const std::vector<ScreenSpec>& screens = header.settings.protocol.screens;
  const auto spec = std::ranges::find(screens, session.getPresentation(viewing).screen, &ScreenSpec::name);
  if (spec == screens.end()) return std::nullopt;
  try {
    return resolveScreen(screens, spec - screens.begin(), header.plan[viewing.trial_index]);
  } catch (const DesignError&) {
    return std::nullopt;
  }
}

std::optional<Detection> classifyDetection(const ResolvedScreen& screen, const ScreenScore& score) {
  const bool has_key_pair = screen.response == ScreenResponse::Keys && screen.keys.size() == 2;
  if (!score.is_correct || screen.response == ScreenResponse::Rating || screen.keys.size() > 2) return std::nullopt;
  if (has_key_pair && (!score.response || screen.correct == kNoResponse)) return std::nullopt;
  const bool has_signal = has_key_pair ? screen.correct == screen.yes_key : screen.correct != kNoResponse;
  if (has_signal) return *score.is_correct ? Detection::Hit : Detection::Miss;
  return *score.is_correct ? Detection::CorrectRejection : Detection::FalseAlarm;
}

ScreenScore scoreCustomScreen(const Study& study, const Session& session, const Viewing& viewing) {
  const TrialRecord& trial = session.getTrial(viewing);
  const Presentation& presentation = session.getPresentation(viewing);
  const auto screen = resolvePresentedScreen(session, viewing);
  if (!screen || screen->response == ScreenResponse::None) return {};
  ScreenScore score{screen->response, presentation.response};
  const bool is_interrupted = trial.status != TrialStatus::Complete && &presentation == &trial.presentations.back();
  if (!score.response && is_interrupted) return score;
  if (score.response && score.response->click_px && !screen->correct.empty() && screen->correct != kNoResponse) {
    const Stimulus* stimulus = findShownImageWithAoi(study, presentation, screen->correct);
    score.is_correct = stimulus && viewing.px_per_degree ? isOnTarget(*findNamedAoi(*stimulus, screen->correct),
                                                                      *score.response->click_px, *viewing.px_per_degree)
                                                         : presentation.is_correct;
  } else {
    score.is_correct = isResponseCorrect(study, *screen, score.response, viewing.px_per_degree.value_or(0));
  }
  score.detection = classifyDetection(*screen, score);
  return score;
}

// Returns nullopt if the trial has no outcome yet.
std::optional<Outcome> rescorePresetOutcome(const Study& study, const Session& session, std::size_t trial_index) {
  const TrialRecord& trial = session.record.trials[trial_index];
  const Trial& planned_trial = session.record.header.plan[trial_index];
  const Viewing* viewing = trial.click_px ? session.findViewing(trial_index, kSearchScreen) : nullptr;
  if (!trial.rt_ms || !viewing || !viewing->px_per_degree || planned_trial.change == Change::None) return trial.outcome;
  const Stimulus* scene = findShownImageWithAoi(study, session.getPresentation(*viewing), planned_trial.changed_object);
  if (!scene) return trial.outcome;
  return isOnChangedObject(*scene, planned_trial, *trial.click_px, *viewing->px_per_degree) == true
             ? Outcome::Hit
             : Outcome::WrongLocation;
}

ScreenScore scorePresetResponse(const Session& session, std::size_t trial_index, std::optional<Outcome> outcome) {
  const TrialRecord& trial = session.record.trials[trial_index];
  ScreenScore score{ScreenResponse::Press};
  if (trial.rt_ms) score.response = ResponseRecord{std::string(kPressResponse), *trial.rt_ms, trial.click_px};
  if (!outcome) return score;
  if (session.record.header.plan[trial_index].change == Change::None) {
    score.detection = outcome == Outcome::Timeout ? Detection::CorrectRejection : Detection::FalseAlarm;
  } else {
    const bool must_locate = session.record.header.settings.protocol.locate_change;
    score.detection =
        outcome == Outcome::Hit || (outcome == Outcome::Responded && !must_locate) ? Detection::Hit : Detection::Miss;
  }
  score.is_correct = score.detection == Detection::Hit || score.detection == Detection::CorrectRejection;
  return score;
}

Outcome getCustomOutcome(const ScreenScore& score) {
  if (!score.response) return Outcome::Timeout;
  if (score.detection == Detection::Hit) return Outcome::Hit;
  if (score.detection == Detection::FalseAlarm) return Outcome::FalseAlarm;
  return score.kind == ScreenResponse::Click && score.detection ? Outcome::WrongLocation : Outcome::Responded;
}

// Sets the score, outcome and rating of `response`, and returns the viewing of the main response, or nullptr.
const Viewing* scoreCustomTrial(const Study& study, const Session& session, std::size_t trial_index,
                                Response& response) {
  const Viewing* main_viewing = nullptr;
  bool has_rating_screen = false;
  for (const Viewing& viewing : std::ranges::equal_range(session.viewings, trial_index, {}, &Viewing::trial_index)) {
    ScreenScore score = scoreCustomScreen(study, session, viewing);
    const bool is_rating = score.kind == ScreenResponse::Rating;
    if (is_rating && !has_rating_screen && score.response)
      response.rating =
          parseNumber(score.response->value).transform([](double point) { return static_cast<int>(point); });
    has_rating_screen = has_rating_screen || is_rating;
    const bool is_candidate =
        score.is_correct.has_value() || (!main_viewing && score.kind != ScreenResponse::None && !is_rating);
    if (!is_candidate || response.score.is_correct.has_value()) continue;
    main_viewing = &viewing;
    response.score = std::move(score);
  }
  const bool is_complete = session.record.trials[trial_index].status == TrialStatus::Complete;
  if (main_viewing && (is_complete || response.score.response)) response.outcome = getCustomOutcome(response.score);
  return main_viewing;
}

// Sets the gaze measures of `response` and returns true if `viewing` has a target AOI.
bool measureTargetGaze(const Study& study, const Session& session, const Viewing& viewing, bool is_main_viewing,
                       Response& response) {
  constexpr double kBeforeResponseMs = 500;
  const std::string name = getTargetAoiName(session, viewing);
  const Stimulus* stimulus = findShownImageWithAoi(study, session.getPresentation(viewing), name);
  if (!stimulus) return false;
  const double px_per_degree = viewing.px_per_degree.value_or(stimulus->px_per_degree.value_or(0));
  const double margin_px = study.settings.analysis.aoi_margin_deg * px_per_degree;
  const Aoi& target = *findNamedAoi(*stimulus, name);
  const auto& record = response.score.response;
  for (const Fixation& fixation : viewing.fixations) {
    if (!fixation.onset_ms) continue;
    if (!response.time_to_target_ms && *fixation.onset_ms >= 0) {
      const auto aoi_index = findAoiIndex(stimulus->aois, fixation.position_px, margin_px);
      if (aoi_index && &stimulus->aois[*aoi_index] == &target) response.time_to_target_ms = fixation.onset_ms;
    }
    if (is_main_viewing && record && *fixation.onset_ms < record->rt_ms &&
        *fixation.onset_ms + fixation.duration_ms.value_or(0) >= record->rt_ms - kBeforeResponseMs) {
      response.gaze_on_change =
          response.gaze_on_change.value_or(false) || isOnTarget(target, fixation.position_px, px_per_degree);
    }
  }
  return true;
}

}  // namespace

std::optional<bool> isOnChangedObject(const Stimulus& scene_b, const Trial& planned_trial, Point position_px,
                                      double px_per_degree) {
  const Aoi* changed_aoi = findNamedAoi(scene_b, planned_trial.changed_object);
  return changed_aoi ? std::optional(isOnTarget(*changed_aoi, position_px, px_per_degree)) : std::nullopt;
}

const Aoi* findScreenAoi(const Study& study, const ResolvedScreen& screen, const std::string& name) {
  const Stimulus* stimulus = findImageWithAoi(study, screen.listImages(), name);
  return stimulus ? findNamedAoi(*stimulus, name) : nullptr;
}

std::string chooseViewedImage(const Study& study, const ResolvedScreen& screen) {
  if (screen.aperture) return screen.image;
  const std::vector<std::string> images = screen.listImages();
  if (const Stimulus* stimulus = findImageWithAoi(study, images, screen.target_aoi)) return stimulus->getName();
  return images.empty() ? "" : images.front();
}

std::optional<bool> isResponseCorrect(const Study& study, const ResolvedScreen& screen,
                                      const std::optional<ResponseRecord>& response, double px_per_degree) {
  if (screen.correct.empty()) return std::nullopt;
  if (!response || screen.correct == kNoResponse) return !response && screen.correct == kNoResponse;
  if (screen.response != ScreenResponse::Click) return response->value == screen.correct;
  const Aoi* target = findScreenAoi(study, screen, screen.correct);
  if (!target || !response->click_px) return std::nullopt;
  return isOnTarget(*target, *response->click_px, px_per_degree);
}

ScreenScore scoreScreen(const Study& study, const Session& session, const Viewing& viewing) {
  if (hasCustomScreens(session.record.header)) return scoreCustomScreen(study, session, viewing);
  if (session.getPresentation(viewing).screen != kSearchScreen) return {};
  return scorePresetResponse(session, viewing.trial_index, rescorePresetOutcome(study, session, viewing.trial_index));
}

Response scoreResponse(const Study& study, const Session& session, std::size_t trial_index) {
  const SessionHeader& header = session.record.header;
  Response response;
  const Viewing* main_viewing = nullptr;
  if (hasCustomScreens(header)) {
    main_viewing = scoreCustomTrial(study, session, trial_index, response);
  } else {
    main_viewing = session.findViewing(trial_index, kSearchScreen);
    response.outcome = rescorePresetOutcome(study, session, trial_index);
    if (main_viewing || response.outcome || session.record.trials[trial_index].rt_ms)
      response.score = scorePresetResponse(session, trial_index, response.outcome);
    // Under the change-detection preset, scene A has no target yet.
    if (header.isNativeRecording() && header.settings.protocol.task == Task::ChangeDetection) {
      if (main_viewing && header.plan[trial_index].change != Change::None)
        measureTargetGaze(study, session, *main_viewing, true, response);
      return response;
    }
  }
  if (main_viewing && measureTargetGaze(study, session, *main_viewing, true, response)) return response;
  for (const Viewing& viewing :
       std::ranges::equal_range(session.viewings, trial_index, {}, &Viewing::trial_index) | std::views::reverse) {
    if (measureTargetGaze(study, session, viewing, false, response)) break;
  }
  return response;
}

std::string getTargetAoiName(const Session& session, const Viewing& viewing) {
  if (hasCustomScreens(session.record.header)) {
    const auto screen = resolvePresentedScreen(session, viewing);
    return screen ? screen->target_aoi : "";
  }
  const Trial& planned_trial = session.record.header.plan[viewing.trial_index];
  if (!planned_trial.changed_object.empty()) return planned_trial.changed_object;
  return planned_trial.findCell(kTargetColumn).value_or(session.getTrial(viewing).variables.getValue(kTargetColumn));
}

}  // namespace gazewright::inline core
