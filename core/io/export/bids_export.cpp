#include "core/io/export/bids_export.h"

#include <algorithm>
#include <format>
#include <map>
#include <utility>

#include "core/io/export/anonymizer.h"
#include "core/io/export/bids_cells.h"
#include "core/io/export/bids_tables.h"
#include "core/io/export/stimulus_export.h"
#include "core/io/readers/formats.h"
#include "core/storage/correction_files.h"
#include "core/storage/images.h"
#include "core/storage/session_codec.h"
#include "core/storage/settings_codec.h"
#include "core/storage/stimulus_file.h"
#include "core/storage/study_loader.h"
#include "core/storage/subject_table_file.h"
#include "core/storage/withdrawals.h"

namespace gazewright::inline core {
namespace {

namespace fs = std::filesystem;

struct ExportedImageHashes {
  std::string source_file;  // In the study.
  std::string pixels;
};

// Returns the eye of the channel Eye::Mean if the session has no other, or nullopt if the source does not specify it.
std::optional<Eye> findUnlabelledEye(const SessionHeader& header) {
  if (header.eye.value_or(Eye::Mean) != Eye::Mean) return header.eye;
  const bool is_combined_signal =
      header.isNativeRecording() ? header.source.isExternalTracker() : header.source.argument != kGenericTable.name;
  return is_combined_signal ? std::optional(Eye::Mean) : std::nullopt;
}

// Eye video files are all other files whose names start with the stem of the session file.
void copyVideo(const Session& session, const BidsLayout& layout, const SessionHeader& anonymized_header) {
  const std::string stem = session.path.stem().string();
  for (const Path& file : fs::directory_iterator(session.path.parent_path())) {
    const std::string name = file.filename().string();
    if (!name.starts_with(stem + '.') || name.starts_with(session.path.filename().string())) continue;
    fs::create_directories(layout.getSourceDataDirectory() / "video");
    fs::copy_file(file, layout.getSourceDataDirectory() / "video" /
                            (BidsLayout::formatSessionStem(anonymized_header) + name.substr(stem.size())));
  }
}

void writeDatasetDescription(const BidsLayout& layout) {
  writeAtomically(layout.root / "dataset_description.json", R"({
  "Name": "An eye-tracking study",
  "BIDSVersion": "1.11.0",
  "DatasetType": "raw",
  "GeneratedBy": [{"Name": "Gazewright", "Version": ")" GAZEWRIGHT_VERSION R"("}]
}
)");
  writeAtomically(
      layout.root / "README",
      "An eye-tracking study, exported by Gazewright.\n\n"
      "Gaze is in screen pixels, before any correction for drift. The events tables give each image's "
      "place on the screen,\nand the JSON file beside each image in stimuli/ holds its areas of interest. "
      "sourcedata/gazewright/ holds the settings and\nthe sessions' records, from which `gazewright import` "
      "rebuilds the study. participants.tsv marks simulated subjects.\n");
}

void writeParticipants(const BidsLayout& layout, std::span<const Session* const> sessions,
                       const Anonymizer& anonymizer) {
  std::map<std::string, bool> simulated_by_label;
  for (const Session* session : sessions)
    simulated_by_label[anonymizer.getLabels().at(session->record.header.subject)] |= session->record.header.simulated;
  const SubjectTable subjects = anonymizer.anonymizeSubjectTable();
  std::vector<std::string> header{"participant_id", "simulated"};
  Json sidecar{{"simulated", makeColumnMetadata("1 if a program made the gaze, and 0 if a person did")}};
  appendVariableColumns(header, sidecar, subjects.getVariableNames(), "");
  std::string table = formatRow(header);
  for (const auto& [label, is_simulated] : simulated_by_label) {
    std::vector cells{"sub-" + label, formatNumberCell(is_simulated)};
    appendVariableCells(cells, subjects.getVariableNames(), subjects.getVariables(label));
    table += formatRow(cells);
  }
  writeAtomically(layout.root / "participants.tsv", table);
  writeJson(layout.root / "participants.json", sidecar);
  writeSubjectTable({layout.getSourceDataDirectory()}, subjects);
}

void writeStudyFiles(const Study& study, const StudyLayout& destination, const Anonymizer& anonymizer) {
  writeAtomically(destination.getSettingsPath(), toToml(anonymizer.anonymizeSettings(study.settings)));
  std::vector<Trial> trials = study.trials;
  for (Trial& trial : trials) trial = anonymizer.anonymizeTrial(std::move(trial), study.settings.protocol);
  if (!trials.empty()) writeTrialList(destination.getTrialsPath(), trials, study.settings.protocol.task);
  std::vector<ExclusionRule> rules = readExclusionRules(study.layout);
  for (ExclusionRule& rule : rules) rule.reason = anonymizer.anonymizeReason(rule.reason, "");
  writeExclusionRules(destination, rules);
  writeWithdrawals(destination, readWithdrawals(study.layout));
}

// Returns the hashes by exported file name.
std::map<std::string, ExportedImageHashes> writeStimuli(const Study& study, const BidsLayout& layout,
                                                        const Anonymizer& anonymizer, const Progress& progress) {
  std::map<std::string, ExportedImageHashes> hashes;
  std::vector<std::pair<const Stimulus*, std::string>> stimuli;
  for (const auto& [name, exported_name] : anonymizer.getImageNames()) {
    const auto found = study.stimuli.find(name);
    if (found == study.stimuli.end() || found->second.is_missing) continue;
    stimuli.emplace_back(&found->second, exported_name);
    hashes.try_emplace(exported_name);
  }
  const auto write_stimulus = [&](const auto& entry) {
    const auto& [stimulus, name] = entry;
    const Stimulus copy =
        exportStimulusImage(anonymizer.anonymizeStimulus(*stimulus), layout.getStimuliDirectory() / name);
    writeAoiFile(copy);
    hashes.at(name) = {stimulus->hash, computePixelHash(copy.path)};
  };
  parallelForEach(stimuli, write_stimulus, progress);
  return hashes;
}

// Removing metadata changes the file hash, so presentations match by pixels. One whose image has since changed remains
// excluded.
void setPixelHashes(SessionRecord& record, const std::map<std::string, ExportedImageHashes>& hashes) {
  const auto set_pixel_hash = [&](auto& version) {
    const auto found = hashes.find(version.image);
    if (found != hashes.end() && version.image_hash == found->second.source_file)
      version.pixel_hash = found->second.pixels;
  };
  for (TrialRecord& trial : record.trials) {
    for (Presentation& presentation : trial.presentations) {
      set_pixel_hash(presentation);
      std::ranges::for_each(presentation.other_images, set_pixel_hash);
    }
  }
}

std::vector<std::string> collectExportWarnings(const Study& study, std::span<const Session* const> sessions,
                                               const Anonymizer& anonymizer, const BidsOptions& options) {
  std::vector<std::string> warnings;
  std::size_t renamed_count = 0;
  for (const auto& [name, exported_name] : anonymizer.getImageNames()) {
    renamed_count += name == exported_name ? 0 : 1;
    if (const auto found = study.stimuli.find(name); found != study.stimuli.end() && found->second.is_missing)
      warnings.push_back(std::format("{} is missing, so its gaze is exported without the image", name));
  }
  if (renamed_count > 0) {
    warnings.push_back(std::format("renamed {} whose name contains a subject id or a control character",
                                   formatCount(renamed_count, "image")));
  }
  const auto unknown_eye_count = std::ranges::count_if(sessions, [](const Session* session) {
    return session->channels == ChannelSet{true, false, false} && !findUnlabelledEye(session->record.header);
  });
  if (unknown_eye_count > 0 && !options.recorded_eye) {
    warnings.push_back(
        std::format("RecordedEye is n/a in {} whose eye is unknown; BIDS validators require it, so give --recorded-eye",
                    formatCount(unknown_eye_count, "session")));
  }
  return warnings;
}

}  // namespace

