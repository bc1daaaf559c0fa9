#include "core/study/screens.h"

#include <algorithm>
#include <format>

#include "core/base/containers.h"
#include "core/base/text.h"
#include "core/study/screen_fields.h"

namespace gazewright::inline core {
namespace {

bool isWholeColumnReference(std::string_view value) {
  return value.size() > 1 && value.front() == '$' && value[1] != '$' && value[1] != '{';
}

std::vector<std::string> listColumnsOfType(std::span<const ScreenSpec> screens, std::optional<FieldType> listed_type) {
  std::vector<std::string> columns;
  for (const ScreenSpec& screen : screens) {
    forEachSpecValue(screen, [&](const SpecValue& value, FieldType type) {
      if (listed_type.value_or(type) != type) return;
      for (const std::string& column : listReferencedColumns(value)) appendIfAbsent(columns, column);
    });
  }
  return columns;
}

}  // namespace

std::string expandSpecValue(std::string_view value, const std::function<std::string(std::string_view)>& get_cell) {
  if (isWholeColumnReference(value)) return get_cell(value.substr(1));
  std::string text;
  if (value.starts_with("$$")) {
    text = "$";
    value.remove_prefix(2);
  }
  for (;;) {
    const std::size_t start = value.find("${");
    const std::size_t end = value.find('}', start);
    if (end == std::string_view::npos) return text.append(value);
    text.append(value.substr(0, start)).append(get_cell(value.substr(start + 2, end - start - 2)));
    value.remove_prefix(end + 1);
  }
}

std::vector<std::string> listReferencedColumns(std::string_view value) {
  std::vector<std::string> columns;
  if (!value.contains('$')) return columns;
  (void)expandSpecValue(value, [&](std::string_view column) { return columns.emplace_back(column); });
  return columns;
}

void renameReferencedColumn(std::span<ScreenSpec> screens, std::string_view old_name, std::string_view new_name) {
  const auto rename_column = [&](std::string_view column) {
    return toLowerCase(column) == toLowerCase(old_name) ? new_name : column;
  };
  for (ScreenSpec& screen : screens) {
    forEachSpecValue(screen, [&](SpecValue& value, FieldType /*type*/) {
      const bool is_whole = isWholeColumnReference(value);
      value =
          (value.starts_with("$$") ? "$" : "") + expandSpecValue(value, [&](std::string_view column) {
            return is_whole ? std::format("${}", rename_column(column)) : std::format("${{{}}}", rename_column(column));
          });
    });
  }
}

std::vector<std::string> listReferencedColumns(std::span<const ScreenSpec> screens) {
  return listColumnsOfType(screens, std::nullopt);
}

std::vector<std::string> listImageColumns(std::span<const ScreenSpec> screens) {
  return listColumnsOfType(screens, FieldType::Image);
}

}  // namespace gazewright::inline core
