#include "core/study/exclusion.h"

namespace gazewright::inline core {

Exclusion Exclusion::fromStatus(TrialStatus status) {
  if (status == TrialStatus::Skipped) return {Cause::Skipped};
  return {status == TrialStatus::Paused ? Cause::Paused : Cause::Interrupted};
}

std::string Exclusion::formatReason() const {
  constexpr EnumNames<Cause, 9> kPrefixes{
      {"interrupted", "skipped", "paused", "practice", "data loss", "image changed", "image missing", "", "by hand: "}};
  return std::string(kPrefixes[cause]) + detail;
}

}  // namespace gazewright::inline core
