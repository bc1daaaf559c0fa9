#include "app/controller/pair_comparison.h"

#include <format>

#include "analysis/tables/table_format.h"

namespace gazewright::app {

const Stimulus* findCommonImage(const analysis::Analysis& analysis, std::string_view a, std::string_view b,
                                std::size_t start_index) {
  const auto& images = analysis.getSelection().images;
  for (std::size_t offset = 0; offset < images.size(); ++offset) {
    const std::size_t index = (start_index + offset) % images.size();
    if (analysis.findScanpath(index, a) && analysis.findScanpath(index, b)) return images[index].stimulus;
  }
  return nullptr;
}

std::string formatPairTitle(const analysis::PairReport& pair) {
  return std::format("{} against {}", pair.a.viewer.formatLabel(), pair.b_for_sp.viewer.formatLabel());
}

std::string formatPairSummary(const analysis::PairReport& pair) {
  std::vector<std::string> parts;
  for (const analysis::PairReport::Value& entry : pair.values) {
    const analysis::MetricId metric = entry.part->metric->id;
    if (entry.value && (metric == analysis::MetricId::Sp || analysis::getMpdLevel(metric)))
      parts.push_back(std::format("{} {}", entry.part->name, analysis::formatCell(entry.value)));
  }
  return std::format("{}: {}.", formatPairTitle(pair), joinText(parts, ", "));
}

Table makeCompactPairTable(const analysis::PairReport& pair) {
  Table table({"metric", "value"});
  for (const analysis::PairReport::Value& entry : pair.values) {
    table.addRow({entry.part->name, entry.value});
    if (entry.chance_uniform) table.addRow({"    chance: uniform", entry.chance_uniform});
    if (entry.chance_shuffled) table.addRow({"    chance: shuffled", entry.chance_shuffled});
  }
  return table;
}

}  // namespace gazewright::app
