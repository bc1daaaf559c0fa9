#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <format>
#include <string>
#include <vector>

#include "core/storage/session_file.h"
#include "core/storage/subject_table_file.h"
#include "core/storage/subjects.h"
#include "tests/support/files.h"
#include "tests/support/short_study.h"

namespace gazewright::inline core {

// Two copies of a study without sessions.
class StudyCopiesTest : public testing::Test {
 protected:
  StudyCopiesTest() { copyStudyToOther(); }

  void copyStudyToOther() const {
    std::filesystem::remove_all(other.root);
    std::filesystem::copy(study.root, other.root, std::filesystem::copy_options::recursive);
  }

  // Returns a session that plans two trials of `image`, and has completed the first.
  static SessionRecord makeSession(const StudyLayout& layout, const SubjectIdentity& identity, int sitting,
                                   const std::string& image = "1a.png") {
    SessionRecord session{makeSessionHeader(identity.id, sitting, {SourceKind::Virtual})};
    session.header.subject_key = identity.key;
    session.header.settings = readSettings(layout);
    session.header.plan = {{.number = 1, .scene_a = image}, {.number = 2, .scene_a = image}};
    session.trials.push_back({.number = 1, .status = TrialStatus::Complete});
    return session;
  }

  // Adds a session as a run does, and returns its UUID.
  static std::string addSession(const StudyLayout& layout, const std::string& id, int sitting = 1,
                                const std::string& image = "1a.png") {
    const SessionRecord session = makeSession(layout, SubjectIndex(layout).resolveIdentity(id), sitting, image);
    SessionFile::create(layout.getSessionsDirectory(), session);
    return session.header.uuid;
  }

  void copySessionsFromOther() const {
    std::filesystem::copy(other.getSessionsDirectory(), study.getSessionsDirectory(),
                          std::filesystem::copy_options::skip_existing | std::filesystem::copy_options::recursive);
  }

  // Returns "SUBJECT/SITTING" for each session of `study`.
  [[nodiscard]] std::vector<std::string> loadSessionLabels() const {
    std::vector<std::string> labels;
    for (const Session& session : loadStudy(study.root).sessions)
      labels.push_back(std::format("{}/{}", session.record.header.subject, session.record.header.sitting));
    return labels;
  }

  static std::string makeUniqueId(const std::string& id, const std::string& uuid) {
    return id + '.' + uuid.substr(0, 8);
  }

  TemporaryDirectory temporary_directory;
  StudyLayout study = writeShortStudy(temporary_directory / "study", {.trial_count = 1, .image_px = {120, 90}});
  StudyLayout other{temporary_directory / "other"};
};

}  // namespace gazewright::inline core
