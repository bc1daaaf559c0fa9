#include <gmock/gmock.h>

#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "analysis/contrasts/contrast.h"
#include "analysis/contrasts/contrast_text.h"
#include "analysis/statistics/signal_detection.h"
#include "core/storage/study_files.h"
#include "core/study/responses.h"
#include "experiment/runner/run.h"
#include "tests/support/files.h"
#include "tests/support/short_study.h"

namespace gazewright::app {
namespace {

// Records four virtual subjects. Their eyes are rendered and tracked, so the effects pass through the whole program.
std::shared_ptr<const Study> recordVirtualStudy(const Path& directory, const char* effects) {
  const StudyLayout study = writeShortStudy(directory, {.trial_count = 16});
  StudySettings settings = readSettings(study);
  settings.protocol.task = Task::Custom;
  settings.protocol.screens = {
      {.name = ScreenName("fixation"), .duration_ms = "300", .cross = "true"},
      {.name = ScreenName("probe"), .image = "$scene_b", .keys = {"y", "n"}, .correct = "$answer", .target = "right"}};
  writeSettings(study, settings);
  std::vector<Trial> trials = readTrials(study);
  for (Trial& trial : trials) {
    trial.variables["load"] = trial.number % 2 == 0 ? "high" : "low";
    trial.variables["answer"] = trial.number % 4 < 2 ? "y" : "n";
  }
  writeTrialList(study.getTrialsPath(), trials);
  for (const char* subject : {"v1", "v2", "v3", "v4"}) {
    experiment::RunRequest request{.study = study.root, .subject = subject, .source = "virtual", .headless = true};
    request.effects = experiment::parseSimulatedEffects(effects);
    std::ignore = experiment::Run(request).executeHeadless();
  }
  return std::make_shared<const Study>(loadStudy(study.root));
}

TEST(VirtualSubjectEffects, AreRecoveredByContrasts) {
  const TemporaryDirectory temporary_directory;
  const analysis::Analysis analysis(
      recordVirtualStudy(
          temporary_directory / "study",
          "load=high:rt_ms=400,load=high:dwell_ms=200,load=high:accuracy=-0.6,load=high:pupil_percent=15"),
      {});
  const auto run_formula = [&](const char* formula) {
    return analysis::runContrast(analysis, analysis::ContrastSpec::parseFormula(formula));
  };
  // High minus low. The logits of the accuracies 0.2 and 0.8 differ by 2.77.
  for (const auto& [formula, expected_difference] :
       {std::pair("rt_ms ~ load", 400.0), std::pair("dwell_ms[target] ~ load", 200.0),
        std::pair("correct ~ load", -2.77)}) {
    const analysis::ContrastResult result = run_formula(formula);
    const analysis::PairwiseComparison& pair = std::get<analysis::ModelDetails>(result.details).model.comparisons.at(0);
    EXPECT_LT(pair.p_value, 0.05) << formula;
    EXPECT_LT(pair.difference.ci_low, expected_difference) << formula;
    EXPECT_GT(pair.difference.ci_high, expected_difference) << formula;
    EXPECT_THAT(analysis::formatApaText(result), testing::StartsWith("These data include simulated subjects."));
  }

  const analysis::ContrastResult pupil = run_formula("pupil ~ load");
  const analysis::Cluster& cluster = pupil.permutation_tests.at(0).clusters.at(0);
  EXPECT_GT(cluster.mass, 0);
  EXPECT_LT(cluster.p_value, 0.01);

  // The first subject's indices under high load, from the numbers of yes responses and correct answers.
  const Session& session = analysis.getStudy().sessions.at(0);
  analysis::DetectionCounts counts;
  for (std::size_t index = 0; index < session.record.trials.size(); ++index) {
    const Variables& variables = session.record.header.plan[index].variables;
    if (variables.getValue("load") != "high") continue;
    const bool is_signal = variables.getValue("answer") == "y";
    ++(is_signal ? counts.signal_count : counts.noise_count);
    if (scoreResponse(analysis.getStudy(), session, index).score.is_correct == is_signal)
      ++(is_signal ? counts.hit_count : counts.false_alarm_count);
  }
  const auto get_first_value = [&](const char* formula) {
    return run_formula(formula).mean_groups.at(0).conditions.at(0).mean_by_subject.at(0);
  };
  EXPECT_DOUBLE_EQ(get_first_value("d_prime ~ load"), analysis::computeDetectionIndices(counts).d_prime);
  EXPECT_DOUBLE_EQ(get_first_value("criterion ~ load"), analysis::computeDetectionIndices(counts).criterion);
}

}  // namespace
}  // namespace gazewright::app
