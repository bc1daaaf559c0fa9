#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/storage/study_merge.h"

// The parts of mergeStudies. Each stages what `other` adds to `study`, or else records a conflict.
namespace gazewright::inline core {

struct MergeContext {
  StudyLayout study;
  StudyLayout other;
  StudyLayout staged;
  MergeSummary summary;
  std::vector<std::string> conflicts;
};

void mergeExclusionRules(MergeContext& context);
// Merges the trial corrections and the recalibration of the session `other_uuid` into those of `uuid`.
// `session_name` is for messages.
void mergeSessionCorrections(MergeContext& context, const std::string& uuid, const std::string& other_uuid,
                             const std::string& session_name);

// Merges the images called `names`, and their AOI files.
void mergeStimuli(MergeContext& context, const std::set<std::string>& names, const Progress& progress);
// Stages the pixel hashes by which sessions of format version 1 recognise the images called `names`. `context.study`
// must have the current format version.
void mergePixelHashes(const MergeContext& context, const std::set<std::string>& names);

}  // namespace gazewright::inline core
