#include "app/report/contrast_section.h"

#include <format>
#include <variant>

#include "analysis/contrasts/contrast_tables.h"
#include "analysis/contrasts/contrast_text.h"
#include "analysis/contrasts/r_script.h"
#include "app/charts/contrast_views.h"
#include "core/base/csv_writer.h"

namespace gazewright::app {
namespace {

// File names use the contrast's number, so that no user-supplied name becomes part of a path.
std::string formatContrastFileName(std::size_t number, analysis::ContrastTable table) {
  return std::format("contrast-{}-{}.csv", number, analysis::kContrastTables[table]);
}

void addContrastResult(const analysis::ContrastResult& result, const Figure& figure, std::size_t number, HtmlPage& page,
                       std::map<std::string, std::string>& files) {
  constexpr std::size_t kMaxContrastRows = 24;
  const bool is_heat_map = std::holds_alternative<analysis::HeatMapDetails>(result.details);
  const FigureFormat format = is_heat_map ? FigureFormat::Jpeg : FigureFormat::Svg;
  page.addParagraph(analysis::formatApaText(result));
  page.addParagraph(analysis::formatMethodText(result), "caption");
  for (const std::string& warning : result.warnings) page.addParagraph(warning, "warning");
  if (figure) {
    const std::string file = std::format("figures/contrast-{}.{}", number, kFigureFormats[format]);
    files[file] = encodeFigure(figure, format);
    page.addFigure(file, formatContrastCaption(result), figure.size.width() > 720);
  }
  for (const auto& [kind, table] : analysis::makeContrastTables(result)) {
    const std::string name = formatContrastFileName(number, kind);
    const bool is_long_form = kind == analysis::ContrastTable::Data ||
                              (kind == analysis::ContrastTable::Means && !result.permutation_tests.empty());
    if (!is_long_form && !table.rows.empty()) page.addTable(table, kMaxContrastRows);
    page.addLink("tables/" + name, std::format("{}: {}", analysis::kContrastTableTitles[kind], name));
    files["tables/" + name] = toCsv(table);
  }
}

}  // namespace

void addContrastSection(const analysis::Analysis& analysis, std::span<const analysis::ContrastSpec> contrasts,
                        HtmlPage& page, std::map<std::string, std::string>& files, const Progress& progress) {
  page.addHeading(2, "Contrasts");
  Table index({"number", "title", "result", "method"});
  std::string r_models;
  for (const analysis::ContrastSpec& spec : contrasts) {
    const std::size_t number = index.rows.size() + 1;
    page.addHeading(3, std::format("{}. {}", number, spec.formatTitle()));
    try {
      const analysis::ContrastResult result =
          analysis::runContrast(analysis, spec, analysis::makeStepProgress(progress, number - 1, contrasts.size()));
      addContrastResult(result, makeContrastFigure(result), number, page, files);
      index.addRow({number, spec.formatTitle(), analysis::formatApaText(result), analysis::formatMethodText(result)});
      if (const auto* details = std::get_if<analysis::ModelDetails>(&result.details)) {
        r_models += analysis::formatRModel(number, result.design.factorial, details->model,
                                           formatContrastFileName(number, analysis::ContrastTable::Data));
      }
    } catch (const Error& error) {
      const std::string message = std::format("Not tested. Cause: {}.", error.what());
      page.addParagraph(message, "warning");
      index.addRow({number, spec.formatTitle(), message, Cell()});
    }
  }
  page.addHeading(3, "Files");
  files["tables/contrasts.csv"] = toCsv(index);
  page.addLink("tables/contrasts.csv", "Each contrast's result and method: contrasts.csv");
  if (r_models.empty()) return;
  files["tables/contrasts.R"] = analysis::formatRPreamble("contrasts.csv") + r_models;
  page.addLink("tables/contrasts.R", "An R script that reproduces the mixed models from these tables: contrasts.R");
}

}  // namespace gazewright::app
