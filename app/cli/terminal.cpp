#include "app/cli/terminal.h"

#include <unistd.h>

#include <atomic>
#include <memory>
#include <print>

namespace gazewright::app {
namespace {

std::string_view getClearLineSequence() { return isatty(STDERR_FILENO) != 0 ? "\r\033[K" : ""; }

// Clears the progress line when the last copy of its Progress is destroyed.
struct ProgressLine {
  std::atomic<int> percent = -1;

  ~ProgressLine() { (void)std::fputs(std::string(getClearLineSequence()).c_str(), stderr); }
};

}  // namespace

void printMessage(std::string_view message) {
  std::println(stderr, "{}gazewright: {}", getClearLineSequence(), message);
}

Progress makeTerminalProgress(std::string label) {
  if (getClearLineSequence().empty()) return {};
  return {[label = std::move(label), line = std::make_shared<ProgressLine>()](double fraction) {
            const int percent = static_cast<int>(100 * fraction);
            if (line->percent.exchange(percent) != percent)
              std::print(stderr, "{}{}: {}%", getClearLineSequence(), label, percent);
          },
          {}};
}

}  // namespace gazewright::app
