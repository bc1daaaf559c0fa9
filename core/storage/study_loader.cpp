#include "core/storage/study_loader.h"

#include <algorithm>
#include <expected>
#include <format>
#include <functional>
#include <set>

#include "core/gaze/gaze_selector.h"
#include "core/storage/correction_files.h"
#include "core/storage/gaze_correction.h"
#include "core/storage/session_file.h"
#include "core/storage/stimulus_file.h"
#include "core/storage/stimulus_matching.h"
#include "core/storage/subject_table_file.h"
#include "core/storage/subjects.h"

namespace gazewright::inline core {
namespace {

std::set<std::string> collectImageNames(const Study& study) {
  const std::vector<ScreenSpec> screens = study.settings.protocol.getScreens();
  std::set<std::string> names;
  for (const Trial& trial : study.trials) names.insert_range(trial.getImages(screens));
  return names;
}

enum class MissingImagePolicy { Throw, Warn };

// The validation of a custom design reports a missing image with its screen, trial and column.
MissingImagePolicy getRunImagePolicy(const ProtocolSettings& protocol) {
  return protocol.task == Task::Custom ? MissingImagePolicy::Warn : MissingImagePolicy::Throw;
}

void loadStimuli(Study& study, std::set<std::string> names, MissingImagePolicy policy, const Progress& progress) {
  std::erase_if(names, [&](const std::string& name) {
    return study.stimuli.contains(name) && !study.stimuli.at(name).is_missing;
  });
  struct LoadedStimulus {
    std::string name;
    Stimulus stimulus;
    std::vector<std::string> warnings;
  };
  std::vector<LoadedStimulus> added;
  added.reserve(names.size());
  for (const std::string& name : names) added.push_back({name});
  const auto load_stimulus = [&](LoadedStimulus& loaded) {
    const Path path = study.layout.getStimuliDirectory() / Path(loaded.name).filename();
    loaded.stimulus = readStudyStimulus(path, loaded.warnings);
    // The strict reader throws the cause.
    if (loaded.stimulus.is_missing && policy == MissingImagePolicy::Throw) loaded.stimulus = readStimulus(path);
  };
  parallelForEach(added, load_stimulus, progress);
  for (LoadedStimulus& loaded : added) {
    study.stimuli[loaded.name] = std::move(loaded.stimulus);
    study.warnings.append_range(loaded.warnings);
  }
  unifyAoiSpellings(study.stimuli);
}

Study readStudyFiles(const Path& directory) {
  rollBackInterruptedCommits(directory);
  const StudyLayout layout{directory};
  return {.layout = layout,
          .settings = readSettings(layout),
          .trials = readTrials(layout),
          .subjects = readSubjectTable(layout)};
}

// Passes the samples of `file` to `consume` in blocks, after the tracker corrections of `record` and the channels of
// `correction`.
void readCorrectedBlocks(const SessionFile& file, const SessionRecord& record,
                         const std::optional<GazeCorrection>& correction,
                         const std::function<void(std::span<const TrackerSample>)>& consume) {
  const std::vector<TrackerCorrection> tracker_corrections = record.getCorrections();
  std::span<const TrackerSample> replacements;
  if (correction) replacements = correction->samples;
  std::vector<TrackerSample> corrected;
  file.readSampleBlocks([&](std::span<const TrackerSample> block) {
    if (tracker_corrections.empty() && replacements.empty()) return consume(block);
    corrected.assign_range(block);
    applyTrackerCorrections(corrected, tracker_corrections);
    const std::size_t replaced_count = std::min(replacements.size(), corrected.size());
    std::ranges::copy(replacements.first(replaced_count), corrected.begin());
    replacements = replacements.subspan(replaced_count);
    consume(corrected);
  });
}

// Returns the single-channel gaze of `correction`, which is empty if it has all channels.
std::span<const GazeSample> getReplacementGaze(const std::optional<GazeCorrection>& correction) {
  return correction && correction->samples.empty() ? std::span(correction->gaze) : std::span<const GazeSample>();
}

std::vector<GazeSample> applyGazeCorrection(std::vector<GazeSample> gaze,
                                            const std::optional<GazeCorrection>& correction) {
  const std::span<const GazeSample> replacements = getReplacementGaze(correction);
  std::copy_n(replacements.begin(), std::min(replacements.size(), gaze.size()), gaze.begin());
  return gaze;
}

// Merging directories can duplicate a session. The copy with more viewings is retained.
void addSession(Study& study, Session session, std::map<std::string, std::size_t>& index_by_uuid) {
  const auto [entry, is_new] = index_by_uuid.emplace(session.record.header.uuid, study.sessions.size());
  if (is_new) {
    study.sessions.push_back(std::move(session));
    return;
  }
  Session& retained = study.sessions[entry->second];
  if (session.viewings.size() > retained.viewings.size()) std::swap(session, retained);
  study.warnings.push_back(
      std::format("{}: skipped because it is a copy of {}", session.path.string(), retained.path.filename().string()));
}

void loadSessions(Study& study, const Progress& progress) {
  const std::vector<Path> files = listSessionFiles(study.layout.getSessionsDirectory());
  const auto load_session = [&](std::size_t i) -> std::expected<Session, std::string> {
    try {
      return loadSession(study, files[i]);
    } catch (const Error& error) {
      return std::unexpected(error.what());
    } catch (const std::exception& error) {
      return std::unexpected(std::format("{}: {}", files[i].string(), error.what()));
    }
  };
  std::map<std::string, std::size_t> index_by_uuid;
  for (auto& session : parallelMap(files.size(), load_session, progress)) {
    if (session) {
      addSession(study, std::move(*session), index_by_uuid);
    } else {
      study.warnings.push_back(session.error() + " (this session is skipped)");
    }
  }
  resolveSubjects(study);
  for (const Session& session : study.sessions) study.warnings.append_range(session.warnings);
}

void warnOfMissingEye(Session& session) {
  if (session.eye == Eye::Mean) return;
  const Eye other_eye = session.eye == Eye::Left ? Eye::Right : Eye::Left;
  if (session.channels[std::to_underlying(session.eye)] || !session.channels[std::to_underlying(other_eye)]) return;
  session.warnings.push_back(std::format("{}: the analysed eye is {}, but the recording has only the {} eye",
                                         session.path.string(), kEyes[session.eye], kEyes[other_eye]));
}

}  // namespace

Session loadSession(const Study& study, const Path& path) {
  const SessionFile file(path, SessionFile::Mode::Read);
  Session session{path, file.readSessionRecord()};
  const SessionHeader& header = session.record.header;
  session.eye = header.resolveEye(study.settings.analysis);
  GazeSelector selector(session.eye);
  const auto correction = readGazeCorrection(study.layout, header.uuid);
  readCorrectedBlocks(file, session.record, correction,
                      [&](std::span<const TrackerSample> block) { selector.addSamples(block); });
  session.channels = selector.getChannels();
  session.warnings = file.getWarnings();
  warnOfMissingEye(session);

  if (correction) session.correction_reason = correction->reason;
  const std::vector<GazeSample> gaze = applyGazeCorrection(std::move(selector).takeGaze(), correction);
  session.viewings = session.parsed_viewings = deriveViewings(session.record, gaze, study.settings.analysis);
  if (!header.settings.screen && !session.record.attempts.empty()) {
    session.warnings.push_back(path.string() + ": the session has no screen geometry, so its calibrations are ignored");
    session.record.attempts.clear();
  }
  for (const CalibrationAttempt& attempt : session.record.attempts)
    session.validations.push_back(computeValidation(attempt.validation, gaze, *header.settings.screen));
  return session;
}

void addStimuli(Study& study, const SessionHeader& header, const Progress& progress) {
  loadStimuli(study, header.listPlannedImages(), getRunImagePolicy(header.settings.protocol), progress);
}

Study loadStudyDesign(const Path& directory, const Progress& progress) {
  Study study = readStudyFiles(directory);
  loadStimuli(study, collectImageNames(study), getRunImagePolicy(study.settings.protocol), progress);
  return study;
}

Study loadStudy(const Path& directory, const Progress& progress, std::optional<Eye> eye) {
  Study study = readStudyFiles(directory);
  if (eye) study.settings.analysis.eye = eye;
  loadSessions(study, progress.makeSubrange(0, 0.6));
  std::set<std::string> names = collectImageNames(study);
  for (const Session& session : study.sessions) {
    for (const Presentation& presentation : session.record.getAllPresentations())
      names.insert_range(presentation.listImages());
  }
  loadStimuli(study, std::move(names), MissingImagePolicy::Warn, progress.makeSubrange(0.6, 1));
  matchPresentationsToStimuli(study);
  return reloadCorrections(std::move(study));
}

Study reloadCorrections(Study study) {
  const std::vector<ExclusionRule> rules = readExclusionRules(study.layout);
  for (Session& session : study.sessions)
    session.viewings = correctViewings(session, rules, readTrialCorrections(study.layout, session.record.header.uuid));
  return study;
}

std::vector<TrackerSample> loadSamples(const Study& study, const Session& session) {
  const auto correction = readGazeCorrection(study.layout, session.record.header.uuid);
  std::vector<TrackerSample> samples;
  readCorrectedBlocks(
      SessionFile(session.path, SessionFile::Mode::Read), session.record, correction,
      [&](std::span<const TrackerSample> block) { samples.insert(samples.end(), block.begin(), block.end()); });
  for (const auto& [sample, gaze] : std::views::zip(samples, getReplacementGaze(correction)))
    sample = TrackerSample::fromGaze(gaze);
  return samples;
}

std::vector<GazeSample> loadGaze(const Study& study, const Session& session) {
  const SessionHeader& header = session.record.header;
  const auto correction = readGazeCorrection(study.layout, header.uuid);
  GazeSelector selector(header.resolveEye(study.settings.analysis));
  readCorrectedBlocks(SessionFile(session.path, SessionFile::Mode::Read), session.record, correction,
                      [&](std::span<const TrackerSample> block) { selector.addSamples(block); });
  return applyGazeCorrection(std::move(selector).takeGaze(), correction);
}

}  // namespace gazewright::inline core
