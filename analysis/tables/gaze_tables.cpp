// Tables of the recorded fixations and samples.

#include <format>

#include "analysis/tables/session_rows.h"
#include "analysis/tables/tables.h"
#include "core/gaze/gaze_selector.h"
#include "core/storage/session_file.h"
#include "core/storage/study_loader.h"

namespace gazewright::analysis {
namespace {

using namespace columns;

// Its name predates the other units, so it has the suffix of pixels but not their symbol.
const Column kPupilSize{"pupil", Unit{"_px", "", 1}, "The pupil's size, in pupil_unit"};
constexpr const char* kEyeImageText = "One eye's gaze in the image, if the recording tells the eyes apart";
constexpr const char* kEyeScreenText = "One eye's gaze on the screen";
constexpr const char* kSecondEyeText = "As without second_, for the other eye if the camera sees two";
constexpr const char* kEyePupilText = "One eye's pupil size, in pupil_unit";

const std::string& getPhaseName(const Presentation& presentation) {
  return (presentation.screen == kStimulusScreen ? kMemorizeScreen : presentation.screen).getText();
}

std::string formatExclusionReason(const Viewing& viewing, const Fixation& fixation, const SelectionOptions& options) {
  if (viewing.exclusion) return viewing.exclusion->formatReason();
  if (fixation.startsBeforeOnset()) return "began before the image";
  const bool is_in_window = fixation.onset_ms ? options.isInTimeWindow(*fixation.onset_ms) : !options.hasTimeWindow();
  return is_in_window ? "" : "outside the time window";
}

std::string formatGlints(const EyeFeatures& eye) {
  std::string text;
  for (const Point glint : eye.glints)
    text += std::format("{}{:.3f} {:.3f}", text.empty() ? "" : "|", glint.x, glint.y);
  return text;
}

void writeFixationTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  SessionRowWriter rows(analysis, kFixationTable, sink);
  const Study& study = analysis.getStudy();
  forEachSession(analysis, progress, [&](const Session& session) {
    for (const Viewing& viewing : session.viewings) {
      const Presentation& presentation = session.getPresentation(viewing);
      if (!analysis.getSelection().includesViewing(session, viewing)) continue;
      const Stimulus& stimulus = study.stimuli.at(presentation.image);
      const ViewedImage image{&stimulus, stimulus.px_per_degree, study.settings.analysis.aoi_margin_deg};
      Scanpath path;
      path.px_per_degree = viewing.px_per_degree;
      path.fixations = viewing.fixations;
      const auto aois =
          stimulus.is_missing ? std::vector<AoiLabel>(path.fixations.size()) : labelFixationAois(image, path);
      estimateOnsets(path.fixations);
      for (std::size_t i = 0; i < viewing.fixations.size(); ++i) {
        const Fixation& fixation = viewing.fixations[i];
        rows.addRow(session, viewing.trial_index,
                    {session.getTrial(viewing).number, getPhaseName(presentation), presentation.image, i,
                     fixation.position_px.x, fixation.position_px.y, fixation.onset_ms, fixation.duration_ms,
                     fixation.pupil_px, aois[i].name, fixation.after_loss, fixation.is_truncated,
                     formatExclusionReason(viewing, path.fixations[i], analysis.getOptions().selection)},
                    {presentation.screen.getText(), getDisplayNumber(session, viewing),
                     kPupilUnits[session.record.header.pupil_unit]});
      }
    }
  });
}

void writeSessionSamples(const Analysis& analysis, const Session& session, SessionRowWriter& rows) {
  const SessionHeader& header = session.record.header;
  const std::vector<TrackerSample> samples = loadSamples(analysis.getStudy(), session);
  const std::vector<GazeSample> gaze = selectGaze(samples, header.resolveEye(analysis.getStudy().settings.analysis));
  const std::vector<FrameFeatures> eyes = SessionFile(session.path, SessionFile::Mode::Read).readEyeFeatures();
  ViewingCursor cursor(session);
  const Viewing* previous_viewing = nullptr;
  bool is_included = true;
  for (std::size_t i = 0; i < gaze.size(); ++i) {
    const auto& [time_ms, screen_px, pupil_size] = gaze[i];
    const Viewing* viewing = cursor.advanceTo(time_ms);
    const Presentation* presentation = viewing ? &session.getPresentation(*viewing) : nullptr;
    const auto trial_index = viewing ? std::optional(viewing->trial_index) : std::nullopt;
    if (i == 0 || viewing != previous_viewing)
      is_included =
          analysis.getSelection().includesTrial(session, trial_index, presentation ? presentation->image : "");
    previous_viewing = viewing;
    if (!is_included) continue;
    const auto to_image = [&](std::optional<Point> position_px) {
      return presentation && !presentation->image.empty() && position_px
                 ? std::optional(presentation->placement.imageFromScreen(*position_px))
                 : std::nullopt;
    };
    const auto get_x = [](std::optional<Point> point) { return makeOptionalCell(point, &Point::x); };
    const auto get_y = [](std::optional<Point> point) { return makeOptionalCell(point, &Point::y); };
    const EyeFeatures* eye = i < eyes.size() ? &eyes[i].first : nullptr;
    const EyeFeatures* second_eye = eye && eyes[i].second ? &*eyes[i].second : nullptr;
    const auto get_pupil_centre = [](const EyeFeatures* features) {
      return features && features->pupil ? std::optional(features->pupil->centre) : std::nullopt;
    };
    const auto pupil_centre = get_pupil_centre(eye);
    const EyeSample& left = samples[i][Eye::Left];
    const EyeSample& right = samples[i][Eye::Right];
    rows.addRow(
        session, trial_index,
        {time_ms, viewing ? session.getTrial(*viewing).number : Cell(), makeOptionalCell(presentation, getPhaseName),
         makeOptionalCell(presentation, &Presentation::image), get_x(to_image(screen_px)), get_y(to_image(screen_px)),
         get_x(screen_px), get_y(screen_px), pupil_size, get_x(pupil_centre), get_y(pupil_centre),
         makeOptionalCell(eye, &EyeFeatures::confidence), makeOptionalCell(eye, formatGlints)},
        {presentation ? presentation->screen.getText() : Cell(), viewing ? getDisplayNumber(session, *viewing) : Cell(),
         kPupilUnits[header.pupil_unit], get_x(to_image(left.position)), get_y(to_image(left.position)),
         get_x(left.position), get_y(left.position), left.pupil_size, get_x(to_image(right.position)),
         get_y(to_image(right.position)), get_x(right.position), get_y(right.position), right.pupil_size,
         get_x(get_pupil_centre(second_eye)), get_y(get_pupil_centre(second_eye)),
         makeOptionalCell(second_eye, &EyeFeatures::confidence), makeOptionalCell(second_eye, formatGlints)});
  }
}

void writeSampleTable(const Analysis& analysis, TableSink& sink, const Progress& progress) {
  SessionRowWriter rows(analysis, kSampleTable, sink);
  forEachSession(analysis, progress, [&](const Session& session) { writeSessionSamples(analysis, session, rows); });
}

}  // namespace

