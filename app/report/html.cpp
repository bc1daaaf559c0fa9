#include "app/report/html.h"

#include <format>

#include "analysis/tables/table_format.h"
#include "app/charts/style.h"
#include "core/io/xml_text.h"

namespace gazewright::app {
namespace {

constexpr const char* kStyle = R"(
body { font: 15px/1.5 @font@, system-ui, sans-serif; color: @foreground@; background: white; max-width: 1140px; margin: 2em auto; padding: 0 20px; }
h1 { margin-bottom: 0.2em; }
h2 { margin-top: 2em; border-bottom: 1px solid @border@; }
h3 { margin: 1.6em 0 0.2em; }
a { color: @link@; }
nav a { margin-right: 1.2em; }
p { max-width: 58em; margin: 0.5em 0; }
.warning { background: @warning-background@; color: @warning-foreground@; border-radius: 6px; padding: 6px 12px; }
.caption, figcaption { color: @muted@; font-size: 13px; }
figure { display: inline-block; vertical-align: top; width: 49%; margin: 0.6em 0; break-inside: avoid; }
figure.wide { width: 100%; }
figcaption { padding-left: 8px; }
img { max-width: 100%; }
.table { overflow-x: auto; margin: 0.6em 0; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: 3px 8px; text-align: left; border-bottom: 1px solid @grid@; }
th { background: #eef2f5; vertical-align: bottom; }
.number { text-align: right; }
)";

std::string escapeHtml(std::string_view text) {
  return replaceInvalidXmlCharacters(toQString(text).toHtmlEscaped().toStdString());
}

}  // namespace

void HtmlPage::addHeading(int level, std::string_view text) {
  if (level == 2)
    navigation_html_ += std::format("<a href=\"#section-{}\">{}</a>\n", ++section_count_, escapeHtml(text));
  body_html_ += std::format("<h{0}{1}>{2}</h{0}>\n", level,
                            level == 2 ? std::format(" id=\"section-{}\"", section_count_) : "", escapeHtml(text));
}

void HtmlPage::addParagraph(std::string_view text, std::string_view css_class) {
  body_html_ += std::format("<p class=\"{}\">{}</p>\n", css_class, escapeHtml(text));
}

void HtmlPage::addLink(std::string_view file, std::string_view text) {
  body_html_ += std::format("<p class=\"caption\"><a href=\"{}\">{}</a></p>\n", escapeHtml(file), escapeHtml(text));
}

void HtmlPage::addFigure(std::string_view file, std::string_view caption, bool is_wide) {
  body_html_ +=
      std::format("<figure{0}><a href=\"{1}\"><img src=\"{1}\" alt=\"{2}\"></a><figcaption>{2}</figcaption></figure>\n",
                  is_wide ? " class=\"wide\"" : "", escapeHtml(file), escapeHtml(caption));
}

void HtmlPage::addTable(const Table& table, std::size_t max_rows) {
  if (table.rows.empty()) return addParagraph("This study has nothing for this table.", "caption");
  const auto rows = std::span(table.rows).first(std::min(max_rows, table.rows.size()));
  std::vector<std::pair<std::size_t, std::string_view>> columns;  // (column index, HTML attribute of its cells).
  body_html_ += "<div class=\"table\"><table>\n<tr>";
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    if (std::ranges::all_of(rows, [&](const auto& row) { return row[index] == Cell() || row[index] == Cell(""); }))
      continue;
    const bool is_numeric =
        std::ranges::any_of(rows, [&](const auto& row) { return analysis::getCellNumber(row[index]).has_value(); });
    columns.emplace_back(index, is_numeric ? " class=\"number\"" : "");
    body_html_ += std::format("<th{}>{}</th>", columns.back().second,
                              escapeHtml(analysis::formatColumnTitle(table.columns[index])));
  }
  for (const auto& row : rows) {
    body_html_ += "</tr>\n<tr>";
    for (const auto& [index, attribute] : columns) {
      body_html_ += std::format("<td{}>{}</td>", attribute,
                                escapeHtml(analysis::formatCell(row[index], table.columns[index].unit)));
    }
  }
  body_html_ += "</tr>\n</table></div>\n";
  if (rows.size() < table.rows.size())
    addParagraph(std::format("The first {} of {} rows.", rows.size(), table.rows.size()), "caption");
}

std::string HtmlPage::renderDocument(std::string_view title) const {
  return std::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<h1>{0}</h1>
<nav>
{2}</nav>
{3}</body>
</html>
)",
                     escapeHtml(title), expandStyleSheet(kStyle).toStdString(), navigation_html_, body_html_);
}

}  // namespace gazewright::app
