#include "core/storage/settings_codec.h"

#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <span>
#include <sstream>
#include <vector>

#include "core/base/text.h"
#include "core/storage/screen_codec.h"
#include "core/storage/toml_values.h"

namespace gazewright::inline core {
namespace {

// Calls visit(key, member, comment) for each setting of a section. These overloads define the file schema.
void forEachSetting(ScreenGeometry& screen, auto&& visit) {
  visit("width_px", screen.size_px.width, "");
  visit("height_px", screen.size_px.height, "");
  visit("width_mm", screen.width_mm, "of the lit area");
  visit("height_mm", screen.height_mm, "");
  visit("distance_mm", screen.distance_mm, "from the eye to the screen's centre");
}

void forEachSetting(ProtocolSettings& protocol, auto&& visit) {
  visit("task", protocol.task, "change-detection, free-viewing or custom");
  visit("memorize_ms", protocol.memorize_ms, "scene A");
  visit("distractor_ms", protocol.distractor_ms, "");
  visit("search_ms", protocol.search_ms, "scene B, unless a press ends it sooner");
  visit("calibration_points", protocol.calibration_points, "5, 9 or 13");
  visit("head_movement_ms", protocol.head_movement_ms, "the calibration step in which the head moves; 0 for none");
  visit("target_ms", protocol.target_ms, "each calibration and validation point");
  visit("max_validation_error_deg", protocol.max_validation_error_deg, "mean; one point may have twice as much");
  visit("max_drift_deg", protocol.max_drift_deg, "a larger offset asks for a new calibration");
  visit("locate_change", protocol.locate_change, "after the press, the subject clicks the changed place");
  visit("shuffle", protocol.shuffle, "a seeded order for each subject");
  visit("shuffle_blocks", protocol.shuffle_blocks, "");
  visit("repetitions", protocol.repetitions, "of each trial, except practice");
  visit("max_run_length", protocol.max_run_length, "consecutive trials with one value of max_run_column; 0 for any");
  visit("max_run_column", protocol.max_run_column, "");
  visit("break_every", protocol.break_every, "trials between breaks; 0 for none");
  visit("photodiode", protocol.photodiode, "a patch at the top left, white during the scenes");
  visit("analysed_screen", protocol.analysed_screen, "the default of --phase; if empty, the first with an image");
  visit("language", protocol.language, "of the preset texts: en or de");
  visit("instructions", protocol.instructions, "");
}

void forEachSetting(CameraSettings& camera, auto&& visit) {
  visit("source", camera.source, "the one last chosen in the window");
  visit("format", camera.format, "any, grey, yuyv, uyvy, nv12, y10, y16 or mjpeg");
  visit("width_px", camera.width_px, "");
  visit("height_px", camera.height_px, "");
  visit("rate_hz", camera.rate_hz, "the slowest mode of at least this rate is used");
  visit("exposure_ms", camera.exposure_ms, "");
  visit("gain", camera.gain, "");
  visit("region_left_px", camera.region_left_px, "the part of the frame in which the eye is sought");
  visit("region_top_px", camera.region_top_px, "");
  visit("region_width_px", camera.region_width_px, "");
  visit("region_height_px", camera.region_height_px, "");
  visit("record_video", camera.record_video, "keep the eye video beside the session");
}

void forEachSetting(AnalysisSettings& analysis, auto&& visit) {
  visit("aoi_margin_deg", analysis.aoi_margin_deg, "a fixation this near an object counts as on it");
  visit("max_data_loss", analysis.max_data_loss, "a viewing with a larger share of lost samples is excluded");
  visit("eye", analysis.eye, "left, right or mean; by default the eye chosen at import, or else the mean");
  visit("parser", analysis.parser.method, "adaptive, ivt or idt");
  visit("min_fixation_ms", analysis.parser.min_fixation_ms, "");
  visit("ivt_velocity_deg_s", analysis.parser.ivt_velocity_deg_s, "");
  visit("idt_dispersion_deg", analysis.parser.idt_dispersion_deg, "");
}

void forEachSetting(DeviceSettings& devices, auto&& visit) {
  visit("lsl_channels", devices.lsl_channels, "KEY=CHANNEL,... for an LSL stream without a profile");
  visit("surface", devices.surface, "its name in Pupil Capture, if there are several");
  visit("calibrate", devices.calibrate, "false only validates the calibration of another maker's tracker");
  visit("markers", devices.markers, "such as lsl or serial:/dev/ttyUSB0");
  visit("gaze_outlet", devices.gaze_outlet, "the name of an LSL stream that publishes the gaze");
}

void forEachSetting(BlockSpec& block, auto&& visit) {
  visit("name", block.name, "a value of the column block of trials.csv");
  visit("instructions", block.instructions, "");
  visit("break_before", block.break_before, "");
  visit("recalibrate", block.recalibrate, "");
  visit("shuffle", block.shuffle, "by default as in [protocol]");
}

constexpr auto getEnumNames(Eye /*tag*/) { return kEyes; }
constexpr auto getEnumNames(Language /*tag*/) { return kLanguages; }
constexpr auto getEnumNames(Task /*tag*/) { return kTasks; }
constexpr auto getEnumNames(PixelFormat /*tag*/) { return kPixelFormats; }
constexpr auto getEnumNames(ParserMethod /*tag*/) { return kParserMethods; }

template <typename Value>
void readValue(const toml::node& node, Value& target, const std::string& field_name) {
  constexpr bool kIsBoolean = std::is_same_v<Value, bool>;
  if constexpr (requires {
                  target.emplace();
                  target.reset();
                }) {
    readValue(node, target.emplace(), field_name);
  } else if constexpr (std::is_enum_v<Value>) {
    target = getEnumNames(target).parse(node.value_or(std::string()), field_name);
  } else if (const auto value = node.value<Value>(); value && node.is_boolean() == kIsBoolean) {
    target = *value;
  } else if constexpr (std::is_arithmetic_v<Value>) {
    const char* numeric_type = std::is_integral_v<Value> ? "an integer" : "a number";
    throw Error("{} must be {}", field_name, kIsBoolean ? "true or false" : numeric_type);
  } else {
    throw Error("{} must be a string in quotation marks", field_name);
  }
}

// An unset value is written as a comment, so that the file still lists `key`.
template <typename Value>
void writeValue(std::ostream& out, std::string_view key, const Value& value) {
  if constexpr (requires { value.has_value(); }) {
    value ? writeValue(out, key, *value) : void(out << "# " << key << " =");
  } else if constexpr (std::is_enum_v<Value>) {
    writeValue(out, key, std::string(getEnumNames(value)[value]));
  } else if constexpr (std::is_arithmetic_v<Value>) {
    out << key << " = " << formatValue(value);
  } else {
    out << key << " = " << quoteTomlString(value);
  }
}

const toml::table& requireTomlSection(const toml::node& node, std::string_view source) {
  if (!node.is_table())
    throw Error("{}: expected a section, such as [screen]", formatTomlLocation(source, node.source()));
  return *node.as_table();
}

// If `require_all_keys` is true, a missing key throws instead of taking its default.
template <typename Section>
Section readSection(const toml::node& node, std::string_view source, bool require_all_keys = false) {
  const toml::table& table = requireTomlSection(node, source);
  Section section;
  std::vector<std::string_view> known_keys;
  std::optional<std::string> missing_key;
  forEachSetting(section, [&](std::string_view name, auto& target, std::string_view /*comment*/) {
    known_keys.push_back(name);
    if (const toml::node* value = findTomlValue(table, name)) {
      readValue(*value, target, std::format("{}: {}", formatTomlLocation(source, value->source()), name));
    } else {
      missing_key = name;
    }
  });
  requireKnownTomlKeys(table, known_keys, source);
  prefixErrors(std::format("{}, in the section at line {}", source, node.source().begin.line), [&] {
    if (require_all_keys && missing_key) throw Error("{} is missing", *missing_key);
    if constexpr (requires { section.validate(); }) section.validate();
  });
  return section;
}

void writeSection(std::ostream& out, std::string_view name, auto section,
                  std::span<const std::string_view> omitted_keys = {}) {
  out << "\n[" << name << "]\n";
  forEachSetting(section, [&](std::string_view key, const auto& value, std::string_view comment) {
    if (std::ranges::contains(omitted_keys, key)) return;
    writeValue(out, key, value);
    out << (comment.empty() ? "" : "  # ") << comment << '\n';
  });
}

std::map<SubjectText, std::string> readSubjectTexts(const toml::node& node, std::string_view source) {
  const toml::table& table = requireTomlSection(node, source);
  requireKnownTomlKeys(table, kSubjectTexts.names, source);
  std::map<SubjectText, std::string> texts;
  for (const auto& [key, value] : table) {
    readValue(value, texts[kSubjectTexts.parse(key.str(), "text")],
              std::format("{}: {}", formatTomlLocation(source, key.source()), key.str()));
  }
  return texts;
}

// Reads [protocol], [texts], [[blocks]] and [[screens]].
ProtocolSettings readProtocolSections(const toml::table& root, std::string_view source) {
  ProtocolSettings protocol;
  if (const toml::node* section = findTomlValue(root, "protocol")) {
    protocol = readSection<ProtocolSettings>(*section, source);
    if (!findTomlValue(*section->as_table(), "instructions"))
      protocol.instructions = ProtocolSettings::makeDefault(protocol.task, protocol.language).instructions;
  }
  if (const toml::node* texts = findTomlValue(root, "texts")) protocol.texts = readSubjectTexts(*texts, source);
  if (const toml::node* blocks = findTomlValue(root, "blocks")) {
    for (const toml::node& block : requireTomlTables(*blocks, "blocks", source))
      protocol.blocks.push_back(readSection<BlockSpec>(block, source));
  }
  if (const toml::node* screens = findTomlValue(root, "screens")) {
    if (protocol.task != Task::Custom) {
      throw Error("{}: [[screens]] requires task = \"custom\" in [protocol], but the task is {}",
                  formatTomlLocation(source, screens->source()), kTasks[protocol.task]);
    }
    protocol.screens = readTomlScreens(*screens, source);
  }
  return protocol;
}

// Returns the keys of [protocol] that a custom task does not use, unless they were changed.
std::vector<std::string_view> listUnusedProtocolKeys(const ProtocolSettings& protocol) {
  if (protocol.task != Task::Custom) return {};
  const ProtocolSettings defaults;
  std::vector<std::string_view> keys;
  if (protocol.memorize_ms == defaults.memorize_ms) keys.emplace_back("memorize_ms");
  if (protocol.distractor_ms == defaults.distractor_ms) keys.emplace_back("distractor_ms");
  if (protocol.search_ms == defaults.search_ms) keys.emplace_back("search_ms");
  if (protocol.locate_change == defaults.locate_change) keys.emplace_back("locate_change");
  return keys;
}

toml::table parseToml(std::string_view toml, std::string_view source) {
  try {
    return toml::parse(toml);
  } catch (const toml::parse_error& error) {
    throw Error("{}: {} (expected NAME = VALUE; a number has a point as its decimal mark, and a comment starts with #)",
                formatTomlLocation(source, error.source()), error.description());
  }
}

// Returns the value of `format_version`. Throws Error if it is missing or unsupported.
const toml::node& requireVersionNode(const toml::table& root, std::string_view source) {
  const toml::node* version = &root;  // A table has no integer value, so it reads as version 0.
  for (const auto& [key, node] : root) {
    if (toLowerCase(key.str()) == "format_version") version = &node;
  }
  requireSupportedVersion(version->value_or(0L), source);
  return *version;
}

}  // namespace

void requireSupportedVersion(long version, std::string_view source) {
  if (version > kFormatVersion) {
    throw Error("{}: format version {} needs a newer Gazewright; the maximum supported version is {}", source, version,
                kFormatVersion);
  }
  if (version < 1) throw Error("{}: the format version is missing, so this is not a Gazewright file", source);
}

int parseFormatVersion(std::string_view toml, std::string_view source) {
  return requireVersionNode(parseToml(toml, source), source).value_or(0);
}

std::string upgradeFormatVersion(std::string_view toml, std::string_view source) {
  const toml::table root = parseToml(toml, source);
  const toml::source_region region = requireVersionNode(root, source).source();
  std::size_t line_offset = 0;
  for (toml::source_index line = 1; line < region.begin.line; ++line) line_offset = toml.find('\n', line_offset) + 1;
  const std::size_t value_offset = toml.find_first_not_of(" \t", toml.find('=', line_offset) + 1);
  return std::string(toml).replace(value_offset, toml.find_first_of(" \t\r\n#", value_offset) - value_offset,
                                   std::to_string(kFormatVersion));
}

StudySettings parseSettings(std::string_view toml, std::string_view source) {
  const toml::table root = parseToml(toml, source);
  requireVersionNode(root, source);
  constexpr std::array<std::string_view, 8> kSections{"screen",  "protocol", "camera", "analysis",
                                                      "devices", "texts",    "blocks", "screens"};
  for (const auto& [key, node] : root) {
    const std::string name = toLowerCase(key.str());
    if (name == "format_version" || std::ranges::contains(kSections, name)) continue;
    throw Error("{}: unknown section {}, expected one of: {}", formatTomlLocation(source, key.source()), key.str(),
                joinText(kSections, ", "));
  }
  StudySettings settings{.protocol = readProtocolSections(root, source)};
  if (const toml::node* node = findTomlValue(root, "screen"))
    settings.screen = readSection<ScreenGeometry>(*node, source, true);
  if (const toml::node* node = findTomlValue(root, "camera"))
    settings.camera = readSection<CameraSettings>(*node, source);
  if (const toml::node* node = findTomlValue(root, "analysis"))
    settings.analysis = readSection<AnalysisSettings>(*node, source);
  if (const toml::node* node = findTomlValue(root, "devices"))
    settings.devices = readSection<DeviceSettings>(*node, source);
  return settings;
}

std::string toToml(const StudySettings& settings) {
  const ProtocolSettings& protocol = settings.protocol;
  std::ostringstream out;
  out << "format_version = " << kFormatVersion << '\n';
  if (settings.screen) writeSection(out, "screen", *settings.screen);
  writeSection(out, "protocol", protocol, listUnusedProtocolKeys(protocol));
  writeSection(out, "camera", settings.camera);
  writeSection(out, "analysis", settings.analysis);
  if (settings.devices != DeviceSettings()) writeSection(out, "devices", settings.devices);
  if (!protocol.texts.empty()) out << "\n[texts]\n";
  for (const auto& [key, text] : protocol.texts) out << kSubjectTexts[key] << " = " << quoteTomlString(text) << '\n';
  for (const BlockSpec& block : protocol.blocks) writeSection(out, "[blocks]", block);
  if (protocol.task == Task::Custom) out << formatTomlScreens(protocol.screens);
  return out.str();
}

std::optional<int> findSettingLine(std::string_view toml, const std::optional<ScreenName>& screen,
                                   std::string_view key) {
  const toml::table root = parseToml(toml, "study.toml");
  const toml::node* section = findTomlValue(root, screen ? "screens" : "protocol");
  if (section && screen) {
    const toml::array& entries = requireTomlTables(*section, "screens", "study.toml");
    const auto entry = std::find_if(entries.begin(), entries.end(), [&](const toml::node& table) {
      const toml::node* name = findTomlValue(*table.as_table(), "name");
      return name && name->value_or(std::string()) == screen->getText();
    });
    section = entry == entries.end() ? nullptr : &*entry;
  }
  if (!section || !section->is_table()) return std::nullopt;
  const toml::node* value = findTomlValue(*section->as_table(), key.substr(0, key.find('.')));
  if (!value && !screen) return std::nullopt;
  return static_cast<int>((value ? value : section)->source().begin.line);
}

}  // namespace gazewright::inline core
