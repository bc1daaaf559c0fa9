#include "core/storage/session_file.h"

#include <gmock/gmock.h>

#include "core/base/random.h"
#include "core/storage/sample_codec.h"
#include "core/storage/session_writer.h"
#include "core/storage/study_loader.h"
#include "tests/support/file_size_limit.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/short_study.h"

namespace gazewright::inline core {
namespace {

TEST(SampleCodec, RandomChannelsRoundTripAndAbsentOnesTakeNoSpace) {
  Random random(1);
  for (unsigned fields = 0; fields < 64; ++fields) {
    std::vector<TrackerSample> samples(40);
    std::size_t double_count = 1;
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const bool has_position = (fields >> channel) % 2 == 1;
      const bool has_pupil = (fields >> (channel + 3)) % 2 == 1;
      double_count += (has_position ? 2 : 0) + (has_pupil ? 1 : 0);
      for (TrackerSample& sample : samples) {
        sample.time_ms = random.sampleUniform(0, 1e9);
        if (has_position && random.sampleBernoulli(0.7))
          sample.eyes[channel].position = Point{random.sampleUniform(), random.sampleUniform()};
        if (has_pupil && random.sampleBernoulli(0.7)) sample.eyes[channel].pupil_size = random.sampleUniform();
      }
    }
    const std::string block = encodeSampleBlock(samples);
    EXPECT_EQ(block.size(), 1 + samples.size() * double_count * 8);
    std::vector<TrackerSample> decoded;
    decodeInto(decoded, block);
    EXPECT_EQ(decoded, samples);
    EXPECT_ERROR(decodeInto(decoded, std::string_view(block).substr(0, block.size() - 1)), "truncated");
  }
}

TEST(SampleCodec, ChecksumIsCrc32) { EXPECT_EQ(computeBlockChecksum("123456789"), 0xcbf43926); }

class SessionFiles : public testing::Test {
 protected:
  [[nodiscard]] Path createSession() const {
    SessionRecord record{makeSessionHeader("s1", 1, {SourceKind::Mouse})};
    record.header.settings = readSettings(study);
    record.header.plan.resize(100, readTrials(study).front());
    return SessionFile::create(study.getSessionsDirectory(), record);
  }

  static void writeTrial(SessionWriter& writer, int index) {
    for (int step = 0; step < 300; ++step) writer.add(GazeSample{300.0 * index + step, Point{1, 2}}, {});
    writer.add(encodeRecord(index, TrialRecord{index + 1, TrialStatus::Complete}));
    ASSERT_TRUE(writer.flushToDisk());
  }

  [[nodiscard]] Path copyReleasedSession() const {
    std::filesystem::copy_file(SOURCE_DIRECTORY "/tests/data/format-1/sessions/s1_1_67ebb7ec.sqlite",
                               directory / "v1.sqlite");
    return directory / "v1.sqlite";
  }

