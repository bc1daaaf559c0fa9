#include "experiment/display/input_event.h"

#include <algorithm>

namespace gazewright::experiment {

const std::string* KeyPress::findIn(std::span<const std::string> key_names) const {
  for (const std::string* candidate : {&name, &us_name}) {
    const auto found = std::ranges::find(key_names, *candidate);
    if (!candidate->empty() && found != key_names.end()) return &*found;
  }
  return nullptr;
}

}  // namespace gazewright::experiment
