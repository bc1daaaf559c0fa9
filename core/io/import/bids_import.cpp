// Imports a BIDS dataset written by exportBids, from its session records and sample tables.

#include <QUuid>
#include <algorithm>
#include <format>
#include <ranges>

#include "core/io/bids_layout.h"
#include "core/io/bids_paths.h"
#include "core/io/import/import_transaction.h"
#include "core/io/subject_key_text.h"
#include "core/storage/images.h"
#include "core/storage/session_codec.h"
#include "core/storage/stimulus_file.h"
#include "core/storage/study_files.h"
#include "core/storage/subject_table_file.h"

namespace gazewright::inline core {
namespace {

namespace fs = std::filesystem;

// Returns the sample table of any of the session's eyes, from which the reader finds the others.
Path findPhysioPath(const BidsLayout& layout, const SessionHeader& header) {
  for (const int recording_number : {1, 2, 3}) {
    if (Path path = layout.getRecordingPath(header, recording_number, "physio.tsv.gz"); fs::exists(path)) return path;
  }
  return layout.getRecordingPath(header, 1, "physio.tsv.gz");
}

// `session` is untrusted input, and its subject, UUID and image names are used in paths.
void validateSessionRecord(const SessionRecord& session, const BidsLayout& layout, const Path& file) {
  const SessionHeader& header = session.header;
  bool is_valid =
      BidsLayout::isValidLabel(header.subject) && header.sitting >= 1 && header.sitting < 1'000'000 &&
      (header.subject_key.empty() || isHexadecimalKey(header.subject_key)) &&
      session.trials.size() <= header.plan.size() && (header.settings.screen || header.isScanpathImport()) &&
      QUuid(QString::fromStdString(header.uuid)).toString(QUuid::WithoutBraces).toStdString() == header.uuid;
  const bool has_samples = is_valid && fs::exists(findPhysioPath(layout, header));
  const auto has_valid_times = [&](const std::vector<Fixation>& fixations) {
    return !has_samples || std::ranges::all_of(fixations, [](const Fixation& fixation) {
      return fixation.onset_ms && fixation.duration_ms;
    });
  };
  for (const Presentation& presentation : session.getAllPresentations()) {
    is_valid = is_valid && Path(presentation.image).filename() == presentation.image &&
               presentation.placement.displayed_px.width > 0 && presentation.placement.displayed_px.height > 0 &&
               presentation.px_per_degree.value_or(1) > 0 && has_valid_times(presentation.imported_fixations) &&
               std::ranges::all_of(std::views::values(presentation.other_eye_fixations), has_valid_times);
  }
  if (!is_valid) throw Error("{}: not a valid Gazewright session record", file.string());
}

// Returns the sessions of each BIDS label, sorted by sitting. Each has a subject key.
std::map<std::string, std::vector<SessionRecord>> readSessionsByLabel(const BidsLayout& layout) {
  std::map<std::string, std::vector<SessionRecord>> sessions_by_label;
  for (const Path& file : fs::directory_iterator(layout.getSourceDataDirectory())) {
    if (file.extension() != ".json" || !file.filename().string().starts_with("sub-")) continue;
    SessionRecord session = readSessionJson(file);
    validateSessionRecord(session, layout, file);
    sessions_by_label[session.header.subject].push_back(std::move(session));
  }
  for (std::vector<SessionRecord>& sessions : std::views::values(sessions_by_label)) {
    std::ranges::sort(sessions, {}, [](const SessionRecord& session) { return session.header.sitting; });
    const SessionHeader& first_header = sessions.front().header;
    const std::string key =
        first_header.subject_key.empty() ? deriveSubjectKey(first_header.uuid) : first_header.subject_key;
    for (SessionRecord& session : sessions) session.header.subject_key = key;
  }
  return sessions_by_label;
}

class NativeBidsImporter {
 public:
  NativeBidsImporter(ImportTransaction& transaction, const Path& directory)
      : transaction_(&transaction), layout_{directory}, source_layout_{layout_.getSourceDataDirectory()} {}

  void importDataset(const Progress& progress) {
    if (transaction_->initializeSettings(readSettings(source_layout_))) importDesign();
    importWithdrawals();
    const SubjectTable subjects = readSubjectTable(source_layout_);
    for (auto& [label, sessions] : readSessionsByLabel(layout_)) importSubject(sessions, subjects.getVariables(label));
    parallelForEach(
        sample_copies_, [](const auto& copy) { copySamples(copy.first, {}, {&copy.second, 1}, {}); }, progress);
  }

 private:
  void importDesign() {
    copyCorrectionFile("rules.csv");
    if (!fs::exists(source_layout_.getTrialsPath())) return;
    const std::vector<Trial> trials = readTrials(source_layout_);
    const ProtocolSettings protocol = readSettings(source_layout_).protocol;
    writeTrialList(transaction_->getStagingLayout().getTrialsPath(), trials, protocol.task);
    const std::vector<ScreenSpec> screens = protocol.getScreens();
    for (const Trial& trial : trials) {
      for (const std::string& image : trial.getImages(screens)) addImage(image);
    }
  }

