#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstddef>
#include <new>

namespace gazewright::inline core {

// Several float series (planes) of equal length. Each is padded by two SIMD vectors, so that vector loops need no
// scalar tail and a result does not depend on its index within a block.
class PlanarBuffer {
 public:
  // The values are unspecified afterwards.
  void resize(std::size_t plane_count, std::size_t plane_length) {
    length_ = plane_length;
    // An odd number of cache lines per plane maps the planes to different cache sets.
    stride_ = ((plane_length / kValuesPerCacheLine + 3) | 1) * kValuesPerCacheLine;
    if (plane_count * stride_ <= capacity_) return;
    capacity_ = plane_count * stride_;
    values_ = hwy::AllocateAligned<float>(capacity_);
    if (!values_) throw std::bad_alloc();
    std::fill_n(values_.get(), capacity_, 0.0F);
  }

  [[nodiscard]] std::size_t getLength() const { return length_; }
  [[nodiscard]] float* operator[](std::size_t plane_index) { return values_.get() + plane_index * stride_; }
  [[nodiscard]] const float* operator[](std::size_t plane_index) const { return values_.get() + plane_index * stride_; }

 private:
  static constexpr std::size_t kValuesPerCacheLine = 16;  // Also the lane count of the widest vector.

  hwy::AlignedFreeUniquePtr<float[]> values_;
  std::size_t capacity_ = 0;
  std::size_t length_ = 0;
  std::size_t stride_ = 0;
};

}  // namespace gazewright::inline core
