#include "core/storage/subject_deletion.h"

#include <QRegularExpression>
#include <algorithm>
#include <filesystem>
#include <format>
#include <ranges>
#include <utility>

#include "core/storage/session_file.h"
#include "core/storage/stimulus_file.h"
#include "core/storage/study_files.h"
#include "core/storage/study_write_lock.h"
#include "core/storage/subject_table_file.h"

namespace gazewright::inline core {
namespace {

void scheduleRemovalByPrefix(StagingDirectory& staging, const Path& directory, const std::string& prefix) {
  if (!std::filesystem::exists(directory)) return;
  for (const Path& file : std::filesystem::directory_iterator(directory)) {
    if (file.filename().string().starts_with(prefix)) staging.scheduleRemoval(file);
  }
}

// Returns no names for a corrupt session.
std::set<std::string> listSessionImages(const SubjectSession& session) {
  std::set<std::string> images;
  try {
    const SessionRecord record = SessionFile(session.files.front(), SessionFile::Mode::Read).readSessionRecord();
    images = record.header.listPlannedImages();
    for (const Presentation& presentation : record.getAllPresentations())
      images.insert_range(presentation.listImages());
  } catch (const Error&) {
    return {};
  }
  return images;
}

// An import names the images that it renders after the trial's label, which may contain the subject's id.
bool isDisposableImage(const std::string& name, const std::string& subject_id) {
  static const QRegularExpression name_pattern(R"(^[^/]*-(blank|screen)(-\d+)?\.png$)");
  const QString kind = name_pattern.match(QString::fromStdString(name)).captured(1);
  return kind == "blank" || (kind == "screen" && foldSubjectId(name).contains(foldSubjectId(subject_id)));
}

void stageImageRemovals(const StudyLayout& study, const SubjectIndex& index,
                        std::span<const Subject* const> deleted_subjects, std::set<std::string> retained_images,
                        StagingDirectory& staging) {
  std::set<std::string> candidates;
  for (const Subject* subject : deleted_subjects) {
    for (const SubjectSession& session : subject->sessions) {
      for (const std::string& image : listSessionImages(session)) {
        if (isDisposableImage(image, subject->identity.id)) candidates.insert(image);
      }
    }
  }
  if (candidates.empty()) return;
  const std::vector<ScreenSpec> screens = readSettings(study).protocol.getScreens();
  for (const Trial& trial : readTrials(study)) retained_images.insert_range(trial.getImages(screens));
  for (const Subject& subject : index.getSubjects()) {
    if (std::ranges::contains(deleted_subjects, &subject)) continue;
    for (const SubjectSession& session : subject.sessions) retained_images.merge(listSessionImages(session));
  }
  for (const std::string& image : candidates) {
    if (retained_images.contains(image)) continue;
    staging.scheduleRemoval(study.getStimuliDirectory() / image);
    staging.scheduleRemoval(getAoiFilePath(study.getStimuliDirectory() / image));
  }
}

// Returns nullptr if no session has the id. Unlike SubjectIndex::findById, never chooses between subjects by spelling.
const Subject* findSubjectToDelete(const StudyLayout& study, const SubjectIndex& index, const std::string& id) {
  if (const std::vector<const Subject*> same_id_subjects = index.findAllById(id); same_id_subjects.size() > 1) {
    throw Error("{}: {} subjects have the id {}; specify {}", study.root.string(), same_id_subjects.size(), id,
                joinText(same_id_subjects | std::views::transform(&Subject::label), " or "));
  }
  return index.findById(id);
}

}  // namespace

std::string SubjectDeletion::formatSummary() const {
  std::string text = "deleted " + formatCount(session_count, "session");
  if (!model_files.empty()) {
    text += std::format(", and the weights that may have been fitted to the deleted data ({}); fit those models again",
                        joinText(model_files, ", "));
  }
  if (!same_id_subjects.empty())
    text += "; other subjects with the same id remain: " + joinText(same_id_subjects, ", ");
  return text + "; previous exports and copies of the study still contain the data";
}

std::vector<std::string> listFittedModelFiles(const StudyLayout& study) {
  std::vector<std::string> names{"com.weights", "combination.json", "learned.json"};
  std::erase_if(names,
                [&](const std::string& name) { return !std::filesystem::exists(study.getModelsDirectory() / name); });
  return names;
}

SubjectDeletion stageSubjectDeletion(const StudyLayout& study, const SubjectIndex& index,
                                     std::span<const Subject* const> deleted_subjects,
                                     std::set<std::string> retained_images, StagingDirectory& staging) {
  SubjectDeletion deletion;
  if (deleted_subjects.empty()) return deletion;
  for (const Subject* subject : deleted_subjects) {
    deletion.session_count += subject->sessions.size();
    for (const SubjectSession& session : subject->sessions) {
      scheduleRemovalByPrefix(staging, study.getCorrectionsDirectory(), toLowerCase(session.uuid));
      // The names of SQLite's auxiliary files and of the eye video start with the session file's stem.
      for (const Path& file : session.files)
        scheduleRemovalByPrefix(staging, study.getSessionsDirectory(), file.stem().string() + '.');
      // A run that was killed under format version 1 left a lock file.
      staging.scheduleRemoval(study.root /
                              std::format(".{}.lock", makeSessionStem(subject->identity.id, session.sitting)));
    }
    for (const Subject* other : index.findAllById(subject->identity.id)) {
      if (!std::ranges::contains(deleted_subjects, other)) deletion.same_id_subjects.push_back(other->getUniqueId());
    }
  }
  stageImageRemovals(study, index, deleted_subjects, std::move(retained_images), staging);
  deletion.model_files = listFittedModelFiles(study);
  for (const std::string& name : deletion.model_files) staging.scheduleRemoval(study.getModelsDirectory() / name);
  return deletion;
}

SubjectTable relabelSubjectRows(const SubjectTable& table, const SubjectIndex& index,
                                const std::map<std::string, std::string>& new_labels) {
  SubjectTable relabelled;
  for (const std::string& name : table.getVariableNames()) relabelled.addVariable(name);
  for (const SubjectRow& row : table.getRows()) {
    std::vector<const Subject*> subjects = index.findAllById(row.subject);
    if (subjects.empty()) {
      if (const Subject* subject = index.findById(row.subject)) subjects.push_back(subject);
    }
    // A row with the common id of several subjects may describe any of them.
    if (!std::ranges::all_of(subjects,
                             [&](const Subject* subject) { return new_labels.contains(subject->identity.key); }))
      continue;
    const std::string& label = subjects.size() == 1 ? new_labels.at(subjects.front()->identity.key) : row.subject;
    relabelled.setVariables(foldSubjectId(label) == foldSubjectId(row.subject) ? row.subject : label, row.variables);
  }
  return relabelled;
}

void stageSubjectFiles(const StudyLayout& study, std::span<const Subject> subjects, const SubjectTable& table,
                       const Withdrawals& withdrawals, StagingDirectory& staging) {
  const StudyLayout staged{staging.getPath()};
  if (!writeSessionKeys(staged, subjects)) staging.scheduleRemoval(getSessionKeysPath(study));
  if (withdrawals != readWithdrawals(study)) writeWithdrawals(staged, withdrawals);
  if (table == readSubjectTable(study)) return;
  writeSubjectTable(staged, table);
  if (!std::filesystem::exists(staged.getSubjectsPath())) staging.scheduleRemoval(study.getSubjectsPath());
}

SubjectDeletion deleteSubjectData(const StudyLayout& study, const std::string& subject) {
  (void)readSettings(study);  // Rejects a directory that is not a study of a supported version.
  const StudyWriteLock lock(study, StudyWriteLock::Migration::Deferred);
  const SessionLock session_lock(study, subject, std::nullopt);
  const SubjectIndex index(study);
  const Subject* deleted_subject = findSubjectToDelete(study, index, subject);
  SubjectTable table = readSubjectTable(study);
  if (!deleted_subject) {
    if (!table.removeSubject(subject)) throw Error("{}: there is no subject {}", study.root.string(), subject);
    lock.migrate();
    writeSubjectTable(study, table);
    return {};
  }

  Withdrawals withdrawals = readWithdrawals(study);
  withdrawals.addSubject(deleted_subject->identifiers);
  std::vector<Subject> remaining_subjects = index.getSubjects();
  std::erase_if(remaining_subjects, [&](const Subject& other) { return other.identity == deleted_subject->identity; });
  assignSubjectLabels(remaining_subjects);
  std::map<std::string, std::string> new_labels;
  for (const Subject& other : remaining_subjects) new_labels[other.identity.key] = other.label;

  StagingDirectory staging(study.root);
  SubjectDeletion deletion = stageSubjectDeletion(study, index, {&deleted_subject, 1}, {}, staging);
  stageSubjectFiles(study, remaining_subjects, relabelSubjectRows(table, index, new_labels), withdrawals, staging);
  lock.migrate();
  staging.commit();
  return deletion;
}

}  // namespace gazewright::inline core
