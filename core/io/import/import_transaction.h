#pragma once

#include <functional>
#include <map>
#include <set>

#include "core/io/import/import.h"
#include "core/io/import/subject_resolver.h"
#include "core/storage/study_write_lock.h"
#include "core/storage/withdrawals.h"
#include "core/study/session.h"
#include "core/study/stimulus.h"
#include "core/study/study_layout.h"
#include "core/study/subject_table.h"

namespace gazewright::inline core {

inline constexpr std::size_t kImportBatchSampleCount = 100'000;  // Per write to a session file.

// Returns whether both images are readable and have the same pixels.
[[nodiscard]] bool hasSamePixels(const Stimulus& a, const Stimulus& b);

// Stages additions to a study, whose directory is unchanged until commit(). Holds the StudyWriteLock for its lifetime.
class ImportTransaction {
 public:
  // `directory` must contain a study, or be empty or absent.
  explicit ImportTransaction(const Path& directory);

  [[nodiscard]] const StudyLayout& getStudyLayout() const { return study_layout_; }
  [[nodiscard]] const StudyLayout& getStagingLayout() const { return staging_layout_; }
  // Returns nullopt for a new study until initializeSettings() is called.
  [[nodiscard]] const std::optional<StudySettings>& getSettings() const { return settings_; }
  // Stores `settings` and returns true, unless the study already has settings.
  bool initializeSettings(const StudySettings& settings);

  // Returns nullptr if the study has no image called `name`.
  [[nodiscard]] const Stimulus* findStimulus(const std::string& name);
  // Returns whether an image called `name` would have the same AOI file as another image.
  [[nodiscard]] bool hasAoiFileConflict(const std::string& name) const;
  // Adds `incoming` as `name`, or fills in the values that the existing stimulus lacks, and returns the result.
  // Never overwrites values; throws Error if the pixels or the scale differ. `incoming.path` must exist until commit().
  const Stimulus& mergeStimulus(const Stimulus& incoming, const std::string& name);

  // Returns the study's spelling of the subject id `id`, or `id` for a new subject.
  [[nodiscard]] std::string resolveSubjectId(const std::string& id) { return subjects_.resolveId(id).id; }
  // Adds `variables` to subjects.csv. A different value that the study already has is retained, with a warning.
  // Returns the variables that conflict in this way.
  Variables addSubjectVariables(const std::string& subject, const Variables& variables);
  [[nodiscard]] bool hasStoredSubject(const std::string& id) const {
    return subjects_.getIndex().findById(id) != nullptr;
  }
  // Returns whether the key, UUID or content hash of `header` is that of a withdrawn subject.
  [[nodiscard]] bool isWithdrawn(const SessionHeader& header) const { return withdrawals_.containsSession(header); }
  void addWithdrawals(const Withdrawals& withdrawals);

  // Returns the session with `uuid`, or else the one with `content_hash`, or nullptr.
  [[nodiscard]] const SessionRecord* findSession(const std::string& uuid, const std::string& content_hash = {}) const;
  // Counts the scanpaths of the session with `uuid` as existing and returns it, or returns nullptr if there is none.
  const SessionRecord* countExistingSession(const std::string& uuid);
  // Returns the stored and staged sessions by UUID, with resolved subject ids and keys, and without messages.
  [[nodiscard]] const std::map<std::string, SessionRecord>& getSessions() const { return sessions_; }
  // Stages `session` and returns its path. Assigns its subject as SubjectResolver does, and the next sitting number if
  // the subject already has this one. Sets each empty `pixel_hash` whose `image_hash` is that of a merged stimulus.
  Path addSession(SessionRecord session);
  // Returns the file of the session with `uuid`, or an empty path if this transaction staged the session.
  [[nodiscard]] Path getStoredSessionPath(const std::string& uuid) const;
  // Stages `session`, without samples, to replace the stored session with its UUID, and returns the staged path.
  Path replaceSession(SessionRecord session);

  // Counts a scanpath in the ImportSummary.
  void countScanpath(const std::string& subject, const std::string& image, bool is_new);
  void addWarning(const std::string& text);
  void addColumnReport(const std::string& text) { summary_.column_reports.push_back(text); }

  // Throws Error if there was no scanpath to import. Changes no file, and does not migrate the study, if nothing is
  // new.
  ImportSummary commit(const Progress& progress);

 private:
  void loadSessions();
  Path stageSession(SessionRecord session);
  void indexSession(SessionRecord session);
  void stageCorrectedStudyScreen();
  [[nodiscard]] std::size_t countUnscaledImages() const;

  StudyLayout study_layout_;
  StudyWriteLock lock_;
  std::optional<StudySettings> settings_;
  StagingDirectory staging_;
  StudyLayout staging_layout_;
  std::map<std::string, Stimulus> stimuli_;
  std::map<Path, std::string> image_by_aoi_file_;
  std::set<std::string> changed_stimuli_;
  std::map<std::string, SessionRecord> sessions_;  // By UUID.
  std::map<std::string, std::string> uuid_by_content_hash_;
  std::multimap<std::string, Path> stored_paths_by_uuid_;
  std::map<std::string, std::set<int>> sittings_by_subject_key_;
  bool has_staged_sessions_ = false;
  SubjectResolver subjects_;
  std::optional<SubjectTable> subject_table_;  // Read on first use.
  bool is_subject_table_changed_ = false;
  Withdrawals withdrawals_;
  bool are_withdrawals_changed_ = false;
  std::optional<ScreenGeometry> corrected_study_screen_;  // Of a replaced session that had the study's geometry.
  std::set<std::string> counted_subjects_;
  std::set<std::string> counted_images_;
  std::set<std::string> added_warnings_;
  ImportSummary summary_;
};

// Importers for the three source types. On failure, each throws an Error with the path and the cause.
void importDataset(ImportTransaction& transaction, const Path& source, const ImportOptions& options,
                   const Progress& progress);
void importNativeBids(ImportTransaction& transaction, const Path& directory, const Progress& progress);
// `temporary_directory` receives the rendered screen images, and must exist until commit().
void importRecordings(ImportTransaction& transaction, std::span<const Path> files, const ImportOptions& options,
                      const Path& temporary_directory, const Progress& progress);

// copySamples re-reads `file`, and streams the samples of recording i to `destinations[i].session_path`, if not empty.
struct SampleDestination {
  Path session_path;
  SampleConverter converter;
  std::function<void(const TrackerSample&)> observe_sample;  // Optional; called with each converted sample.
};
void copySamples(const Path& file, const ReadOptions& options, std::span<const SampleDestination> destinations,
                 const Progress& progress);

}  // namespace gazewright::inline core
