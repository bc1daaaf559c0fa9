#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "experiment/display/prepared_screen.h"
#include "experiment/runner/session_context.h"

namespace gazewright::experiment {

// Everything that a trial needs from the disk.
struct PreparedTrial {
  std::vector<PreparedScreenPointer> screens;
  std::vector<Presentation> presentations;  // One per screen, without times.
};

// Decodes and hashes the images of `trial`, and preloads each image and text into the display.
[[nodiscard]] PreparedTrial prepareTrial(const SessionContext& context, const Trial& trial);

// Throws Error if the scaled images of one of `trials` exceed the memory that the display can hold.
void checkTrialMemory(const Study& study, const SessionHeader& header, std::span<const Trial> trials);

// Returns the distinct response keys of the plan, including the digits of rating scales.
[[nodiscard]] std::vector<std::string> collectSubjectKeys(const SessionHeader& header);

// Returns the distinct texts that the subject of the session can see.
[[nodiscard]] std::set<std::string> collectSubjectTexts(const SessionHeader& header);

}  // namespace gazewright::experiment
