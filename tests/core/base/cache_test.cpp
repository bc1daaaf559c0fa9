#include "core/base/cache.h"

#include <gmock/gmock.h>

namespace gazewright::inline core {
namespace {

TEST(Cache, EvictsLeastRecentlyUsedEntry) {
  Cache cache(25'000);
  const auto request_key = [&](int key) {
    (void)cache.getOrCompute(CacheKey().combineWith(key), [] { return std::vector<char>(10'000); });
  };
  for (const int key : {1, 2, 1, 3, 1}) request_key(key);
  EXPECT_EQ(cache.getMissCount(), 3);
  request_key(2);
  EXPECT_EQ(cache.getMissCount(), 4);
  EXPECT_LE(cache.getByteSize(), 25'000);
}

}  // namespace
}  // namespace gazewright::inline core
