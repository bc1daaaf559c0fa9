#include "core/io/import/import_transaction.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

#include "core/io/image_index.h"
#include "core/storage/images.h"
#include "core/storage/session_file.h"
#include "core/storage/stimulus_file.h"
#include "core/storage/study_files.h"
#include "core/storage/subject_table_file.h"

namespace gazewright::inline core {
namespace {

// Takes the annotations of `stimulus` from the sidecar of `study_image_path`, if it has outlived its image.
void restoreSidecar(Stimulus& stimulus, const Path& study_image_path) {
  if (!std::filesystem::exists(getAoiFilePath(study_image_path))) return;
  std::vector<std::string> ignored_warnings;
  Stimulus stored = readStudyStimulus(study_image_path, ignored_warnings);
  stimulus.aois = std::move(stored.aois);
  stimulus.px_per_degree = stored.px_per_degree;
  stimulus.extra_json = std::move(stored.extra_json);
  if (!stored.image_class.empty()) stimulus.image_class = std::move(stored.image_class);
}

}  // namespace

bool hasSamePixels(const Stimulus& a, const Stimulus& b) {
  if (a.is_missing || b.is_missing || a.size_px != b.size_px) return false;
  if (a.hash == b.hash && a.ignores_exif_orientation == b.ignores_exif_orientation) return true;
  return computePixelHash(a.path) == computePixelHash(b.path);
}

ImportTransaction::ImportTransaction(const Path& directory)
    : study_layout_{directory},
      lock_(study_layout_, StudyWriteLock::Migration::Deferred),
      settings_(isAbsentOrEmpty(study_layout_) ? std::nullopt : std::optional(readSettings(study_layout_))),
      staging_(directory),
      staging_layout_{staging_.getPath()},
      subjects_(study_layout_),
      withdrawals_(readWithdrawals(study_layout_)) {
  std::error_code ignored_error;
  for (const Path& file : std::filesystem::directory_iterator(study_layout_.getStimuliDirectory(), ignored_error)) {
    if (hasImageExtension(file.string())) image_by_aoi_file_[getAoiFilePath(file.filename())] = file.filename();
  }
  loadSessions();
}

void ImportTransaction::loadSessions() {
  for (const Subject& subject : subjects_.getIndex().getSubjects()) {
    for (const SubjectSession& stored : subject.sessions) {
      sittings_by_subject_key_[subject.identity.key].insert(stored.sitting);
      try {
        SessionRecord session = SessionFile(stored.files.front(), SessionFile::Mode::Read).readSessionRecord();
        session.header.subject = subject.label;
        session.header.subject_key = subject.identity.key;
        session.header.sitting = stored.sitting;
        for (const Path& file : stored.files) stored_paths_by_uuid_.emplace(session.header.uuid, file);
        indexSession(std::move(session));
      } catch (const Error& error) {
        addWarning(std::format("{} (this session cannot be checked for duplicates)", error.what()));
      }
    }
  }
}

void ImportTransaction::indexSession(SessionRecord session) {
  const std::string uuid = session.header.uuid;
  if (!session.header.content_hash.empty()) uuid_by_content_hash_.emplace(session.header.content_hash, uuid);
  session.messages = std::vector<TimedMessage>();
  sessions_[uuid] = std::move(session);
}

bool ImportTransaction::initializeSettings(const StudySettings& settings) {
  if (settings_) return false;
  writeSettings(staging_layout_, settings_.emplace(settings));
  return true;
}

const Stimulus* ImportTransaction::findStimulus(const std::string& name) {
  if (const auto found = stimuli_.find(name); found != stimuli_.end()) return &found->second;
  const Path file = study_layout_.getStimuliDirectory() / name;
  return std::filesystem::exists(file) ? &(stimuli_[name] = readStudyStimulus(file, summary_.warnings)) : nullptr;
}

bool ImportTransaction::hasAoiFileConflict(const std::string& name) const {
  const auto existing = image_by_aoi_file_.find(getAoiFilePath(name));
  return existing != image_by_aoi_file_.end() && existing->second != name;
}

const Stimulus& ImportTransaction::mergeStimulus(const Stimulus& incoming, const std::string& name) {
  const bool is_new = !findStimulus(name);
  if (is_new && hasAoiFileConflict(name)) {
    throw Error("{}: the file name differs from {} only in the extension; rename it", incoming.path.string(),
                image_by_aoi_file_.at(getAoiFilePath(name)));
  }
  image_by_aoi_file_[getAoiFilePath(name)] = name;
  Stimulus& merged = stimuli_.try_emplace(name, incoming).first->second;
  if (is_new) restoreSidecar(merged, study_layout_.getStimuliDirectory() / name);
  if (!is_new && !hasSamePixels(merged, incoming)) {
    throw Error("{}: the study has a different image with this name; rename one of them", incoming.path.string());
  }
  const std::optional<double> scale = incoming.px_per_degree;
  if (merged.px_per_degree && scale && merged.px_per_degree != scale) {
    throw Error("{}: px_per_degree is {}, which conflicts with {} in {}", incoming.path.string(), formatValue(*scale),
                formatValue(*merged.px_per_degree),
                getAoiFilePath(study_layout_.getStimuliDirectory() / name).string());
  }
  if (is_new || (!merged.px_per_degree && scale) || (merged.aois.empty() && !incoming.aois.empty()) ||
      (merged.extra_json.empty() && !incoming.extra_json.empty())) {
    changed_stimuli_.insert(name);
  }
  if (scale) merged.px_per_degree = scale;
  if (merged.aois.empty()) merged.aois = incoming.aois;
  if (merged.extra_json.empty()) merged.extra_json = incoming.extra_json;
  return merged;
}

Variables ImportTransaction::addSubjectVariables(const std::string& subject, const Variables& variables) {
  if (variables.empty()) return {};
  if (!subject_table_) subject_table_ = readSubjectTable(study_layout_);
  const std::string id = resolveSubjectId(subject);
  Variables conflicts;
  for (const auto& [name, value] : variables) {
    if (value.empty() || foldSubjectId(name).empty() || foldSubjectId(name) == "subject") continue;
    const std::string column = subject_table_->addVariable(name);
    const std::string stored_value = subject_table_->getVariables(id).getValue(column);
    if (stored_value.empty()) {
      subject_table_->setVariables(id, {{column, value}});
      is_subject_table_changed_ = true;
    } else if (stored_value != value) {
      conflicts[name] = value;
      addWarning(std::format(R"(subjects.csv retains "{}" as {} of subject {}, although the import has "{}")",
                             stored_value, column, id, value));
    }
  }
  return conflicts;
}

void ImportTransaction::addWithdrawals(const Withdrawals& withdrawals) {
  const Withdrawals previous = withdrawals_;
  withdrawals_.addAll(withdrawals);
  are_withdrawals_changed_ = are_withdrawals_changed_ || withdrawals_ != previous;
}

const SessionRecord* ImportTransaction::findSession(const std::string& uuid, const std::string& content_hash) const {
  if (const auto found = sessions_.find(uuid); found != sessions_.end()) return &found->second;
  const auto found = uuid_by_content_hash_.find(content_hash);
  return found == uuid_by_content_hash_.end() ? nullptr : &sessions_.at(found->second);
}

const SessionRecord* ImportTransaction::countExistingSession(const std::string& uuid) {
  const auto found = sessions_.find(uuid);
  if (found == sessions_.end()) return nullptr;
  for (const Presentation& presentation : found->second.getAllPresentations())
    countScanpath(found->second.header.subject, presentation.image, false);
  return &found->second;
}

Path ImportTransaction::addSession(SessionRecord session) {
  SessionHeader& header = session.header;
  const bool has_key = !header.subject_key.empty();
  const SubjectIdentity identity =
      has_key ? subjects_.resolveKey({header.subject, header.subject_key}) : subjects_.resolveId(header.subject);
  if (identity.id != header.subject) {
    addWarning(std::format(R"(subject "{}" is imported as "{}", because {})", header.subject, identity.id,
                           has_key ? "subjects are matched by their keys"
                                   : "ids are compared regardless of letter case, spaces and Unicode form"));
  }
  header.subject = identity.id;
  header.subject_key = identity.key;
  std::set<int>& sittings = sittings_by_subject_key_[identity.key];
  if (sittings.contains(header.sitting)) {
    header.sitting = *sittings.rbegin() + 1;
    if (!header.isScanpathImport())
      addWarning(std::format("subject {} now has {}", header.subject, formatCount(sittings.size() + 1, "session")));
  }
  sittings.insert(header.sitting);
  for (const Presentation& presentation : session.getAllPresentations())
    countScanpath(header.subject, presentation.image, true);
  return stageSession(std::move(session));
}

Path ImportTransaction::stageSession(SessionRecord session) {
  std::map<Path, std::vector<Presentation*>> presentations_by_image;
  for (Presentation& presentation :
       session.trials | std::views::transform(&TrialRecord::presentations) | std::views::join) {
    const auto stimulus = stimuli_.find(presentation.image);
    if (presentation.pixel_hash.empty() && stimulus != stimuli_.end() && !stimulus->second.is_missing &&
        stimulus->second.hash == presentation.image_hash)
      presentations_by_image[stimulus->second.path].push_back(&presentation);
  }
  parallelForEach(presentations_by_image, [](const auto& entry) {
    const std::string pixel_hash = computePixelHash(entry.first);
    for (Presentation* presentation : entry.second) presentation->pixel_hash = pixel_hash;
  });
  Path file = SessionFile::create(staging_layout_.getSessionsDirectory(), session);
  has_staged_sessions_ = true;
  indexSession(std::move(session));
  return file;
}

Path ImportTransaction::getStoredSessionPath(const std::string& uuid) const {
  return stored_paths_by_uuid_.contains(uuid) ? stored_paths_by_uuid_.lower_bound(uuid)->second : Path();
}

Path ImportTransaction::replaceSession(SessionRecord session) {
  const std::string uuid = session.header.uuid;
  const SessionHeader& stored = sessions_.at(uuid).header;
  session.header.subject_key = stored.subject_key;
  if (settings_ && stored.settings.screen == settings_->screen)
    corrected_study_screen_ = session.header.settings.screen;
  const Path file = stageSession(std::move(session));
  const auto [first, last] = stored_paths_by_uuid_.equal_range(uuid);
  for (const Path& stored_path : std::ranges::subrange(first, last) | std::views::values) {
    if (stored_path.filename() != file.filename()) staging_.scheduleRemoval(stored_path);
  }
  stored_paths_by_uuid_.erase(uuid);
  ++summary_.corrected_session_count;
  return file;
}

void ImportTransaction::countScanpath(const std::string& subject, const std::string& image, bool is_new) {
  counted_subjects_.insert(subject);
  counted_images_.insert(image);
  ++(is_new ? summary_.new_scanpath_count : summary_.existing_scanpath_count);
}

void ImportTransaction::addWarning(const std::string& text) {
  if (added_warnings_.insert(text).second) summary_.warnings.push_back(text);
}

// The first import copies its geometry to study.toml, from which later imports take their defaults.
void ImportTransaction::stageCorrectedStudyScreen() {
  if (!corrected_study_screen_ || corrected_study_screen_ == settings_->screen ||
      std::filesystem::exists(study_layout_.getTrialsPath()))
    return;
  const auto has_study_screen = [&](const SessionRecord& session) {
    return session.header.settings.screen == settings_->screen;
  };
  if (std::ranges::any_of(std::views::values(sessions_), has_study_screen)) {
    addWarning("study.toml retains the previous screen geometry, because other sessions have it");
    return;
  }
  settings_->screen = corrected_study_screen_;
  writeSettings(staging_layout_, *settings_);
  addWarning("corrected the screen geometry in study.toml");
}

std::size_t ImportTransaction::countUnscaledImages() const {
  std::set<std::string> unscaled_images;
  for (const SessionRecord& session : std::views::values(sessions_)) {
    if (!session.header.isScanpathImport()) continue;
    for (const Presentation& presentation : session.getAllPresentations()) {
      const auto image = stimuli_.find(presentation.image);
      if (image != stimuli_.end() && !image->second.px_per_degree && !presentation.px_per_degree)
        unscaled_images.insert(presentation.image);
    }
  }
  return unscaled_images.size();
}

ImportSummary ImportTransaction::commit(const Progress& progress) {
  if (counted_images_.empty() && (withdrawals_.getCount() == 0 || !settings_))
    throw Error("{}: not changed, because the input has no gaze", study_layout_.root.string());
  summary_.image_count = counted_images_.size();
  summary_.subject_count = counted_subjects_.size();
  summary_.unscaled_image_count = countUnscaledImages();
  if (!has_staged_sessions_ && changed_stimuli_.empty() && !is_subject_table_changed_ && !are_withdrawals_changed_)
    return summary_;

  std::filesystem::create_directories(staging_layout_.getStimuliDirectory());
  const auto stage_stimulus = [&](const std::string& name) {
    Stimulus stimulus = stimuli_.at(name);
    const Path staged_path = staging_layout_.getStimuliDirectory() / name;
    if (!std::filesystem::exists(study_layout_.getStimuliDirectory() / name)) copyStimulusImage(stimulus, staged_path);
    stimulus.path = staged_path;
    writeAoiFile(stimulus);
  };
  parallelForEach(changed_stimuli_, stage_stimulus, progress);
  stageCorrectedStudyScreen();
  if (is_subject_table_changed_) writeSubjectTable(staging_layout_, *subject_table_);
  if (are_withdrawals_changed_) writeWithdrawals(staging_layout_, withdrawals_);
  lock_.migrate();
  writeSessionKeys(study_layout_, subjects_.getIndex().getSubjects());
  staging_.commit();
  return summary_;
}

void copySamples(const Path& file, const ReadOptions& options, std::span<const SampleDestination> destinations,
                 const Progress& progress) {
  std::vector<SessionBatch> batches(destinations.size());
  std::size_t buffered_sample_count = 0;
  const auto flush_batches = [&] {
    for (const auto& [batch, destination] : std::views::zip(batches, destinations)) {
      if (!batch.empty())
        SessionFile(destination.session_path, SessionFile::Mode::BulkInsert).appendBatch(std::exchange(batch, {}));
    }
    buffered_sample_count = 0;
  };
  const SampleListener listener = [&](std::size_t recording_index, const TrackerSample& sample) {
    if (recording_index >= destinations.size()) throw Error("{}: the file changed during the import", file.string());
    const SampleDestination& destination = destinations[recording_index];
    if (destination.session_path.empty()) return;
    std::vector<TrackerSample>& samples = batches[recording_index].samples;
    samples.push_back(destination.converter.convertSample(sample));
    if (destination.observe_sample) destination.observe_sample(samples.back());
    if (++buffered_sample_count >= kImportBatchSampleCount) flush_batches();
  };
  if (const RecordingFile recording_file = readRecordingFile(file, options, listener, progress);
      !recording_file.rejection_reason.empty()) {
    throw Error("{}: {}", file.string(), recording_file.rejection_reason);
  }
  flush_batches();
}

}  // namespace gazewright::inline core
