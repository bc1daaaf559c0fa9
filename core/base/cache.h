#pragma once

#include <QCache>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/base/random.h"

namespace gazewright::inline core {

// A 64-bit hash of all inputs of a cached result.
class CacheKey {
 public:
  [[nodiscard]] CacheKey combineWith(const auto&... parts) const {
    CacheKey combined = *this;
    (combined.add(parts), ...);
    return combined;
  }

  void add(std::string_view text) { mixHash(std::hash<std::string_view>()(text)); }
  void add(double number) { mixHash(std::hash<double>()(number)); }
  void add(std::integral auto number) { mixHash(static_cast<std::uint64_t>(number)); }
  void add(CacheKey other) { mixHash(other.hash_); }

  [[nodiscard]] std::uint64_t getHash() const { return hash_; }

 private:
  void mixHash(std::uint64_t part) { hash_ = Random(hash_).fork(part).generateBits(); }

  std::uint64_t hash_ = 0;
};

// A thread-safe in-memory LRU cache with a size limit in bytes.
// A value must be a pure function of its key, so that caching affects only the run time.
class Cache {
 public:
  static constexpr std::size_t kDefaultMaxBytes = std::size_t{512} << 20;

  explicit Cache(std::size_t max_bytes = kDefaultMaxBytes) : entries_(static_cast<qsizetype>(max_bytes)) {}

  // Returns the cached value for `key`, calling `compute` on a miss. The value is a vector or has `getByteSize()`.
  template <typename Compute, typename Value = std::invoke_result_t<Compute>>
  [[nodiscard]] std::shared_ptr<const Value> getOrCompute(CacheKey key, const Compute& compute) {
    key.add(std::string_view(typeid(Value).name()));
    if (const auto cached = find(key.getHash())) return std::static_pointer_cast<const Value>(cached);
    auto value = std::make_shared<const Value>(compute());
    if constexpr (requires { value->getByteSize(); }) {
      insert(key.getHash(), value, value->getByteSize());
    } else {
      insert(key.getHash(), value, value->size() * sizeof(value->front()));
    }
    return value;
  }

  [[nodiscard]] std::size_t getByteSize() const;
  // Returns the number of values that were computed.
  [[nodiscard]] std::size_t getMissCount() const;

 private:
  using Entry = std::shared_ptr<const void>;

  [[nodiscard]] Entry find(std::uint64_t key);
  void insert(std::uint64_t key, Entry entry, std::size_t byte_size);

  mutable std::mutex mutex_;
  std::size_t miss_count_ = 0;
  QCache<std::uint64_t, Entry> entries_;
};

}  // namespace gazewright::inline core
