#include <gmock/gmock.h>

#include <filesystem>
#include <thread>

#include "core/storage/study_write_lock.h"
#include "experiment/runner/run.h"
#include "tests/experiment/scripted_rig.h"
#include "tests/support/files.h"
#include "tests/support/short_study.h"

namespace gazewright::experiment {
namespace {

class RunIdentityTest : public testing::Test {
 protected:
  [[nodiscard]] RunRequest makeRequest(const std::string& subject, int sitting = 1) const {
    return {.study = study.root, .subject = subject, .sitting = sitting, .source = "mouse"};
  }

  static SessionHeader recordSession(experiment::Run&& run, const RunObserver& observer = {}) {
    ScriptedRig rig;
    return SessionFile(run.executeOnDisplay(rig, observer).session_path, SessionFile::Mode::Read).readHeader();
  }

  TemporaryDirectory temporary_directory;
  StudyLayout study = writeShortStudy(temporary_directory / "study", {.trial_count = 1});
};

TEST_F(RunIdentityTest, SpellingsOfOneIdShareSubjectAndKey) {
  const SessionHeader first = recordSession(experiment::Run(makeRequest("Zoë 7")));
  EXPECT_ERROR(experiment::Run(makeRequest("zoe\u03087")), "already recorded");
  const SessionHeader second = recordSession(experiment::Run(makeRequest("ZOË7", 2)));
  EXPECT_EQ(second.subject, "Zoë 7");
  EXPECT_EQ(first.subject_key.size(), 32);
  EXPECT_EQ(second.subject_key, first.subject_key);
  EXPECT_NE(recordSession(experiment::Run(makeRequest("Zoe 7"))).subject_key, first.subject_key);
}

TEST_F(RunIdentityTest, ConcurrentlyPreparedSittingsShareKey) {
  experiment::Run first(makeRequest("s1", 1));
  experiment::Run second(makeRequest("s1", 2));
  const SessionHeader first_header = recordSession(std::move(first));
  EXPECT_EQ(recordSession(std::move(second)).subject_key, first_header.subject_key);
}

TEST_F(RunIdentityTest, ReleasesWriteLockDuringTrials) {
  int lock_count = 0;
  recordSession(experiment::Run(makeRequest("s1")), [&](const RunStatus& status) {
    // Deadlocks if the run holds the lock.
    if (status.screen.image && lock_count++ == 0) std::jthread([&] { const StudyWriteLock lock(study); }).join();
  });
  EXPECT_GT(lock_count, 0);
}

TEST_F(RunIdentityTest, RejectsViewingDistanceInCentimetres) {
  RunRequest request = makeRequest("s1");
  request.screen = ScreenGeometry{.distance_mm = 60};
  EXPECT_ERROR(experiment::Run(request), "distance_mm");
}

}  // namespace
}  // namespace gazewright::experiment