  void importWithdrawals() {
    const Withdrawals withdrawals = readWithdrawals(source_layout_);
    if (withdrawals.getCount() == 0) return;
    transaction_->addWithdrawals(withdrawals);
    for (const SessionRecord& session : std::views::values(transaction_->getSessions())) {
      if (!withdrawals.containsSession(session.header)) continue;
      transaction_->addWarning(std::format(
          "{}: subject {} has withdrawn, and is left out of all results; run `forget --subject {}` to delete the files",
          layout_.root.string(), session.header.subject, session.header.subject));
    }
  }

  void copyCorrectionFile(const std::string& name) {
    if (const Path path = source_layout_.getCorrectionsDirectory() / name; fs::exists(path))
      writeAtomically(transaction_->getStagingLayout().getCorrectionsDirectory() / name, readBytes(path));
  }

  // Returns the hash of the dataset's file, or an empty string if the file is missing.
  const std::string& addImage(const std::string& name) {
    const auto [entry, is_new] = image_hashes_.try_emplace(name);
    if (!is_new) return entry->second;
    const Path path = prefixErrors(source_layout_.root, [&] { return resolveBidsStimulusPath(layout_.root, name); });
    if (Path(name).filename() != name)
      throw Error("{}: the image {} has a directory, expected a file name", source_layout_.root.string(), name);
    std::vector<std::string> warnings;
    const Stimulus stimulus = readStudyStimulus(path, warnings);
    for (const std::string& warning : warnings) transaction_->addWarning(warning);
    if (!stimulus.is_missing) transaction_->mergeStimulus(stimulus, name);
    return entry->second = stimulus.hash;
  }

  void importSubject(std::vector<SessionRecord>& sessions, const Variables& variables) {
    SubjectIdentity identity{sessions.front().header.subject, sessions.front().header.subject_key};
    if (std::ranges::any_of(sessions,
                            [&](const SessionRecord& session) { return transaction_->isWithdrawn(session.header); })) {
      transaction_->addWarning(
          std::format("{}: skipped sub-{}, who has withdrawn from the study", layout_.root.string(), identity.id));
      return;
    }
    // A session whose directory was removed from the dataset is skipped.
    std::erase_if(sessions, [&](const SessionRecord& session) {
      return !fs::exists(findPhysioPath(layout_, session.header).parent_path());
    });
    if (sessions.empty()) return;
    // A recording that the study already has identifies the person, whatever the label and key.
    std::erase_if(sessions, [&](const SessionRecord& session) {
      const SessionRecord* existing = countExistingSession(session);
      if (existing) identity = {existing->header.subject, existing->header.subject_key};
      return existing != nullptr;
    });
    for (SessionRecord& session : sessions) identity = addSession(std::move(session), identity);
    transaction_->addSubjectVariables(identity.id, variables);
  }

  const SessionRecord* countExistingSession(const SessionRecord& session) {
    const SessionHeader& header = session.header;
    // All sessions of one subject of a plain dataset have the same content hash.
    const SessionRecord* existing = transaction_->findSession(
        header.uuid, header.isScanpathImport() && header.sitting > 1 ? "" : header.content_hash);
    if (!existing) return nullptr;
    if (session.trials.size() > existing->trials.size()) {
      transaction_->addWarning(
          std::format("{}: has {} trials, but the study's earlier copy with {} is retained; import into a new study to "
                      "use them all",
                      layout_.getRecordPath(header).string(), session.trials.size(), existing->trials.size()));
    }
    return transaction_->countExistingSession(existing->header.uuid);
  }

  // Returns the identity that the study assigns.
  SubjectIdentity addSession(SessionRecord session, const SubjectIdentity& identity) {
    const Path physio_path = findPhysioPath(layout_, session.header);
    const bool has_samples = !fs::exists(layout_.getDataPath(session.header, "beh.tsv"));
    for (TrialRecord& trial : session.trials) {
      for (Presentation& presentation : trial.presentations) {
        for (const ImageVersion& version : presentation.other_images) addImage(version.image);
        if (presentation.image.empty()) continue;
        // The study may have the same pixels in a file with other metadata.
        const std::string& hash = addImage(presentation.image);
        if (presentation.pixel_hash.empty() && !hash.empty() && presentation.image_hash == hash)
          presentation.pixel_hash = computePixelHash(layout_.getStimuliDirectory() / presentation.image);
      }
    }
    const std::string uuid = session.header.uuid;
    session.header.subject = identity.id;
    session.header.subject_key = identity.key;
    const Path staged_path = transaction_->addSession(std::move(session));
    copyCorrectionFile(uuid + ".csv");
    if (has_samples) sample_copies_.push_back({physio_path, {staged_path}});
    const SessionHeader& header = transaction_->getSessions().at(uuid).header;
    return {header.subject, header.subject_key};
  }

  ImportTransaction* transaction_;
  BidsLayout layout_;
  StudyLayout source_layout_;
  std::map<std::string, std::string> image_hashes_;
  std::vector<std::pair<Path, SampleDestination>> sample_copies_;
};

}  // namespace

void importNativeBids(ImportTransaction& transaction, const Path& directory, const Progress& progress) {
  NativeBidsImporter(transaction, directory).importDataset(progress);
}

}  // namespace gazewright::inline core
