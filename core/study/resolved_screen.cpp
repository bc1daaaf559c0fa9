#include "core/study/resolved_screen.h"

#include <QList>
#include <QString>
#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <ranges>
#include <utility>

#include "core/base/containers.h"
#include "core/base/csv_reader.h"

namespace gazewright::inline core {
namespace {

constexpr double kMaxScreenDurationMs = 3.6e6;
constexpr std::size_t kMaxScreenNameBytes = 40;
constexpr std::size_t kMaxScreenTextBytes = 20'000;

// A SpecValue, with the key that names it in a DesignProblem.
struct KeyedValue {
  std::string_view key;
  std::string_view value;
};

// Converts the values of one screen to their types. Without a trial, it skips the values that refer to columns.
class ScreenValueReader {
 public:
  ScreenValueReader(const ScreenName& screen, const Trial* trial) : screen_(&screen), trial_(trial) {}

  [[noreturn]] void throwProblem(KeyedValue field, std::string message) const {
    const std::vector<std::string> columns = listReferencedColumns(field.value);
    throwProblemInColumn(field.key, columns.empty() ? "" : columns.front(), std::move(message));
  }

  [[noreturn]] void throwInvalidValue(KeyedValue field, const std::string& text, std::string_view expected) const {
    const std::string quoted = text.empty() ? "empty" : std::format("\"{:.60}\"", text);
    throwProblem(field, std::format("{} is {}, expected {}", field.key, quoted, expected));
  }

  [[nodiscard]] bool isKnown(std::string_view value) const { return trial_ || listReferencedColumns(value).empty(); }

  // Returns an empty string if the value is unset, an empty cell, or not `isKnown`.
  [[nodiscard]] std::string readText(KeyedValue field) const {
    if (!field.value.contains('$')) return std::string(field.value);
    if (!isKnown(field.value)) return {};
    return expandSpecValue(field.value, [&](std::string_view column) {
      auto cell = trial_->findCell(column);
      if (!cell) {
        throwProblemInColumn(field.key, std::string(column),
                             std::format("{} refers to a column that trials.csv does not have", field.key));
      }
      return std::move(*cell);
    });
  }

  [[nodiscard]] std::optional<double> readNumber(KeyedValue field, double min, double max) const {
    const std::string text = readText(field);
    if (text.empty()) return std::nullopt;
    const auto number = parseNumber(text);
    if (!(number >= min && number <= max))
      throwInvalidValue(field, text, std::format("a number from {} to {}", formatValue(min), formatValue(max)));
    return number;
  }

  [[nodiscard]] std::optional<int> readInteger(KeyedValue field, int min, int max) const {
    const std::string text = readText(field);
    if (text.empty()) return std::nullopt;
    const auto number = parseNumber(text);
    if (!(number >= min && number <= max) || std::trunc(*number) != *number)
      throwInvalidValue(field, text, std::format("an integer from {} to {}", min, max));
    return static_cast<int>(*number);
  }

  [[nodiscard]] bool readBoolean(KeyedValue field) const {
    const std::string text = readText(field);
    const auto value = parseBooleanCell(text);
    if (!value) throwInvalidValue(field, text, "true or false (1 or 0)");
    return *value;
  }

  // Unless `allows_empty_cell`, an empty cell is rejected, so that a forgotten one does not become a blank.
  [[nodiscard]] std::string readImage(KeyedValue field, bool allows_empty_cell) const {
    std::string name = readText(field);
    if (name.empty() && !allows_empty_cell && !field.value.empty() && isKnown(field.value))
      throwInvalidValue(field, name, "a file name in stimuli/, or none for a blank");
    if (name.contains('/') || name == "." || name == "..")
      throwInvalidValue(field, name, "a file name in stimuli/, without a directory");
    return name == kNoImage ? "" : name;
  }

  [[nodiscard]] std::string readKey(KeyedValue field) const {
    const std::string text = readText(field);
    if (text.empty()) return {};
    const auto key = normalizeKeyName(text);
    if (!key) throwInvalidValue(field, text, "one character or one of: " + joinText(kNamedKeys, ", "));
    return *key;
  }

 private:
  [[noreturn]] void throwProblemInColumn(std::string_view key, std::string column, std::string message) const {
    const auto trial_number = trial_ ? std::optional(trial_->number) : std::nullopt;
    throw DesignError({*screen_, std::string(key), trial_number, std::move(column), std::move(message)});
  }

