#include "app/gui/widgets/theme.h"

#include <QApplication>
#include <QFile>
#include <QIcon>
#include <QPalette>
#include <QSettings>
#include <QStyleFactory>

namespace gazewright::app {
namespace {

void applyWidgetStyle(bool is_dark) {
  using namespace theme;
  QPalette palette((is_dark ? kGrid : kWindow).getColour(is_dark), kWindow.getColour(is_dark));
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, kForeground.getColour(is_dark));
    palette.setColor(QPalette::Disabled, role, kDisabled.getColour(is_dark));
  }
  palette.setColor(QPalette::Base, kBackground.getColour(is_dark));
  palette.setColor(QPalette::Highlight, kAccentColour);
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::AlternateBase, kAlternateBackground.getColour(is_dark));
  palette.setColor(QPalette::PlaceholderText, kMuted.getColour(is_dark));
  QApplication::setPalette(palette);
  QFile file(":/style.qss");
  qApp->setStyleSheet({});  // Replacing a style sheet directly takes three times as long.
  if (file.open(QIODevice::ReadOnly)) qApp->setStyleSheet(expandStyleSheet(file.readAll(), is_dark));
}

}  // namespace

void applyTheme() {
  QApplication::setOrganizationName("Gazewright");
  QApplication::setApplicationName("Gazewright");
  const bool is_dark = QSettings().value("dark", isDarkTheme()).toBool();
  QApplication::setStyle(QStyleFactory::create("Fusion"));
  QApplication::setWindowIcon(QIcon(":/icons/gazewright.svg"));
  QApplication::setFont(QFont(getFontFamilies(), 10));
  applyWidgetStyle(is_dark);
}

void setDarkTheme(bool is_dark) {
  QSettings().setValue("dark", is_dark);
  applyWidgetStyle(is_dark);
}

bool isDarkTheme() { return QApplication::palette().window().color().lightness() < 128; }

Palette getWindowPalette() {
  const bool is_dark = isDarkTheme();
  return {theme::kBackground.getColour(is_dark), theme::kForeground.getColour(is_dark),
          theme::kMuted.getColour(is_dark), theme::kGrid.getColour(is_dark)};
}

}  // namespace gazewright::app
