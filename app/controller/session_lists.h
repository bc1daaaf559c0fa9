#pragma once

#include "core/study/study.h"

namespace gazewright::app {

// Returns each subject id once, in session order.
[[nodiscard]] inline std::vector<std::string> listSubjects(const Study& study) {
  std::vector<std::string> subjects;
  for (const Session& session : study.sessions) appendIfAbsent(subjects, session.record.header.subject);
  return subjects;
}

// Returns the headers of the sessions that have trials left to run.
[[nodiscard]] inline std::vector<SessionHeader> listResumableSessions(const Study& study) {
  std::vector<SessionHeader> headers;
  for (const Session& session : study.sessions) {
    if (session.record.isResumable()) headers.push_back(session.record.header);
  }
  return headers;
}

}  // namespace gazewright::app
