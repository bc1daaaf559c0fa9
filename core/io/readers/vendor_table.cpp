#include "core/io/readers/vendor_table.h"

namespace gazewright::inline core {
namespace {

CsvDialect makeVendorDialect(std::initializer_list<VendorTable::Names> required_stems) {
  // Only the CsvReader constructor calls this, so the initializer lists in `required_stems` are still alive.
  const auto is_header = [required_stems](std::span<const std::string_view> cells) {
    if (cells.size() < required_stems.size()) return false;
    std::vector<std::string> stems;
    for (const std::string_view cell : cells) stems.push_back(ColumnName(cell).stem);
    return std::ranges::all_of(required_stems, [&](VendorTable::Names alternatives) {
      return std::ranges::find_first_of(stems, alternatives) != stems.end();
    });
  };
  return {.is_table_start = is_header, .is_vendor_export = true};
}

}  // namespace

ColumnName::ColumnName(std::string_view raw_name) {
  std::string* part = &stem;
  for (std::size_t i = 0; i < raw_name.size(); ++i) {
    const auto character = static_cast<unsigned char>(raw_name[i]);
    if (character == '[' || character == '(') {
      part = &unit;
    } else if (character == ']' || character == ')') {
      part = &stem;
    } else if (character >= 0x80 && (raw_name.substr(i, 2) == "\u00b5" || raw_name.substr(i, 2) == "\u03bc")) {
      *part += 'u';
      ++i;
    } else if (character >= 'A' && character <= 'Z') {
      *part += static_cast<char>(character - 'A' + 'a');
    } else if (character >= 0x80 || (character >= 'a' && character <= 'z') || (character >= '0' && character <= '9')) {
      *part += raw_name[i];
    }
  }
}

VendorTable::VendorTable(const Path& path, std::initializer_list<Names> required_stems, Progress progress)
    : CsvReader(path, makeVendorDialect(required_stems), std::move(progress)),
      names_(getHeader().begin(), getHeader().end()) {}

CsvReader::Column VendorTable::findColumnByStem(Names stems, Names units) const {
  for (const std::string_view stem : stems) {
    const auto column = std::ranges::find_if(names_, [&](const ColumnName& name) {
      return name.stem == stem && (units.size() == 0 || std::ranges::contains(units, name.unit));
    });
    if (column != names_.end()) return column - names_.begin();
  }
  return std::nullopt;
}

bool VendorTable::hasText(Column column, std::string_view lowercase_text) const {
  const std::string_view cell = getText(column);
  return cell.size() == lowercase_text.size() && toLowerCase(cell) == lowercase_text;
}

std::string_view VendorTable::getPreambleValue(std::string_view stem) const {
  for (const std::string_view line : getPreamble()) {
    const std::size_t colon_index = line.find(':');
    if (colon_index < line.size() && ColumnName(line.substr(0, colon_index)).stem == stem) {
      // A spreadsheet pads the line with separators.
      constexpr std::string_view kPadding = " \t;,|\"";
      const std::string_view value = line.substr(0, line.find_last_not_of(kPadding) + 1).substr(colon_index + 1);
      return value.substr(std::min(value.find_first_not_of(kPadding), value.size()));
    }
  }
  return {};
}

Eye parseEyeLabel(std::string_view text) {
  const std::string label = toLowerCase(trimWhitespace(text));
  return label == "l" || label == "left" ? Eye::Left : label == "r" || label == "right" ? Eye::Right : Eye::Mean;
}

std::array<std::optional<double>, 2> parseNumberPair(std::string_view text) {
  // A comma is the decimal separator if another character separates the numbers.
  const std::string_view digit_characters = text.find_first_of("\t;|x") < text.size() ? "0123456789.," : "0123456789.";
  std::array<std::optional<double>, 2> numbers;
  for (std::optional<double>& number : numbers) {
    text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
    const std::string_view digits = text.substr(0, text.find_first_not_of(digit_characters));
    number = parseNumber(digits);
    text.remove_prefix(digits.size());
  }
  return numbers;
}

void readImagePlacement(RecordedTrial* trial, const CsvReader& table,
                        const std::array<CsvReader::Column, 4>& box_columns) {
  if (!trial || trial->displays.empty()) return;
  const auto corner_px = readPoint(table, box_columns[0], box_columns[1]);
  const auto size_px = toPlausibleSize(table.getNumber(box_columns[2]), table.getNumber(box_columns[3]));
  if (!corner_px || !size_px) return;
  DisplayedImage& image = trial->displays.front().images.front();
  image = {image.name, DisplayedImage::Anchor::TopLeft, *corner_px, size_px};
}

}  // namespace gazewright::inline core
