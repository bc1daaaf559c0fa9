#include <gmock/gmock.h>

#include "core/base/csv_reader.h"
#include "core/base/csv_writer.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "tests/support/files.h"

namespace gazewright::inline core {
namespace {

using Rows = std::vector<std::pair<std::string, std::optional<double>>>;
using namespace std::string_view_literals;

Rows readRows(std::string_view bytes) {
  const TemporaryDirectory directory;
  CsvReader csv(directory.writeFile("table.csv", bytes), {"name", "x_px"});
  Rows rows;
  while (csv.readRow()) rows.emplace_back(csv.getText(csv.findColumn("name")), csv.getNumber(csv.findColumn("x_px")));
  return rows;
}

TEST(CsvReader, AcceptsSeparatorAndEncodingVariants) {
  const Rows expected{{"a", 1.5}, {"b", std::nullopt}};
  for (const std::string_view contents : {
           "name,x_px\na,1.5\nb,\n"sv,
           "name;x_px\r\na;1,5\r\nb;\r\n"sv,
           "name\tx_px\ra\t1.5\rb\tNA"sv,
           "\xEF\xBB\xBFX_PX , Name\n 1.5 , a\n\n,\n,b\n"sv,
           "My \"pilot, 2\n\nname,x_px\n\"a\",\"1,5\"\nb\n"sv,
           "sep=;\nname;x_px;\na;+1,500;\nb;NaN;\n"sv,
           "\xFF\xFEn\0a\0m\0e\0,\0x\0_\0p\0x\0\n\0a\0,\0001\0.\0005\0\n\0b\0,\0"sv,
       }) {
    EXPECT_EQ(readRows(contents), expected) << contents;
  }
}

TEST(CsvReader, ParsesThousandsAndDecimalSeparators) {
  EXPECT_EQ(readRows("name;x_px\na;1.234,5\n"), (Rows{{"a", 1234.5}}));
  EXPECT_EQ(readRows("name,x_px\na,\"1,234.5\"\n"), (Rows{{"a", 1234.5}}));
}

TEST(CsvReader, RejectsAmbiguousSeparator) {
  EXPECT_ERROR(readRows("name,x_px\na,\"1,234\"\n"), "line 2: x_px \"1,234\" has an ambiguous");
  EXPECT_ERROR(readRows("name;x_px\na;2,5\nb;1.234\n"), "line 3: x_px \"1.234\" has an ambiguous");
}

TEST(CsvReader, RejectsGroupedThousandsAmongIntegers) {
  for (const char* contents :
       {"name;x_px\na;512\nb;1.024\n", "name\tx_px\na\t512\nb\t1.024\n", "name|x_px\na|512\nb|1.024\n",
        "name;x_px\na;512\nb;1,024\n", "name;x_px\na;\nb;1.024\n"})
    EXPECT_ERROR(readRows(contents), "024\" has an ambiguous") << contents;
  EXPECT_EQ(readRows("name;x_px\na;2.5\nb;1.024\n"), (Rows{{"a", 2.5}, {"b", 1.024}}));
  EXPECT_EQ(readRows("name\tx_px\na\t3.512\nb\t1.024\n"), (Rows{{"a", 3.512}, {"b", 1.024}}));
}

TEST(CsvReader, ReadsDecimalFlagsAndVariables) {
  const TemporaryDirectory directory;
  CsvReader csv(directory.writeFile("table.csv", "a;b;c;d\n1,0;0.00;2,5;red,blue\n"), {"a"});
  ASSERT_TRUE(csv.readRow());
  EXPECT_TRUE(csv.getBool(0));
  EXPECT_FALSE(csv.getBool(1));
  EXPECT_ERROR(csv.getBool(2), "must be 1 or 0");
  CsvReader subjects(directory.writeFile("subjects.csv", "age;colours\n20,5;red,blue\n"), {"age"});
  EXPECT_EQ(subjects.normalizeDecimalComma("20,5"), "20.5");
  EXPECT_EQ(subjects.normalizeDecimalComma("red,blue"), "red,blue");
  EXPECT_EQ(CsvReader(directory.writeFile("lists.csv", "ids\n\"1,2\"\n"), {"ids"}).normalizeDecimalComma("1,2"), "1,2");
}

TEST(CsvReader, ParsesThousandsGroupedBySpacesOrApostrophes) {
  const TemporaryDirectory directory;
  CsvReader csv(directory.writeFile("table.csv", "a;b;c;d\n1\u00A0250,5;-12 345 678;1'250.5;12 34\n"), {"a"});
  ASSERT_TRUE(csv.readRow());
  EXPECT_EQ(csv.getNumber(0), 1250.5);
  EXPECT_EQ(csv.getNumber(1), -12345678);
  EXPECT_EQ(csv.getNumber(2), 1250.5);
  EXPECT_THROW((void)csv.getNumber(3), Error);
}

TEST(CsvReader, KeepsVendorRowsWithLineBreaksOrStrayQuotes) {
  const TemporaryDirectory directory;
  const auto read_x_values = [&](const std::string& rows) {
    CsvReader csv(directory.writeFile("gaze.tsv", "time\tevent\tx\n" + rows),
                  CsvDialect{.is_table_start = [](auto cells) { return cells.size() == 3; }, .is_vendor_export = true});
    std::vector<double> values;
    while (csv.readRow()) values.push_back(csv.getNumber(2).value_or(-1));
    return values;
  };
  EXPECT_THAT(read_x_values("1\t\"two\nlines\"\t10\n2\t\"\t20\n3\t\"\t30\n4\t\t-\n"),
              testing::ElementsAre(10, 20, 30, -1));
  EXPECT_THROW(read_x_values("1\t\"\n2\t\t20\n3\t\"\t30\n"), Error);
  EXPECT_THROW(read_x_values("1\t\t１０\n"), Error);
}

TEST(CsvReader, ReportsErrorLocationAndCause) {
  EXPECT_ERROR(readRows("name,y_px\n"), "table.csv: the header is missing the column x_px");
  EXPECT_ERROR(readRows("name,x_px\na,1\n\nb,left\n"), "line 4: x_px \"left\" is not a number");
  EXPECT_ERROR(readRows("name,x_px\na,inf\n"), "is not a number");
  EXPECT_ERROR(readRows("name,x_px\na,1,5\n"), "line 2: the row has 3 cells");
  EXPECT_ERROR(readRows("name,x_px\n\"a,1\n"), "line 2: unterminated quoted cell");
  EXPECT_ERROR(readRows("name,x_px,X_px\na,1,2\n"), "duplicate column x_px");
  EXPECT_ERROR(readRows("name,x_px\nJos\xE9,1\n"), "line 2: the text is not UTF-8");
}

TEST(CsvWriter, EscapesFormulasAndQuotes) {
  CsvWriter csv;
  csv.addRow({"=1+1", "a,\"b\"", -2, 0.25, std::optional<double>(), "é"});
  EXPECT_EQ(csv.getText(), "'=1+1,\"a,\"\"b\"\"\",-2,0.25,,é\n");
}

TEST(Csv, RoundTripsRandomTextAndNumbers) {
  Random random(1);
  CsvWriter csv;
  csv.setHeader({"name", "x_px"});
  Rows expected;
  for (int i = 0; i < 500; ++i) {
    std::string name;
    for (std::size_t length = random.sampleIndex(8); length > 0; --length)
      name += "ab,;\"'=-@\n 1"[random.sampleIndex(12)];
    expected.emplace_back(trimWhitespace(name), std::round(random.sampleNormal(0, 1e7)) / 1024);
    csv.addRow({expected.back().first, expected.back().second});
  }
  const Rows actual = readRows(csv.getText());
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    EXPECT_EQ(actual[i].first, expected[i].first);
    EXPECT_NEAR(*actual[i].second, *expected[i].second, 1e-9);
  }
}

}  // namespace
}  // namespace gazewright::inline core
