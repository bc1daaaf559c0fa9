#include "core/storage/study_files.h"

#include <gmock/gmock.h>

#include <format>

#include "core/base/random.h"
#include "core/storage/session_file.h"
#include "core/storage/subject_table_file.h"
#include "core/study/study.h"
#include "tests/support/files.h"

namespace gazewright::inline core {
namespace {

TEST(TrialList, SavingKeepsFurtherColumnsInOrder) {
  const TemporaryDirectory directory;
  const Path path = directory.writeFile(
      "trials.csv",
      "Pilot\nSet Size;TRIAL;scene_a;contrast;note;Note;;;unused\n4;1;a.png;-0,25;1,5;=x;y;;\n007;2;b.png;;z;;;;\n");
  writeTrialList(path, readTrialList(path));
  EXPECT_EQ(
      readBytes(path),
      "trial,scene_a,distractor,scene_b,change,changed_object,practice,Set Size,contrast,note,Note_2,column_7,unused\n"
      "1,a.png,,,none,,0,4,-0.25,\"1,5\",'=x,y,\n"
      "2,b.png,,,none,,0,007,,z,,,\n");
}

TEST(TrialList, NumberOfRemovedTrialIsNotReused) {
  const TemporaryDirectory directory;
  const StudyLayout study{directory.getPath()};
  EXPECT_EQ(findNextTrialNumber(study), 1);
  writeTrials(study, {{Trial{1, "a.png"}, Trial{5, "b.png"}}});
  writeTrials(study, {{Trial{1, "a.png"}}});
  writeTrials(study, {});
  EXPECT_EQ(findNextTrialNumber(study), 6);
  EXPECT_EQ(findNextTrialNumber(study, {{Trial{7}}}), 8);

  SessionRecord session{makeSessionHeader("s1", 1, {SourceKind::Mouse})};
  session.header.plan = {Trial{9, "c.png"}};
  SessionFile::create(study.getSessionsDirectory(), session);
  EXPECT_EQ(findNextTrialNumber(study), 10);
}

TEST(TrialList, CurrentVariablesOverrideRecordedOnesOfSameTrial) {
  const Study study{.trials = {{.number = 1, .scene_a = "a.png", .variables = {{"load", "high"}, {"added", "1"}}},
                               {.number = 2, .scene_a = "other.png", .variables = {{"load", "high"}}}}};
  Session session;
  session.record.header.plan = {{.number = 2, .scene_a = "b.png", .variables = {{"load", "low"}}},
                                {.number = 1, .scene_a = "a.png", .variables = {{"load", "hihg"}}}};
  session.record.trials = {{.number = 2, .variables = {{"key", "y"}}}, {.number = 1}};
  EXPECT_EQ(collectTrialVariables(study, session),
            (std::vector<Variables>{{{"load", "low"}, {"key", "y"}}, {{"load", "high"}, {"added", "1"}}}));
}

TEST(SubjectTableFile, ReadsSpreadsheetDialects) {
  const TemporaryDirectory directory;
  for (const char* text : {"subject,Age,group\nÉ 1,23.5,a\n", "Cohort 3\n\nAge;SUBJECT;group\n23,5;É 1;a\n",
                           "Subject\tAge\tgroup\r\nÉ 1\t23,5\ta\r\n", "subject,Age,group\nÉ 1,\"23,5\",a\n"}) {
    const SubjectTable table = readSubjectTableFile(directory.writeFile("subjects.csv", text));
    EXPECT_EQ(table.getVariables("e\u03011"), (Variables{{"Age", "23.5"}, {"group", "a"}})) << text;
    EXPECT_TRUE(table.getVariables("e1").empty());
  }
}

TEST(SubjectTableFile, RejectsSubjectListedTwice) {
  const TemporaryDirectory directory;
  EXPECT_ERROR(readSubjectTableFile(directory.writeFile("subjects.csv", "subject,age\np1,2\nP 1,3\n")),
               R"(subjects.csv, line 3: subject "P 1" is listed twice; an earlier row has "p1")");
}

TEST(SubjectTableFile, RandomTextRoundTrips) {
  const TemporaryDirectory directory;
  const StudyLayout study{directory.getPath()};
  Random random(1);
  const auto sample_text = [&](int index) {
    std::string text;
    for (int count = 0; count < 4; ++count)
      text += std::array{"=", "'", "\"", ",", ";", "-", "é", "a b"}.at(random.sampleIndex(8));
    return std::format("{}x{}", text, index);
  };
  for (int iteration = 0; iteration < 20; ++iteration) {
    SubjectTable table;
    table.addVariable("empty");
    for (int index = 0; index < 4; ++index)
      table.setVariables(sample_text(index), {{sample_text(index), sample_text(0)}});
    const SubjectRow last_row = table.getRows().back();
    ASSERT_TRUE(table.removeSubject(std::string(table.getRows()[1].subject)));
    EXPECT_EQ(table.getVariables(last_row.subject), last_row.variables);
    writeSubjectTable(study, table);
    EXPECT_EQ(readSubjectTable(study), table);
  }
  writeSubjectTable(study, {});
  EXPECT_FALSE(std::filesystem::exists(study.getSubjectsPath()));
}

}  // namespace
}  // namespace gazewright::inline core
