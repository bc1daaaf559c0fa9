#include "core/io/readers/data_viewer_messages.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>
#include <utility>

#include "core/base/csv_reader.h"

namespace gazewright::inline core {
namespace {

constexpr double kOpenEndMs = std::numeric_limits<double>::max();
constexpr double kDisplayMergeWindowMs = 50;  // Draw commands within this interval form one display.
constexpr std::size_t kMaxImagesPerDisplay = 256;

std::optional<Region> parseRegion(std::string_view shape, Tokenizer& tokens, const DisplayCoordinates& coordinates) {
  if (shape == "FREEHAND") {
    // Vertices are written as "x,y" or "x, y", followed by the label.
    Polygon polygon;
    for (Tokenizer lookahead = tokens;; tokens = lookahead) {
      const std::string_view pair = lookahead.readToken();
      const std::size_t comma_index = pair.find(',');
      if (comma_index == std::string_view::npos) break;
      const auto x = parseNumber(pair.substr(0, comma_index));
      const auto y = comma_index + 1 < pair.size() ? parseNumber(pair.substr(comma_index + 1)) : lookahead.readNumber();
      if (!x || !y) break;
      polygon.vertices.push_back(coordinates.toScreenPx({*x, *y}));
    }
    return polygon.vertices.size() >= 3 ? std::optional<Region>(polygon) : std::nullopt;
  }
  const std::array edges{tokens.readNumber(), tokens.readNumber(), tokens.readNumber(), tokens.readNumber()};
  if (!edges[3]) return std::nullopt;
  const Point size{std::abs(*edges[2] - *edges[0]), std::abs(*edges[3] - *edges[1])};
  const Point first = coordinates.toScreenPx({*edges[0], *edges[1]});
  const Point second = coordinates.toScreenPx({*edges[2], *edges[3]});
  const Point corner{std::min(first.x, second.x), std::min(first.y, second.y)};
  const bool is_plausible = size.x > 0 && size.y > 0 && norm(size) + norm(corner) < 1e6;
  if (!is_plausible) return std::nullopt;
  // Boxes are half-open: gaze on a shared edge belongs to the box that starts there.
  if (shape == "RECTANGLE") return Box{corner.x + 0.5, corner.y + 0.5, size.x, size.y};
  if (shape != "ELLIPSE") return std::nullopt;
  return Ellipse{corner + size / 2, std::max(size.x, size.y), std::min(size.x, size.y), size.x < size.y ? 90.0 : 0.0};
}

// On entry, `name` is each AOI's id and `object_class` is its label. A later AOI replaces an earlier one with that id.
void assignAoiNames(std::vector<Aoi>& aois) {
  std::set<std::string> ids;
  std::map<std::string, int> label_counts;
  std::vector<Aoi> retained;
  for (const Aoi& aoi : std::views::reverse(aois)) {
    if (!ids.insert(aoi.name).second) continue;
    ++label_counts[aoi.object_class];
    retained.push_back(aoi);
  }
  aois.assign(retained.rbegin(), retained.rend());
  std::set<std::string> names;
  for (Aoi& aoi : aois) {
    const std::string& label = aoi.object_class;
    if (!label.empty()) aoi.name = label_counts[label] == 1 ? label : std::format("{} ({})", label, aoi.name);
    while (!names.insert(aoi.name).second) aoi.name += '\'';
  }
}

// Returns the onset of the first display of `trial` that has an image and starts at or after `from_ms`.
std::optional<double> findImageOnset(const RecordedTrial& trial, double from_ms) {
  const auto display = std::ranges::find_if(trial.displays, [&](const RecordedDisplay& candidate) {
    return candidate.onset_ms >= from_ms && !candidate.images.empty();
  });
  return display == trial.displays.end() ? std::nullopt : std::optional(display->onset_ms);
}

// Removes and returns the displays of `trial` that start at or after `from_ms`.
std::vector<RecordedDisplay> extractDisplaysFrom(RecordedTrial& trial, double from_ms) {
  const auto later = std::ranges::stable_partition(
      trial.displays, [&](const RecordedDisplay& display) { return display.onset_ms < from_ms; });
  std::vector<RecordedDisplay> displays(std::from_range, later);
  trial.displays.erase(later.begin(), later.end());
  return displays;
}

}  // namespace

std::string_view Tokenizer::readToken() {
  remainder_ = trimWhitespace(remainder_);
  const std::string_view token = remainder_.substr(0, remainder_.find_first_of(" \t"));
  remainder_.remove_prefix(token.size());
  return token;
}

std::optional<double> Tokenizer::readNumber() {
  Tokenizer lookahead = *this;
  const auto value = parseNumber(lookahead.readToken());
  if (value) *this = lookahead;
  return value;
}

Path resolveReferencedPath(const Path& directory, std::string_view name) {
  std::string posix_name(name);
  std::ranges::replace(posix_name, '\\', '/');
  return directory / posix_name;
}

void DataViewerMessageParser::parseMessage(double time_ms, std::string_view text) {
  Tokenizer tokens(text);
  const std::string_view keyword = tokens.readToken();
  if (keyword == "!V") {
    parseCommand(time_ms, tokens, false);
  } else if (const std::size_t match_index = text.find("TRIALID");
             match_index < text.size() && (match_index == 0 || text[match_index - 1] == ' ')) {
    if (!std::exchange(has_trial_ids_, true)) trials_.resize(1);
    const std::string_view arguments = trimWhitespace(text.substr(match_index + 7));
    const std::string_view id = Tokenizer(arguments).readToken();
    startTrial(id.empty() ? std::to_string(trials_.size()) : convertToUtf8(id), time_ms);
    if (!arguments.empty()) setVariable("TRIALID", arguments);
  } else if (keyword == "TRIAL_RESULT") {
    if (has_trial_ids_) getCurrentTrial().end_ms = std::min(getCurrentTrial().end_ms, time_ms);
    if (trials_.size() > 1) setVariable("TRIAL_RESULT", tokens.getRemainder());
  } else if (keyword == "TRIAL_VAR_LABELS") {
    parseCommand(time_ms, Tokenizer(text), false);
  }
}

void DataViewerMessageParser::startTrial(std::string id, double time_ms) {
  trials_.push_back({{std::move(id), time_ms, kOpenEndMs}});
  is_trial_open_ = true;
}

void DataViewerMessageParser::setVariable(std::string_view name, std::string_view value) {
  getCurrentTrial().variables[name] = convertToUtf8(value);
  if (is_trial_open_) variables_within_trials_.emplace(name);
}

void DataViewerMessageParser::parseCommand(double time_ms, Tokenizer tokens, bool is_from_file) {
  const std::string_view name = tokens.readToken();
  if (name == "TRIAL_VAR") {
    const std::string variable = convertToUtf8(tokens.readToken());
    if (!variable.empty()) setVariable(variable, tokens.getRemainder());
  } else if (name == "TRIAL_VAR_LABELS") {
    variable_labels_.clear();
    while (!tokens.getRemainder().empty()) variable_labels_.push_back(convertToUtf8(tokens.readToken()));
  } else if (name == "TRIAL_VAR_DATA") {
    setVariables(tokens);
  } else if (name == "CLEAR") {
    RecordedDisplay& display = getOrAddDisplay(time_ms) = {time_ms, {}, 0};
    for (int channel = 0; channel < 3; ++channel) {
      const auto level = static_cast<std::uint32_t>(std::clamp(tokens.readNumber().value_or(0), 0.0, 255.0));
      display.background_rgb = display.background_rgb << 8 | level;
    }
  } else if (name == "IMGLOAD") {
    addImage(time_ms, tokens);
  } else if (name == "DRAW_LIST" && !is_from_file) {
    readCommandFile(time_ms, tokens.getRemainder(), "");
  } else if (name == "IAREA") {
    Tokenizer lookahead = tokens;
    lookahead.readToken() == "FILE" && !is_from_file ? readCommandFile(time_ms, lookahead.getRemainder(), "IAREA ")
                                                     : addAoi(tokens);
  }
}

void DataViewerMessageParser::setVariables(Tokenizer values) {
  for (auto label = variable_labels_.begin(); label != variable_labels_.end() && !values.getRemainder().empty();
       ++label) {
    setVariable(*label, values.readToken());
  }
}

void DataViewerMessageParser::readCommandFile(double time_ms, std::string_view name, std::string_view prefix) {
  const Path path = resolveReferencedPath(builder_->getFile().path.parent_path(), name);
  if (std::error_code ignored_error; !std::filesystem::is_regular_file(path, ignored_error)) {
    builder_->getFile().missing_files.push_back(convertToUtf8(name));
    return;
  }
  for (LineReader line_reader(path); const auto line = line_reader.readLine();) {
    Tokenizer tokens(*line);
    if (tokens.getRemainder().empty() || tokens.getRemainder().starts_with('#')) continue;
    const double offset_ms = tokens.readNumber().value_or(0);
    if (tokens.readNumber()) {
      builder_->addWarning("skipped dynamic interest areas, which are not supported");
      continue;
    }
    if (tokens.getRemainder().starts_with("!V")) tokens.readToken();
    const std::string text =
        std::string(tokens.getRemainder().starts_with(prefix) ? "" : prefix).append(tokens.getRemainder());
    parseCommand(time_ms - offset_ms, Tokenizer(text), true);
  }
}

RecordedDisplay& DataViewerMessageParser::getOrAddDisplay(double time_ms) {
  std::vector<RecordedDisplay>& displays = getCurrentTrial().displays;
  if (displays.empty()) return displays.emplace_back(RecordedDisplay{time_ms});
  if (time_ms - displays.back().onset_ms > kDisplayMergeWindowMs) {
    displays.push_back(displays.back());
    displays.back().onset_ms = time_ms;
  }
  return displays.back();
}

void DataViewerMessageParser::addImage(double time_ms, Tokenizer tokens) {
  using Anchor = DisplayedImage::Anchor;
  const std::string_view mode = tokens.readToken();
  DisplayedImage image{.anchor = mode == "FILL" ? Anchor::Fill : mode == "TOP_LEFT" ? Anchor::TopLeft : Anchor::Centre};
  // The path may contain spaces, so the numbers are parsed from the end.
  std::string_view path = tokens.getRemainder();
  std::vector<double> numbers;
  while (numbers.size() < 4 && path.find_last_of(" \t") != std::string_view::npos) {
    const std::size_t space_index = path.find_last_of(" \t");
    const auto number = parseNumber(path.substr(space_index + 1));
    if (!number) break;
    numbers.insert(numbers.begin(), *number);
    path = trimWhitespace(path.substr(0, space_index));
  }
  if (path.size() > 2 && path.starts_with('"') && path.ends_with('"')) path = path.substr(1, path.size() - 2);
  if (path.empty()) return;
  image.name = convertToUtf8(path);
  if (numbers.size() >= 2) image.anchor_px = coordinates_.toScreenPx({numbers[0], numbers[1]});
  if (numbers.size() < 2 && image.anchor == Anchor::Centre) image.anchor = Anchor::Unknown;
  if (numbers.size() == 4) image.size_px = toPlausibleSize(numbers[2], numbers[3]);

  std::vector<DisplayedImage>& images = getOrAddDisplay(time_ms).images;
  if (image.anchor == Anchor::Fill) images.clear();
  if (images.size() == kMaxImagesPerDisplay) images.erase(images.begin());
  images.push_back(std::move(image));
}

void DataViewerMessageParser::addAoi(Tokenizer tokens) {
  const std::string_view shape = tokens.readToken();
  const std::string id = convertToUtf8(tokens.readToken());
  if (const auto region = parseRegion(shape, tokens, coordinates_)) {
    has_aois_within_trials_ = has_aois_within_trials_ || is_trial_open_;
    getCurrentTrial().aois.push_back(
        {.name = id, .object_class = convertToUtf8(tokens.getRemainder()), .region = *region});
  } else {
    builder_->addWarning("skipped an interest area that is not a RECTANGLE, ELLIPSE or FREEHAND region of valid size");
  }
}

void DataViewerMessageParser::startBlock(double time_ms) {
  blocks_.emplace_back(time_ms, kOpenEndMs);
  if (!has_trial_ids_) startTrial(std::to_string(trials_.size()), time_ms);
  is_trial_open_ = true;
}

void DataViewerMessageParser::endBlock(double time_ms) {
  if (!blocks_.empty()) blocks_.back().second = time_ms;
  if (trials_.size() > 1) getCurrentTrial().block_end_ms = time_ms;
  is_trial_open_ = false;
}

// Experiments send the display messages between two trials either ahead of a trial or after it. An image before the
// first trial or after the last one tells which; otherwise the nearer trial does.
bool DataViewerMessageParser::areDisplaysSentAhead() const {
  const bool has_leading = findImageOnset(trials_.front(), -kOpenEndMs).has_value();
  const bool has_trailing = findImageOnset(trials_.back(), trials_.back().block_end_ms).has_value();
  if (has_leading != has_trailing && !has_trial_ids_) return has_leading;
  int ahead_votes = 0;
  for (const auto& [trial, next] : trials_ | std::views::drop(1) | std::views::pairwise) {
    if (const auto onset_ms = findImageOnset(trial, trial.block_end_ms))
      ahead_votes += next.start_ms - *onset_ms < *onset_ms - trial.block_end_ms ? 1 : -1;
  }
  return ahead_votes > 0 && (!has_trial_ids_ || (has_leading && !has_trailing));
}

// Moves to each trial the displays, AOIs and variables that were sent before its start.
void DataViewerMessageParser::shiftMessagesSentAhead() {
  const bool shifts_displays = areDisplaysSentAhead();
  const bool shifts_aois = !has_aois_within_trials_ && !trials_.front().aois.empty() && trials_.back().aois.empty();
  trials_.front().block_end_ms = -kOpenEndMs;
  for (std::size_t index = trials_.size() - 1; index > 0; --index) {
    MessageTrial& trial = trials_[index];
    MessageTrial& previous = trials_[index - 1];
    if (shifts_aois) trial.aois = std::exchange(previous.aois, {});
    if (!shifts_displays) continue;
    if (index + 1 == trials_.size()) extractDisplaysFrom(trial, trial.block_end_ms);
    const std::vector<RecordedDisplay> displays = extractDisplaysFrom(previous, previous.block_end_ms);
    if (!findImageOnset(trial, -kOpenEndMs)) trial.displays.insert_range(trial.displays.begin(), displays);
  }
  for (const auto& [name, first_value] : trials_.front().variables) {
    if (variables_within_trials_.contains(name) || trials_.back().variables.contains(name)) continue;
    std::string value = first_value;
    for (MessageTrial& trial : trials_ | std::views::drop(1)) {
      std::string next_value = trial.variables.contains(name) ? trial.variables.getValue(name) : value;
      trial.variables[name] = std::exchange(value, std::move(next_value));
    }
  }
}

std::vector<RecordedTrial> DataViewerMessageParser::buildTrials() {
  if (trials_.size() > 1) shiftMessagesSentAhead();
  std::vector<RecordedTrial> trials(std::move_iterator(trials_.begin() + 1), std::move_iterator(trials_.end()));
  const std::size_t declared_trial_count = trials.size();
  normalizeTrials(trials);
  std::ranges::sort(blocks_);
  for (std::size_t i = 1; i < blocks_.size(); ++i)
    blocks_[i].second = std::max(blocks_[i].second, blocks_[i - 1].second);
  for (RecordedTrial& trial : trials) {
    const auto first_block = std::ranges::upper_bound(blocks_, trial.start_ms, {}, &std::pair<double, double>::second);
    const auto end_block = std::ranges::lower_bound(blocks_, trial.end_ms, {}, &std::pair<double, double>::first);
    trial.start_ms = first_block < end_block ? std::max(trial.start_ms, first_block->first) : trial.end_ms;
    if (first_block < end_block) trial.end_ms = std::min(trial.end_ms, std::prev(end_block)->second);
    assignAoiNames(trial.aois);
    // Many experiments send the display messages only after the trial has ended.
    const auto image_display =
        std::ranges::find_if(trial.displays, [](const RecordedDisplay& display) { return !display.images.empty(); });
    if (image_display != trial.displays.end() && image_display->onset_ms >= trial.end_ms) {
      trial.displays = {{trial.start_ms, image_display->images, image_display->background_rgb}};
    }
  }
  normalizeTrials(trials);
  if (trials.size() < declared_trial_count) {
    builder_->addWarning(
        std::format("skipped {} with no recorded data", formatCount(declared_trial_count - trials.size(), "trial")));
  }
  return trials;
}

}  // namespace gazewright::inline core
