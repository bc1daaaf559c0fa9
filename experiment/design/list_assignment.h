#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/study/study.h"

namespace gazewright::experiment {

// Returns the distinct non-empty values of the column `list` in natural order, or none unless `protocol.usesLists()`.
[[nodiscard]] std::vector<std::string> collectListNames(const ProtocolSettings& protocol,
                                                        std::span<const Trial> trials);

// Returns the list for a new session of `subject`, or an empty string if the design has none. It is the column `list`
// of subjects.csv, or else the list of the subject's earlier sitting, or else the one that has been run least; a tie
// goes to the list that is rarest in the subject's `group` of subjects.csv. People and simulated subjects are counted
// separately. Reads the headers of the session files, so `study` needs no sessions. Throws Error if subjects.csv names
// an unknown list.
[[nodiscard]] std::string assignList(const Study& study, const std::string& subject, bool is_simulated);

}  // namespace gazewright::experiment
