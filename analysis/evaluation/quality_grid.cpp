#include "analysis/evaluation/quality_grid.h"

#include <format>

namespace gazewright::analysis {

QualityGrid::QualityGrid(const Analysis& analysis, QualityMeasure measure) {
  const std::vector<const Session*>& sessions = analysis.getSelection().sessions;
  const Selection& selection = analysis.getSelection();
  const auto get_display = [](const Session& session, const Viewing& viewing) {
    return std::pair(session.getTrial(viewing).number, getDisplayNumber(session, viewing));
  };
  std::map<std::pair<int, int>, std::size_t> column_by_display;
  for (const Session* session : sessions) {
    for (const Viewing& viewing : session->viewings) {
      if (selection.includesViewing(*session, viewing)) column_by_display.try_emplace(get_display(*session, viewing));
    }
  }
  matrix = {.row_kind = "subject", .is_integral = measure == QualityMeasure::Fixations};
  for (auto& [display, column_index] : column_by_display) {
    column_index = matrix.column_names.size();
    const auto [trial_number, display_number] = display;
    matrix.column_names.push_back(display_number == 1 ? std::to_string(trial_number)
                                                      : std::format("{}.{}", trial_number, display_number));
  }
  std::vector<double> values;
  for (const Session* session : sessions) {
    const SessionHeader& header = session->record.header;
    const std::size_t row_offset = matrix.values.size();
    matrix.values.resize(row_offset + column_by_display.size());
    matrix.row_names.push_back(std::format("{}{}{}", header.subject,
                                           header.sitting == 1 ? "" : std::format(", sitting {}", header.sitting),
                                           header.simulated ? " (simulated)" : ""));
    auto& sources = viewings.emplace_back(column_by_display.size());
    for (const Viewing& viewing : session->viewings) {
      if (!selection.includesViewing(*session, viewing)) continue;
      const std::size_t column_index = column_by_display[get_display(*session, viewing)];
      const auto value = measureQuality(*session, viewing, measure);
      sources[column_index] = {session, &viewing};
      matrix.values[row_offset + column_index] = value;
      if (value) values.push_back(*value);
    }
  }
  if (values.empty()) return;
  best_value = std::ranges::min(values);
  worst_value = std::ranges::max(values);
  if (measure == QualityMeasure::Fixations) std::swap(best_value, worst_value);
}

}  // namespace gazewright::analysis
