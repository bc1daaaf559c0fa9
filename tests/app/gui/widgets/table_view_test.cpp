#include "app/gui/widgets/table_view.h"

#include <gmock/gmock.h>

#include <QClipboard>
#include <QDialog>
#include <QGuiApplication>
#include <QLineEdit>
#include <QTest>

#include "tests/app/support/gui_driver.h"
#include "tests/support/files.h"

namespace gazewright::app {
namespace {

using testing::ElementsAre;

Table makeTableWithMissingValues() {
  Table table({"name", "value"});
  table.addRow({"b", Cell()});
  table.addRow({Cell(), -1});
  table.addRow({"a", 2});
  return table;
}

TEST(TableView, SortsMissingValuesLastInBothOrders) {
  TableView view;
  view.setTable(makeTableWithMissingValues());
  const auto sort_column = [&](int column, Qt::SortOrder order) {
    view.model()->sort(column, order);
    return std::vector<Cell>{view.getRowCells(0)[column], view.getRowCells(1)[column], view.getRowCells(2)[column]};
  };
  EXPECT_THAT(sort_column(0, Qt::AscendingOrder), ElementsAre(Cell("a"), Cell("b"), Cell()));
  EXPECT_THAT(sort_column(0, Qt::DescendingOrder), ElementsAre(Cell("b"), Cell("a"), Cell()));
  EXPECT_THAT(sort_column(1, Qt::AscendingOrder), ElementsAre(Cell(-1), Cell(2), Cell()));
  EXPECT_THAT(sort_column(1, Qt::DescendingOrder), ElementsAre(Cell(2), Cell(-1), Cell()));
}

TEST(TableView, CopiesSelectedRowsInDisplayOrder) {
  TableView view;
  view.setTable(makeTableWithMissingValues());
  view.model()->sort(0, Qt::AscendingOrder);
  for (const int row : {2, 0})
    view.selectionModel()->select(view.model()->index(row, 0), QItemSelectionModel::Select | QItemSelectionModel::Rows);
  QTest::keySequence(&view, QKeySequence::Copy);
  waitUntil("the copy", [&] { return !view.isBusy(); });
  EXPECT_EQ(QGuiApplication::clipboard()->text().toStdString(), "name,value\na,2\n,-1\n");
}

TEST(TableView, ExportsTableDisplayedAtRequestTime) {
  const TemporaryDirectory temp_directory;
  const Path file = temp_directory / "table.csv";
  TableView view;
  view.setTable(makeTableWithMissingValues());
  handleNextDialog([&](QWidget& dialog) {
    view.setTable({});
    waitForWidget<QLineEdit>(dialog, "fileNameEdit")->setText(pathToQString(file));
    dynamic_cast<QDialog&>(dialog).accept();
  });
  view.show();
  view.exportCsv("table");
  waitUntil("the file", [&] { return std::filesystem::exists(file); });
  EXPECT_EQ(readText(file), "name,value\nb,\n,-1\na,2\n");
}

}  // namespace
}  // namespace gazewright::app
