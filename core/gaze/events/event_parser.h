#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/base/enum_names.h"
#include "core/gaze/gaze_sample.h"

namespace gazewright::inline core {

enum class EventKind { Fixation, Saccade, Blink, Lost };
inline constexpr EnumNames<EventKind, 4> kEventKinds{{"fixation", "saccade", "blink", "lost"}};

// A loss up to this duration is a `Blink`; a longer one is `Lost`.
inline constexpr double kMaxBlinkMs = 500;
// The adaptive method continues a fixation across a loss up to this duration, if gaze returns to the same position. A
// timestamp gap longer than this counts as a loss.
inline constexpr double kMaxDropoutMs = 75;

// Consecutive samples of one kind. `Lost` is a loss that is too long for a blink or otherwise cannot be one. `Saccade`
// covers all valid samples outside fixations.
struct GazeEvent {
  EventKind kind = EventKind::Lost;
  std::size_t first_index = 0;
  std::size_t sample_count = 0;  // 0 for a timestamp gap.
  double onset_ms = 0;
  double duration_ms = 0;            // Each sample lasts one interval, so five samples at 60 Hz are 83.3 ms.
  std::optional<Point> position_px;  // Fixations only.
  std::optional<double> pupil_px;    // Fixations only, if the samples have pupil sizes.

  friend bool operator==(const GazeEvent&, const GazeEvent&) = default;
};

enum class ParserMethod { Adaptive, Ivt, Idt };
inline constexpr EnumNames<ParserMethod, 3> kParserMethods{{"adaptive", "ivt", "idt"}};

struct ParserOptions {
  ParserMethod method = ParserMethod::Adaptive;
  std::optional<double> min_fixation_ms;  // nullopt selects the method's default.
  double ivt_velocity_deg_s = 30;
  double idt_dispersion_deg = 1;

  void validate() const;
  friend bool operator==(const ParserOptions&, const ParserOptions&) = default;
};

class Detector;

// A streaming parser with bounded memory. The events do not depend on how the samples are split into chunks.
class EventParser {
 public:
  explicit EventParser(double px_per_degree, const ParserOptions& options = {});
  // Uses a custom `detector`, such as AdaptiveDetector with other weights.
  EventParser(std::unique_ptr<Detector> detector, std::optional<double> min_fixation_ms);
  EventParser(EventParser&&) noexcept;
  EventParser& operator=(EventParser&&) noexcept;
  ~EventParser();

  // Throws Error at a timestamp that decreases or is not finite, after consuming the preceding samples. A non-finite
  // position counts as a lost sample.
  void pushSamples(std::span<const GazeSample> samples);
  // Finalises the remaining events. `pushSamples` must not be called afterwards.
  void finishRecording();
  // Returns the events finalised since the last call. Their indices are relative to the first sample of the stream.
  [[nodiscard]] std::vector<GazeEvent> takeEvents();

 private:
  struct Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

// Returns events that partition `samples`, in order. Timestamps must be non-decreasing.
[[nodiscard]] std::vector<GazeEvent> parseEvents(std::span<const GazeSample> samples, double px_per_degree,
                                                 const ParserOptions& options = {});
// Likewise, with a custom `detector`.
std::vector<GazeEvent> parseEvents(std::span<const GazeSample> samples, std::unique_ptr<Detector> detector,
                                   std::optional<double> min_fixation_ms = std::nullopt);

}  // namespace gazewright::inline core
