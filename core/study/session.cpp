#include "core/study/session.h"

#include <QString>
#include <algorithm>
#include <span>

#include "core/base/csv_reader.h"
#include "core/study/resolved_screen.h"

namespace gazewright::inline core {

void validateSubjectId(const std::string& subject, std::string_view field_name) {
  constexpr std::size_t kMaxBytes = 64;
  const QString text = QString::fromStdString(subject);
  const bool is_printable = std::ranges::none_of(text, [](QChar c) { return c.category() == QChar::Other_Control; });
  if (subject.empty() || subject.size() > kMaxBytes || trimWhitespace(subject) != subject || !is_printable ||
      text.toStdString() != subject) {
    throw Error("{} \"{}\" must be 1 to {} bytes of printable text, without leading or trailing whitespace", field_name,
                subject, kMaxBytes);
  }
}

std::vector<ScreenSpec> SessionHeader::getScreens() const {
  if (!stored_screens.empty()) return stored_screens;
  if (isNativeRecording()) return settings.protocol.getScreens();
  return {{kStimulusScreen, "$scene_a", formatValue(settings.protocol.memorize_ms)}};
}

std::set<std::string> SessionHeader::listPlannedImages() const {
  const std::vector<ScreenSpec> screens = getScreens();
  std::set<std::string> images;
  for (const Trial& trial : plan) images.insert_range(trial.getImages(screens));
  return images;
}

std::optional<ScreenName> SessionHeader::resolveScreen(const std::optional<ScreenName>& requested) const {
  // This runs for every viewing, so the stored screens are not copied.
  const std::vector<ScreenSpec> expanded_screens = stored_screens.empty() ? getScreens() : std::vector<ScreenSpec>();
  const std::span<const ScreenSpec> screens = stored_screens.empty() ? expanded_screens : stored_screens;
  if (screens.empty()) return std::nullopt;
  if (!requested || (!isNativeRecording() && requested == kMemorizeScreen))
    return findMainScreen(screens, settings.protocol.analysed_screen)->name;
  return std::ranges::contains(screens, *requested, &ScreenSpec::name) ? requested : std::nullopt;
}

std::vector<std::string> Presentation::listImages() const {
  std::vector<std::string> images(std::from_range, other_images | std::views::transform(&ImageVersion::image));
  if (!image.empty()) images.insert(images.begin(), image);
  return images;
}

std::vector<TrackerCorrection> SessionRecord::getCorrections() const {
  std::vector<TrackerCorrection> corrections;
  for (const CalibrationAttempt& attempt : attempts) {
    if (attempt.correction) corrections.push_back(*attempt.correction);
  }
  return corrections;
}

Interval getPresentationInterval(const SessionHeader& header, const Presentation& presentation) {
  if (presentation.offset_ms) return {presentation.onset_ms, *presentation.offset_ms};
  const std::vector<ScreenSpec> screens = header.getScreens();
  const auto screen = std::ranges::find(screens, presentation.screen, &ScreenSpec::name);
  const double duration_ms = screen == screens.end() ? 0 : parseNumber(screen->duration_ms).value_or(0);
  return {presentation.onset_ms, presentation.onset_ms + duration_ms};
}

}  // namespace gazewright::inline core
