#include <QCryptographicHash>
#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <utility>

#include "core/base/descriptive_statistics.h"
#include "core/io/dataset.h"
#include "core/io/import/import_transaction.h"
#include "core/storage/images.h"
#include "core/storage/session_file.h"
#include "core/storage/settings_codec.h"
#include "core/storage/subject_identity.h"

namespace gazewright::inline core {
namespace {

// The scanpaths that a study has for one subject.
struct StoredSubject {
  SubjectIdentity identity;
  std::map<std::string, std::vector<const Presentation*>> viewings_by_image;  // In presentation order.
};

std::map<std::string, StoredSubject> indexStoredSubjects(const ImportTransaction& transaction) {
  std::vector<const SessionRecord*> sessions(
      std::from_range,
      transaction.getSessions() | std::views::transform([](const auto& entry) { return &entry.second; }));
  std::ranges::stable_sort(sessions, {}, [](const SessionRecord* session) { return session->header.sitting; });
  std::map<std::string, StoredSubject> subjects_by_key;
  for (const SessionRecord* session : sessions) {
    StoredSubject& subject = subjects_by_key[session->header.subject_key];
    subject.identity = {session->header.subject, session->header.subject_key};
    for (const Presentation& presentation : session->getAllPresentations())
      subject.viewings_by_image[presentation.image].push_back(&presentation);
  }
  return subjects_by_key;
}

// An export rounds to 15 digits, and estimates missing onsets.
bool isSameScanpath(const std::vector<Fixation>& stored, const std::vector<Fixation>& incoming) {
  const auto is_near = [](std::optional<double> a, std::optional<double> b) {
    return a && b ? std::abs(*a - *b) < 1e-6 : a == b;
  };
  return std::ranges::equal(stored, incoming, [&](const Fixation& a, const Fixation& b) {
    return distance(a.position_px, b.position_px) < 1e-6 && is_near(a.duration_ms, b.duration_ms) &&
           (!a.onset_ms || is_near(a.onset_ms, b.onset_ms));
  });
}

// Returns a hash by which a withdrawal recognises `subject`, or an empty string if there are too few fixations.
std::string computeScanpathsHash(const DatasetSubject& subject) {
  constexpr std::size_t kMinFixationCount = 3;
  QCryptographicHash hash(QCryptographicHash::Sha256);
  std::size_t fixation_count = 0;
  for (const DatasetViewing& viewing : subject.viewings) {
    for (const Fixation& fixation : viewing.fixations) {
      hash.addData(
          std::format("{} {} {};", fixation.position_px.x, fixation.position_px.y, fixation.duration_ms.value_or(-1)));
      ++fixation_count;
    }
  }
  return fixation_count < kMinFixationCount ? "" : hash.result().toHex().left(32).toStdString();
}

// Returns the content hash of each subject whose data no other subject in `dataset` has.
std::map<std::string, std::string> computeUniqueHashes(const Dataset& dataset) {
  std::map<std::string, std::string> hashes;
  std::map<std::string, int> counts;
  for (const auto& [id, subject] : dataset.subjects) ++counts[hashes[id] = computeScanpathsHash(subject)];
  for (std::string& hash : std::views::values(hashes)) {
    if (counts.at(hash) > 1) hash.clear();
  }
  return hashes;
}

// Gives each image without a scale the median one at which the study has shown it, or would show it.
void adoptStudyScales(ImportTransaction& transaction, Dataset& dataset) {
  std::map<std::string, std::vector<double>> scales_by_image;
  for (const SessionRecord& session : std::views::values(transaction.getSessions())) {
    if (!session.header.settings.screen) continue;
    for (const Presentation& presentation : session.getAllPresentations())
      scales_by_image[presentation.image].push_back(
          presentation.placement.getImagePxPerDegree(*session.header.settings.screen));
  }
  std::size_t adopted_count = 0;
  const auto& screen = transaction.getSettings()->screen;
  for (auto& [name, stimulus] : dataset.stimuli) {
    const Stimulus* existing = stimulus.px_per_degree ? nullptr : transaction.findStimulus(name);
    if (!existing || existing->px_per_degree) continue;
    if (const auto scales = scales_by_image.find(name); scales != scales_by_image.end()) {
      stimulus.px_per_degree = computeMedian(scales->second);
    } else if (screen) {
      stimulus.px_per_degree = Placement::fitToScreen(stimulus.size_px, screen->size_px).getImagePxPerDegree(*screen);
    }
    adopted_count += stimulus.px_per_degree ? 1 : 0;
  }
  if (adopted_count > 0) {
    transaction.addWarning(std::format("the pixels per degree of {} are those of the study's screen",
                                       formatCount(adopted_count, "image")));
  }
}

// Consecutive viewings with one trial number are the displays of one trial.
void appendViewing(SessionRecord& session, const DatasetViewing& viewing, const Stimulus& stimulus) {
  const int number = viewing.trial_number.value_or(static_cast<int>(session.trials.size()) + 1);
  const TrialStatus status = viewing.is_excluded ? TrialStatus::Skipped : TrialStatus::Complete;
  if (session.trials.empty() || session.trials.back().number != number || session.trials.back().status != status) {
    session.header.plan.push_back({number, viewing.image});
    session.trials.push_back({.number = number, .status = status, .variables = viewing.variables});
  }
  // Weights list their training images by file hash, which an export changes by removing metadata.
  const bool has_original = !stimulus.previous_hashes.empty();
  session.trials.back().presentations.push_back(
      {.image = viewing.image,
       .image_hash = has_original ? *stimulus.previous_hashes.begin() : stimulus.hash,
       .placement = Placement::fitToScreen(stimulus.size_px, stimulus.size_px),
       .imported_fixations = viewing.fixations,
       .pixel_hash = has_original ? computePixelHash(stimulus.path) : "",
       .px_per_degree = viewing.px_per_degree});
}

class DatasetImporter {
 public:
  DatasetImporter(ImportTransaction& transaction, Path source)
      : transaction_(&transaction), source_(std::move(source)), stored_by_key_(indexStoredSubjects(transaction)) {
    for (const StoredSubject& subject : std::views::values(stored_by_key_))
      stored_by_folded_id_[foldSubjectId(subject.identity.id)] = &subject;
  }