  TemporaryDirectory directory;
  StudyLayout study = writeShortStudy(directory / "study");
};

TEST_F(SessionFiles, CorruptBlockBecomesLostSamplesWithWarning) {
  const Path path = createSession();
  {
    SessionFile file(path, SessionFile::Mode::BulkInsert);
    for (const double x : {1.25, 1234.5678, 3.25}) {
      SessionBatch batch;
      const double start_ms = 100 * std::ssize(file.readSamples()) / 10.0;
      for (int step = 0; step < 10; ++step)
        batch.samples.push_back(TrackerSample::fromGaze({start_ms + 10 * step, Point{x, 0}}));
      file.appendBatch(batch);
    }
  }
  std::string bytes = readBytes(path);
  bytes.at(bytes.find(encodeSampleBlock({{TrackerSample{1234.5678}}}).substr(1))) ^= 1;
  writeAtomically(path, bytes);

  const Study loaded = loadStudy(study.root);
  EXPECT_THAT(
      loaded.warnings,
      testing::ElementsAre(path.string() +
                           ": checksum mismatch in 1 sample block, the first at 100 ms; 10 samples marked as lost"));
  const std::vector<GazeSample> gaze = loadGaze(loaded, loaded.sessions.at(0));
  ASSERT_EQ(gaze.size(), 30);
  for (const auto& [index, sample] : std::views::enumerate(gaze)) {
    EXPECT_NEAR(sample.time_ms, 10.0 * index, 1e-9);
    EXPECT_EQ(sample.position_px.has_value(), index / 10 != 1);
  }
}

TEST_F(SessionFiles, MessagesRoundTrip) {
  const Path path = createSession();
  const TimedMessage message{12.5, "é\n'", MessageKind::Marker};
  SessionWriter(path).add(message);
  EXPECT_THAT(SessionFile(path, SessionFile::Mode::Read).readSessionRecord().messages, testing::ElementsAre(message));
}

TEST_F(SessionFiles, MainFileAloneHasFinishedTrialsAndIsReadWithoutWrites) {
  const Path path = createSession();
  SessionWriter writer(path);
  for (int index = 0; index < 3; ++index) writeTrial(writer, index);
  const Path copy = directory.writeFile("copy?%41/s1.sqlite", readBytes(path));
  const auto hashes = hashDirectoryFiles(copy.parent_path());
  {
    const SessionFile file(copy, SessionFile::Mode::Read);
    EXPECT_EQ(file.readSessionRecord().trials.size(), 3);
    EXPECT_EQ(file.readSamples().size(), 900);
  }
  EXPECT_EQ(hashDirectoryFiles(copy.parent_path()), hashes);
}

TEST_F(SessionFiles, CheckpointResumesAfterReaderCloses) {
  const Path path = createSession();
  SessionWriter writer(path);
  writeTrial(writer, 0);
  {
    const SessionFile reader(path, SessionFile::Mode::Read);
    writeTrial(writer, 1);
  }
  ASSERT_TRUE(writer.flushToDisk());
  const SessionFile copy(directory.writeFile("copy.sqlite", readBytes(path)), SessionFile::Mode::Read);
  EXPECT_EQ(copy.readSessionRecord().trials.size(), 2);
}

// A checkpoint writes pages in ascending order, so each interruption is a prefix of the new file over the old one.
TEST_F(SessionFiles, InterruptedCheckpointKeepsEarlierTrials) {
  constexpr std::size_t kPageBytes = 4096;
  const Path path = createSession();
  SessionWriter writer(path);
  writeTrial(writer, 0);
  for (int index = 1; index < 25; ++index) {
    {
      const SessionFile reader(path, SessionFile::Mode::Read);  // Delays the checkpoint.
      writeTrial(writer, index);
    }
    const std::string before = readBytes(path);
    ASSERT_TRUE(writer.flushToDisk());
    const std::string after = readBytes(path);
    ASSERT_NE(before, after);
    for (std::size_t size = kPageBytes; size <= after.size(); size += kPageBytes) {
      if (size <= before.size() &&
          after.compare(size - kPageBytes, kPageBytes, before, size - kPageBytes, kPageBytes) == 0)
        continue;
      SCOPED_TRACE(testing::Message() << "trial " << index << ", size " << size);
      const std::string bytes = after.substr(0, size) + before.substr(std::min(size, before.size()));
      const SessionFile file(directory.writeFile("copy.sqlite", bytes), SessionFile::Mode::Read);
      EXPECT_GE(file.readSessionRecord().trials.size(), index);
      EXPECT_GE(file.readSamples().size(), 300 * index);
    }
  }
}

TEST_F(SessionFiles, CopyIncludesWriteAheadLog) {
  const Path path = createSession();
  SessionWriter writer(path);
  writer.add(GazeSample{1}, {});
  ASSERT_TRUE(writer.flushToDisk());
  SessionFile(path, SessionFile::Mode::Read).copyTo(directory / "copy/s1.sqlite");
  EXPECT_EQ(SessionFile(directory / "copy/s1.sqlite", SessionFile::Mode::Read).readSamples().size(), 1);
  EXPECT_EQ(hashDirectoryFiles(directory / "copy").size(), 1);
}

TEST_F(SessionFiles, UpgradeKeepsAllValuesAndIsAtomic) {
  const Path path = copyReleasedSession();
  const auto read_contents = [&] {
    const SessionFile file(path, SessionFile::Mode::Read);
    SessionRecord record = file.readSessionRecord();
    record.header.subject_key.clear();
    return std::tuple(formatSessionJson(record), file.readSamples(), file.readEyeFeatures());
  };
  const auto expected = read_contents();
  ASSERT_GT(std::get<1>(expected).size(), 100);
  {
    const ScopedFileSizeLimit size_limit;
    EXPECT_THROW(SessionFile::upgrade(path, "key"), Error);
  }
  EXPECT_ERROR(SessionWriter(path), "format version is 1");
  EXPECT_TRUE(read_contents() == expected);

  SessionFile::upgrade(path, "key");
  SessionFile::upgrade(path, "other");
  EXPECT_TRUE(read_contents() == expected);
  EXPECT_EQ(SessionFile(path, SessionFile::Mode::Append).readHeader().subject_key, "key");
}

}  // namespace
}  // namespace gazewright::inline core