const TableDefinition kFixationTable{
    "fixations",
    "Fixations",
    "Every fixation, corrected for drift. Those that are left out of results say why.",
    makeSessionColumns({kTrial,
                        kPhase,
                        kImage,
                        {"index", "Its position in the viewing, from 0"},
                        {"x", kPixels, "Its place in the image"},
                        {"y", kPixels, "Its place in the image"},
                        {"onset", kMilliseconds, "From the image's onset; negative if it began before"},
                        {"duration", kMilliseconds, "Its duration, up to the image's end"},
                        kPupilSize,
                        {"aoi", "The AOI that it is on, or background; empty off the image"},
                        {"after_loss", "1 if the eye was lost for longer than a blink since the fixation before"},
                        {"cut_off", "1 if the image went while it lasted"},
                        kExcluded},
                       {kScreen, kDisplay, kPupilUnit}),
    writeFixationTable,
    RowScope::Trial};

const TableDefinition kSampleTable{
    "samples",
    "Gaze samples",
    "Every gaze sample, without drift correction. A lost sample has a time and no position.",
    makeSessionColumns(
        {{"time", kMilliseconds, "On the session's clock"},
         kTrial,
         kPhase,
         kImage,
         {"x", kPixels, "Gaze in the image that was shown"},
         {"y", kPixels, "Gaze in the image that was shown"},
         {"screen_x", kPixels, "Gaze on the screen"},
         {"screen_y", kPixels, "Gaze on the screen"},
         kPupilSize,
         {"pupil_x", kPixels, "The pupil's centre in the camera's image"},
         {"pupil_y", kPixels, "The pupil's centre in the camera's image"},
         {"confidence", "Of the pupil, from 0 to 1"},
         {"glints", kPixels, "The x and y of each glint in the camera's image, with a bar between glints"}},
        {kScreen,
         kDisplay,
         kPupilUnit,
         {"left_x", kPixels, kEyeImageText},
         {"left_y", kPixels, kEyeImageText},
         {"left_screen_x", kPixels, kEyeScreenText},
         {"left_screen_y", kPixels, kEyeScreenText},
         {"left_pupil", kEyePupilText},
         {"right_x", kPixels, kEyeImageText},
         {"right_y", kPixels, kEyeImageText},
         {"right_screen_x", kPixels, kEyeScreenText},
         {"right_screen_y", kPixels, kEyeScreenText},
         {"right_pupil", kEyePupilText},
         {"second_pupil_x", kPixels, kSecondEyeText},
         {"second_pupil_y", kPixels, kSecondEyeText},
         {"second_confidence", kSecondEyeText},
         {"second_glints", kPixels, kSecondEyeText}}),
    writeSampleTable,
    RowScope::Trial,
    nullptr,
    true};

}  // namespace gazewright::analysis
