#include "core/base/text.h"

#include <QString>
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <format>

namespace gazewright::inline core {

std::string toLowerCase(std::string_view text) {
  std::string lower(text);
  for (char& character : lower) {
    if (character >= 'A' && character <= 'Z') character += 'a' - 'A';
  }
  return lower;
}

std::string foldIdentifier(std::string_view text) {
  if (std::ranges::all_of(text, [](char character) { return character > ' ' && character < '\x7f'; }))
    return toLowerCase(text);
  // Upper-casing first expands letters such as the sharp s, which Qt's simple case folding retains.
  const QString folded =
      QString::fromUtf8(QByteArrayView(text)).normalized(QString::NormalizationForm_KC).toUpper().toCaseFolded();
  std::u32string code_points = folded.toStdU32String();
  std::erase_if(code_points, [](char32_t code_point) {
    return QChar::isSpace(code_point) || QChar::category(code_point) == QChar::Other_Format;
  });
  return QString::fromStdU32String(code_points).normalized(QString::NormalizationForm_KC).toStdString();
}

std::string_view trimWhitespace(std::string_view text) {
  const auto is_whitespace = [](char character) {
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
  };
  while (!text.empty() && is_whitespace(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_whitespace(text.back())) text.remove_suffix(1);
  return text;
}

std::string formatCount(std::size_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

bool isNaturalLess(std::string_view a, std::string_view b) {
  return strverscmp(std::string(a).c_str(), std::string(b).c_str()) < 0;
}

std::string formatValue(double number) {
  const double magnitude = std::abs(number);
  const bool is_fixed = magnitude == 0 || (magnitude >= 1e-4 && magnitude < 1e16);
  std::array<char, 32> digits{};
  const auto notation = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number, notation).ptr};
}

}  // namespace gazewright::inline core