  void importSubject(const std::string& id, DatasetSubject subject, const std::string& content_hash) {
    if (transaction_->isWithdrawn({.content_hash = content_hash, .subject_key = subject.key})) {
      transaction_->addWarning(
          std::format("{}: skipped subject {}, who has withdrawn from the study", source_.string(), id));
      return;
    }
    const StoredSubject* stored = findStoredSubject(id, subject);
    SubjectIdentity identity = stored ? stored->identity : SubjectIdentity{id, subject.key};
    if (stored) mergeSubjectVariables(subject, identity.id);
    std::map<int, SessionRecord> sessions_by_sitting;
    std::map<std::string, std::size_t> viewing_counts;
    for (const DatasetViewing& viewing : subject.viewings) {
      if (stored && countStoredViewing(*stored, viewing, viewing_counts[viewing.image]++)) continue;
      const auto [entry, is_new] = sessions_by_sitting.try_emplace(viewing.sitting);
      SessionHeader& header = entry->second.header;
      if (is_new) {
        header = makeSessionHeader(identity.id, viewing.sitting, {SourceKind::Import});
        header.subject_key = identity.key;
        header.content_hash = content_hash;
        header.simulated = subject.is_simulated;
        header.pupil_unit = viewing.pupil_unit;
      }
      appendViewing(entry->second, viewing, *transaction_->findStimulus(viewing.image));
    }
    for (SessionRecord& session : std::views::values(sessions_by_sitting)) {
      const std::string uuid = session.header.uuid;
      transaction_->addSession(std::move(session));
      identity.id = transaction_->getSessions().at(uuid).header.subject;
    }
    if (!stored) transaction_->addSubjectVariables(identity.id, subject.variables);
  }

