#include "app/report/report.h"

#include <expected>
#include <format>
#include <set>

#include "analysis/contrasts/contrast_file.h"
#include "analysis/evaluation/transitions.h"
#include "analysis/tables/methods_text.h"
#include "app/charts/matrix_views.h"
#include "app/charts/stimulus_views.h"
#include "app/charts/summary_charts.h"
#include "app/report/contrast_section.h"
#include "app/report/html.h"
#include "app/report/table_files.h"
#include "core/base/containers.h"
#include "core/base/csv_writer.h"
#include "core/base/text.h"

namespace gazewright::app {
namespace {

constexpr std::size_t kMaxRows = 60;

struct ReportFigure {
  std::string file;
  std::string caption;
  bool is_wide = false;
  std::string bytes;
};

ReportFigure encodeReportFigure(const Figure& figure, const std::string& name, FigureFormat format, std::string caption,
                                bool is_wide) {
  return {std::format("figures/{}.{}", name, kFigureFormats[format]), std::move(caption), is_wide,
          figure ? encodeFigure(figure, format) : ""};
}

// File names use `image_number`, so that no user-supplied name becomes part of a path.
std::vector<ReportFigure> makeImageFigures(const analysis::Analysis& analysis, std::size_t image_index,
                                           const DisplayedViewers& viewers, std::size_t image_number) {
  Cache image_cache;
  ViewSource source{analysis, image_index, viewers, image_cache};
  std::erase_if(source.viewers, [&](const DisplayedViewer& viewer) {
    return viewer.is_model || !viewer.hasScanpath(source.getImage());
  });
  std::vector<ReportFigure> figures;
  const auto add_scene = [&](Scene scene, const char* name, const char* caption) {
    figures.push_back(encodeReportFigure(makeSceneFigure(std::move(scene)),
                                         std::format("image-{}-{}", image_number, name), FigureFormat::Jpeg, caption,
                                         false));
  };
  const bool has_aois = !source.getImage().stimulus->aois.empty();
  if (source.getImage().px_per_degree) {
    add_scene(makeHeatScene(source, {}), "heat", "Where the subjects looked.");
    if (!has_aois)
      add_scene(makeHeatScene(source, {.kind = HeatView::Kind::Spotlight}), "spotlight", "Brightness by viewing time.");
  }
  if (has_aois)
    add_scene(makeTransitionScene(source, {}), "transitions", "Transitions between AOIs, with their counts.");
  ViewSource pair_source = source;
  pair_source.viewers.resize(1);
  const auto model = std::ranges::find(viewers, true, &DisplayedViewer::is_model);
  if (model != viewers.end()) pair_source.viewers.push_back(*model);
  add_scene(makeScanpathScene(pair_source, false), "scanpaths",
            "The first subject's scanpath, with the first model's if there is one.");
  figures.push_back(encodeReportFigure(makeScarfPlotFigure(source, analysis::Level::Object, true),
                                       std::format("image-{}-sequences", image_number), FigureFormat::Svg,
                                       "Each subject's visits.", false));
  return figures;
}

}  // namespace

class Report::Builder {
 public:
  Builder(Report& report, const analysis::Analysis& analysis) : report_(&report), analysis_(&analysis) {}