  const ScreenName* screen_;
  const Trial* trial_;
};

class ScreenResolver {
 public:
  ScreenResolver(std::span<const ScreenSpec> screens, std::size_t screen_index, const Trial* trial)
      : earlier_screens_(screens.first(screen_index)),
        spec_(&screens[screen_index]),
        trial_(trial),
        reader_(spec_->name, trial),
        screen_{.name = spec_->name, .spec_index = screen_index} {}

  ResolvedScreen resolveValues() && {
    validateName();
    validateKeyCombinations();
    screen_.is_shown = isShown(*spec_);
    if (!screen_.is_shown && trial_) return std::move(screen_);
    resolveContent();
    resolveFeedback();
    resolveGazeContingency();
    resolveResponse();
    resolveCorrectAnswer();
    resolveTarget();
    resolveDuration();
    screen_.marker = reader_.readInteger({"marker", spec_->marker}, 1, 255);
    screen_.response_marker = reader_.readInteger({"response_marker", spec_->response_marker}, 1, 255);
    return std::move(screen_);
  }

 private:
  void requireRule(bool is_met, std::string_view key, std::string_view message) const {
    if (!is_met) reader_.throwProblem({key, {}}, std::string(message));
  }

  [[nodiscard]] bool isShown(const ScreenSpec& spec) const {
    const ScreenValueReader reader(spec.name, trial_);
    return spec.show_if.empty() || reader.readBoolean({"show_if", spec.show_if}) || !reader.isKnown(spec.show_if);
  }

  void validateName() const {
    const std::string& name = spec_->name.getText();
    const bool is_printable = std::ranges::none_of(name, [](unsigned char byte) { return byte < ' '; });
    if (name.empty() || name.size() > kMaxScreenNameBytes || trimWhitespace(name) != name || !is_printable) {
      reader_.throwInvalidValue({"name", {}}, name,
                                std::format("1 to {} bytes of printable text", kMaxScreenNameBytes));
    }
    requireRule(std::ranges::none_of(earlier_screens_,
                                     [&](const ScreenSpec& other) {
                                       return other.name.getText().size() == name.size() &&
                                              toLowerCase(other.name.getText()) == toLowerCase(name);
                                     }),
                "name", "an earlier screen has the same name");
  }

  void validateKeyCombinations() const {
    const ScreenSpec& spec = *spec_;
    requireRule(spec.image.empty() || spec.images.empty(), "images", "image and images exclude each other");
    requireRule(spec.images.size() <= ScreenSpec::kMaxImageCount, "images", "images has more than 100 elements");
    requireRule(!spec.images.empty() || spec.image_durations_ms.empty(), "image_durations_ms",
                "image_durations_ms requires images");
    requireRule(spec.images.empty() || spec.image_durations_ms.size() == 1 ||
                    spec.image_durations_ms.size() == spec.images.size(),
                "image_durations_ms", "image_durations_ms must have one element per element of images, or one for all");
    requireRule(std::ranges::count(std::array{spec.keys.empty(), spec.mouse.empty(), spec.rating.empty()}, false) <= 1,
                spec.keys.empty() ? "mouse" : "keys", "keys, mouse and rating exclude each other");
    requireRule(spec.correct.empty() || spec.takesResponse(), "correct", "correct requires keys, mouse or rating");
    requireRule(spec.response_marker.empty() || spec.takesResponse(), "response_marker",
                "response_marker requires keys, mouse or rating");
    requireRule(spec.yes_key.empty() || !spec.keys.empty(), "yes_key", "yes_key requires keys");
    requireRule(spec.rating_labels.empty() || !spec.rating.empty(), "rating_labels", "rating_labels requires rating");
    requireRule(spec.feedback_for.empty() || !spec.feedback.empty(), "feedback_for", "feedback_for requires feedback");
    requireRule(spec.target.empty() || spec.hasImage(), "target", "target requires image or images");
    requireRule(!spec.until_gaze || spec.until_gaze->aoi.empty() || spec.hasImage(), "until_gaze.aoi",
                "until_gaze.aoi requires image or images");
    int contingency_count = 0;
    for (const auto& [key, is_set] : {std::pair("saccade_change", spec.saccade_change.has_value()),
                                      std::pair("moving_window", spec.moving_window.has_value()),
                                      std::pair("moving_mask", spec.moving_mask.has_value())}) {
      if (!is_set) continue;
      requireRule(!spec.image.empty(), key, std::format("{} requires image", key));
      requireRule(++contingency_count == 1, key, "saccade_change, moving_window and moving_mask exclude each other");
    }
  }

