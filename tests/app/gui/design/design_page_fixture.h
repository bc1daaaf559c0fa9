#pragma once

#include <gmock/gmock.h>

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QTest>
#include <memory>
#include <string>

#include "app/gui/main_window.h"
#include "app/gui/widgets/theme.h"
#include "core/storage/study_files.h"
#include "tests/app/support/gui_driver.h"
#include "tests/support/files.h"

namespace gazewright::app {

class DesignPageTest : public testing::Test {
 protected:
  DesignPageTest() {
    window->show();
    window->activateWindow();
  }

  void waitUntilIdle() const {
    waitUntil("the window", [&] { return !window->isBusy(); });
  }

  template <typename Widget>
  [[nodiscard]] Widget& findWidget(const QString& name) const {
    return *waitForWidget<Widget>(*window, name);
  }

  // Types `text` into the screen's field `label`.
  void typeValue(const QString& label, const QString& text) const {
    QLineEdit* line_edit = findWidget<QComboBox>(label).lineEdit();
    line_edit->selectAll();
    QTest::keyClicks(line_edit, text);
  }

  void pasteTable(const QString& text) const {
    QApplication::clipboard()->setText(text);
    clickButton(*window, "Paste table");
  }

  [[nodiscard]] std::string getSummary() const {
    waitUntilIdle();
    return findWidget<QLabel>("design summary").text().toStdString();
  }

  void saveThemeScreenshots(const QString& name) const {
    if (qEnvironmentVariableIsEmpty("GAZEWRIGHT_SCREENSHOTS")) return;
    for (const bool is_dark : {true, false}) {
      setDarkTheme(is_dark);
      waitUntilIdle();
      saveScreenshot(*window, name + (is_dark ? "-dark" : ""));
    }
  }

  TemporaryDirectory temp_directory;
  StudyLayout study{temp_directory / "study"};
  std::unique_ptr<MainWindow> window = std::make_unique<MainWindow>();
};

}  // namespace gazewright::app
