#include <gmock/gmock.h>

#include <format>

#include "core/base/random.h"
#include "core/storage/session_writer.h"
#include "core/storage/settings_codec.h"
#include "core/storage/subjects.h"
#include "tests/support/file_size_limit.h"
#include "tests/support/files.h"
#include "tests/support/short_study.h"

namespace gazewright::inline core {
namespace {

using testing::HasSubstr;

TEST(StreamAtomically, PreservesOldFileOnFailure) {
  const TemporaryDirectory temporary_directory;
  const Path file = temporary_directory / "table.csv";
  streamAtomically(file, [](const ByteSink& write) {
    write("a,");
    write("b");
  });
  const auto write_and_throw = [](const ByteSink& write) {
    write("half");
    throw Error("write aborted");
  };
  EXPECT_ERROR(streamAtomically(file, write_and_throw), "write aborted");
  EXPECT_EQ(readBytes(file), "a,b");
}

TEST(Settings, RoundTripThroughToml) {
  Random random(1);
  for (int i = 0; i < 50; ++i) {
    StudySettings settings{.screen = ScreenGeometry{.distance_mm = random.sampleUniform(300, 900)}};
    settings.protocol.search_ms = random.sampleLogUniform(50, 1e6);
    settings.protocol.instructions.clear();
    for (int n = 0; n < 20; ++n) {
      settings.protocol.instructions +=
          std::array{"\"", "'", "\\", "\n", "#", "é", " ", "[a]"}.at(random.sampleIndex(8));
    }
    if (random.sampleBernoulli(0.5)) settings.camera.exposure_ms = random.sampleUniform(1, 10);
    const StudySettings parsed = parseSettings(toToml(settings), "test");
    EXPECT_EQ(parsed.screen, settings.screen);
    EXPECT_EQ(parsed.camera, settings.camera);
    EXPECT_EQ(parsed.protocol.search_ms, settings.protocol.search_ms);
    EXPECT_EQ(parsed.protocol.instructions, settings.protocol.instructions);
  }
}

TEST(Settings, ErrorIncludesLineAndCause) {
  const auto parse_settings = [](const char* text) {
    return parseSettings(std::format("format_version = 1\n{}", text), "s");
  };
  EXPECT_ERROR(parse_settings("[protocol]\nmemorise_ms = 3"), "s, line 3: unknown setting memorise_ms");
  EXPECT_ERROR(parse_settings("[protocol]\nshuffle = 1"), "s, line 3: shuffle must be true or false");
  EXPECT_ERROR(parse_settings("[protocol]\nmemorize_ms = 15"), "milliseconds");
  EXPECT_ERROR(parse_settings("[screen]\nwidth_px = 800"), "is missing");
}

TEST(Settings, UpgradeChangesOnlyTheVersion) {
  EXPECT_EQ(upgradeFormatVersion("# é = 1\r\n  Format_Version\t= 1# 1\r\n[protocol]\nbreak_every = 1", "s"),
            "# é = 1\r\n  Format_Version\t= 2# 1\r\n[protocol]\nbreak_every = 1");
  EXPECT_ERROR(upgradeFormatVersion("format_version = 3", "s"), "needs a newer Gazewright");
}

class Storage : public testing::Test {
 protected:
  [[nodiscard]] Path createSession(const std::string& subject) const {
    SessionRecord record{makeSessionHeader(subject, 1, {SourceKind::Mouse})};
    record.header.settings = readSettings(study);
    return SessionFile::create(study.getSessionsDirectory(), record);
  }

  TemporaryDirectory temporary_directory;
  StudyLayout study = writeShortStudy(temporary_directory / "study");
};

TEST_F(Storage, SamplesRoundTripInSingleFile) {
  const Path path = createSession("s1");
  std::vector<GazeSample> gaze(1000);
  std::vector<FrameFeatures> eyes(gaze.size());
  {
    SessionWriter writer(path);
    Random random(1);
    const auto sample_point = [&] { return Point{random.sampleNormal(0, 999), random.sampleNormal(0, 999)}; };
    for (std::size_t i = 0; i < gaze.size(); ++i) {
      gaze[i].time_ms = 1e7 + 2.5 * double(i);
      if (random.sampleBernoulli(0.8)) gaze[i].position_px = sample_point();
      if (random.sampleBernoulli(0.8)) eyes[i].first = {Ellipse{sample_point(), 30, 20, 10}, random.sampleUniform()};
      for (std::size_t n = random.sampleIndex(5); n > 0; --n) eyes[i].first.glints.push_back(sample_point());
      writer.add(gaze[i], eyes[i]);
      if (random.sampleBernoulli(0.01)) (void)writer.flushToDisk();
    }
  }
  const SessionFile file(path, SessionFile::Mode::Read);
  EXPECT_TRUE(std::ranges::equal(file.readGaze(), gaze, [](const GazeSample& a, const GazeSample& b) {
    return a.time_ms == b.time_ms && a.position_px == b.position_px;
  }));
  EXPECT_EQ(file.readEyeFeatures(), eyes);
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(study.getSessionsDirectory())), 1);
}

