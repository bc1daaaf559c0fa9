#include <gmock/gmock.h>

#include "analysis/evaluation/fitting/com_score.h"
#include "experiment/stimuli/breakfast/scene_pairs.h"

namespace gazewright::app::com {
namespace {

// Scores without the AOI margin of a breakfast study. The built-in weights were trained with a different seed.
analysis::RecognitionScore scoreBreakfastScenes(const ScreenGeometry& screen, std::size_t scene_count) {
  const auto parameters = analysis::com::loadParameters({});
  const auto score_scene = [&](std::size_t index) {
    const experiment::BreakfastScene scene = experiment::renderBreakfastScene(4242, static_cast<int>(index), screen);
    const Stimulus stimulus{.size_px = screen.size_px, .aois = scene.aois};
    const analysis::ViewedImage image{&stimulus, screen.getPxPerDegree()};
    return analysis::RecognitionScore::scoreRun(
        image, analysis::com::ScanpathGenerator(analysis::com::Retina::fromImage(scene.image, image.px_per_degree),
                                                *parameters, {}));
  };
  analysis::RecognitionScore score;
  for (const analysis::RecognitionScore& scene_score : parallelMap(scene_count, score_scene)) score.merge(scene_score);
  return score;
}

TEST(ComBreakfast, LocatesAndClassifiesObjectsInUnseenScenes) {
  const analysis::RecognitionScore score = scoreBreakfastScenes({.size_px = {1280, 720}}, 20);
  EXPECT_LE(score.computeErrorRate().value(), 0.005);
  EXPECT_GE(score.getOnObjectFraction(), 0.9);
  EXPECT_GE(score.getVisitedFraction(), 0.9);
}

TEST(ComBreakfast, GeneralisesToOtherScreenGeometries) {
  analysis::RecognitionScore score;
  for (const ScreenGeometry& screen :
       {ScreenGeometry{{640, 480}, 320, 240, 600}, ScreenGeometry{{960, 600}, 286, 179, 700},
        ScreenGeometry{{1280, 540}, 800, 338, 550}, ScreenGeometry{{540, 960}, 299, 531, 700}}) {
    score.merge(scoreBreakfastScenes(screen, 3));
  }
  EXPECT_LE(score.computeErrorRate().value(), 0.02);
  EXPECT_GE(score.getOnObjectFraction(), 0.9);
  EXPECT_GE(score.getVisitedFraction(), 0.9);
}

}  // namespace
}  // namespace gazewright::app::com
