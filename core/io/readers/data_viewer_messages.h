#pragma once

#include <limits>
#include <set>

#include "core/io/readers/recording_builder.h"

namespace gazewright::inline core {

// Splits a line at spaces and tabs.
class Tokenizer {
 public:
  explicit Tokenizer(std::string_view text) : remainder_(text) {}

  // Returns an empty string at the end of the text.
  std::string_view readToken();
  // Consumes the next token only if it is a number.
  std::optional<double> readNumber();
  [[nodiscard]] std::string_view getRemainder() const { return trimWhitespace(remainder_); }

 private:
  std::string_view remainder_;
};

// The experiment's coordinates, in pixels.
struct DisplayCoordinates {
  Point top_left;
  bool is_y_up = false;

  [[nodiscard]] Point toScreenPx(Point position) const {
    return {position.x - top_left.x, is_y_up ? top_left.y - position.y : position.y - top_left.y};
  }
};

// Builds trials from the Data Viewer messages of an EyeLink recording: TRIALID, TRIAL_RESULT, TRIAL_VAR, CLEAR,
// IMGLOAD, DRAW_LIST and IAREA.
class DataViewerMessageParser {
 public:
  explicit DataViewerMessageParser(RecordingBuilder& builder) : builder_(&builder), trials_(1) {}

  void parseMessage(double time_ms, std::string_view text);
  // Mark the start and end of a recording block. Without TRIALID messages, each block is a trial.
  void startBlock(double time_ms);
  void endBlock(double time_ms);
  void setCoordinates(DisplayCoordinates coordinates) { coordinates_ = coordinates; }

  // Returns the trials, each clipped to its recording blocks.
  [[nodiscard]] std::vector<RecordedTrial> buildTrials();

 private:
  struct MessageTrial : RecordedTrial {
    // The end of its last block. Later messages describe either this trial or the next.
    double block_end_ms = std::numeric_limits<double>::max();
  };

  void startTrial(std::string id, double time_ms);
  void setVariable(std::string_view name, std::string_view value);
  [[nodiscard]] bool areDisplaysSentAhead() const;
  void shiftMessagesSentAhead();
  void parseCommand(double time_ms, Tokenizer tokens, bool is_from_file);
  void readCommandFile(double time_ms, std::string_view name, std::string_view prefix);
  void addImage(double time_ms, Tokenizer tokens);
  void addAoi(Tokenizer tokens);
  void setVariables(Tokenizer values);
  RecordedDisplay& getOrAddDisplay(double time_ms);
  MessageTrial& getCurrentTrial() { return trials_.back(); }

  RecordingBuilder* builder_;
  std::vector<MessageTrial> trials_;  // Element 0 collects the messages before the first trial.
  std::vector<std::pair<double, double>> blocks_;
  std::vector<std::string> variable_labels_;
  bool has_trial_ids_ = false;
  bool is_trial_open_ = false;  // From the start of a trial or block to the end of a block.
  bool has_aois_within_trials_ = false;
  std::set<std::string, std::less<>> variables_within_trials_;
  DisplayCoordinates coordinates_;
};

// Resolves `name`, which may contain Windows path separators, relative to `directory`.
[[nodiscard]] Path resolveReferencedPath(const Path& directory, std::string_view name);

}  // namespace gazewright::inline core
