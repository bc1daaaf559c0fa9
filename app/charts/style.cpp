#include "app/charts/style.h"

#include <array>

namespace gazewright::app {

QString expandStyleSheet(QString style_sheet, bool is_dark) {
  using namespace theme;
  for (const ThemeColour& colour : {kWindow,
                                    kBackground,
                                    kForeground,
                                    kMuted,
                                    kDisabled,
                                    kGrid,
                                    {"border", 0xd0d8de, 0x40505b},
                                    {"selection", 0xdcecf4, 0x24506a},
                                    {"accent", kAccentRgb, kAccentRgb},
                                    {"link", kAccentRgb, 0x6cc0e8},
                                    {"warning-background", 0xfff4d9, 0x453a1a},
                                    {"warning-foreground", 0x5e4300, 0xf5dc9c}}) {
    style_sheet.replace(QString("@%1@").arg(colour.token), colour.getColour(is_dark).name());
  }
  return style_sheet.replace("@font@", kFontFamily);
}

QColor getSeriesColour(std::size_t index) {
  // Okabe and Ito's palette, followed by part of Paul Tol's muted palette.
  constexpr std::array<QRgb, kSeriesColourCount> kColours{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9,
                                                          0x332288, 0x882255, 0x999933, 0x44aa99, 0xaa4499, 0x555555};
  return kColours[index % kColours.size()];
}

QColor getContrastingColour(const QColor& colour) {
  return qGray(colour.rgb()) > 140 ? Palette().foreground : QColor(Qt::white);
}

QColor applyAlpha(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

QFont makeFigureFont(int size_px, QFont::Weight weight) {
  QFont font(getFontFamilies());
  font.setPixelSize(size_px);
  font.setWeight(weight);
  font.setHintingPreference(QFont::PreferNoHinting);  // Makes text width independent of the scale.
  return font;
}

}  // namespace gazewright::app
