#include "app/controller/subject_overview.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <ranges>
#include "core/base/text.h"
#include "core/storage/subject_identity.h"

namespace gazewright::app {
namespace {

struct SubjectSummary {
  std::size_t session_count = 0;
  std::size_t simulated_count = 0;
  std::size_t complete_trial_count = 0;
  std::vector<std::string> sources;

  [[nodiscard]] const char* formatSimulated() const {
    if (session_count == 0) return "";
    if (simulated_count == 0) return "no";
    return simulated_count == session_count ? "yes" : "partly";
  }
};

}  // namespace

Table makeSubjectOverview(const Study& study) {
  std::map<std::string, SubjectSummary> summaries;
  std::set<std::string> folded_ids;
  for (const Session& session : study.sessions) {
    const SessionHeader& header = session.record.header;
    SubjectSummary& summary = summaries[header.subject];
    folded_ids.insert(foldSubjectId(header.subject));
    ++summary.session_count;
    summary.simulated_count += header.simulated;
    summary.complete_trial_count +=
        std::ranges::count(session.record.trials, TrialStatus::Complete, &TrialRecord::status);
    appendIfAbsent(summary.sources, header.source.formatSpec());
  }
  for (const SubjectRow& row : study.subjects.getRows()) {
    if (!folded_ids.contains(foldSubjectId(row.subject))) summaries.try_emplace(row.subject);
  }
  auto subjects = summaries | std::views::keys | std::ranges::to<std::vector>();
  std::ranges::stable_sort(subjects, isNaturalLess);

  const std::vector<std::string>& variable_names = study.subjects.getVariableNames();
  Table table(appendColumns({{"subject", "The subject's id"},
                             {"sessions", "The number of recorded sessions"},
                             {"source", "The tracker or the imported format"},
                             {"simulated", "Simulated sessions are not pooled with people by default"},
                             {"trials", "The number of complete trials, including excluded ones"}},
                            variable_names));
  for (const std::string& subject : subjects) {
    const SubjectSummary& summary = summaries.at(subject);
    table.addRow({subject, summary.session_count, joinText(summary.sources, ", "), summary.formatSimulated(),
                  summary.complete_trial_count});
    const Variables& variables = study.subjects.getVariables(subject);
    for (const std::string& name : variable_names) table.rows.back().emplace_back(variables.getValue(name));
  }
  return table;
}

}  // namespace gazewright::app
