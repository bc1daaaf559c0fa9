#pragma once

#include <initializer_list>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gazewright::inline core {

// The user's attributes of a trial or subject: a map from name to text, in insertion order. An empty value is missing.
class Variables {
 public:
  using Entry = std::pair<std::string, std::string>;

  Variables() = default;
  Variables(std::initializer_list<Entry> entries) { setAll(entries); }
  Variables(std::from_range_t /*tag*/, const std::ranges::range auto& entries) { setAll(entries); }

  // Returns the value of `name`, which is appended if it is absent.
  std::string& operator[](std::string_view name);
  // Adds `entries`, which are (name, value) pairs, and replaces the values of existing names.
  void setAll(const std::ranges::range auto& entries) {
    for (const auto& [name, value] : entries) (*this)[name] = value;
  }
  void erase(std::string_view name);
  void clear() { entries_.clear(); }

  [[nodiscard]] bool contains(std::string_view name) const;
  // Returns an empty string if `name` is absent.
  [[nodiscard]] const std::string& getValue(std::string_view name) const;

  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  friend bool operator==(const Variables&, const Variables&) = default;

 private:
  std::vector<Entry> entries_;
};

// Appends to `names` the names of `variables` that it lacks.
void appendVariableNames(std::vector<std::string>& names, const Variables& variables);

}  // namespace gazewright::inline core