TEST_F(Storage, ReaderSeesSnapshotDuringRecording) {
  const Path path = createSession("s1");
  SessionWriter writer(path);
  writer.add(GazeSample{1}, {});
  ASSERT_TRUE(writer.flushToDisk());
  const SessionFile reader(path, SessionFile::Mode::Read);
  writer.add(GazeSample{2}, {});
  EXPECT_TRUE(writer.flushToDisk());
  EXPECT_EQ(reader.readGaze().size(), 1);
  EXPECT_EQ(SessionFile(path, SessionFile::Mode::Read).readGaze().size(), 2);
}

TEST_F(Storage, RetriesWritesAfterDiskFull) {
  const Path path = createSession("s1");
  SessionWriter writer(path);
  std::optional<std::string> error_message;
  {
    const ScopedFileSizeLimit size_limit;
    writer.add(GazeSample{1}, {});
    if (!writer.flushToDisk()) error_message = writer.getLastError();
    writer.add(GazeSample{2}, {});
  }
  EXPECT_THAT(error_message, testing::Optional(HasSubstr(path.string())));
  EXPECT_TRUE(writer.flushToDisk());
  EXPECT_EQ(SessionFile(path, SessionFile::Mode::Read).readGaze().size(), 2);
}

TEST_F(Storage, SubjectIdCannotTraversePath) {
  const Path path = createSession("../x");
  EXPECT_EQ(path.parent_path(), study.getSessionsDirectory());
  EXPECT_EQ(findSession(study, "../x", 1), path);
}

TEST_F(Storage, CorruptSessionIsSkippedAndNotOverwritten) {
  const Path corrupt_path = createSession("s1");
  (void)createSession("s2");
  std::filesystem::resize_file(corrupt_path, 1000);
  const Study loaded = loadStudy(study.root);
  ASSERT_EQ(loaded.sessions.size(), 1);
  EXPECT_THAT(loaded.warnings, testing::ElementsAre(HasSubstr(corrupt_path.string())));
  EXPECT_EQ(findSession(study, "s1", 1), corrupt_path);
}

TEST_F(Storage, DuplicateSessionIsLoadedOnce) {
  std::filesystem::copy_file(createSession("s1"), study.getSessionsDirectory() / "s1 (copy).sqlite");
  const Study loaded = loadStudy(study.root);
  EXPECT_EQ(loaded.sessions.size(), 1);
  EXPECT_THAT(loaded.warnings, testing::ElementsAre(HasSubstr("is a copy of")));
}

TEST_F(Storage, CalibrationWithoutScreenIsIgnored) {
  SessionRecord record{makeSessionHeader("s1", 1, {SourceKind::Mouse})};
  record.attempts.push_back({.validation = {{{1, 2}, {0, 10}}}});
  SessionFile::create(study.getSessionsDirectory(), record);
  (void)createSession("s2");
  const Study loaded = loadStudy(study.root);
  EXPECT_EQ(loaded.sessions.size(), 2);
  EXPECT_THAT(loaded.warnings, testing::ElementsAre(HasSubstr("no screen geometry")));
}

TEST_F(Storage, ShortDistanceIsRejectedOnlyAsNewInput) {
  StudySettings settings = readSettings(study);
  settings.screen->distance_mm = 65;
  EXPECT_ERROR(writeSettings(study, settings), "distance_mm is 65");
  writeAtomically(study.getSettingsPath(), toToml(settings));
  settings.analysis.eye = Eye::Right;
  writeSettings(study, settings);
  EXPECT_EQ(readSettings(study).analysis.eye, Eye::Right);
}

}  // namespace
}  // namespace gazewright::inline core
