// Reader for EyeLink ASC files, the text output of edf2asc.

#include <format>

#include "core/base/csv_reader.h"
#include "core/io/readers/data_viewer_messages.h"

namespace gazewright::inline core {
namespace {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

constexpr bool isDigit(char character) { return static_cast<unsigned char>(character - '0') < 10; }
constexpr bool isFieldSeparator(char character) { return static_cast<unsigned char>(character) <= ' '; }

// Fast number parser for sample lines, which dominate an ASC file. The line terminator must follow `line` in memory.
class FieldScanner {
 public:
  explicit FieldScanner(std::string_view line) : cursor_(line.data()) {}

  // Parses the next field into `value`, with NaN for a missing value ("."). Returns false if the field is invalid.
  [[gnu::always_inline]] bool readNumber(double& value) {
    static constexpr std::array kPowersOfTen{1.0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                             1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    const char* cursor = cursor_;
    while (*cursor == ' ' || *cursor == '\t') ++cursor;
    const char* start = cursor;
    cursor += *cursor == '-' ? 1 : 0;
    const char* digits_start = cursor;
    std::uint64_t mantissa = 0;
    for (; isDigit(*cursor); ++cursor) mantissa = mantissa * 10 + (*cursor - '0');
    const char* decimal_separator = cursor;
    std::ptrdiff_t decimal_count = 0;
    if (*cursor == '.' || *cursor == ',') {
      for (++cursor; isDigit(*cursor); ++cursor) mantissa = mantissa * 10 + (*cursor - '0');
      decimal_count = cursor - decimal_separator - 1;
    }
    if (decimal_separator == digits_start || cursor - digits_start > 15 || !isFieldSeparator(*cursor))
      return readNumberSlowPath(start, value);
    // Correctly rounded, because both operands are integers that a double represents exactly.
    value = static_cast<double>(static_cast<std::int64_t>(mantissa)) / kPowersOfTen[decimal_count];
    if (start != digits_start) value = -value;
    cursor_ = cursor;
    return true;
  }

 private:
  bool readNumberSlowPath(const char* start, double& value) {
    for (cursor_ = start; !isFieldSeparator(*cursor_);) ++cursor_;
    const std::string_view field(start, cursor_);
    value = field == "." ? kMissing : parseNumber(field).value_or(kMissing);
    return field == "." || !std::isnan(value) || toLowerCase(field) == "nan";
  }

  const char* cursor_;
};

// For files without a START line. The flags field has 3 characters for one eye and 5 for two; old files have none.
std::vector<Eye> inferEyesFromSample(std::string_view line) {
  Tokenizer tokens(line);
  int number_count = 0;
  std::string_view token = tokens.readToken();
  for (; token == "." || parseNumber(token); token = tokens.readToken()) ++number_count;
  const bool is_binocular = number_count >= 7 && token.size() != 3;
  return is_binocular ? std::vector{Eye::Left, Eye::Right} : std::vector{Eye::Mean};
}

class AscReader {
 public:
  AscReader(const Path& path, RecordingBuilder& builder)
      : line_reader_(path, builder.getProgress()), builder_(&builder), viewer_parser_(builder) {
    builder.getRecording().pupil_unit = PupilUnit::EyeLink;
  }

  void readLines() {
    while (const auto line = line_reader_.readLine()) {
      if (line->empty() || isFieldSeparator(line->front())) continue;
      const bool is_parsed = isDigit(line->front()) ? readSample(*line) : readEvent(Tokenizer(*line));
      if (is_parsed) continue;
      if (line_reader_.isLineUnterminated()) {
        is_truncated_ = true;
      } else if (malformed_line_count_++ == 0) {
        first_malformed_line_ = line_reader_.getLineNumber();
      }
    }
    if (is_truncated_ || is_in_block_ || line_reader_.isGzipTruncated()) {
      builder_->addWarning(std::format("the file is truncated at line {} (time {} ms){}; all earlier lines were read",
                                       line_reader_.getLineNumber(), formatValue(latest_ms_),
                                       is_in_block_ ? ", with no END line" : ""));
    }
    if (malformed_line_count_ > 0) {
      builder_->addWarning(std::format("skipped {}, starting at line {}",
                                       formatCount(malformed_line_count_, "malformed line"), first_malformed_line_));
    }
    if (!has_block_) viewer_parser_.startBlock(first_ms_);
    if (is_in_block_ || !has_block_) viewer_parser_.endBlock(latest_ms_ + sample_interval_ms_);
    builder_->getRecording().trials = viewer_parser_.buildTrials();
  }

