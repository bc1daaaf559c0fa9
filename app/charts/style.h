#pragma once

#include <QColor>
#include <QFont>

#include "app/controller/qt_strings.h"

// The colours and fonts of the window, the figures and the report.

namespace gazewright::app {

struct ThemeColour {
  const char* token;  // Appears in style sheets as @token@.
  QRgb light;
  QRgb dark;

  [[nodiscard]] QColor getColour(bool is_dark = false) const { return is_dark ? dark : light; }
};

namespace theme {
inline constexpr ThemeColour kWindow{"window", 0xf4f6f8, 0x1b252c};
inline constexpr ThemeColour kBackground{"background", 0xffffff, 0x232f38};
inline constexpr ThemeColour kAlternateBackground{"alternate-background", 0xf8fafb, 0x27343e};
inline constexpr ThemeColour kForeground{"foreground", 0x1c2a34, 0xe4ebf0};
inline constexpr ThemeColour kMuted{"muted", 0x55656f, 0xa3b2bd};
inline constexpr ThemeColour kDisabled{"disabled", 0x98a3ac, 0x6b7a85};
inline constexpr ThemeColour kGrid{"grid", 0xe9eef2, 0x303e49};
}  // namespace theme

inline constexpr QRgb kAccentRgb = 0x0b6e99;
inline constexpr QColor kAccentColour(qRed(kAccentRgb), qGreen(kAccentRgb), qBlue(kAccentRgb));
inline constexpr const char* kFontFamily = "Inter";
inline constexpr std::size_t kSeriesColourCount = 12;

// Figure colours. Exported figures always use these light defaults.
struct Palette {
  QColor background = theme::kBackground.getColour();
  QColor foreground = theme::kForeground.getColour();
  QColor muted = theme::kMuted.getColour();
  QColor grid{0xe3, 0xe9, 0xed};
};

// Replaces each @token@ in the Qt or HTML `style_sheet` with its colour, and @font@ with kFontFamily.
[[nodiscard]] QString expandStyleSheet(QString style_sheet, bool is_dark = false);

// Returns a colour-blind-safe colour. The sequence repeats after kSeriesColourCount.
[[nodiscard]] QColor getSeriesColour(std::size_t index);
// Returns near-black or white, whichever is legible on `colour`.
[[nodiscard]] QColor getContrastingColour(const QColor& colour);
[[nodiscard]] QColor applyAlpha(QColor colour, int alpha);

// Returns kFontFamily followed by its fallbacks.
[[nodiscard]] inline QStringList getFontFamilies() { return {kFontFamily, "Noto Sans", "DejaVu Sans"}; }
[[nodiscard]] QFont makeFigureFont(int size_px = 12, QFont::Weight weight = QFont::Normal);

}  // namespace gazewright::app
