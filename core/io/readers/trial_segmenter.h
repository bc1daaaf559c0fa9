#pragma once

#include <QRegularExpression>

#include "core/io/readers/formats.h"

namespace gazewright::inline core {

// Segments a recording into trials and assigns their images, using the message patterns in ReadOptions.
class TrialSegmenter {
 public:
  // Throws Error if a pattern in `options` is not a valid regular expression.
  explicit TrialSegmenter(const ReadOptions& options);

  void addMessage(double time_ms, std::string_view text);
  // New trials inherit the displays, AOIs and variables of the original trials that they overlap.
  void segmentRecording(RecordingFile& file, Recording& recording, double end_ms);

 private:
  struct PatternMatches {
    QRegularExpression pattern;
    std::vector<std::pair<double, std::string>> entries;  // Time in ms, and the captured name.
  };

  [[nodiscard]] std::vector<RecordedTrial> createTrials(std::span<const RecordedTrial> original_trials,
                                                        double end_ms) const;

  PatternMatches start_matches_;
  PatternMatches end_matches_;
  PatternMatches image_matches_;
  std::string image_variable_;
};

// Sorts `trials`, clips each to the start of the next, and removes those of zero duration.
void normalizeTrials(std::vector<RecordedTrial>& trials);

}  // namespace gazewright::inline core
