// Reader for scanpaths in JSON: an array of objects, as in COCO-Search18, COCO-FreeView and AiR, or an object keyed by
// image name, as in ViSioNS. Each has the arrays X and Y, and optionally T, or T_start and T_end.

#include <QRegularExpression>
#include <algorithm>
#include <format>
#include <ranges>

#include "core/base/json.h"
#include "core/io/readers/byte_reader.h"
#include "core/io/readers/recording_builder.h"

namespace gazewright::inline core {
namespace {

constexpr std::size_t kMaxScanpathJsonBytes = 1'000'000'000;
constexpr std::size_t kMaxKeysPerScanpath = 1000;
constexpr int kMaxScanpathJsonDepth = 32;
constexpr std::size_t kMaxValuesPerScanpath = 1'000'000;

bool isScanpathJson(const Path& path) {
  static const QRegularExpression pattern(R"(^(\xEF\xBB\xBF)?\s*[\[{](?=.*"X"\s*:\s*\[)(?=.*"Y"\s*:\s*\[))",
                                          QRegularExpression::DotMatchesEverythingOption);
  return pattern.match(QString::fromLatin1(ByteReader(path).readBlock(1 << 16))).hasMatch();
}

std::string formatJsonValue(const Json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

// Removes the first of `keys` that `object` has, and returns its value as text. Returns an empty string if it has none.
std::string extractJsonText(Json& object, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (!object.contains(key) || object[key].is_null()) continue;
    std::string text = formatJsonValue(object[key]);
    object.erase(key);
    return text;
  }
  return {};
}

// Returns an empty vector if `key` is absent, and nullopt for each null element.
std::vector<std::optional<double>> getJsonNumbers(const Json& object, const char* key) {
  const auto array = object.find(key);
  if (array == object.end() || array->is_null()) return {};
  const auto is_number = [](const Json& value) { return value.is_number() || value.is_null(); };
  if (!array->is_array() || !std::ranges::all_of(*array, is_number)) throw Error("{} is not an array of numbers", key);
  return array->get<std::vector<std::optional<double>>>();
}

class ScanpathJsonReader {
 public:
  explicit ScanpathJsonReader(RecordingBuilder& builder)
      : builder_(&builder),
        mapping_(&builder.getOptions().mapping),
        time_unit_(mapping_->duration_unit ? mapping_->duration_unit : mapping_->time_unit) {
    builder.getRecording().coordinates = {mapping_->position_unit.value_or(PositionUnit::Pixels),
                                          mapping_->origin.value_or(Origin::TopLeft)};
  }

  void readScanpath(Json& scanpath, const std::string& default_image) {
    if (scanpath.size() > kMaxKeysPerScanpath) {
      throw Error("key count is {}, and the limit is {}", scanpath.size(), kMaxKeysPerScanpath);
    }
    if (!scanpath.contains("X") || !scanpath.contains("Y")) throw Error("X or Y is missing");
    const auto xs = getJsonNumbers(scanpath, "X");
    const auto ys = getJsonNumbers(scanpath, "Y");
    if (xs.size() != ys.size()) throw Error("X has {} elements, but Y has {}", xs.size(), ys.size());
    const auto durations = getTimesMs(scanpath, "T", xs.size());
    const auto onsets = getTimesMs(scanpath, "T_start", xs.size());
    const auto ends = getTimesMs(scanpath, "T_end", xs.size());
    const bool has_onsets = !std::ranges::contains(onsets, std::optional<double>());
    startTrial(scanpath, default_image);
    for (const auto& [x, y, duration_ms, onset_ms, end_ms] : std::views::zip(xs, ys, durations, onsets, ends)) {
      VendorFixation fixation{.onset_ms = onset_ms.value_or(0),
                              .duration_ms = onset_ms && end_ms ? *end_ms - *onset_ms : duration_ms};
      if (fixation.duration_ms.value_or(0) < 0) {
        throw Error("duration is {} ms, expected at least 0", formatValue(*fixation.duration_ms));
      }
      if (x && y) fixation.position = {*x, *y};
      if (x && y) small_position_balance_ += std::abs(*x) <= 2 && std::abs(*y) <= 2 ? 1 : -1;
      if (fixation.duration_ms) short_duration_balance_ += *fixation.duration_ms < 10 ? 1 : -1;
      builder_->addFixation(fixation, has_onsets);
    }
  }

