#pragma once

#include <string>
#include <string_view>

namespace gazewright::inline core {

struct SubjectIdentity {
  std::string id;
  std::string key;  // 32 hexadecimal digits that are independent of `id`.

  friend bool operator==(const SubjectIdentity&, const SubjectIdentity&) = default;
};

// Returns the form in which ids are compared, which is that of foldIdentifier.
[[nodiscard]] std::string foldSubjectId(std::string_view id);

// Returns a random key.
[[nodiscard]] std::string makeSubjectKey();
// Returns the key of a subject whose sessions store none, from the UUID of the first sitting.
[[nodiscard]] std::string deriveSubjectKey(std::string_view session_uuid);

// Returns 10 lowercase consonants, which are a valid BIDS label and do not reveal `subject_key`.
[[nodiscard]] std::string makePseudonym(std::string_view subject_key);

}  // namespace gazewright::inline core
