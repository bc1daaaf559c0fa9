#include <algorithm>
#include <format>
#include <functional>
#include <ranges>
#include <span>

#include "core/storage/correction_files.h"
#include "core/storage/gaze_correction.h"
#include "core/storage/merge_context.h"

namespace gazewright::inline core {
namespace {

// Adds to `entries` those of `incoming` whose key it lacks, and returns the number of changes. Two entries that differ
// only in their reason become one with both reasons. Any other difference is passed to `report_conflict`.
template <typename Entry>
std::size_t mergeEntries(std::vector<Entry>& entries, const std::vector<Entry>& incoming, auto get_key,
                         auto report_conflict) {
  const std::size_t original_count = entries.size();
  std::size_t change_count = 0;
  for (const Entry& entry : incoming) {
    const std::span originals = std::span(entries).first(original_count);
    const auto equivalent = std::ranges::find_if(originals, [&](Entry original) {
      original.reason = entry.reason;
      return original == entry;
    });
    if (equivalent != originals.end()) {
      if (equivalent->reason.contains(entry.reason)) continue;
      equivalent->reason =
          entry.reason.contains(equivalent->reason) ? entry.reason : equivalent->reason + "; " + entry.reason;
    } else if (const auto original = std::ranges::find(originals, std::invoke(get_key, entry), get_key);
               original != originals.end()) {
      report_conflict(*original, entry);
    } else {
      entries.push_back(entry);
    }
    ++change_count;
  }
  return change_count;
}

std::string formatCorrection(const TrialCorrection& correction) {
  if (correction.action != TrialCorrection::Action::Shift) return std::string(kCorrectionActions[correction.action]);
  return std::format("shift by ({:g}, {:g}) px", correction.shift_px.x, correction.shift_px.y);
}

}  // namespace

void mergeExclusionRules(MergeContext& context) {
  std::vector<ExclusionRule> rules = readExclusionRules(context.study);
  const auto report_conflict = [&](const ExclusionRule& rule, const ExclusionRule& other_rule) {
    context.conflicts.push_back(std::format("the exclusion rule is \"{}\", but \"{}\" in the other study",
                                            rule.formatCondition(), other_rule.formatCondition()));
  };
  const std::size_t change_count =
      mergeEntries(rules, readExclusionRules(context.other), &ExclusionRule::measure, report_conflict);
  if (change_count > 0) writeExclusionRules(context.staged, rules);
  context.summary.correction_count += change_count;
}

void mergeSessionCorrections(MergeContext& context, const std::string& uuid, const std::string& other_uuid,
                             const std::string& session_name) {
  std::vector<TrialCorrection> corrections = readTrialCorrections(context.study, uuid);
  const auto report_conflict = [&](const TrialCorrection& correction, const TrialCorrection& other_correction) {
    context.conflicts.push_back(std::format("{}, trial {}: the correction is \"{}\", but \"{}\" in the other study",
                                            session_name, correction.trial_number, formatCorrection(correction),
                                            formatCorrection(other_correction)));
  };
  const std::size_t change_count =
      mergeEntries(corrections, readTrialCorrections(context.other, other_uuid), getCorrectionKey, report_conflict);
  std::ranges::stable_sort(corrections, {}, &TrialCorrection::trial_number);
  if (change_count > 0) writeTrialCorrections(context.staged, uuid, corrections);
  context.summary.correction_count += change_count;

  if (!readGazeCorrection(context.other, other_uuid)) return;
  const std::string other_bytes = readBytes(getCorrectionPath(context.other, other_uuid, ".cbor"));
  if (const Path path = getCorrectionPath(context.study, uuid, ".cbor"); !std::filesystem::exists(path)) {
    writeAtomically(getCorrectionPath(context.staged, uuid, ".cbor"), other_bytes);
    ++context.summary.correction_count;
  } else if (readBytes(path) != other_bytes) {
    context.conflicts.push_back(session_name + ": the two studies have different recalibrations");
  }
}

}  // namespace gazewright::inline core
