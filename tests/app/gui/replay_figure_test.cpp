#include <gmock/gmock.h>

#include <memory>

#include "app/charts/replay.h"
#include "app/controller/trial_review.h"
#include "experiment/runner/run.h"
#include "tests/experiment/scripted_rig.h"
#include "tests/support/files.h"
#include "tests/support/short_study.h"

namespace gazewright::app {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(MakeTraceFigure, NamesPupilUnitAndOmitsOtherUnits) {
  Cache image_cache;
  Replay replay{loadScene({.path = "absent.png", .size_px = {400, 300}, .is_missing = true}, image_cache)};
  replay.tracks = {{{}, {.samples = {{0, Point{1, 1}, 3.4}, {1, Point{1, 1}, 6.2}}}, PupilUnit::Millimetres},
                   {{}, {.samples = {{0, Point{1, 1}, 912}, {1, Point{1, 1}, 912}}}, PupilUnit::EyeLinkArea}};
  const std::string svg = encodeFigure(makeTraceFigure(std::make_shared<const Replay>(replay)), FigureFormat::Svg);
  EXPECT_THAT(svg, HasSubstr(">(mm)<"));
  EXPECT_THAT(svg, HasSubstr(">7<"));
  EXPECT_THAT(svg, Not(HasSubstr(">913<")));
  EXPECT_THAT(svg, HasSubstr("other units are omitted"));
}

// Records a flicker of two trials and two repetitions, in which each screen is answered after 1 s.
class FlickerReviewTest : public testing::Test {
 protected:
  FlickerReviewTest() {
    ShortStudyOptions options;
    options.settings.protocol.task = Task::Custom;
    options.settings.protocol.repetitions = 2;
    options.settings.protocol.screens = {{.name = ScreenName("flicker"),
                                          .images = {"$scene_a", "", "$scene_b", ""},
                                          .image_durations_ms = {"200"},
                                          .keys = {"y"}}};
    const StudyLayout layout = writeShortStudy(temp_directory / "study", options);
    experiment::ScriptedRig rig;
    rig.script = [&](const experiment::ScreenContent& screen, double elapsed_ms) {
      if (screen.trial_screen && elapsed_ms > 999) rig.postKey({"y"});
    };
    experiment::Run({.study = layout.root, .subject = "s1", .source = "mouse"}).executeOnDisplay(rig);
    study = std::make_shared<const Study>(loadStudy(layout.root));
  }

  TemporaryDirectory temp_directory;
  std::shared_ptr<const Study> study;
};

TEST_F(FlickerReviewTest, ReplayShowsEachImageAtItsTimeAndTheResponse) {
  const analysis::Analysis analysis(study, {});
  Cache image_cache;
  const Replay replay = makeReplay({analysis, 0, listViewers(analysis), image_cache});
  const auto get_square_colour = [&](double time_ms) {
    return replay.makeSceneAt(time_ms).pyramid->levels[0].pixelColor(530, 240);
  };
  EXPECT_EQ(get_square_colour(100), QColor(Qt::red));
  EXPECT_EQ(get_square_colour(300), QColor(128, 128, 128));
  EXPECT_EQ(get_square_colour(500), QColor(Qt::green));
  EXPECT_THAT(encodeFigure(makeTraceFigure(std::make_shared<const Replay>(replay)), FigureFormat::Svg),
              HasSubstr("Response: y"));
}

TEST_F(FlickerReviewTest, ExcludesOnlySelectedRepetitions) {
  const Session& session = study->sessions.at(0);
  const std::vector<analysis::ScanpathSource> sources{{.session = &session, .viewing = &session.viewings.at(0)},
                                                      {.session = &session, .viewing = &session.viewings.at(3)}};
  const auto list_exclusions = [](const Study& edited) {
    std::string flags;
    for (const Viewing& viewing : edited.sessions.at(0).viewings) flags += viewing.exclusion ? 'x' : '-';
    return flags;
  };
  const EditResult result = correctTrials(collectTrials(sources).first, {.reason = "sneezed"})(*study);
  EXPECT_EQ(list_exclusions(result.study), "x--x");
  EXPECT_EQ(list_exclusions(result.inverse(result.study).study), "----");
}

}  // namespace
}  // namespace gazewright::app
