#include <format>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "app/controller/study_creation.h"
#include "core/base/csv_reader.h"

namespace gazewright::app {
namespace {

class NewCommand final : public Command {
 public:
  std::vector<Argument> getArguments() override {
    ScreenGeometry& screen = request_.options.screen;
    return {
        {"STUDY", &request_.directory, "Study directory to create", Argument::Required},
        makeEnumArgument("--template", &request_.study_template, experiment::kStudyTemplates, "The design"),
        makeEnumArgument("--language", &request_.language, kLanguages, "Of the texts that subjects see"),
        {"--pairs", &pair_count_, "The number of breakfast scene pairs (default: 20, rounded up to cross all levels)"},
        {"--set-sizes", &set_sizes_, "Comma-separated numbers of objects in a scene, from 2 to 12"},
        {"--eccentricities-deg", &eccentricities_, "Comma-separated distances of the change or target from the centre"},
        {"--seed", &request_.options.seed, "Random seed for the scenes"},
        {"--empty", &request_.is_empty, "No scenes: the study is for your own images"},
        {"--images", &request_.images, "No scenes: a free-viewing study of these images"},
        {"--width-px", &screen.size_px.width, "The subject's screen"},
        {"--height-px", &screen.size_px.height, ""},
        {"--width-mm", &screen.width_mm, ""},
        {"--height-mm", &screen.height_mm, ""},
        {"--distance-mm", &screen.distance_mm, "From the eye to the screen"}};
  }

  void runCommand(TableSink& /*sink*/) override {
    experiment::BreakfastFactors& factors = request_.options.factors;
    factors.set_sizes.assign(set_sizes_.begin(), set_sizes_.end());
    for (const std::string& text : eccentricities_) {
      const auto eccentricity_deg = parseNumber(text);
      if (!eccentricity_deg) throw UsageError(std::format("--eccentricities-deg: {} is not a number", text));
      factors.eccentricities_deg.push_back(*eccentricity_deg);
    }
    request_.options.pair_count = pair_count_.value_or(factors.roundUpPairCount(request_.options.pair_count));
    createStudy(request_, makeTerminalProgress(request_.images.empty() ? "Drawing the scenes" : "Copying the images"));
    printMessage("created the study " + request_.directory.string());
    const int pair_count = request_.options.pair_count;
    const bool has_pairs = request_.study_template == experiment::StudyTemplate::ChangeDetection ||
                           request_.study_template == experiment::StudyTemplate::Flicker;
    if (has_pairs && factors.countCombinations() > 1 && factors.roundUpPairCount(pair_count) != pair_count) {
      printMessage(std::format("--pairs {} leaves the levels unbalanced; {} would cross them", pair_count,
                               factors.roundUpPairCount(pair_count)));
    }
  }

 private:
  NewStudyRequest request_;
  std::optional<int> pair_count_;
  std::set<int> set_sizes_;
  std::vector<std::string> eccentricities_;
};

}  // namespace

std::unique_ptr<Command> makeNewCommand() { return std::make_unique<NewCommand>(); }

}  // namespace gazewright::app
