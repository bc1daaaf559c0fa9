#include "app/controller/status_messages.h"

#include <format>

#include "core/base/text.h"

namespace gazewright::app {

std::vector<std::string> truncateLines(std::vector<std::string> lines, std::size_t max_count, std::string_view noun) {
  if (lines.size() <= max_count) return lines;
  const std::size_t omitted_count = lines.size() - max_count;
  lines.resize(max_count);
  lines.push_back(noun.empty() ? std::format("And {} more.", omitted_count)
                               : std::format("And {}.", formatCount(omitted_count, std::format("more {}", noun))));
  return lines;
}

std::string formatSentence(std::string message) {
  if (message.empty()) return message;
  if (message[0] >= 'a' && message[0] <= 'z') message[0] = static_cast<char>(message[0] - 'a' + 'A');
  return message.ends_with('.') ? message : message + '.';
}

std::string formatAnalysisSummary(const analysis::Analysis& analysis) {
  const analysis::Selection& selection = analysis.getSelection();
  std::size_t scanpath_count = 0;
  for (const analysis::ViewedImage& image : selection.images) scanpath_count += image.scanpaths.size();
  std::vector parts{formatCount(selection.countSubjects(), "subject"), formatCount(selection.images.size(), "image"),
                    formatCount(scanpath_count, "scanpath")};
  if (const int withdrawn_count = analysis.getStudy().withdrawn_count; withdrawn_count > 0)
    parts.push_back(std::format("{} withdrew", withdrawn_count));
  return joinText(parts, "  ·  ");
}

std::string formatAnalysisWarnings(const analysis::Analysis& analysis, const std::string& model_error) {
  constexpr std::size_t kMaxLineCount = 3;
  const analysis::SelectionOptions& options = analysis.getOptions().selection;
  std::vector<std::string> selection_warnings = analysis.getSelection().formatWarnings();
  if (selection_warnings.size() > kMaxLineCount + 1) {
    selection_warnings.resize(kMaxLineCount);
    selection_warnings.emplace_back("More are listed under Tables.");
  }
  if (const std::string time_window = options.formatTimeWindow(); !time_window.empty())
    selection_warnings.push_back(std::format("Only fixations {}.", time_window));
  if (!options.subjects.empty()) selection_warnings.emplace_back("Only some subjects are selected.");
  std::vector lines{joinText(selection_warnings, "  "), model_error};
  lines.append_range(analysis.getModelFailures());
  lines.append_range(truncateLines(analysis.getStudy().warnings, kMaxLineCount, "warning"));
  std::erase(lines, "");
  return joinText(lines, "\n");
}

}  // namespace gazewright::app
