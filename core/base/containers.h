#pragma once

#include <algorithm>
#include <memory>
#include <ranges>
#include <vector>

namespace gazewright::inline core {

template <typename Value>
void appendIfAbsent(std::vector<Value>& values, const std::type_identity_t<Value>& value) {
  if (!std::ranges::contains(values, value)) values.push_back(value);
}

// An immutable vector whose copies share their elements.
template <typename Value>
class SharedVector : public std::ranges::view_interface<SharedVector<Value>> {
 public:
  SharedVector(std::vector<Value> values = {})
      : values_(std::make_shared<const std::vector<Value>>(std::move(values))) {}

  [[nodiscard]] auto begin() const { return values_->begin(); }
  [[nodiscard]] auto end() const { return values_->end(); }
  [[nodiscard]] const Value& at(std::size_t index) const { return values_->at(index); }

 private:
  std::shared_ptr<const std::vector<Value>> values_;
};

}  // namespace gazewright::inline core
