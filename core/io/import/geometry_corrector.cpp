#include "core/io/import/geometry_corrector.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <tuple>
#include <utility>

#include "core/base/text.h"
#include "core/geometry/region_transform.h"
#include "core/storage/session_file.h"

namespace gazewright::inline core {
namespace {

// Maps screen pixels under the stored geometry to screen pixels under the corrected one.
struct ScreenCorrection {
  CoordinateSystem coordinates;
  ScreenGeometry stored;
  ScreenGeometry corrected;

  [[nodiscard]] bool changesResolution() const { return stored.size_px != corrected.size_px; }
  [[nodiscard]] bool movesGaze() const {
    const Point probe = coordinates.offset + Point{1, 1};
    return coordinates.toScreenPx(probe, stored) != coordinates.toScreenPx(probe, corrected);
  }
  [[nodiscard]] Point correctPosition(Point position_px) const {
    return coordinates.toScreenPx(coordinates.fromScreenPx(position_px, stored), corrected);
  }
};

ScreenGeometry overrideScreen(ScreenGeometry screen, const PartialScreenGeometry& overrides) {
  screen.size_px = {overrides.width_px.value_or(screen.size_px.width),
                    overrides.height_px.value_or(screen.size_px.height)};
  screen.width_mm = overrides.width_mm.value_or(screen.width_mm);
  screen.height_mm = overrides.height_mm.value_or(screen.height_mm);
  screen.distance_mm = overrides.distance_mm.value_or(screen.distance_mm);
  screen.validate();
  return screen;
}

std::vector<std::string> describeScreenChanges(const ScreenGeometry& from, const ScreenGeometry& to) {
  std::vector<std::string> changes;
  const auto compare_values = [&](std::string_view option, double from_value, double to_value) {
    if (from_value != to_value)
      changes.push_back(std::format("{} from {} to {}", option, formatValue(from_value), formatValue(to_value)));
  };
  compare_values("--width-px", from.size_px.width, to.size_px.width);
  compare_values("--height-px", from.size_px.height, to.size_px.height);
  compare_values("--width-mm", from.width_mm, to.width_mm);
  compare_values("--height-mm", from.height_mm, to.height_mm);
  compare_values("--distance-mm", from.distance_mm, to.distance_mm);
  return changes;
}

bool isSamePlacement(const Placement& a, const Placement& b) {
  return std::tie(a.left_px, a.top_px, a.displayed_px, a.image_px) ==
         std::tie(b.left_px, b.top_px, b.displayed_px, b.image_px);
}

bool hasSameTrials(const SessionRecord& session, const RecordingPlan& plan) {
  return std::ranges::equal(session.trials, plan.trials, [](const auto& trial, const auto& planned_trial) {
    return trial.presentations.size() == planned_trial.presentations.size();
  });
}

// Returns the AOIs of `stimulus`, which was displayed at `placement`, in pixels of the corrected screen.
std::vector<Aoi> computeScreenAois(const Stimulus& stimulus, const Placement& placement,
                                   const ScreenCorrection& correction) {
  const Point corner_px{1.0 * placement.left_px, 1.0 * placement.top_px};
  const Point top_left = correction.correctPosition(corner_px);
  const Point size = correction.correctPosition(
                         corner_px + Point{1.0 * placement.displayed_px.width, 1.0 * placement.displayed_px.height}) -
                     top_left;
  std::vector<Aoi> aois = stimulus.aois;
  for (Aoi& aoi : aois)
    aoi.region = rescaleRegion(aoi.region, toBox(placement.image_px), {top_left.x, top_left.y, size.x, size.y});
  return aois;
}

// A stimulus that depicts the whole screen has the screen's size, so another resolution requires a new one.
void correctPlacement(Presentation& presentation, ScreenComposition composition, const ScreenCorrection& correction,
                      ImportTransaction& transaction, StimulusFactory& stimulus_factory) {
  if (composition.isSingleImage() && composition.getPlacement().image_px == presentation.placement.image_px) {
    presentation.placement = composition.getPlacement();
  } else if (correction.changesResolution()) {
    if (const Stimulus* stimulus = transaction.findStimulus(presentation.image))
      composition.aois = computeScreenAois(*stimulus, presentation.placement, correction);
    stimulus_factory.assignStimulus(presentation, composition);
  }
}

void correctFixations(Presentation& presentation, const Placement& stored_placement,
                      const ScreenCorrection& correction) {
  if (!correction.movesGaze() && isSamePlacement(presentation.placement, stored_placement)) return;
  const auto correct_scanpath = [&](std::vector<Fixation>& fixations) {
    for (Fixation& fixation : fixations) {
      fixation.position_px = presentation.placement.imageFromScreen(
          correction.correctPosition(stored_placement.screenFromImage(fixation.position_px)));
    }
  };
  correct_scanpath(presentation.imported_fixations);
  std::ranges::for_each(std::views::values(presentation.other_eye_fixations), correct_scanpath);
}

void copyCorrectedSamples(const SessionFile& source, const Path& destination, const ScreenCorrection& correction) {
  SessionFile file(destination, SessionFile::Mode::BulkInsert);
  SessionBatch batch;
  const bool moves_gaze = correction.movesGaze();
  source.readSampleBlocks([&](std::span<const TrackerSample> samples) {
    for (TrackerSample sample : samples) {
      for (EyeSample& eye : sample.eyes) {
        if (moves_gaze && eye.position) eye.position = correction.correctPosition(*eye.position);
      }
      batch.samples.push_back(sample);
    }
    if (batch.samples.size() >= kImportBatchSampleCount) file.appendBatch(std::exchange(batch, {}));
  });
  if (!batch.empty()) file.appendBatch(batch);
}

}  // namespace

GeometryCorrector::GeometryCorrector(ImportTransaction& transaction, StimulusFactory& stimulus_factory,
                                     const RecordingFile& file, const ImportOptions& options)
    : transaction_(&transaction), stimulus_factory_(&stimulus_factory), file_(&file), options_(&options) {}

const FilePlan& GeometryCorrector::planFile(const ScreenGeometry& screen) {
  if (std::exchange(planned_screen_px_, screen.size_px) == screen.size_px) return plan_;
  ImportOptions options = *options_;
  options.screen = {screen.size_px.width, screen.size_px.height, screen.width_mm, screen.height_mm, screen.distance_mm};
  return plan_ = planImport(*file_, options, {}, transaction_->getStudyLayout().getStimuliDirectory());
}

bool GeometryCorrector::correctSession(const SessionRecord& stored, std::size_t recording_index) {
  const std::optional<ScreenGeometry>& stored_screen = stored.header.settings.screen;
  if (!stored_screen) return false;
  const ScreenCorrection correction{file_->recordings[recording_index].coordinates, *stored_screen,
                                    overrideScreen(*stored_screen, options_->screen)};
  std::vector<std::string> changes = describeScreenChanges(correction.stored, correction.corrected);
  if (!changes.empty()) requireNoMissingParameters(formatMissingParameters(file_->path, file_->missing_parameters));
  const bool may_change_placement =
      options_->placement_mode != ImagePlacementMode::Unknown && file_->rejection_reason.empty();
  if (changes.empty() && !may_change_placement) return false;

  const RecordingPlan* plan = nullptr;
  if (correction.changesResolution() || may_change_placement) {
    const FilePlan& file_plan = planFile(correction.corrected);
    if (correction.changesResolution())
      requireNoMissingParameters(formatMissingParameters(file_->path, file_plan.missing_parameters));
    if (hasSameTrials(stored, file_plan.recordings[recording_index])) plan = &file_plan.recordings[recording_index];
  }
  if (!plan && correction.changesResolution()) {
    throw Error(
        "{}: its trials differ from those of subject {} in the study; to correct the resolution, repeat the "
        "other options of the first import",
        file_->path.string(), stored.header.subject);
  }
  const SessionFile source(transaction_->getStoredSessionPath(stored.header.uuid), SessionFile::Mode::Read);
  SessionRecord session = source.readSessionRecord();
  session.header.settings.screen = correction.corrected;
  std::size_t moved_count = 0;
  for (auto&& [trial_index, trial] : std::views::enumerate(session.trials)) {
    for (auto&& [index, presentation] : std::views::enumerate(trial.presentations)) {
      const Placement stored_placement = presentation.placement;
      if (plan) {
        correctPlacement(presentation, plan->trials[trial_index].presentations[index].composition, correction,
                         *transaction_, *stimulus_factory_);
      }
      correctFixations(presentation, stored_placement, correction);
      moved_count += isSamePlacement(presentation.placement, stored_placement) ? 0 : 1;
      if (index == 0) session.header.plan[trial_index].scene_a = presentation.image;
    }
  }
  if (moved_count > 0) changes.push_back(std::format("the position of {}", formatCount(moved_count, "display")));
  if (changes.empty()) return false;
  transaction_->addWarning(std::format("{}: corrected subject {}, sitting {}: {}; exclusions and AOIs are retained",
                                       file_->path.string(), stored.header.subject, stored.header.sitting,
                                       joinText(changes, ", ")));
  copyCorrectedSamples(source, transaction_->replaceSession(std::move(session)), correction);
  for (const std::string& warning : source.getWarnings()) transaction_->addWarning(warning);
  return true;
}

}  // namespace gazewright::inline core