  std::string buildPage(std::span<const analysis::ContrastSpec> extra_contrasts, const Progress& progress) {
    if (const auto warnings = analysis_->getSelection().formatWarnings(); !warnings.empty()) {
      page_.addParagraph(joinText(warnings, " "), "warning");
    }
    for (const std::string& warning : analysis_->getStudy().warnings) page_.addParagraph(warning, "warning");
    for (const std::string& failure : analysis_->getModelFailures()) page_.addParagraph(failure, "warning");
    page_.addHeading(2, "Methods");
    page_.addParagraph(analysis::formatMethodsText(*analysis_));
    addContrasts(extra_contrasts, progress.makeSubrange(0, 0.1));
    addModels(progress.makeSubrange(0.1, 0.4));
    addEyeMovements(progress.makeSubrange(0.4, 0.4));
    addTransitions(progress.makeSubrange(0.4, 0.45));
    addSimilarity(progress.makeSubrange(0.45, 0.55));
    addImages(progress.makeSubrange(0.55, 0.75));
    page_.addHeading(2, "Quality and exclusions");
    addTable(analysis::kQualityTable, progress.makeSubrange(0.75, 0.75));
    addTable(analysis::kExclusionTable, progress.makeSubrange(0.75, 0.75), 1000);
    addCodebook(progress.makeSubrange(0.75, 1));
    const Path settings_path =
        std::filesystem::weakly_canonical(std::filesystem::absolute(analysis_->getStudy().layout.root) / "study.toml");
    return page_.renderDocument(settings_path.parent_path().filename().string());
  }

 private:
  static std::string formatTablePath(std::string_view name) { return std::format("tables/{}.csv", name); }

  // Calls `add_part`. If it throws an Error, adds a notice that names `description` instead, and returns false.
  bool tryAddPart(std::string_view description, const auto& add_part) {
    try {
      add_part();
      return true;
    } catch (const Error& error) {
      addOmissionNotice(description, error.what());
      return false;
    }
  }

  void addOmissionNotice(std::string_view description, std::string_view cause) {
    page_.addParagraph(std::format("Left out: {}. Cause: {}", description, cause), "warning");
  }

  void tryAddTable(const analysis::TableDefinition& definition, const auto& add_table) {
    if (!omitted_tables_.contains(&definition) && !tryAddPart(std::format("the table {}", definition.name), add_table))
      omitted_tables_.insert(&definition);
  }

  void addTableSection(const analysis::TableDefinition& definition, const Table& displayed_table,
                       std::size_t max_rows) {
    if (omitted_tables_.contains(&definition)) return;
    page_.addHeading(3, definition.summary);
    page_.addParagraph(definition.description, "caption");
    page_.addTable(displayed_table, max_rows);
    page_.addLink(formatTablePath(definition.name), std::format("The whole table: {}.csv", definition.name));
  }

  // Stores the whole table as CSV, and displays its summary rows.
  void addTable(const analysis::TableDefinition& definition, const Progress& progress,
                std::size_t max_rows = kMaxRows) {
    tryAddTable(definition, [&] {
      Table table = definition.compute(*analysis_, progress);
      table_files_[&definition] = {table.columns, toCsv(table)};
      if (definition.is_summary_row) std::erase_if(table.rows, std::not_fn(definition.is_summary_row));
      addTableSection(definition, table, max_rows);
    });
  }

  // Stores the table as CSV, unless it is already stored or omitted.
  void storeTable(const analysis::TableDefinition& definition, const Progress& progress) {
    if (table_files_.contains(&definition)) return;
    tryAddTable(definition, [&] { table_files_[&definition] = computeTableFile(definition, *analysis_, progress); });
  }

  void addFigure(ReportFigure figure) {
    if (figure.bytes.empty()) return;
    page_.addFigure(figure.file, figure.caption, figure.is_wide);
    report_->files_[figure.file] = std::move(figure.bytes);
  }

  void addMatrix(const Chart& chart, std::string_view kind, std::string caption) {
    if (!chart.figure) return;
    const std::string name = std::format("matrix-{}", kind);
    report_->files_[formatTablePath(name)] = toCsv(chart.table);
    addFigure(
        encodeReportFigure(chart.figure, name, FigureFormat::Svg, std::move(caption), chart.figure.size.width() > 720));
  }

