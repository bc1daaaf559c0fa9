#include "core/storage/study_merge.h"

#include <algorithm>
#include <filesystem>
#include <format>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>

#include "core/storage/merge_context.h"
#include "core/storage/session_file.h"
#include "core/storage/study_files.h"
#include "core/storage/study_write_lock.h"
#include "core/storage/subject_table_file.h"

namespace gazewright::inline core {
namespace {

SessionRecord readSubjectSession(const SubjectSession& session) {
  return SessionFile(session.files.front(), SessionFile::Mode::Read).readSessionRecord();
}

// Returns a value that increases as a session is recorded or resumed.
auto getRecordingProgress(const SessionRecord& session) {
  return std::tuple(session.trials.size(), std::ranges::distance(session.getAllPresentations()),
                    !session.trials.empty() && session.trials.back().status != TrialStatus::Interrupted,
                    session.attempts.size());
}

// Returns whether neither copy of a session has a presentation that contradicts the other copy.
bool haveCommonHistory(const SessionRecord& a, const SessionRecord& b) {
  for (const auto& [trial_a, trial_b] : std::views::zip(a.trials, b.trials)) {
    for (const auto& [presentation_a, presentation_b] : std::views::zip(trial_a.presentations, trial_b.presentations)) {
      if (presentation_a.onset_ms != presentation_b.onset_ms) return false;
    }
  }
  return true;
}

bool haveCommonSitting(const Subject& a, const Subject& b) {
  return std::ranges::any_of(a.sessions, [&](const SubjectSession& session) {
    return std::ranges::contains(b.sessions, session.sitting, &SubjectSession::sitting);
  });
}

class StudyMerger {
 public:
  StudyMerger(const StudyLayout& study, const StudyLayout& other)
      : lock_(study, StudyWriteLock::Migration::Deferred),
        staging_(study.root),
        context_{study, other, {staging_.getPath()}},
        index_(study),
        other_index_(other) {}

  MergeSummary merge(const Progress& progress) {
    mergeWithdrawals();
    for (const Subject& incoming : other_index_.getSubjects()) mergeSubject(incoming);
    assignSubjectLabels(subjects_);
    const SubjectTable table = mergeSubjectTables();
    mergeExclusionRules(context_);
    mergeStimuli(context_, images_, progress.makeSubrange(0, 0.3));
    requireNoConflicts();

    MergeSummary& summary = context_.summary;
    summary.session_count = copies_.size();
    if (copies_.empty() && deleted_subjects_.empty() && summary.correction_count == 0 &&
        withdrawals_ == readWithdrawals(context_.study) && table == readSubjectTable(context_.study)) {
      return summary;
    }
    std::filesystem::create_directories(context_.staged.getSessionsDirectory());
    parallelForEach(copies_, [&](const SessionCopy& copy) { copySession(copy); }, progress.makeSubrange(0.3, 1));
    summary.deletion = stageSubjectDeletion(context_.study, index_, deleted_subjects_, images_, staging_);
    stageSubjectFiles(context_.study, subjects_, table, withdrawals_, staging_);
    lock_.migrate();
    mergePixelHashes(context_, images_without_pixel_hash_);
    staging_.commit();
    return summary;
  }

 private:
  struct SessionCopy {
    Path source;
    std::string stem;              // Of the file in the study.
    std::vector<Path> eye_videos;  // Beside `source`.
  };

  void mergeWithdrawals() {
    withdrawals_ = readWithdrawals(context_.study);
    const Withdrawals other_withdrawals = readWithdrawals(context_.other);
    if (withdrawals_.unidentified_count != other_withdrawals.unidentified_count) {
      context_.summary.warnings.push_back(std::format(
          "format version 1 counted {} in this study and {} in the other, without recording who withdrew; if the "
          "merged "
          "study has those subjects, forget them again",
          formatCount(withdrawals_.unidentified_count, "withdrawal"), other_withdrawals.unidentified_count));
    }
    withdrawals_.addAll(other_withdrawals);
    // Either study may have further sessions of a subject who withdrew from the other.
    for (const SubjectIndex* index : {&other_index_, &index_, &other_index_}) {
      for (const Subject& subject : index->getSubjects()) {
        if (withdrawals_.containsSubject(subject.identifiers)) withdrawals_.addSubject(subject.identifiers);
      }
    }
    for (const Subject& subject : index_.getSubjects()) {
      if (withdrawals_.containsSubject(subject.identifiers)) {
        deleted_subjects_.push_back(&subject);
        session_locks_.emplace_back(context_.study, subject.identity.id, std::nullopt);
      } else {
        subjects_.push_back(subject);
      }
    }
  }

