#pragma once

#include <stdexcept>

namespace gazewright {

// An invalid combination of command-line arguments.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace gazewright