  // Adds the figure of `definition`, stores its table as CSV, and returns the table.
  Table addChart(const ChartDefinition& definition, const Progress& progress, bool is_wide = false) {
    Chart chart;
    tryAddTable(*definition.table, [&] {
      chart = definition.compute(*analysis_, progress);
      table_files_[definition.table] = {chart.table.columns, toCsv(chart.table)};
    });
    if (chart.figure) {
      const std::string file = std::format("figures/{}.svg", definition.name);
      page_.addFigure(file, std::format("{}. {}", definition.title, joinText(chart.warnings, " ")),
                      is_wide || chart.figure.size.width() > 720);
      if (chart.figure.requires_gui_thread) {
        report_->pending_charts_.emplace_back(file, std::move(chart.figure));
      } else {
        report_->files_[file] = encodeFigure(chart.figure, FigureFormat::Svg);
      }
    }
    return std::move(chart.table);
  }

  void addContrasts(std::span<const analysis::ContrastSpec> extra_contrasts, const Progress& progress) {
    std::vector<analysis::ContrastSpec> contrasts;
    tryAddPart("the saved contrasts", [&] { contrasts = analysis::readSavedContrasts(analysis_->getStudy().layout); });
    for (const analysis::ContrastSpec& spec : extra_contrasts) appendIfAbsent(contrasts, spec);
    if (!contrasts.empty()) addContrastSection(*analysis_, contrasts, page_, report_->files_, progress);
  }

  void addModels(const Progress& progress) {
    constexpr std::size_t kMaxScoreRows = 300;
    page_.addHeading(2, "Models");
    const Table leaderboard = addChart(kLeaderboardChart, progress.makeSubrange(0, 0.7), true);
    addTable(analysis::kSpTable, progress.makeSubrange(0.7, 0.7), kMaxScoreRows);
    addTable(analysis::kMpdTable, progress.makeSubrange(0.7, 0.9), kMaxScoreRows);
    addTableSection(analysis::kLeaderboardTable, leaderboard, kMaxScoreRows);
    addTable(analysis::kModelDifferenceTable, progress.makeSubrange(0.9, 1), kMaxScoreRows);
  }

  void addEyeMovements(const Progress& progress) {
    page_.addHeading(2, "Eye movements and responses");
    std::map<const analysis::TableDefinition*, Table> tables;
    for (const ChartDefinition& chart : getBehaviourCharts()) tables[chart.table] = addChart(chart, progress);
    if (const Table& detection = tables.at(&analysis::kDetectionTable); !detection.rows.empty())
      addTableSection(analysis::kDetectionTable, detection, kMaxRows);
  }

  void addTransitions(const Progress& progress) {
    page_.addHeading(2, "Transitions");
    using enum analysis::Level;
    for (const analysis::Level level : {Colour, Shape, Class, Object}) {
      tryAddPart(std::format("matrix-{}", analysis::kLevelNames[level]), [&] {
        addMatrix(makeTransitionChart(*analysis_, poolCellTransitions(*analysis_, level),
                                      analysis::TransitionScale::PerThousand),
                  analysis::kLevelNames[level],
                  std::format("Transitions by {}, summed over subjects and images.", analysis::kLevelNames[level]));
      });
    }
    addTable(analysis::kTransitionTestTable, progress.makeSubrange(0, 0.5));
    addTable(analysis::kEntropyTable, progress.makeSubrange(0.5, 1));
  }

  void addSimilarity(const Progress& progress) {
    page_.addHeading(2, "Similarity");
    for (const analysis::MetricId metric : {analysis::MetricId::Sp, analysis::MetricId::ScanMatch}) {
      if (metric == analysis::MetricId::Sp && !analysis_->getSelection().hasPxPerDegree()) continue;
      const analysis::MetricPart& part = analysis::getMetricPart(metric);
      tryAddPart(std::format("matrix-{}", part.name), [&] {
        std::vector<analysis::LabelledMatrix> matrices;
        analysis_->forEachCell(progress,
                               [&](std::size_t, const analysis::Analysis& cell, const Progress& cell_progress) {
                                 matrices.push_back(analysis::computeSimilarityMatrix(cell, part, {}, cell_progress));
                               });
        addMatrix(makeMatrixChart(*analysis_, matrices, {"a", "b", toQString(part.name) + ", mean over images", false}),
                  part.name,
                  std::format("Each subject against each other and each model: {}. {}", part.name,
                              analysis::formatMatrixWarning(*analysis_, part, {})));
      });
    }
    storeTable(analysis::kSimilarityTable, progress.makeSubrange(1, 1));
    if (table_files_.contains(&analysis::kSimilarityTable))
      page_.addLink(formatTablePath(analysis::kSimilarityTable.name), "All metrics: similarity.csv");
  }

