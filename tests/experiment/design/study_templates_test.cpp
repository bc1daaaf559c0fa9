#include "experiment/design/study_templates.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "core/storage/study_loader.h"
#include "experiment/design/design_summary.h"
#include "experiment/design/design_validation.h"
#include "experiment/stimuli/breakfast/scene_pairs.h"
#include "tests/support/files.h"

namespace gazewright::experiment {
namespace {

constexpr ScreenGeometry kTemplateScreen{.size_px = {384, 216}};

Study createValidTemplateStudy(const Path& directory, StudyTemplate study_template, int pair_count,
                               const BreakfastFactors& factors = {}) {
  createTemplateStudy(
      directory, study_template,
      {pair_count, 1, kTemplateScreen, makeTemplateProtocol(study_template, Language::German), factors});
  Study study = loadStudyDesign(directory);
  requireValidDesign(study, study.trials, study.settings.protocol);
  return study;
}

TEST(StudyTemplate, FlickerListsCounterbalanceChangesInEveryCell) {
  const TemporaryDirectory directory;
  const Study study = createValidTemplateStudy(directory / "s", StudyTemplate::Flicker, 8, {.set_sizes = {3, 5}});
  const std::vector<std::string> columns{"list", "set_size", "correct_key"};
  const std::vector<DesignCell> cells = countTrialsPerCell(study.settings.protocol, study.trials, columns);
  EXPECT_EQ(cells.size(), 8);
  for (const DesignCell& cell : cells) EXPECT_EQ(cell.trial_count, 2);
  std::map<std::string, std::string> keys_by_scene;
  for (const Trial& trial : study.trials) {
    if (!trial.practice) keys_by_scene[trial.scene_a] += trial.variables.getValue("correct_key");
    EXPECT_EQ(trial.scene_a == trial.scene_b, trial.variables.getValue("correct_key") == "n");
  }
  for (const auto& [scene, keys] : keys_by_scene) EXPECT_THAT(keys, testing::AnyOf("jn", "nj")) << scene;
}

TEST(StudyTemplate, VisualSearchVariesSetSize) {
  const TemporaryDirectory directory;
  const Study study = createValidTemplateStudy(directory / "s", StudyTemplate::VisualSearch, 2);
  ASSERT_EQ(study.trials.size(), 4);
  EXPECT_EQ(study.stimuli.at(study.trials[2].variables.getValue("scene")).aois.size(), 4);
  EXPECT_EQ(study.trials[3].variables.getValue("set_size"), "12");
  EXPECT_EQ(study.stimuli.at(study.trials[3].variables.getValue("scene")).aois.size(), 12);
}

TEST(BreakfastFactorLevels, AreCrossedWithObjectSize) {
  const BreakfastFactors levels{{4, 8}, {5, 10}};
  std::set<std::tuple<int, double, int>> combinations;
  for (int pair_index = 0; pair_index < levels.roundUpPairCount(20); ++pair_index) {
    const SceneFactors factors = levels.getSceneFactors(pair_index);
    combinations.emplace(factors.set_size.value(), factors.eccentricity_deg.value(), factors.size_index.value());
    EXPECT_THAT(*factors.size_index, testing::AnyOf(0, 1));
  }
  EXPECT_EQ(combinations.size(), 8);
}

TEST(BreakfastFactorLevels, ChangeIsAtTheRequestedEccentricity) {
  for (int pair_index = 0; const double eccentricity_deg : {4.0, 4.0, 9.0, 9.0, 15.0, 15.0}) {
    const int set_size = pair_index % 2 == 0 ? 2 : 12;
    const ScenePair pair = renderBreakfastPair(1, 3 * pair_index++, kTemplateScreen, {set_size, eccentricity_deg});
    EXPECT_EQ(pair.a.aois.size(), set_size);
    const auto& aois = pair.change == Change::Appear ? pair.b.aois : pair.a.aois;
    const Point centre_px = computeCentroid(std::ranges::find(aois, pair.changed_object, &Aoi::name)->region);
    EXPECT_NEAR(kTemplateScreen.computeAngleDeg(kTemplateScreen.size_px.getCentre(), centre_px), eccentricity_deg, 0.4);
  }
  EXPECT_ERROR(renderBreakfastPair(1, 0, kTemplateScreen, {.eccentricity_deg = 30}), "degrees on this screen");
}

}  // namespace
}  // namespace gazewright::experiment
