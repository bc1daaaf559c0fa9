#include <benchmark/benchmark.h>

#include <cstdint>
#include <format>
#include <string>
#include <vector>

#include "experiment/design/design_summary.h"
#include "experiment/design/design_validation.h"
#include "experiment/design/study_templates.h"
#include "experiment/design/trial_order.h"

namespace gazewright::experiment {
namespace {

std::vector<Trial> makeLargeFlickerDesign() {
  std::vector<Trial> trials(2000);
  for (int number = 1; Trial& trial : trials) {
    trial = {.number = number,
             .scene_a = std::format("{}a.png", number),
             .scene_b = std::format("{}b.png", number),
             .variables = {{"correct_key", number % 2 == 0 ? "y" : "n"}}};
    ++number;
  }
  return trials;
}

void validateAndEstimateDesign(benchmark::State& state) {
  const std::vector<Trial> trials = makeLargeFlickerDesign();
  const ProtocolSettings protocol = makeTemplateProtocol(StudyTemplate::Flicker, Language::English);
  const Stimulus stimulus;
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(findDesignProblems(protocol, trials, [&](const std::string&) { return &stimulus; }));
    benchmark::DoNotOptimize(estimateDuration(protocol, trials));
  }
}
BENCHMARK(validateAndEstimateDesign)->Unit(benchmark::kMillisecond);

void planTrialsWithRunLimit(benchmark::State& state) {
  const std::vector<Trial> trials = makeLargeFlickerDesign();
  const ProtocolSettings protocol = makeTemplateProtocol(StudyTemplate::Flicker, Language::English);
  std::uint64_t seed = 0;
  for ([[maybe_unused]] const auto iteration : state) benchmark::DoNotOptimize(makeTrialPlan(trials, protocol, ++seed));
}
BENCHMARK(planTrialsWithRunLimit)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gazewright::experiment