  void resolveContent() {
    screen_.image = reader_.readImage({"image", spec_->image}, false);
    screen_.sequence.reserve(spec_->images.size());
    for (std::size_t index = 0; index < spec_->images.size(); ++index) {
      const KeyedValue field{"image_durations_ms", spec_->image_durations_ms[index % spec_->image_durations_ms.size()]};
      const auto duration_ms = reader_.readNumber(field, 1, kMaxScreenDurationMs);
      if (!duration_ms && reader_.isKnown(field.value)) reader_.throwInvalidValue(field, "", "a number");
      screen_.sequence.push_back({reader_.readImage({"images", spec_->images[index]}, false), duration_ms.value_or(0)});
    }
    screen_.text = reader_.readText({"text", spec_->text});
    if (screen_.text.size() > kMaxScreenTextBytes)
      reader_.throwProblem({"text", spec_->text}, std::format("text has more than {} bytes", kMaxScreenTextBytes));
    screen_.has_cross = reader_.readBoolean({"cross", spec_->cross});
  }

  void resolveFeedback() {
    if (!reader_.readBoolean({"feedback", spec_->feedback})) return;
    const KeyedValue field{"feedback_for", spec_->feedback_for};
    const std::string name = reader_.readText(field);
    bool has_scored_screen = false;
    for (const ScreenSpec& earlier : earlier_screens_) {
      if (earlier.correct.empty() || (!name.empty() && earlier.name.getText() != name)) continue;
      has_scored_screen = true;
      if (isShown(earlier)) screen_.feedback_for = earlier.name;
    }
    if (!has_scored_screen && !name.empty())
      reader_.throwInvalidValue(field, name, "the name of an earlier screen that has correct");
    requireRule(has_scored_screen, "feedback", "feedback requires an earlier screen that has correct");
    screen_.is_shown = screen_.feedback_for.has_value();
  }

  void resolveAperture(const GazeApertureSpec& spec, GazeAperture::Kind kind, const std::string& key) {
    const std::string radius_key = key + ".radius_deg";
    requireRule(!spec.radius_deg.empty(), radius_key, radius_key + " is missing");
    const auto radius_deg = reader_.readNumber({radius_key, spec.radius_deg}, 0.1, 90);
    std::string image = reader_.readImage({key + ".image", spec.image}, true);
    if (radius_deg) screen_.aperture = GazeAperture{kind, *radius_deg, std::move(image)};
  }

