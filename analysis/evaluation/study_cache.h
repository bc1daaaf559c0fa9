#pragma once

#include "core/base/cache.h"
#include "core/study/study.h"

namespace gazewright::analysis {

// Returns a cache sized for the maps and scores of a few models on each image of `study`. Tables scan all images
// sequentially, so a slightly undersized LRU cache would evict every entry before its reuse.
[[nodiscard]] inline std::shared_ptr<Cache> makeStudyCache(const Study& study) {
  constexpr std::size_t kBytesPerImage = 400'000;
  return std::make_shared<Cache>(std::max(Cache::kDefaultMaxBytes, kBytesPerImage * study.stimuli.size()));
}

}  // namespace gazewright::analysis
