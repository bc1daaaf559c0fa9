#pragma once

#include <string>
#include <string_view>

#include "core/base/table.h"

namespace gazewright::app {

// Builds one HTML page without scripts or network resources. All text arguments are escaped.
class HtmlPage {
 public:
  // A heading of `level` 2 is also added to the navigation bar.
  void addHeading(int level, std::string_view text);
  void addParagraph(std::string_view text, std::string_view css_class = "");
  // `file` is relative to the page.
  void addLink(std::string_view file, std::string_view text);
  // Consecutive figures are laid out side by side unless `is_wide`.
  void addFigure(std::string_view file, std::string_view caption, bool is_wide);
  // Adds the first `max_rows` rows, with a caption if `table` is truncated. Entirely empty columns are omitted.
  void addTable(const Table& table, std::size_t max_rows);

  [[nodiscard]] std::string renderDocument(std::string_view title) const;

 private:
  std::string navigation_html_;
  std::string body_html_;
  int section_count_ = 0;
};

}  // namespace gazewright::app