  // Returns the element of `subjects_` that is the person `incoming`, which is added without sessions if there is none.
  Subject& findOrAddSubject(const Subject& incoming) {
    auto match = std::ranges::find_if(
        subjects_, [&](const Subject& subject) { return subject.identifiers.intersects(incoming.identifiers); });
    if (match != subjects_.end()) return *match;
    // As within one study, different sittings under one id are one person's.
    const std::vector<const Subject*> same_id_subjects = index_.findAllById(incoming.identity.id);
    if (!incoming.has_shared_id && same_id_subjects.size() == 1 &&
        !haveCommonSitting(*same_id_subjects.front(), incoming))
      match = std::ranges::find(subjects_, same_id_subjects.front()->identity, &Subject::identity);
    return match != subjects_.end() ? *match : subjects_.emplace_back(Subject{.identity = incoming.identity});
  }

  void mergeSubject(const Subject& incoming) {
    if (withdrawals_.containsSubject(incoming.identifiers)) {
      context_.summary.withdrawn_session_count += incoming.sessions.size();
      return;
    }
    Subject& subject = findOrAddSubject(incoming);
    for (const SubjectSession& session : incoming.sessions) {
      const std::string name = std::format("subject {}, sitting {}", incoming.label, session.sitting);
      SessionRecord record;
      try {
        record = readSubjectSession(session);
      } catch (const Error& error) {
        context_.summary.warnings.push_back(std::format("{} (this session is skipped)", error.what()));
        continue;
      }
      const std::string uuid = mergeSession(subject, session, record, name);
      mergeSessionCorrections(context_, uuid, session.uuid, name);
    }
    if (subject.sessions.empty()) {
      subjects_.pop_back();
      return;
    }
    std::ranges::sort(subject.sessions, {},
                      [](const SubjectSession& session) { return std::tie(session.sitting, session.uuid); });
    subject.identifiers.addAll(incoming.identifiers);
    merged_keys_[incoming.identity.key] = subject.identity.key;
  }

  // Returns the UUID that the recording has in the study.
  std::string mergeSession(Subject& subject, const SubjectSession& incoming, const SessionRecord& record,
                           const std::string& name) {
    const std::string& content_hash = record.header.content_hash;
    const bool has_content = subject.identifiers.content_hashes.contains(content_hash);
    for (const SubjectSession& session : subject.sessions) {
      if (session.is_corrupt || (session.uuid != incoming.uuid && !has_content)) continue;
      const SessionRecord existing = readSubjectSession(session);
      if (session.uuid != incoming.uuid && existing.header.content_hash != content_hash) continue;
      if (existing.header.settings.screen != record.header.settings.screen) {
        context_.conflicts.push_back(name + ": the two studies have different screen geometries for this recording");
      } else if (!haveCommonHistory(existing, record)) {
        context_.conflicts.push_back(name + ": the two studies have different trials for this recording");
      } else if (session.uuid == incoming.uuid && getRecordingProgress(record) > getRecordingProgress(existing)) {
        session_locks_.emplace_back(context_.study, subject.identity.id, session.sitting);
        for (const char* suffix : {"-wal", "-shm", "-journal"})
          staging_.scheduleRemoval(session.files.front().string() + suffix);
        scheduleCopy(incoming, record, session.files.front().stem());
      }
      return session.uuid;
    }
    const std::string stem = findUnusedName(incoming.files.front().stem(), "-", [&](const std::string& candidate) {
      return !std::filesystem::exists(context_.study.getSessionsDirectory() / (candidate + ".sqlite"));
    });
    scheduleCopy(incoming, record, stem);
    subject.sessions.push_back(incoming);
    return incoming.uuid;
  }

