#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/io/readers/xdf_file.h"
#include "tracker/sources/lsl/lsl_library.h"

namespace gazewright::tracker {

struct LslStream {
  XdfStream description;
  std::string host;
  std::string address;  // What LslInlet takes: the name, or NAME@HOST if several streams have that name.
};

// Searches the network for about a second, and returns the numeric streams, those with gaze first.
[[nodiscard]] std::vector<LslStream> listLslStreams();

struct LslSample {
  double time_ms = 0;  // On the sender's clock.
  std::vector<double> values;
};

// A connection to one numeric stream. It does not reconnect.
class LslInlet {
 public:
  // `address` is NAME, NAME@HOST, or empty for the only gaze stream. Blocks for about 2 s. Throws Error unless exactly
  // one stream matches within `search_count` searches.
  explicit LslInlet(const std::string& address, int search_count = 3);

  // Its `address` is NAME@HOST.
  [[nodiscard]] const LslStream& getStream() const { return stream_; }
  // Waits for at most `timeout`, and returns the available samples. Throws Error if the stream is lost.
  [[nodiscard]] std::vector<LslSample> pullSamples(std::chrono::milliseconds timeout);
  // Returns the local time minus the sender's, which liblsl measures every 2 s. Throws Error if the stream is lost.
  [[nodiscard]] double getClockOffsetMs();

 private:
  std::shared_ptr<LslLibrary::Inlet> inlet_;
  LslStream stream_;
};

}  // namespace gazewright::tracker
