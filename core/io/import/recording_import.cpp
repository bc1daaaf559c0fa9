#include <algorithm>
#include <atomic>
#include <format>
#include <ranges>
#include <utility>

#include "core/base/text.h"
#include "core/io/import/gaze_coverage.h"
#include "core/io/import/geometry_corrector.h"
#include "core/io/import/import_transaction.h"
#include "core/io/import/recording_identity.h"
#include "core/io/import/recording_session.h"
#include "core/io/import/unhashed_session_matcher.h"

namespace gazewright::inline core {
namespace {

struct FileScan : IdentifiedFile {
  FilePlan plan;  // Empty if no recording is new.
  std::vector<SampleDestination> destinations;
  std::map<std::size_t, GazeCoverage> coverages;  // Of the new sessions, by recording index.
};

const SessionRecord* findImportedSession(const ImportTransaction& transaction, const RecordingIdentity& identity) {
  for (const std::string& uuid : identity.uuids) {
    if (const SessionRecord* session = transaction.findSession(uuid)) return session;
  }
  return transaction.findSession({}, identity.content_hash);
}

bool isWithdrawnRecording(const ImportTransaction& transaction, const RecordingIdentity& identity) {
  return std::ranges::any_of(identity.uuids, [&](const std::string& uuid) {
    return transaction.isWithdrawn({.uuid = uuid, .content_hash = identity.content_hash});
  });
}

FileScan scanFile(const ImportTransaction& transaction, const Path& path, const ImportOptions& options,
                  const Progress& progress) {
  FileScan scan{readIdentifiedFile(path, options.read_options, progress)};
  const auto is_known = [&](const RecordingIdentity& identity) {
    return findImportedSession(transaction, identity) || isWithdrawnRecording(transaction, identity);
  };
  for (auto&& [recording, identity] : std::views::zip(scan.file.recordings, scan.identities)) {
    if (is_known(identity)) continue;
    const std::string subject = getSubjectId(scan.file, recording, options);
    if (const SessionRecord* session = findUnhashedSession(transaction, subject, recording, identity))
      identity.uuids.push_back(session->header.uuid);
  }
  if (std::ranges::all_of(scan.identities, is_known)) return scan;
  const auto study_screen = transaction.getSettings() ? transaction.getSettings()->screen : std::nullopt;
  scan.plan = planImport(scan.file, options, study_screen, transaction.getStudyLayout().getStimuliDirectory());
  return scan;
}

// Returns the folded ids that the files give to withdrawn recordings, except those that the study uses again.
std::set<std::string> findWithdrawnSubjects(const ImportTransaction& transaction, std::span<const FileScan> scans,
                                            const ImportOptions& options) {
  std::set<std::string> folded_ids;
  for (const FileScan& scan : scans) {
    for (const auto& [recording, identity] : std::views::zip(scan.file.recordings, scan.identities)) {
      if (!isWithdrawnRecording(transaction, identity)) continue;
      const std::string subject = getSubjectId(scan.file, recording, options);
      if (!transaction.hasStoredSubject(subject)) folded_ids.insert(foldSubjectId(subject));
    }
  }
  return folded_ids;
}

void addNewSession(ImportTransaction& transaction, FileScan& scan, std::size_t recording_index,
                   StimulusFactory& stimulus_factory) {
  const Recording& recording = scan.file.recordings[recording_index];
  const RecordingPlan& plan = scan.plan.recordings.at(recording_index);
  if (plan.trials.empty()) {
    transaction.addWarning(
        std::format("{}: skipped subject {}, who has no gaze in any trial", scan.file.path.string(), plan.subject));
    return;
  }
  SessionRecord session = makeImportedSession(recording, plan, scan.file.format, stimulus_factory);
  session.header.uuid = scan.identities[recording_index].uuids.front();
  session.header.content_hash = scan.identities[recording_index].content_hash;
  transaction.initializeSettings(session.header.settings);
  // A value that differs between a subject's sessions describes the trials of this one.
  const Variables session_variables = transaction.addSubjectVariables(plan.subject, recording.subject_variables);
  for (TrialRecord& trial : session.trials) trial.variables.setAll(session_variables);
  GazeCoverage& coverage = scan.coverages.try_emplace(recording_index, session).first->second;
  const Path staged_path = transaction.addSession(std::move(session));
  if (recording.sample_count == 0) return;
  scan.destinations[recording_index] = {staged_path,
                                        {recording.coordinates, plan.screen, computeClockOriginMs(recording)},
                                        [&coverage](const TrackerSample& sample) { coverage.addSample(sample); }};
}

void addSessions(ImportTransaction& transaction, FileScan& scan, const ImportOptions& options,
                 const std::set<std::string>& withdrawn_subjects, StimulusFactory& stimulus_factory) {
  const auto add_warning = [&](const std::string& text) {
    transaction.addWarning(std::format("{}: {}", scan.file.path.string(), text));
  };
  std::ranges::for_each(scan.plan.warnings, add_warning);
  scan.destinations.resize(scan.file.recordings.size());
  GeometryCorrector corrector(transaction, stimulus_factory, scan.file, options);
  for (const auto& [recording_index, identity] : std::views::enumerate(scan.identities)) {
    const std::string subject = getSubjectId(scan.file, scan.file.recordings[recording_index], options);
    const SessionRecord* existing = findImportedSession(transaction, identity);
    if (isWithdrawnRecording(transaction, identity)) {
      add_warning(std::format("skipped, because subject {} has withdrawn from the study", subject));
    } else if (existing && transaction.getStoredSessionPath(existing->header.uuid).empty()) {
      add_warning(std::format("skipped, because it is a copy of a recording of subject {}", existing->header.subject));
    } else if (existing) {
      transaction.countExistingSession(existing->header.uuid);
      if (!corrector.correctSession(*existing, recording_index))
        add_warning(std::format("skipped, because it is already in the study as subject {}", existing->header.subject));
    } else if (withdrawn_subjects.contains(foldSubjectId(subject))) {
      add_warning(
          std::format("skipped, because subject {} has withdrawn from the study; if this is another person, "
                      "import it without the withdrawn recording",
                      subject));
    } else {
      addNewSession(transaction, scan, recording_index, stimulus_factory);
    }
  }
}

// Adds one report for each distinct mapping of the files that have new recordings.
void reportColumns(ImportTransaction& transaction, std::span<const FileScan> scans) {
  std::map<std::string, std::vector<const Path*>> paths_by_report;
  for (const FileScan& scan : scans) {
    if (scan.coverages.empty()) continue;
    std::vector<std::string> parts;
    if (!scan.file.mapping.empty()) parts.push_back("mapping: " + formatColumnAssignments(scan.file.mapping));
    if (!scan.file.unused_columns.empty())
      parts.push_back("unused columns: " + joinText(scan.file.unused_columns, ", "));
    if (!parts.empty()) paths_by_report[joinText(parts, "; ")].push_back(&scan.file.path);
  }
  for (const auto& [report, paths] : paths_by_report) {
    const std::string others = paths.size() > 1 ? " and " + formatCount(paths.size() - 1, "other file") : "";
    transaction.addColumnReport(std::format("{}{}: {}", paths.front()->string(), others, report));
  }
}

// A session without usable gaze is retained beside usable ones, so that the study accounts for its subject.
void requireUsableGaze(ImportTransaction& transaction, std::span<const FileScan> scans) {
  std::vector<std::string> warnings;
  bool has_usable_gaze = false;
  for (const FileScan& scan : scans) {
    for (const auto& [recording_index, coverage] : scan.coverages) {
      has_usable_gaze = has_usable_gaze || coverage.hasUsableGaze();
      const auto warning = coverage.formatWarning();
      if (!warning) continue;
      const std::string mapping = formatColumnAssignments(scan.file.mapping);
      warnings.push_back(std::format("{}, subject {}: {}{}", scan.file.path.string(),
                                     scan.plan.recordings[recording_index].subject, *warning,
                                     mapping.empty() ? "" : " (mapping: " + mapping + ')'));
    }
  }
  if (!has_usable_gaze && !warnings.empty()) throw Error("{}", joinText(warnings, "\n"));
  for (const std::string& warning : warnings) transaction.addWarning(warning);
}

}  // namespace

void importRecordings(ImportTransaction& transaction, std::span<const Path> files, const ImportOptions& options,
                      const Path& temporary_directory, const Progress& progress) {
  // Progress is reported within each file, since files may be large.
  const auto for_each_file = [&](double start_fraction, double end_fraction, const auto& process_file) {
    std::atomic<double> completed_count = 0;
    parallelFor(files.size(), [&](std::size_t file_index) {
      const auto compute_fraction = [&](double count) {
        return start_fraction + (end_fraction - start_fraction) * count / static_cast<double>(files.size());
      };
      const double completed_before = completed_count;
      process_file(file_index,
                   progress.makeSubrange(compute_fraction(completed_before), compute_fraction(completed_before + 1)));
      completed_count += 1;
    });
  };
  std::vector<FileScan> scans(files.size());
  for_each_file(0, 0.3, [&](std::size_t file_index, const Progress& file_progress) {
    scans[file_index] = scanFile(transaction, files[file_index], options, file_progress);
  });
  // Each missing parameter is listed with the first file that requires it.
  std::map<std::string, std::string> missing_parameters;
  for (const FileScan& scan : scans)
    missing_parameters.merge(formatMissingParameters(scan.file.path, scan.plan.missing_parameters));
  requireNoMissingParameters(missing_parameters);
  const std::set<std::string> withdrawn_subjects = findWithdrawnSubjects(transaction, scans, options);
  StimulusFactory stimulus_factory(transaction, temporary_directory);
  for (FileScan& scan : scans) {
    addSessions(transaction, scan, options, withdrawn_subjects, stimulus_factory);
    progress.reportFraction(0.3);
  }
  if (!files.empty() && !transaction.getSettings())
    throw Error("{}: the file contains no trials", files.front().string());
  for_each_file(0.3, 1, [&](std::size_t file_index, const Progress& file_progress) {
    const auto& destinations = scans[file_index].destinations;
    if (std::ranges::all_of(destinations, &Path::empty, &SampleDestination::session_path)) return;
    copySamples(files[file_index], options.read_options, destinations, file_progress);
  });
  requireUsableGaze(transaction, scans);
  reportColumns(transaction, scans);
}

}  // namespace gazewright::inline core
