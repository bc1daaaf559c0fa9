#pragma once

#include <memory>
#include <span>
#include <string>

#include "core/io/readers/xdf_file.h"
#include "tracker/sources/lsl/lsl_library.h"

namespace gazewright::tracker {

// A stream that this program publishes. It listens on the network from its construction. Pushing never blocks.
class LslOutlet {
 public:
  // Uses the name, type, rate and channels of `description`. The format is double unless `channel_format` is "string".
  explicit LslOutlet(const XdfStream& description);

  // `values` has one element per channel, and `time_ms` is on the monotonic clock.
  void pushValues(std::span<const double> values, double time_ms);
  // For a stream with one string channel.
  void pushText(const std::string& text, double time_ms);
  [[nodiscard]] bool hasConsumers() const;

 private:
  std::shared_ptr<LslLibrary::Outlet> outlet_;
};

}  // namespace gazewright::tracker