BidsExportResult exportBids(const Study& study, const std::vector<const Session*>& sessions,
                            const Path& output_directory, const BidsOptions& options, const Progress& progress) {
  if (output_directory.empty() || !isAbsentOrEmptyDirectory(output_directory))
    throw Error("{}: the output directory must be empty or absent", output_directory.string());
  if (sessions.empty()) throw Error("{}: there are no sessions to export", study.layout.root.string());
  const Anonymizer anonymizer(study, sessions, options);
  StagingDirectory staging(output_directory);
  const BidsLayout layout{staging.getPath()};
  const StudyLayout source_layout{layout.getSourceDataDirectory()};
  writeDatasetDescription(layout);
  writeStudyFiles(study, source_layout, anonymizer);
  writeParticipants(layout, sessions, anonymizer);
  const auto image_hashes = writeStimuli(study, layout, anonymizer, progress.makeSubrange(0, 0.2));
  const auto write_session = [&](const Session* session) {
    const SessionHeader& header = session->record.header;
    SessionRecord record = anonymizer.anonymizeSession(*session);
    setPixelHashes(record, image_hashes);
    // The exported samples are already corrected.
    for (CalibrationAttempt& attempt : record.attempts) attempt.correction.reset();
    writeAtomically(layout.getRecordPath(record.header), formatSessionJson(record));
    std::vector<TrialCorrection> corrections = readTrialCorrections(study.layout, header.uuid);
    for (TrialCorrection& correction : corrections)
      correction.reason = anonymizer.anonymizeReason(correction.reason, header.subject);
    writeTrialCorrections(source_layout, header.uuid, corrections);
    const auto unlabelled_eye = findUnlabelledEye(header).or_else([&] { return options.recorded_eye; });
    prefixErrors(session->path, [&] {
      writeBidsSession(
          layout, {record, session->viewings, loadSamples(study, *session), unlabelled_eye, study.settings.analysis});
    });
    if (options.include_video) copyVideo(*session, layout, record.header);
  };
  parallelForEach(sessions, write_session, progress.makeSubrange(0.2, 1));
  staging.commit();

  BidsExportResult result{Table({"subject", "participant_id"}),
                          collectExportWarnings(study, sessions, anonymizer, options)};
  for (const auto& [subject, label] : anonymizer.getLabels()) result.pseudonyms.addRow({subject, "sub-" + label});
  return result;
}

}  // namespace gazewright::inline core
