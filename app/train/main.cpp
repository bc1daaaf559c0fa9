#include <print>

#include "analysis/evaluation/fitting/model_fit.h"
#include "app/parse_and_run.h"
#include "app/train/events/classifier_training.h"
#include "app/train/learned/ensemble_training.h"
#include "app/train/pupil/pupil_training.h"
#include "app/train/scene_dataset.h"
#include "core/base/csv_writer.h"

namespace gazewright::train {
namespace {

struct Arguments {
  static constexpr const char* kEyeImageDirectory = "../shared/data/eyes/meye_human";
  static constexpr const char* kOsieDirectory = "../shared/data/scenes/osie";

  Path output_directory = "resources/weights";
  PupilTrainingOptions pupil{.real_image_directory = kEyeImageDirectory};
  PupilTrainingOptions confidence{.real_image_directory = kEyeImageDirectory, .image_count = 12'000};
  Path labelled_gaze_directory = "../shared/data/events/lund2013";
  bool cross_validate = false;
  Path combination_dataset_directory = kOsieDirectory;
  learned::TrainingOptions learned{.dataset_directories = {kOsieDirectory, "../shared/data/scenes/scene"}};
};

CLI::App* addWeightsCommand(CLI::App& parser, const char* name, const char* description, Arguments& arguments) {
  CLI::App* command = parser.add_subcommand(name, description);
  command->add_option("--out", arguments.output_directory, "Output directory for the weights");
  return command;
}

void addImageOptions(CLI::App& command, PupilTrainingOptions& options) {
  command.add_option("--photographs", options.real_image_directory, "Directory of eye images with labels.csv");
  command.add_option("--leave-out", options.held_out_subjects, "Subjects to exclude from training");
  command.add_option("--images", options.image_count, "Number of images to generate");
}

void addPupilCommands(CLI::App& parser, Arguments& arguments) {
  CLI::App* command =
      addWeightsCommand(parser, "pupil", "Trains the pupil finder, refiner and edge regressor", arguments);
  addImageOptions(*command, arguments.pupil);
  command->add_option("--steps", arguments.pupil.step_count, "Number of training batches");
  command->callback([&arguments] {
    const auto [finder, refiner, edge_regressor] =
        trainPupilNetworks(arguments.pupil, [](const std::string& line) { std::println(stderr, "{}", line); });
    writeAtomically(arguments.output_directory / "pupil_finder.f16", finder.serialiseWeights());
    writeAtomically(arguments.output_directory / "pupil_refiner.f16", refiner.serialiseWeights());
    writeAtomically(arguments.output_directory / "pupil_edge_regressor.f16", edge_regressor.serialiseWeights());
  });

  command = parser.add_subcommand("pupil-confidence", "Fits the confidence to the built-in pupil networks");
  addImageOptions(*command, arguments.confidence);
  command->callback([&arguments] {
    const auto [finder, refiner, support, bias] = trainPupilConfidence(arguments.confidence);
    std::println("finder,refiner,support,bias\n{:g},{:g},{:g},{:g}", finder, refiner, support, bias);
  });
}

void addEventsCommand(CLI::App& parser, Arguments& arguments) {
  CLI::App* command = addWeightsCommand(parser, "events", "Trains the adaptive fixation parser", arguments);
  command->add_option("--dataset", arguments.labelled_gaze_directory, "Directory of labelled gaze recordings");
  command->add_flag("--cross-validate", arguments.cross_validate, "Score on held-out subjects, and write no weights");
  command->callback([&arguments] {
    const Path& directory = arguments.labelled_gaze_directory;
    if (arguments.cross_validate) {
      std::print("{}", toCsv(events::crossValidate(directory)));
    } else {
      writeAtomically(arguments.output_directory / "fixation_classifier.f32",
                      events::trainOnTrials(events::readLabelledTrials(directory, "native")).serialiseWeights());
    }
  });
}

void addCombinationCommand(CLI::App& parser, Arguments& arguments) {
  CLI::App* command = addWeightsCommand(parser, "combination", "Fits the mixture of the conspicuity maps", arguments);
  command->add_option("--dataset", arguments.combination_dataset_directory,
                      "Generic dataset directory; the images in its validation.txt are excluded");
  command->callback([&arguments] {
    Dataset dataset = readTrainingSet(arguments.combination_dataset_directory);
    // Ignore the dataset's classes: a user's class with the same name may have another meaning.
    for (auto& [name, stimulus] : dataset.stimuli) stimulus.image_class.clear();
    const std::vector images = makeViewedImages(dataset);
    const analysis::ModelContext context{.images = images, .models_directory = arguments.output_directory};
    std::print("{}", toCsv(analysis::fitCombination(context, {}).scores));
  });
}

void addLearnedCommand(CLI::App& parser, Arguments& arguments) {
  learned::TrainingOptions& options = arguments.learned;
  CLI::App* command = addWeightsCommand(parser, "learned",
                                        "Trains the network and the oculomotor bias of the model `learned`", arguments);
  command->add_option("--datasets", options.dataset_directories,
                      "Generic dataset directories; the images in their validation.txt are excluded");
  command->add_option("--batches", options.batch_count, "Number of training batches");
  command->add_option("--seed", options.seed, "Random seed for the initial weights and the training samples");
  command->add_flag("--hold-out", options.use_hold_out, "Hold out every fifth training image too, and score on those");
  command->add_flag("--keep-network", options.keeps_network, "Fit only the oculomotor bias, for the built-in network");
  command->callback([&arguments] {
    int printed_percent = 0;
    const auto print_progress = [&](double fraction) {
      while (printed_percent + 5 <= 100 * fraction) std::println(stderr, "{}%", printed_percent += 5);
    };
    std::print("{}", toCsv(learned::trainWeights(arguments.learned, arguments.output_directory, {print_progress, {}})));
  });
}

}  // namespace
}  // namespace gazewright::train

// NOLINTNEXTLINE(bugprone-exception-escape): outside parseAndRun, only an invalid option declaration throws.
int main(int argc, char** argv) {
  using namespace gazewright::train;
  Arguments arguments;
  CLI::App parser("Rebuilds Gazewright's built-in weights.", "gazewright-train");
  parser.require_subcommand(1);
  parser.option_defaults()->always_capture_default();
  addPupilCommands(parser, arguments);
  addEventsCommand(parser, arguments);
  addCombinationCommand(parser, arguments);
  addLearnedCommand(parser, arguments);
  return gazewright::parseAndRun(parser, argc, argv);
}
