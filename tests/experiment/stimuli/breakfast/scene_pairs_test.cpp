#include <gmock/gmock.h>

#include <format>
#include <future>
#include <map>
#include <set>

#include "core/base/error.h"
#include "experiment/stimuli/breakfast/scene_pairs.h"

namespace gazewright::experiment {
namespace {

using testing::AllOf;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;
using testing::ThrowsMessage;

// The default screen at a lower resolution.
constexpr ScreenGeometry kScreen{.size_px = {480, 270}};
constexpr std::uint64_t kSeed = 1;

const Aoi* findAoiByName(const BreakfastScene& scene, const std::string& name) {
  const auto found = std::ranges::find(scene.aois, name, &Aoi::name);
  return found == scene.aois.end() ? nullptr : &*found;
}

// Returns the AOI of the changed object in the first scene that shows it.
const Aoi& getChangedAoi(const ScenePair& pair) {
  return *findAoiByName(pair.change == Change::Appear ? pair.b : pair.a, pair.changed_object);
}

const std::vector<Point>& getCorners(const Aoi& aoi) { return std::get<Polygon>(aoi.region).vertices; }

double computeDiameterPx(const Aoi& aoi) {
  double max_distance_px = 0;
  for (const Point a : getCorners(aoi)) {
    for (const Point b : getCorners(aoi)) max_distance_px = std::max(max_distance_px, distance(a, b));
  }
  return max_distance_px;
}

double computeMeanGrey(const QImage& image) {
  double sum = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) sum += qGray(image.pixel(x, y));
  }
  return sum / image.width() / image.height();
}

void expectSeparatedAndOnScreen(const BreakfastScene& scene, Size screen_px) {
  for (const Aoi& aoi : scene.aois) {
    ASSERT_GE(getCorners(aoi).size(), 3) << aoi.name;
    for (const Point corner : getCorners(aoi)) {
      ASSERT_TRUE(screen_px.contains(corner)) << aoi.name;
      for (const Aoi& other : scene.aois) {
        if (&other == &aoi) continue;
        ASSERT_GT(computeDistanceToRegion(other.region, corner), 2) << aoi.name << " and " << other.name;
      }
    }
  }
}

void expectAoisMatchChange(const ScenePair& pair) {
  const Aoi* before = findAoiByName(pair.a, pair.changed_object);
  const Aoi* after = findAoiByName(pair.b, pair.changed_object);
  ASSERT_NE(after, nullptr);
  ASSERT_EQ(before == nullptr, pair.change == Change::Appear);
  EXPECT_EQ(pair.b.aois.size(), pair.a.aois.size() + (before == nullptr ? 1 : 0));
  for (const Aoi& aoi : pair.a.aois) {
    if (&aoi == before) continue;
    EXPECT_THAT(pair.b.aois, testing::Contains(aoi));
  }
  if (before == nullptr) return;
  EXPECT_EQ(before->object_class, after->object_class);
  EXPECT_EQ(before->colour != after->colour, pair.change == Change::Colour);
  EXPECT_EQ(before->shape != after->shape, pair.change == Change::Form);
  EXPECT_EQ(before->region != after->region, pair.change == Change::Form);
}

// Outside the object's outlines, pixels may differ only by shading: nearby, with constant hue, and not on an opaque
// object.
void expectOnlyObjectAndShadowDiffer(const ScenePair& pair) {
  const Aoi& before = getChangedAoi(pair);
  const Aoi& after = *findAoiByName(pair.b, pair.changed_object);
  const double max_shadow_distance_px = 2 * std::max(computeDiameterPx(before), computeDiameterPx(after));
  int changed_count = 0;
  for (int y = 0; y < pair.a.image.height(); ++y) {
    for (int x = 0; x < pair.a.image.width(); ++x) {
      if (pair.a.image.pixel(x, y) == pair.b.image.pixel(x, y)) continue;
      const QColor a = pair.a.image.pixel(x, y);
      const QColor b = pair.b.image.pixel(x, y);
      const Point pixel{1.0 * x, 1.0 * y};
      const double distance_px =
          std::min(computeDistanceToRegion(before.region, pixel), computeDistanceToRegion(after.region, pixel));
      if (distance_px <= 1.5) {
        const int difference =
            std::abs(a.red() - b.red()) + std::abs(a.green() - b.green()) + std::abs(a.blue() - b.blue());
        changed_count += difference > 30 ? 1 : 0;
        continue;
      }
      ASSERT_NE(pair.change, Change::Colour) << x << "," << y;
      ASSERT_LT(distance_px, max_shadow_distance_px) << x << "," << y;
      if (const auto nearby_index = findAoiIndex(pair.a.aois, pixel, 1.5)) {
        const Aoi& other = pair.a.aois[*nearby_index];
        // The table is visible through glass, handles and tines.
        const bool is_transparent = other.shape == "complex" || other.shape == "longish";
        const auto is_outside = [&](Point offset) { return !contains(other.region, pixel + offset); };
        ASSERT_TRUE(is_transparent || is_outside({2, 0}) || is_outside({-2, 0}) || is_outside({0, 2}) ||
                    is_outside({0, -2}))
            << other.name;
      } else {
        const double shading = 1.0 * b.green() / a.green();
        ASSERT_NEAR(b.red(), a.red() * shading, 5) << x << "," << y;
        ASSERT_NEAR(b.blue(), a.blue() * shading, 5) << x << "," << y;
      }
    }
  }
  EXPECT_GT(changed_count, 0.15 * computeArea(before.region));
}

