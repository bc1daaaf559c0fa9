#include "app/controller/subject_edits.h"

#include <gmock/gmock.h>

#include <format>
#include <set>

#include "core/storage/subject_deletion.h"
#include "tests/support/files.h"
#include "tests/support/synthetic_study.h"

namespace gazewright::app {
namespace {

class SubjectEditsTest : public testing::Test {
 protected:
  SubjectEditsTest() {
    writeAtomically(layout.getSubjectsPath(), "subject,group,age\n<b>,a,20\n");
    study = loadStudy(layout.root);
  }

  TemporaryDirectory temp_directory;
  StudyLayout layout{writeSyntheticStudy(temp_directory.getPath())};
  Study study;  // Never updated, like that of a second window.
};

TEST_F(SubjectEditsTest, MergesWithConcurrentEdits) {
  changeSubjectValues({{"<b>", "group", "a", "b"}})(study);
  addSubjectVariable(study.subjects, "hand")(study);
  renameSubjectVariable(study.subjects, "group", "Group")(study);
  changeSubjectValues({{"<b>", "age", "20", "-3"}, {"<b>", "hand", "", "=1+1"}})(study);
  EXPECT_EQ(readText(layout.getSubjectsPath()), "subject,Group,age,hand\n<b>,b,-3,'=1+1\n");
}

TEST_F(SubjectEditsTest, RejectsOverwritingUnseenValues) {
  changeSubjectValues({{"<b>", "group", "a", "b"}})(study);
  EXPECT_ERROR(changeSubjectValues({{"<b>", "age", "20", "21"}, {"<b>", "group", "a", "c"}})(study),
               "changed elsewhere");
  EXPECT_ERROR(removeSubjectVariable(study.subjects, "group")(study), "changed elsewhere");
  EXPECT_EQ(readText(layout.getSubjectsPath()), "subject,group,age\n<b>,b,20\n");
}

TEST_F(SubjectEditsTest, RejectsInvalidVariableNames) {
  EXPECT_ERROR(addSubjectVariable(study.subjects, "AGE"), "already exists");
  EXPECT_ERROR(renameSubjectVariable(study.subjects, "group", "age"), "already exists");
  EXPECT_THROW((void)addSubjectVariable(study.subjects, ""), Error);
}

TEST_F(SubjectEditsTest, PlansBalancedGroupsWithUnusedIds) {
  const EditResult first = addPlannedSubjects(study, {{"x", "y"}, 1, "p", false}, 0)(study);
  const std::string first_csv = "subject,group,age\n<b>,a,20\np01,x,\np02,y,\n";
  EXPECT_EQ(readText(layout.getSubjectsPath()), first_csv);
  const EditResult second = addPlannedSubjects(first.study, {{"x", "y"}, 10, "P"}, 1)(first.study);
  const auto get_group = [&](int number) {
    return second.study.subjects.getVariables(std::format("P{:02}", number)).getValue("group");
  };
  std::set<std::string> block_orders;
  for (int number = 3; number <= 22; number += 2) block_orders.insert(get_group(number) + get_group(number + 1));
  EXPECT_THAT(block_orders, testing::ElementsAre("xy", "yx"));
  second.inverse(second.study);
  EXPECT_EQ(readText(layout.getSubjectsPath()), first_csv);
}

TEST_F(SubjectEditsTest, NeverRestoresDeletedSubject) {
  const EditResult removal = removeSubjectVariable(study.subjects, "group")(study);
  deleteSubjectData(layout, "<b>");
  removal.inverse(removal.study);
  EXPECT_ERROR(changeSubjectValues({{"<b>", "age", "", "21"}})(study), "deleted elsewhere");
  EXPECT_EQ(readText(layout.getSubjectsPath()), "subject,group,age\n");
}

}  // namespace
}  // namespace gazewright::app
