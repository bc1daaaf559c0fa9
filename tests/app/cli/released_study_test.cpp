#include <gmock/gmock.h>

#include <chrono>
#include <cmath>

#include "core/base/csv_reader.h"
#include "core/storage/images.h"
#include "core/storage/study_loader.h"
#include "core/storage/study_write_lock.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

namespace gazewright::app {
namespace {

// tests/data/format-1-tables holds what commit 4587258 prints for tests/data/format-1 with these models. Of the table
// `samples`, it holds only every 36th row.
constexpr const char* kReleasedModels = "centre,random,ipa:3";
constexpr std::size_t kSampleRowStride = 36;

// Vector instructions differ between processors, and with them the last digits of single-precision results.
constexpr double kReleasedRelativeTolerance = 1e-5;

CsvRows readAllRows(const Path& path) {
  CsvRows rows;
  for (CsvReader csv(path, CsvDialect{[](auto cells) { return cells.size() > 1; }}); csv.readRow();) {
    auto& row = rows.emplace_back();
    for (const auto& [index, name] : std::views::enumerate(csv.getHeader())) row[name] = csv.getText(index);
  }
  return rows;
}

std::vector<std::string> listReleasedTables() {
  return std::filesystem::directory_iterator(SOURCE_DIRECTORY "/tests/data/format-1-tables") |
         std::views::transform([](const auto& entry) { return entry.path().stem().string(); }) |
         std::ranges::to<std::vector>();
}

// Returns whether a value of the released table is intentionally different now.
bool isRevisedValue(const std::string& table, const CsvRows::value_type& row, const std::string& column) {
  // The released drift ignored the recalibration.
  if (table == "quality") return column == "drift_deg" && !row.at("recalibrated").empty();
  // The surrogate scanpaths of a subject's chance-level MPD were seeded by the subject's id.
  if (table == "mpd")
    return row.at("comparison") == "between subjects" &&
           (column.starts_with("chance_") || column.starts_with("minus_"));
  if (table != "leaderboard" || !row.at("metric").starts_with("mpd-")) return false;
  return column == "chance" || column == "share_of_ceiling" || row.at("predictor") == "uniform walk" ||
         row.at("predictor") == "shuffled visits";
}

Path copyReleasedStudy(const TemporaryDirectory& directory, const char* name) {
  std::filesystem::copy(Path(SOURCE_DIRECTORY) / "tests/data" / name, directory / "study",
                        std::filesystem::copy_options::recursive);
  return directory / "study";
}

class ReleasedStudy : public testing::TestWithParam<std::string> {};

TEST_P(ReleasedStudy, TableHasReleasedValuesBeforeAndAfterMigration) {
  const TemporaryDirectory directory;
  const Path study = copyReleasedStudy(directory, "format-1");
  const auto original_hashes = hashDirectoryFiles(study);
  const std::vector<std::string> arguments{"export", study, "--table", GetParam(), "--model", kReleasedModels};
  const ProgramResult result = runProgram(arguments);
  ASSERT_EQ(result.exit_code, 0) << result.err;
  EXPECT_EQ(hashDirectoryFiles(study), original_hashes);

  (void)StudyWriteLock({study});
  ASSERT_EQ(readFormatVersion({study}), 2);
  EXPECT_TRUE(runProgram(arguments).out == result.out);

  const CsvRows actual_rows = readAllRows(directory.writeFile("actual.csv", result.out));
  const CsvRows expected_rows = readAllRows(SOURCE_DIRECTORY "/tests/data/format-1-tables/" + GetParam() + ".csv");
  const std::size_t stride = GetParam() == "samples" ? kSampleRowStride : 1;
  ASSERT_EQ(actual_rows.size(), stride * expected_rows.size());
  for (const auto& [index, expected_row] : std::views::enumerate(expected_rows)) {
    for (const auto& [column, expected] : expected_row) {
      if (isRevisedValue(GetParam(), expected_row, column)) continue;
      SCOPED_TRACE(testing::Message() << "row " << index + 1 << ", column " << column);
      const std::string& actual = actual_rows[stride * (index + 1) - 1].at(column);
      if (const auto number = parseNumber(expected)) {
        ASSERT_NEAR(parseNumber(actual).value_or(NAN), *number, kReleasedRelativeTolerance * (1 + std::abs(*number)));
      } else {
        ASSERT_EQ(actual, expected);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Format1, ReleasedStudy, testing::ValuesIn(listReleasedTables()), [](const auto& test) {
  return QString::fromStdString(test.param).replace('-', '_').toStdString();
});

TEST(ReleasedFormat1, OpensWithoutWriteAccess) {
  namespace fs = std::filesystem;
  const TemporaryDirectory directory;
  const Path study = copyReleasedStudy(directory, "format-1");
  std::vector<Path> paths(fs::recursive_directory_iterator(study), {});
  paths.push_back(study);
  const auto get_write_times = [&] {
    return paths | std::views::transform([](const Path& path) { return fs::last_write_time(path); }) |
           std::ranges::to<std::vector>();
  };
  // Permissions do not bind the superuser, but even a temporary file would change the write time of its directory.
  for (const Path& path : paths) {
    fs::last_write_time(path, fs::last_write_time(path) - std::chrono::hours(1));
    fs::permissions(path, fs::perms::owner_write, fs::perm_options::remove);
  }
  const auto expected_times = get_write_times();
  const Study loaded = loadStudy(study);
  EXPECT_TRUE(get_write_times() == expected_times);
  for (const Path& path : paths) fs::permissions(path, fs::perms::owner_write, fs::perm_options::add);
  EXPECT_EQ(loaded.sessions.size(), 2);
  EXPECT_THAT(loaded.warnings, testing::IsEmpty());
}

// tests/data/format-2 is an import of three synthetic binocular recordings at 250 Hz, of which p3 has withdrawn. In
// both trials the mean gaze rests for 400 ms each at 200,150, 600,150 and 400,450. The left eye is 10 px to the left of
// it with a pupil area of 900, and the right eye 10 px to the right with 1100. Trial 1 of p1 is shifted by 5,-3.
TEST(ReleasedFormat2, HasRecordedValues) {
  const TemporaryDirectory directory;
  const Study study = loadStudy(copyReleasedStudy(directory, "format-2"));
  EXPECT_THAT(study.warnings, testing::IsEmpty());
  EXPECT_EQ(study.withdrawn_count, 1);
  EXPECT_EQ(study.subjects.getVariables("p2"), (Variables{{"group", "control"}, {"age", "31.5"}}));
  ASSERT_EQ(study.sessions.size(), 2);
  EXPECT_EQ(study.sessions[1].viewings.at(1).formatExclusion(), "by hand: looked away");

  const Session& session = study.sessions[0];
  EXPECT_EQ(session.record.header.subject, "p1");
  EXPECT_EQ(session.record.header.subject_key, "75a2880a1f9945108692910a559cb703");
  EXPECT_EQ(session.record.header.pupil_unit, PupilUnit::EyeLinkArea);
  EXPECT_EQ(session.getPresentation(session.viewings.at(0)).screen, kStimulusScreen);
  EXPECT_EQ(session.getPresentation(session.viewings.at(0)).pixel_hash,
            computePixelHash(study.stimuli.at("scene.png").path));
  EXPECT_EQ(collectTrialVariables(study, session).at(1).getValue("load"), "high");
  EXPECT_THAT(session.record.messages, testing::Contains(TimedMessage{1500, "tone"}));
  EXPECT_THAT(session.record.imported_validations, testing::ElementsAre(ImportedValidation{500, Eye::Left, 0.25, 0.5}));
  const std::vector<TrackerSample> samples = loadSamples(study, session);
  ASSERT_EQ(samples.size(), 600);
  EXPECT_EQ(samples[1],
            (TrackerSample{1004, {EyeSample(), EyeSample{Point{190, 150}, 900}, EyeSample{Point{210, 150}, 1100}}}));
}

TEST(ReleasedFormat2, FixationsFollowEyeSetting) {
  const TemporaryDirectory directory;
  const Path root = copyReleasedStudy(directory, "format-2");
  for (const auto& [eye, offset_px] : {std::pair(Eye::Mean, 0), std::pair(Eye::Left, -10), std::pair(Eye::Right, 10)}) {
    const Study study = loadStudy(root, {}, eye);
    const std::vector<Fixation>& fixations = study.sessions.at(0).viewings.at(0).fixations;
    ASSERT_EQ(fixations.size(), 3);
    EXPECT_NEAR(fixations[1].position_px.x, 605 + offset_px, 1e-6);
    EXPECT_NEAR(fixations[1].position_px.y, 147, 1e-6);
    EXPECT_NEAR(fixations[1].pupil_px.value(), 1000 + 10 * offset_px, 1e-6);
  }
}

}  // namespace
}  // namespace gazewright::app