// A single test, because each test runs in a separate process and would render the study again.
TEST(BreakfastStudy, SatisfiesDesignConstraints) {
  std::set<Change> block_changes;
  std::set<std::tuple<std::string, std::string, std::string>> attributes;
  std::map<Change, Point> mean_size_and_distance;
  for (int i = 0; i < 20; ++i) {
    const ScenePair pair = renderBreakfastPair(kSeed, i, kScreen);
    SCOPED_TRACE(std::format("pair {}, {}", i, pair.changed_object));
    if (i % 4 == 0) block_changes.clear();
    EXPECT_TRUE(pair.change != Change::None && block_changes.insert(pair.change).second);
    expectAoisMatchChange(pair);
    expectOnlyObjectAndShadowDiffer(pair);
    expectSeparatedAndOnScreen(pair.b, kScreen.size_px);
    EXPECT_NEAR(computeMeanGrey(pair.distractor), computeMeanGrey(pair.a.image), 5);
    for (const Aoi& aoi : pair.a.aois) {
      EXPECT_EQ(findAoiByName(pair.a, aoi.name), &aoi);
      attributes.emplace(aoi.object_class, aoi.colour, aoi.shape);
    }
    for (const BreakfastScene* scene : {&pair.a, &pair.b}) {
      for (const Aoi& aoi : scene->aois) {
        EXPECT_THAT(computeDiameterPx(aoi) / kScreen.getPxPerDegree(), AllOf(Ge(2.5), Le(15))) << aoi.name;
      }
    }
    const Region& region = getChangedAoi(pair).region;
    mean_size_and_distance[pair.change] +=
        Point{std::sqrt(computeArea(region)), distance(computeCentroid(region), kScreen.size_px.getCentre())} / 5;
  }
  for (const auto& [kind, mean] : mean_size_and_distance) {
    for (const auto& [other_kind, other] : mean_size_and_distance) {
      EXPECT_LT(mean.x / other.x, 1.05);
      EXPECT_LT(mean.y / other.y, 1.03);
    }
  }
  const decltype(attributes) table_1{{"dustbin", "light blue", "complex"},   {"apple", "red", "circular"},
                                     {"orange", "orange", "circular"},       {"butter dish", "red", "angular"},
                                     {"small plate", "green", "circular"},   {"cup", "blue", "complex"},
                                     {"glass", "transparent", "complex"},    {"carton", "orange", "angular"},
                                     {"spoon", "silver", "longish"},         {"knife", "silver", "longish"},
                                     {"fork", "silver", "longish"},          {"big plate", "green", "circular"},
                                     {"toast", "orange", "angular"},         {"little cup", "blue", "complex"},
                                     {"big glass", "transparent", "complex"}};
  EXPECT_EQ(attributes, table_1);
}

TEST(BreakfastPair, IsDeterministicAcrossThreads) {
  auto async_pair = std::async(std::launch::async, [] { return renderBreakfastPair(kSeed, 2, kScreen); });
  const ScenePair pair = renderBreakfastPair(kSeed, 2, kScreen);
  const ScenePair other_thread_pair = async_pair.get();
  EXPECT_EQ(pair.b.image, other_thread_pair.b.image);
  EXPECT_EQ(pair.b.aois, other_thread_pair.b.aois);
  EXPECT_EQ(pair.distractor, other_thread_pair.distractor);
  EXPECT_NE(pair.a.image, renderBreakfastScene(kSeed + 1, 2, kScreen).image);
}

// renderBreakfastScene() never samples a change type, so its result cannot depend on one.
TEST(BreakfastPair, SceneAIsIndependentOfChangeType) {
  for (int i = 0; i < 4; ++i) {
    const BreakfastScene scene = renderBreakfastScene(kSeed, i, kScreen);
    const ScenePair pair = renderBreakfastPair(kSeed, i, kScreen);
    EXPECT_EQ(scene.image, pair.a.image);
    EXPECT_EQ(scene.aois, pair.a.aois);
  }
}

TEST(BreakfastPair, FitsAnyAspectRatio) {
  const std::vector<ScreenGeometry> screens{{{200, 200}, 50, 50, 20000},
                                            {{200, 200}, 20000, 20000, 50},
                                            {{8192, 200}, 2000, 50, 700},
                                            {{200, 8192}, 50, 2000, 700},
                                            {{360, 640}, 300, 530, 600}};
  for (int i = 0; i < std::ssize(screens); ++i) {
    const Size size = screens[i].size_px;
    SCOPED_TRACE(i);
    const ScenePair pair = renderBreakfastPair(7, 5 * i, screens[i]);
    for (const QImage& image : {pair.a.image, pair.distractor, pair.b.image}) {
      EXPECT_EQ(image.size(), QSize(size.width, size.height));
    }
    EXPECT_GE(pair.a.aois.size(), 13);
    expectSeparatedAndOnScreen(pair.b, size);
  }
}

TEST(BreakfastPair, KeepsObjectsUnder15DegreesOnWideScreen) {
  const ScreenGeometry wide_screen{{960, 540}, 1200, 675, 600};
  for (const Aoi& aoi : renderBreakfastScene(3, 0, wide_screen).aois) {
    EXPECT_THAT(computeDiameterPx(aoi) / wide_screen.getPxPerDegree(), AllOf(Ge(2.5), Le(15))) << aoi.name;
  }
}

TEST(BreakfastPair, RejectsInvalidArguments) {
  EXPECT_THAT([] { return renderBreakfastPair(1, -1, kScreen); }, ThrowsMessage<Error>(HasSubstr("pair_index is -1")));
  EXPECT_THAT([] { return renderBreakfastPair(1, 0, {.size_px = {9000, 500}}); },
              ThrowsMessage<Error>(HasSubstr("width_px is 9000")));
}

}  // namespace
}  // namespace gazewright::experiment
