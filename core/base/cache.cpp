#include "core/base/cache.h"

namespace gazewright::inline core {

std::size_t Cache::getByteSize() const {
  const std::scoped_lock lock(mutex_);
  return entries_.totalCost();
}

std::size_t Cache::getMissCount() const {
  const std::scoped_lock lock(mutex_);
  return miss_count_;
}

Cache::Entry Cache::find(std::uint64_t key) {
  const std::scoped_lock lock(mutex_);
  const Entry* entry = entries_.object(key);
  return entry ? *entry : nullptr;
}

void Cache::insert(std::uint64_t key, Entry entry, std::size_t byte_size) {
  constexpr std::size_t kOverheadBytes = 160;
  const std::scoped_lock lock(mutex_);
  ++miss_count_;
  entries_.insert(key, new Entry(std::move(entry)), static_cast<qsizetype>(byte_size) + qsizetype{kOverheadBytes});
}

}  // namespace gazewright::inline core