 private:
  bool readSample(std::string_view line) {
    // Between blocks, a message or calibration report may continue on lines that start with a digit.
    if (!is_in_block_ && has_message_ && line.find('\t') > line.find(' ')) return true;
    const std::vector<Eye>& eyes = eyes_.empty() ? eyes_ = inferEyesFromSample(line) : eyes_;
    FieldScanner fields(line);
    TrackerSample sample;
    if (!fields.readNumber(sample.time_ms) || std::isnan(sample.time_ms)) return false;
    for (const Eye eye : eyes) {
      Point position;
      double pupil_size = 0;
      if (!fields.readNumber(position.x) || !fields.readNumber(position.y) || !fields.readNumber(pupil_size))
        return false;
      sample[eye] = {prescaler_ == 1 ? position : position / prescaler_, pupil_size};
    }
    // At 2000 Hz, two samples share each integer timestamp.
    if (sample.time_ms == latest_ms_ && block_sample_count_ > 0 && sample_interval_ms_ <= 1) sample.time_ms += 0.5;
    updateTimeRange(sample.time_ms);
    ++block_sample_count_;
    builder_->addSample(sample);
    return true;
  }

  void updateTimeRange(double time_ms) {
    first_ms_ = std::min(first_ms_, time_ms);
    latest_ms_ = time_ms;
  }

  bool readEvent(Tokenizer tokens) {
    const std::string_view keyword = tokens.readToken();
    if (keyword == "MSG") return readMessage(tokens);
    if (keyword == "EFIX") return readFixation(tokens);
    if (keyword == "START") return startBlock(tokens);
    if (keyword == "END") endBlock(tokens.readNumber());
    if (keyword == "SAMPLES" || keyword == "EVENTS") readLayout(keyword == "SAMPLES", tokens);
    if (keyword == "PRESCALER") prescaler_ = std::max(1.0, tokens.readNumber().value_or(1));
    if (keyword == "PUPIL") {
      builder_->getRecording().pupil_unit =
          tokens.readToken() == "AREA" ? PupilUnit::EyeLinkArea : PupilUnit::EyeLinkDiameter;
    }
    return true;
  }

  void readEyes(Tokenizer tokens) {
    std::vector<Eye> eyes;
    for (const auto& [name, eye] : {std::pair("LEFT", Eye::Left), std::pair("RIGHT", Eye::Right)}) {
      if (tokens.getRemainder().contains(name)) eyes.push_back(eye);
    }
    if (!eyes.empty()) eyes_ = eyes;
  }

  bool startBlock(Tokenizer tokens) {
    const auto time_ms = tokens.readNumber();
    if (!time_ms) return false;
    endBlock(std::nullopt);
    readEyes(tokens);
    viewer_parser_.startBlock(*time_ms);
    updateTimeRange(*time_ms);
    is_in_block_ = has_block_ = true;
    block_sample_count_ = 0;
    return true;
  }

  void endBlock(std::optional<double> time_ms) {
    if (!std::exchange(is_in_block_, false)) return;
    viewer_parser_.endBlock(time_ms && block_sample_count_ == 0 ? *time_ms : latest_ms_ + sample_interval_ms_);
  }

