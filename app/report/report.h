#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "analysis/contrasts/contrast_spec.h"
#include "analysis/evaluation/analysis.h"
#include "app/charts/figure.h"
#include "app/report/report_directory.h"

namespace gazewright::app {

// index.html with its figures and tables. It is built in three steps, because Qt Charts requires the GUI thread.
class Report {
 public:
  // Images beyond this count are omitted.
  static constexpr std::size_t kMaxImages = 24;

  // Computes everything except the charts. A table or figure that cannot be computed is omitted, with a notice on the
  // page. May run on any thread.
  // It has the study's saved contrasts, followed by `extra_contrasts`.
  Report(const analysis::Analysis& analysis, const Progress& progress,
         std::span<const analysis::ContrastSpec> extra_contrasts = {});

  // Renders one pending chart, or returns false if none remains. Must run on the GUI thread.
  bool renderNextChart();

  // Replaces an earlier report in `output_directory`; see requireReportDirectory. May run on any thread.
  void writeFiles(const Path& output_directory) const;

 private:
  class Builder;

  std::map<std::string, std::string> files_;
  std::vector<std::pair<std::string, Figure>> pending_charts_;
};

}  // namespace gazewright::app
