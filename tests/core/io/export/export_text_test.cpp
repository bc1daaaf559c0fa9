#include <gmock/gmock.h>

#include "core/base/csv_writer.h"
#include "core/io/export/bids_cells.h"
#include "core/io/export/id_redactor.h"
#include "core/io/xml_text.h"

namespace gazewright::inline core {
namespace {

TEST(IdRedactor, MatchesEverySpellingButNoLongerWordOrNumber) {
  IdRedactor redactor;
  for (const char* id : {"Ada", "kx204", "José B", "7", "s1"}) redactor.addId(id);
  EXPECT_EQ(redactor.redactText("ADA_canada"), "subject_canada");
  EXPECT_EQ(redactor.redactText("runKX204b kx2045"), "runsubjectb kx2045");
  EXPECT_EQ(redactor.redactText("jose\u0301-b.edf"), "subject.edf");
  EXPECT_EQ(redactor.redactText("s1 7"), "s1 7");
  EXPECT_EQ(redactor.redactText("s1_s12_ada", {"s1", "bcd"}), "bcd_s12_subject");
  EXPECT_EQ(redactor.redactText("trial-7", {"7", "bcd"}), "trial-7");
}

TEST(FormulaEscape, RetainsNumbersAndEscapesFormulas) {
  Table table({"a", "b", "c", "d", "e", "f"});
  table.addRow({"-7", "+2.5e-3", "-7-1", "-inf", "--7", "'-7"});
  EXPECT_EQ(toCsv(table), "a,b,c,d,e,f\n-7,+2.5e-3,'-7-1,'-inf,'--7,''-7\n");
  EXPECT_EQ(unescapeFormula("''-7"), "'-7");
  EXPECT_EQ(unescapeFormula("'-7"), "-7");
}

TEST(FormatTextCell, ProducesOneValidField) {
  EXPECT_EQ(formatTextCell("a\tb\nc\x1b"), "a b c ");
  EXPECT_EQ(formatTextCell("\"a\" b"), "\"\"\"a\"\" b\"");
  EXPECT_EQ(formatTextCell("-2+3"), "'-2+3");
  EXPECT_EQ(formatTextCell("-2.5"), "-2.5");
  EXPECT_EQ(formatTextCell(""), "n/a");
}

TEST(ReplaceInvalidXmlCharacters, RetainsWhitespaceAndUnicode) {
  EXPECT_EQ(replaceInvalidXmlCharacters("a\x01\té\n\xEF\xBF\xBF"), "a \té\n ");
}

}  // namespace
}  // namespace gazewright::inline core