  void readLayout(bool is_sample_layout, Tokenizer tokens) {
    const std::string_view coordinate_type = tokens.readToken();
    if (!is_sample_layout) has_href_events_ = coordinate_type == "HREF";
    if (is_sample_layout) readEyes(tokens);
    if (is_sample_layout && (coordinate_type == "HREF" || coordinate_type == "PUPIL")) {
      builder_->rejectFile(
          std::format("samples are {}, expected screen positions; convert the EDF again with `edf2asc -sg`",
                      coordinate_type == "HREF" ? "head-referenced (HREF)" : "raw pupil positions"));
    }
    while (!tokens.getRemainder().empty()) {
      const auto rate_hz = tokens.readToken() == "RATE" ? tokens.readNumber() : std::nullopt;
      if (!(rate_hz >= 1)) continue;
      builder_->getRecording().rate_hz = rate_hz;
      sample_interval_ms_ = 1000 / *rate_hz;
    }
  }

  bool readFixation(Tokenizer tokens) {
    const Eye eye = tokens.readToken() == "L" ? Eye::Left : Eye::Right;
    std::array<double, 8> values{};  // Start, end, duration, optional HREF x and y, then x, y and pupil size.
    const std::size_t x_index = has_href_events_ ? 5 : 3;
    if (tokens.getRemainder().empty()) return false;
    FieldScanner fields(tokens.getRemainder());
    for (std::size_t i = 0; i < x_index + 3; ++i) {
      if (!fields.readNumber(values[i])) return false;
    }
    if (std::isnan(values[0] + values[1])) return false;
    if (block_sample_count_ == 0) {
      updateTimeRange(values[0]);
      updateTimeRange(values[1]);
    }
    builder_->addFixation(
        {eye, values[0], values[2], Point{values[x_index], values[x_index + 1]} / prescaler_, values[x_index + 2]});
    return true;
  }

  bool readMessage(Tokenizer tokens) {
    const auto time_ms = tokens.readNumber();
    if (!time_ms) return false;
    has_message_ = true;
    // An integer before the text is the delay in milliseconds between the event and its message.
    Tokenizer after_offset = tokens;
    const auto offset_ms = after_offset.readNumber();
    const bool has_offset = offset_ms && std::abs(*offset_ms) < 1e6 && *offset_ms == std::floor(*offset_ms) &&
                            !after_offset.getRemainder().empty();
    if (has_offset) tokens = after_offset;
    const double event_ms = *time_ms - (has_offset ? *offset_ms : 0);
    builder_->addMessage(event_ms, tokens.getRemainder());
    viewer_parser_.parseMessage(event_ms, tokens.getRemainder());
    if (const std::string_view name = tokens.readToken(); name == "GAZE_COORDS" || name == "DISPLAY_COORDS") {
      readScreen(name == "GAZE_COORDS", tokens);
    } else if (name == "!CAL" && tokens.readToken() == "VALIDATION") {
      readValidation(event_ms, tokens);
    }
    return true;
  }

  // Parses the rest of "!CAL VALIDATION HV9 LR LEFT GOOD ERROR 0.41 avg. 0.64 max". An aborted one has no ERROR.
  void readValidation(double time_ms, Tokenizer tokens) {
    Eye eye = Eye::Mean;
    for (std::string_view token = tokens.readToken(); token != "ERROR"; token = tokens.readToken()) {
      if (token.empty()) return;
      if (token == "LEFT" || token == "RIGHT") eye = token == "LEFT" ? Eye::Left : Eye::Right;
    }
    const auto mean_error_deg = tokens.readNumber();
    tokens.readToken();
    if (mean_error_deg) builder_->addValidation({time_ms, eye, *mean_error_deg, tokens.readNumber()});
  }