  void resolveGazeContingency() {
    if (const auto& spec = spec_->until_gaze) {
      GazeWait& wait = screen_.until_gaze.emplace(GazeWait{reader_.readText({"until_gaze.aoi", spec->aoi})});
      const bool has_aoi = !spec->aoi.empty();
      if (has_aoi && wait.aoi.empty() && trial_)
        reader_.throwInvalidValue({"until_gaze.aoi", spec->aoi}, "", "the name of an AOI");
      wait.radius_deg = reader_.readNumber({"until_gaze.radius_deg", spec->radius_deg}, has_aoi ? 0 : 0.1, 90)
                            .value_or(has_aoi ? 0 : wait.radius_deg);
      wait.hold_ms = reader_.readNumber({"until_gaze.hold_ms", spec->hold_ms}, 0, 60'000).value_or(wait.hold_ms);
    }
    if (const auto& spec = spec_->saccade_change) {
      requireRule(!spec->image.empty(), "saccade_change.image", "saccade_change.image is missing");
      SaccadeChange change{reader_.readImage({"saccade_change.image", spec->image}, true)};
      change.velocity_deg_s = reader_.readNumber({"saccade_change.velocity_deg_s", spec->velocity_deg_s}, 10, 1000)
                                  .value_or(change.velocity_deg_s);
      change.after_ms =
          reader_.readNumber({"saccade_change.after_ms", spec->after_ms}, 0, kMaxScreenDurationMs).value_or(0);
      if (!change.image.empty()) screen_.saccade_change = std::move(change);
    }
    if (spec_->moving_window) resolveAperture(*spec_->moving_window, GazeAperture::Kind::Window, "moving_window");
    if (spec_->moving_mask) resolveAperture(*spec_->moving_mask, GazeAperture::Kind::Mask, "moving_mask");
    if (trial_ && screen_.image.empty() && (screen_.saccade_change || screen_.aperture))
      reader_.throwInvalidValue({"image", spec_->image}, "none", "a file name on a gaze-contingent screen");
  }

  void resolveKeys() {
    for (const SpecValue& value : spec_->keys) {
      const std::string key = reader_.readKey({"keys", value});
      if (key.empty() && value.empty()) reader_.throwInvalidValue({"keys", value}, key, "the name of a key");
      if (std::ranges::contains(screen_.keys, key))
        reader_.throwProblem({"keys", value}, std::format("keys has \"{}\" twice", key));
      if (!key.empty()) screen_.keys.push_back(key);
    }
    if (screen_.keys.empty()) return;
    screen_.response = ScreenResponse::Keys;
    const KeyedValue field{"yes_key", spec_->yes_key};
    screen_.yes_key = reader_.readKey(field);
    if (!hasKnownKeys()) return;
    if (!screen_.yes_key.empty() && (!std::ranges::contains(screen_.keys, screen_.yes_key) || screen_.keys.size() > 2))
      reader_.throwInvalidValue(field, screen_.yes_key, "one of at most two keys: " + joinText(screen_.keys, ", "));
    if (screen_.yes_key.empty() && screen_.keys.size() <= 2)
      screen_.yes_key = screen_.keys.front() == "n" ? screen_.keys.back() : screen_.keys.front();
  }

  [[nodiscard]] bool hasKnownKeys() const {
    return std::ranges::all_of(spec_->keys, [&](const SpecValue& value) { return reader_.isKnown(value); });
  }

  void resolveRating() {
    screen_.rating_point_count = reader_.readInteger({"rating", spec_->rating}, 2, 9).value_or(0);
    if (screen_.rating_point_count == 0) return;
    screen_.response = ScreenResponse::Rating;
    for (int point = 1; point <= screen_.rating_point_count; ++point) screen_.keys.push_back(std::to_string(point));
    std::vector<std::string>& labels = screen_.rating_labels;
    for (const SpecValue& label : spec_->rating_labels) labels.push_back(reader_.readText({"rating_labels", label}));
    if (labels.size() == 2) labels.insert(labels.begin() + 1, screen_.keys.size() - 2, "");
    requireRule(labels.empty() || labels.size() == screen_.keys.size(), "rating_labels",
                "rating_labels must have two elements, or one per point of the scale");
  }

  void resolveResponse() {
    resolveKeys();
    resolveRating();
    const KeyedValue field{"mouse", spec_->mouse};
    const std::string mouse = toLowerCase(reader_.readText(field));
    if (mouse.empty()) return;
    if (mouse != kPressResponse && mouse != kClickResponse) reader_.throwInvalidValue(field, mouse, "press or click");
    screen_.response = mouse == kPressResponse ? ScreenResponse::Press : ScreenResponse::Click;
  }

  void resolveCorrectAnswer() {
    const KeyedValue field{"correct", spec_->correct};
    std::string answer = reader_.readText(field);
    // A catch trial has no changed object.
    if (trial_ && answer.empty() && spec_->correct == "$changed_object") answer = kNoResponse;
    if (answer.empty() || screen_.response == ScreenResponse::None) return;
    const std::string lower_case = toLowerCase(answer);
    if (lower_case == kNoResponse) {
      screen_.correct = kNoResponse;
    } else if (screen_.response == ScreenResponse::Click) {
      if (!spec_->hasImage()) reader_.throwProblem(field, "correct names an AOI, so it requires image or images");
      screen_.correct = answer;
    } else if (screen_.response == ScreenResponse::Press) {
      const auto is_press = lower_case == kPressResponse || parseChangeCell(answer) ? true : parseBooleanCell(answer);
      if (!is_press) reader_.throwInvalidValue(field, answer, "press or none");
      screen_.correct = *is_press ? kPressResponse : kNoResponse;
    } else {
      screen_.correct = reader_.readKey(field);
      if (hasKnownKeys() && !std::ranges::contains(screen_.keys, screen_.correct))
        reader_.throwInvalidValue(field, answer, "none or one of: " + joinText(screen_.keys, ", "));
    }
  }

  void resolveTarget() {
    std::string& target = screen_.target_aoi;
    target = reader_.readText({"target", spec_->target});
    if (spec_->target.empty() && spec_->hasImage()) {
      if (screen_.response == ScreenResponse::Click) target = screen_.correct;
      if (target.empty() && screen_.until_gaze) target = screen_.until_gaze->aoi;
      if (target.empty() && trial_) target = trial_->changed_object;
      if (target.empty() && trial_) target = trial_->findCell(kTargetColumn).value_or("");
    }
    if (target == kNoResponse) target.clear();
  }

  void resolveDuration() {
    const KeyedValue field{"duration_ms", spec_->duration_ms};
    screen_.duration_ms = reader_.readNumber(field, 1, kMaxScreenDurationMs);
    const bool has_response = trial_ ? screen_.response != ScreenResponse::None : spec_->takesResponse();
    if (screen_.duration_ms || !reader_.isKnown(field.value)) return;
    if (screen_.correct == kNoResponse)
      reader_.throwInvalidValue(field, "", "a timeout, because the correct answer is not to respond");
    if (has_response || screen_.until_gaze) return;
    if (screen_.sequence.empty())
      reader_.throwInvalidValue(field, "", "a number on a screen without a response or until_gaze");
    screen_.duration_ms =
        std::ranges::fold_left(screen_.sequence | std::views::transform(&SequenceImage::duration_ms), 0.0, std::plus());
  }

  std::span<const ScreenSpec> earlier_screens_;
  const ScreenSpec* spec_;
  const Trial* trial_;
  ScreenValueReader reader_;
  ResolvedScreen screen_;
};

}  // namespace

std::optional<std::string> normalizeKeyName(std::string_view key) {
  if (key == " ") return "space";
  const QString text = QString::fromUtf8(key).normalized(QString::NormalizationForm_C).toLower();
  std::string name = text.toStdString();
  if (name == "return") return "enter";
  const QList<uint> code_points = text.toUcs4();
  const bool is_character = code_points.size() == 1 && QChar::isPrint(code_points.front()) &&
                            !QChar::isSpace(code_points.front()) && code_points.front() != QChar::ReplacementCharacter;
  if (is_character || std::ranges::contains(kNamedKeys, name)) return name;
  return std::nullopt;
}

std::vector<std::string> ResolvedScreen::listImages() const {
  std::vector<std::string> images{image};
  for (const SequenceImage& element : sequence) appendIfAbsent(images, element.image);
  if (saccade_change) appendIfAbsent(images, saccade_change->image);
  if (aperture) appendIfAbsent(images, aperture->image);
  std::erase(images, "");
  return images;
}

ResolvedScreen resolveScreen(std::span<const ScreenSpec> screens, std::size_t screen_index, const Trial& trial) {
  return ScreenResolver(screens, screen_index, &trial).resolveValues();
}

std::vector<ResolvedScreen> resolveScreens(std::span<const ScreenSpec> screens, const Trial& trial) {
  std::vector<ResolvedScreen> resolved_screens;
  for (std::size_t index = 0; index < screens.size(); ++index) {
    if (ResolvedScreen screen = resolveScreen(screens, index, trial); screen.is_shown)
      resolved_screens.push_back(std::move(screen));
  }
  return resolved_screens;
}

std::optional<DesignProblem> findScreenProblem(std::span<const ScreenSpec> screens, std::size_t screen_index) {
  try {
    (void)ScreenResolver(screens, screen_index, nullptr).resolveValues();
  } catch (const DesignError& error) {
    return error.getProblem();
  }
  return std::nullopt;
}

const ScreenSpec* findMainScreen(std::span<const ScreenSpec> screens, std::string_view analysed_screen) {
  auto screen =
      std::ranges::find_if(screens, [&](const ScreenSpec& spec) { return spec.name.getText() == analysed_screen; });
  if (screen == screens.end()) screen = std::ranges::find_if(screens, &ScreenSpec::hasImage);
  if (screen == screens.end()) screen = screens.begin();
  return screens.empty() ? nullptr : &*screen;
}

}  // namespace gazewright::inline core