  void scheduleCopy(const SubjectSession& incoming, const SessionRecord& record, const std::string& stem) {
    SessionCopy& copy = copies_.emplace_back(incoming.files.front(), stem);
    const std::string prefix = copy.source.stem().string() + '.';
    if (record.header.isNativeRecording()) {
      for (const Path& file : std::filesystem::directory_iterator(copy.source.parent_path())) {
        const std::string file_name = file.filename();
        if (file_name.starts_with(prefix) && !file_name.contains(".sqlite")) copy.eye_videos.push_back(file);
      }
    }
    for (const std::string& image : record.header.listPlannedImages()) images_.insert(Path(image).filename());
    for (const Presentation& presentation : record.getAllPresentations()) {
      for (const std::string& image : presentation.listImages()) images_.insert(Path(image).filename());
      if (presentation.pixel_hash.empty() && !presentation.image.empty())
        images_without_pixel_hash_.insert(Path(presentation.image).filename());
    }
  }

  void copySession(const SessionCopy& copy) const {
    const Path directory = context_.staged.getSessionsDirectory();
    SessionFile(copy.source, SessionFile::Mode::Read).copyTo(directory / (copy.stem + ".sqlite"));
    for (const Path& video : copy.eye_videos) {
      const std::string suffix = video.filename().string().substr(copy.source.stem().string().size());
      std::filesystem::copy_file(video, directory / (copy.stem + suffix));
    }
  }

  SubjectTable mergeSubjectTables() {
    std::map<std::string, std::string> labels;
    for (const Subject& subject : subjects_) labels[subject.identity.key] = subject.label;
    std::map<std::string, std::string> other_labels;
    for (const auto& [other_key, key] : merged_keys_) other_labels[other_key] = labels.at(key);
    SubjectTable table = relabelSubjectRows(readSubjectTable(context_.study), index_, labels);
    const SubjectTable other_table = relabelSubjectRows(readSubjectTable(context_.other), other_index_, other_labels);
    for (const std::string& name : other_table.getVariableNames()) table.addVariable(name);
    for (const SubjectRow& row : other_table.getRows()) {
      Variables added;
      for (const auto& [name, other_value] : row.variables) {
        const std::string column = table.addVariable(name);
        const std::string& value = table.getVariables(row.subject).getValue(column);
        if (other_value.empty() || other_value == value) continue;
        if (!value.empty()) {
          context_.conflicts.push_back(std::format("subject {}: {} is \"{}\", but \"{}\" in the other study",
                                                   row.subject, name, value, other_value));
        }
        added[column] = other_value;
      }
      if (!added.empty() || !table.findRow(row.subject)) table.setVariables(row.subject, added);
    }
    return table;
  }

  void requireNoConflicts() const {
    constexpr std::size_t kMaxListedCount = 20;
    if (context_.conflicts.empty()) return;
    throw Error("{}: cannot merge {} because of {}; change either study so that they agree:\n  {}",
                context_.study.root.string(), context_.other.root.string(),
                formatCount(context_.conflicts.size(), "conflict"),
                joinText(context_.conflicts | std::views::take(kMaxListedCount), "\n  "));
  }

  StudyWriteLock lock_;
  StagingDirectory staging_;
  MergeContext context_;
  SubjectIndex index_;
  SubjectIndex other_index_;
  Withdrawals withdrawals_;
  std::vector<SessionLock> session_locks_;
  std::vector<Subject> subjects_;                   // After the merge.
  std::vector<const Subject*> deleted_subjects_;    // Elements of `index_`.
  std::map<std::string, std::string> merged_keys_;  // From a key in `other_index_` to one in `subjects_`.
  std::vector<SessionCopy> copies_;
  std::set<std::string> images_;  // Those of `copies_`.
  std::set<std::string> images_without_pixel_hash_;
};

}  // namespace

std::string MergeSummary::formatSummary() const {
  std::string text = std::format("added {}, {} and {}", formatCount(session_count, "session"),
                                 formatCount(stimulus_count, "image"), formatCount(correction_count, "correction"));
  if (withdrawn_session_count > 0)
    text += std::format("; skipped {} of withdrawn subjects", formatCount(withdrawn_session_count, "session"));
  if (deletion.session_count > 0)
    text += "; for subjects who withdrew from the other study, " + deletion.formatSummary();
  return text;
}

MergeSummary mergeStudies(const StudyLayout& study, const StudyLayout& other, const Progress& progress) {
  for (const StudyLayout* layout : {&study, &other}) {
    rollBackInterruptedCommits(layout->root);
    (void)readSettings(*layout);  // Rejects a directory that is not a study of a supported version.
  }
  if (std::filesystem::equivalent(study.root, other.root))
    throw Error("{}: a study cannot be merged with itself", study.root.string());
  return StudyMerger(study, other).merge(progress);
}

}  // namespace gazewright::inline core