  void addImages(const Progress& progress) {
    std::vector<std::size_t> viewed_image_indices;
    for (std::size_t index = 0; index < analysis_->getImages().size(); ++index) {
      if (!analysis_->getSelection().images[index].scanpaths.empty()) viewed_image_indices.push_back(index);
    }
    page_.addHeading(2, "Images");
    if (viewed_image_indices.size() > kMaxImages) {
      page_.addParagraph(std::format("The first {} of {} images. The window shows them all, and report takes --images.",
                                     kMaxImages, viewed_image_indices.size()));
      viewed_image_indices.resize(kMaxImages);
    }
    const DisplayedViewers viewers = listViewers(*analysis_);
    const auto make_figures = [&](std::size_t index) -> std::expected<std::vector<ReportFigure>, std::string> {
      try {
        return makeImageFigures(*analysis_, viewed_image_indices[index], viewers, index + 1);
      } catch (const Error& error) {
        return std::unexpected(error.what());
      }
    };
    for (std::size_t index = 0; auto& figures : parallelMap(viewed_image_indices.size(), make_figures, progress)) {
      page_.addHeading(3, analysis_->getSelection().images[viewed_image_indices[index++]].stimulus->getName());
      if (!figures) {
        addOmissionNotice("the figures of this image", figures.error());
        continue;
      }
      for (ReportFigure& figure : *figures) addFigure(std::move(figure));
    }
  }

  void addCodebook(const Progress& progress) {
    page_.addHeading(2, "Codebook");
    page_.addParagraph(
        "Each table is a CSV file. An empty cell is a missing value, and yes and no are 1 and 0. Text that begins with "
        "=, +, - or @ has an apostrophe in front, unless it is a number. The gaze samples and the single trials' "
        "time courses are not included; export --table samples, looks and pupil print them.");
    Table codebook({"table", "column", "meaning"});
    for (const analysis::TableDefinition* definition : listTablesWithoutSamples()) {
      storeTable(*definition,
                 analysis::makeStepProgress(progress, table_files_.size(), analysis::getAllTables().size()));
      if (omitted_tables_.contains(definition)) continue;
      TableFile& file = table_files_.at(definition);
      Table columns({"column", "meaning"});
      for (const Column& column : file.columns) {
        columns.addRow({column.name, column.description});
        codebook.addRow({definition->name, column.name, column.description});
      }
      addTableSection(*definition, columns, kMaxRows);
      report_->files_[formatTablePath(definition->name)] = std::move(file.csv);
    }
    report_->files_[formatTablePath("codebook")] = toCsv(codebook);
  }

  Report* report_;
  const analysis::Analysis* analysis_;
  HtmlPage page_;
  TableFiles table_files_;
  std::set<const analysis::TableDefinition*> omitted_tables_;
};

Report::Report(const analysis::Analysis& analysis, const Progress& progress,
               std::span<const analysis::ContrastSpec> extra_contrasts) {
  std::string page = Builder(*this, analysis).buildPage(extra_contrasts, progress);
  files_[std::string(kReportIndexName)] = std::move(page);
}

bool Report::renderNextChart() {
  if (pending_charts_.empty()) return false;
  files_[pending_charts_.back().first] = encodeFigure(pending_charts_.back().second, FigureFormat::Svg);
  pending_charts_.pop_back();
  return true;
}

void Report::writeFiles(const Path& output_directory) const { replaceReportFiles(output_directory, files_); }

}  // namespace gazewright::app
