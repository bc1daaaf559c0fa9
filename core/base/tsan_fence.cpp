#include "core/base/tsan_fence.h"

namespace gazewright::inline core {

void TsanFence::release() { release_count_.fetch_add(1, std::memory_order_release); }

void TsanFence::acquire() const { (void)release_count_.load(std::memory_order_acquire); }

}  // namespace gazewright::inline core
