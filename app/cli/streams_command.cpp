#include <format>
#include <optional>

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "core/storage/study_files.h"
#include "tracker/sources/lsl/stream_tables.h"

namespace gazewright::app {
namespace {

class StreamsCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    return {{"NAME", &name_, "Preview this stream instead of listing all"},
            {"--map", &assignments_, "The stream's channels, such as x=1,y=2,position_unit=fraction"},
            {"--study", &study_, "Take the screen's geometry from this study (default: 1920 x 1080 pixels)"},
            {"--seconds", &duration_s_, "Length of the preview"}};
  }

  void runCommand(TableSink& sink) override {
    requireOption(duration_s_ > 0 && duration_s_ <= 3600, "--seconds", duration_s_, "must be above 0 and at most 3600");
    const ColumnMapping mapping = tracker::parseChannelMapping(joinText(assignments_, ","));
    if (!name_.empty()) return previewStream(mapping, sink);
    const std::vector<tracker::LslStream> streams = tracker::listLslStreams();
    tracker::writeLslStreamTable(streams, mapping, sink);
    if (streams.empty()) printMessage("No LSL stream was found.");
  }

 private:
  void previewStream(const ColumnMapping& mapping, TableSink& sink) const {
    const ScreenGeometry screen =
        study_.empty() ? ScreenGeometry() : readSettings({study_}).screen.value_or(ScreenGeometry());
    tracker::LslInlet inlet(name_.starts_with("lsl:") ? name_.substr(4) : name_);
    std::optional<tracker::GazeDecoder> decoder;
    try {
      decoder.emplace(inlet.getStream().description, mapping);
      printMessage(std::format("{}: {}. Positions are fractions of the screen from its top left corner.",
                               decoder->getProfileName(), decoder->formatMapping()));
    } catch (const Error& error) {
      if (!assignments_.empty()) throw;
      printMessage(std::format("Showing every channel, because {}.", error.what()));
    }
    tracker::writeLslPreviewTable(inlet, decoder ? &*decoder : nullptr, screen, duration_s_, sink);
  }

  std::string name_;
  std::vector<std::string> assignments_;
  Path study_;
  double duration_s_ = 5;
};

}  // namespace

std::unique_ptr<Command> makeStreamsCommand() { return std::make_unique<StreamsCommand>(); }

}  // namespace gazewright::app
