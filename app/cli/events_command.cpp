#include <format>
#include <ranges>

#include "app/cli/command.h"
#include "core/base/progress.h"
#include "core/gaze/events/event_parser.h"
#include "core/io/gaze_sample_csv.h"

namespace gazewright::app {
namespace {

struct ParsedFile {
  std::vector<GazeEvent> events;
  std::vector<double> times_ms;  // Filled only with --samples.
};

void writeSamples(const std::string& file, const ParsedFile& parsed, TableSink& sink) {
  for (const GazeEvent& event : parsed.events) {
    for (const double time_ms : std::span(parsed.times_ms).subspan(event.first_index, event.sample_count)) {
      sink.addRow({file, time_ms, kEventKinds[event.kind]});
    }
  }
}

void writeEvents(const std::string& file, const ParsedFile& parsed, TableSink& sink) {
  for (const GazeEvent& event : parsed.events) {
    const std::optional<Point>& position_px = event.position_px;
    sink.addRow({file, kEventKinds[event.kind], event.onset_ms, event.duration_ms,
                 position_px ? Cell(position_px->x) : Cell(), position_px ? Cell(position_px->y) : Cell(),
                 event.pupil_px, event.sample_count});
  }
}

class EventsCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    return {
        {"FILE", &files_, "Tables with the columns time_ms, x_px and y_px, and optionally pupil_px",
         Argument::Required},
        {"--px-per-degree", &px_per_degree_, "Pixels in one degree of visual angle", Argument::Required},
        {"--samples", &per_sample_, "Print a row for each sample, not for each event"},
        makeEnumArgument("--method", &options_.method, kParserMethods, "Event detection algorithm"),
        {"--min-fixation-ms", &options_.min_fixation_ms, "Minimum fixation duration (default: depends on --method)"},
        {"--ivt-velocity", &ivt_velocity_deg_s_,
         std::format("The threshold of --method ivt, in degrees per second (default {})",
                     formatValue(options_.ivt_velocity_deg_s))},
        {"--idt-dispersion", &idt_dispersion_deg_,
         std::format("The threshold of --method idt: width plus height, in degrees (default {})",
                     formatValue(options_.idt_dispersion_deg))},
    };
  }

  void runCommand(TableSink& sink) override {
    setThreshold(ParserMethod::Ivt, "--ivt-velocity", ivt_velocity_deg_s_, options_.ivt_velocity_deg_s);
    setThreshold(ParserMethod::Idt, "--idt-dispersion", idt_dispersion_deg_, options_.idt_dispersion_deg);
    options_.validate();

    const auto parsed_files = parallelMap(files_.size(), [&](std::size_t index) { return parseFile(files_[index]); });
    if (per_sample_) {
      sink.setHeader({"file", "time_ms", "event"});
    } else {
      sink.setHeader({"file", "event", "onset_ms", "duration_ms", "x_px", "y_px", "pupil_px", "samples"});
    }
    for (const auto& [file, parsed] : std::views::zip(files_, parsed_files))
      (per_sample_ ? writeSamples : writeEvents)(file.string(), parsed, sink);
  }

 private:
  // Sets `threshold` to `value` if given. Throws UsageError unless --method is `required_method`.
  void setThreshold(ParserMethod required_method, std::string_view option_name, std::optional<double> value,
                    double& threshold) const {
    if (!value) return;
    if (options_.method != required_method)
      throw UsageError(std::format("{} requires --method {}", option_name, kParserMethods[required_method]));
    threshold = *value;
  }

  [[nodiscard]] ParsedFile parseFile(const Path& file) const {
    const std::vector<GazeSample> samples = readGazeSamples(file);
    ParsedFile parsed{parseEvents(samples, px_per_degree_, options_)};
    if (per_sample_) {
      for (const GazeSample& sample : samples) parsed.times_ms.push_back(sample.time_ms);
    }
    return parsed;
  }

  std::vector<Path> files_;
  double px_per_degree_ = 0;
  bool per_sample_ = false;
  std::optional<double> ivt_velocity_deg_s_;
  std::optional<double> idt_dispersion_deg_;
  ParserOptions options_;
};

}  // namespace

std::unique_ptr<Command> makeEventsCommand() { return std::make_unique<EventsCommand>(); }

}  // namespace gazewright::app