 private:
  // A subject with another key is the same person only if the id and a scanpath are equal.
  [[nodiscard]] const StoredSubject* findStoredSubject(const std::string& id, const DatasetSubject& subject) const {
    if (const auto found = stored_by_key_.find(subject.key); found != stored_by_key_.end()) return &found->second;
    const auto found =
        stored_by_folded_id_.find(foldSubjectId(subject.key.empty() ? transaction_->resolveSubjectId(id) : id));
    if (found == stored_by_folded_id_.end()) return nullptr;
    const auto is_stored = [&](const DatasetViewing& viewing) {
      const auto stored = found->second->viewings_by_image.find(viewing.image);
      return !viewing.fixations.empty() && stored != found->second->viewings_by_image.end() &&
             std::ranges::any_of(stored->second, [&](const Presentation* presentation) {
               return isSameScanpath(presentation->imported_fixations, viewing.fixations);
             });
    };
    return subject.key.empty() || std::ranges::any_of(subject.viewings, is_stored) ? found->second : nullptr;
  }

  // A value that differs from the subject's stored one describes these viewings and not the person.
  void mergeSubjectVariables(DatasetSubject& subject, const std::string& id) {
    for (const auto& [name, value] : transaction_->addSubjectVariables(id, subject.variables)) {
      for (DatasetViewing& viewing : subject.viewings) {
        if (!viewing.variables.contains(name)) viewing.variables[name] = value;
      }
    }
  }

  // Returns whether the study has viewing `viewing_index` of the image. Throws Error if its fixations differ.
  bool countStoredViewing(const StoredSubject& stored, const DatasetViewing& viewing, std::size_t viewing_index) {
    const auto found = stored.viewings_by_image.find(viewing.image);
    if (found == stored.viewings_by_image.end() || viewing_index >= found->second.size()) return false;
    if (viewing.is_excluded) return true;
    if (!isSameScanpath(found->second[viewing_index]->imported_fixations, viewing.fixations)) {
      throw Error("{}: the study has a different scanpath for subject {} on {}; use a different subject id",
                  source_.string(), stored.identity.id, viewing.image);
    }
    transaction_->countScanpath(stored.identity.id, viewing.image, false);
    return true;
  }

  ImportTransaction* transaction_;
  Path source_;
  std::map<std::string, StoredSubject> stored_by_key_;
  std::map<std::string, const StoredSubject*> stored_by_folded_id_;
};

}  // namespace

void importDataset(ImportTransaction& transaction, const Path& source, const ImportOptions& options,
                   const Progress& progress) {
  Dataset dataset =
      readDataset(source, progress.makeSubrange(0, 0.8), transaction.getStudyLayout().getStimuliDirectory());
  for (const std::string& warning : dataset.warnings) transaction.addWarning(warning);
  const bool is_directory = std::filesystem::is_directory(source);
  const Path settings_path = (is_directory ? source : source.parent_path()) / kDatasetSettingsFileName;
  transaction.initializeSettings(std::filesystem::exists(settings_path)
                                     ? parseSettings(readText(settings_path), settings_path.string())
                                     : StudySettings{.analysis = {.aoi_margin_deg = 0}});
  for (Stimulus& stimulus : std::views::values(dataset.stimuli)) {
    if (!stimulus.px_per_degree) stimulus.px_per_degree = options.px_per_degree;
  }
  adoptStudyScales(transaction, dataset);
  for (const auto& [name, stimulus] : dataset.stimuli) transaction.mergeStimulus(stimulus, name);

  const std::map<std::string, std::string> content_hashes = computeUniqueHashes(dataset);
  DatasetImporter importer(transaction, is_directory ? source / "fixations.csv" : source);
  double completed_count = 0;
  for (auto& [id, subject] : dataset.subjects) {
    importer.importSubject(id, std::move(subject), content_hashes.at(id));
    progress.reportFraction(0.8 + 0.2 * ++completed_count / static_cast<double>(dataset.subjects.size()));
  }
}

}  // namespace gazewright::inline core