  void checkUnits() {
    std::vector<MissingParameter>& missing_parameters = builder_->getFile().missing_parameters;
    if (!mapping_->position_unit && small_position_balance_ > 0) {
      missing_parameters.push_back(
          {"the positions are too small to be pixels", "--map position_unit=fraction (or deg, mm, px)"});
    }
    if (!time_unit_ && short_duration_balance_ > 0) {
      missing_parameters.push_back({"the durations are too short to be milliseconds", "--map duration_unit=s (or ms)"});
    }
  }

 private:
  // Returns `fixation_count` elements, which are all nullopt if the array is absent or has another length.
  std::vector<std::optional<double>> getTimesMs(const Json& scanpath, const char* key, std::size_t fixation_count) {
    auto times = getJsonNumbers(scanpath, key);
    if (!times.empty() && times.size() != fixation_count) {
      builder_->addWarning(std::format("ignored {} in the scanpaths where its length differs from that of X", key));
      times.clear();
    }
    times.resize(fixation_count);
    for (std::optional<double>& time : times) {
      if (time) time = toMilliseconds(*time, time_unit_.value_or(TimeUnit::Milliseconds));
    }
    return times;
  }

  void startTrial(Json& scanpath, const std::string& default_image) {
    const std::string subject = extractJsonText(scanpath, {"subject", "subject_id", "subject_idx", "participant"});
    if (subject.empty()) builder_->addWarning("scanpaths without the key \"subject\" are attributed to one subject");
    std::string image = extractJsonText(scanpath, {"name", "image", "image_name", "img_name", "image_id"});
    if (image.empty()) image = default_image;
    if (image.empty()) throw Error("the image name is missing (keys: name, image, image_name, img_name, image_id)");
    builder_->selectRecording(subject);
    builder_->selectTrial({}, {}, 0);  // Ends the previous trial, which may have the same image.
    RecordedTrial& trial = *builder_->selectTrial({}, image, 0);
    for (const auto& [key, value] : scanpath.items()) {
      if (!value.is_null() && (value.is_primitive() || key.ends_with("bbox"))) {
        trial.variables[key] = formatJsonValue(value);
      }
    }
    const auto get_length = [&](const std::string& key) {
      const Json value = scanpath.value("image_" + key, scanpath.value(key, Json()));
      return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
    };
    if (const auto size_px = toPlausibleSize(get_length("width"), get_length("height"))) {
      trial.displays.front().images = {{image, DisplayedImage::Anchor::TopLeft, {}, size_px}};
    }
  }

  RecordingBuilder* builder_;
  const ColumnMapping* mapping_;
  std::optional<TimeUnit> time_unit_;
  // The number of values that contradict the default unit, minus the number of those that do not.
  std::ptrdiff_t small_position_balance_ = 0;
  std::ptrdiff_t short_duration_balance_ = 0;
};

void readScanpathJson(const Path& path, RecordingBuilder& builder) {
  requireMaxFileSize(path, 1);
  ByteReader byte_reader(path, builder.getProgress().makeSubrange(0, 0.1));
  const std::string_view text = byte_reader.readBlock(kMaxScanpathJsonBytes + 1);
  if (text.size() > kMaxScanpathJsonBytes)
    throw Error("{}: uncompressed size exceeds the limit of 1 GB", path.string());
  ScanpathJsonReader reader(builder);
  std::size_t scanpath_number = 1;
  std::size_t value_count = 0;
  std::string image_key;
  // Discards each scanpath after reading it, so that the document is never in memory as a tree.
  const auto on_event = [&](int depth, Json::parse_event_t event, Json& parsed) {
    using enum Json::parse_event_t;
    if (depth > kMaxScanpathJsonDepth) throw Error("nesting depth exceeds the limit of {}", kMaxScanpathJsonDepth);
    if (++value_count > kMaxValuesPerScanpath)
      throw Error("value count exceeds the limit of {}", kMaxValuesPerScanpath);
    if (depth != 1 || event == object_start) return true;
    if (event == key) {
      image_key = parsed.get<std::string>();
      return true;
    }
    if (event != object_end) throw Error("expected an object with the arrays X and Y");
    reader.readScanpath(parsed, image_key);
    builder.getProgress().reportFraction(0.1);
    ++scanpath_number;
    value_count = 0;
    return false;
  };
  try {
    std::ignore = Json::parse(text, on_event);
  } catch (const Json::exception& error) {
    throw Error("{}, scanpath {}: {}", path.string(), scanpath_number, convertToUtf8(error.what()));
  } catch (const Error& error) {
    throw Error("{}, scanpath {}: {}", path.string(), scanpath_number, error.what());
  }
  reader.checkUnits();
}

}  // namespace

extern constexpr RecordingFormat kJsonScanpaths{"json-scanpaths", isScanpathJson, readScanpathJson};

}  // namespace gazewright::inline core