  void readScreen(bool is_gaze_coords, Tokenizer tokens) {
    if (tokens.getRemainder().starts_with('=')) tokens = Tokenizer(tokens.getRemainder().substr(1));
    const std::array edges{tokens.readNumber(), tokens.readNumber(), tokens.readNumber(), tokens.readNumber()};
    if (!edges[3]) return;
    const Point origin{*edges[0], *edges[1]};
    const bool is_y_up = *edges[3] < origin.y;
    if (!is_gaze_coords) viewer_parser_.setCoordinates({origin, is_y_up});
    // The far edge is either inclusive (1023) or exclusive (640). Screen dimensions are even.
    const auto round_up_to_even = [](double span) { return 2 * std::ceil(span / 2); };
    PartialScreenGeometry screen;
    screen.setResolution(round_up_to_even(*edges[2] - origin.x), round_up_to_even(std::abs(*edges[3] - origin.y)));
    if (!screen.width_px) {
      if (is_gaze_coords) {
        builder_->rejectFile(
            std::format("GAZE_COORDS is {} {} {} {}, expected the left, top, right and bottom edges of the screen",
                        formatValue(origin.x), formatValue(origin.y), formatValue(*edges[2]), formatValue(*edges[3])));
      }
      return;
    }
    PartialScreenGeometry& current_screen = builder_->getRecording().screen;
    if (current_screen.width_px &&
        (current_screen.width_px != screen.width_px || current_screen.height_px != screen.height_px)) {
      builder_->addWarning(std::format("conflicting screen resolutions {} x {} and {} x {}; using the last GAZE_COORDS",
                                       *current_screen.width_px, *current_screen.height_px, *screen.width_px,
                                       *screen.height_px));
    }
    if (!is_gaze_coords && has_gaze_coords_) return;
    has_gaze_coords_ = is_gaze_coords;
    current_screen = screen;
    builder_->getRecording().coordinates = {PositionUnit::Pixels,
                                            is_y_up ? Origin::BottomLeft : Origin::TopLeft,
                                            {origin.x, is_y_up ? origin.y - (*screen.height_px - 1) : origin.y}};
  }

  LineReader line_reader_;
  RecordingBuilder* builder_;
  DataViewerMessageParser viewer_parser_;
  std::vector<Eye> eyes_;
  double prescaler_ = 1;
  double sample_interval_ms_ = 1;
  double first_ms_ = std::numeric_limits<double>::max();
  double latest_ms_ = 0;
  std::size_t block_sample_count_ = 0;
  std::size_t malformed_line_count_ = 0;
  std::size_t first_malformed_line_ = 0;
  bool is_in_block_ = false;
  bool has_block_ = false;
  bool has_message_ = false;
  bool has_gaze_coords_ = false;
  bool has_href_events_ = false;
  bool is_truncated_ = false;
};

// Returns whether `line` has the padding or trailing flags of an edf2asc sample. A generic numeric table has neither.
bool matchesSamplePattern(std::string_view line) {
  static const QRegularExpression pattern(
      R"(^\d+(\.\d)?((\t +(-?\d+[.,]\d|\.)){2}\t *\d+[.,]\d|(\s+(-?\d+[.,]\d|\.)){3,}\s+[.I][.CR]{2,4}(\s|$)))");
  return pattern.match(QString::fromLatin1(QByteArrayView(line.substr(0, 200)))).hasMatch();
}

bool isEyelinkAsc(const Path& path) {
  LineReader line_reader(path);
  while (const auto line = line_reader.getLineNumber() < 100 ? line_reader.readLine() : std::nullopt) {
    if (line->starts_with("** CONVERTED FROM") || line->starts_with("** TYPE: EDF")) return true;
    if (line_reader.getLineNumber() == 1 && matchesSamplePattern(*line)) return true;
    Tokenizer tokens(*line);
    const std::string_view keyword = tokens.readToken();
    if (keyword == "EFIX" || keyword == "SFIX") tokens.readToken();
    const bool is_event = keyword == "MSG" || keyword == "EFIX" || keyword == "SFIX" ||
                          (keyword == "START" && line->find("EVENTS") != line->find("SAMPLES"));
    if (is_event && tokens.readNumber()) return true;
  }
  return false;
}

void readEyelinkAsc(const Path& path, RecordingBuilder& builder) { AscReader(path, builder).readLines(); }

}  // namespace

extern constexpr RecordingFormat kEyelinkAsc{"eyelink-asc", isEyelinkAsc, readEyelinkAsc};

}  // namespace gazewright::inline core
