#include "experiment/stimuli/breakfast/scene_pairs.h"

#include "core/base/error.h"
#include "experiment/stimuli/breakfast/distractor.h"
#include "experiment/stimuli/breakfast/layout.h"
#include "experiment/stimuli/breakfast/render/sprite.h"
#include "experiment/stimuli/breakfast/render/table_top.h"

namespace gazewright::experiment {
namespace {

using namespace breakfast;

struct RenderedObject {
  Sprite sprite;
  Aoi aoi;
};

// The table, lighting and layout of a pair. They are independent of the change type, so scene A cannot reveal it: A
// always omits the first candidate, which may appear, and shows the second, to which all other changes apply.
class SceneBuilder {
 public:
  SceneBuilder(std::uint64_t seed, int pair_index, const ScreenGeometry& screen, const SceneFactors& factors)
      : random_(Random(seed).fork("pair").fork(pair_index)),
        table_top_(random_.fork("table")),
        lighting_(random_.fork("light"), table_top_.getColour()) {
    screen.validate();
    requireOption(pair_index >= 0, "pair_index", pair_index, "must not be negative");
    layout_ =
        generateLayout(random_.fork("layout"),
                       TargetRule::makeForBlock(Random(seed), factors.size_index.value_or(pair_index / kPairsPerBlock)),
                       screen, factors);
    table_image_ = table_top_.renderImage({screen.size_px.width, screen.size_px.height}, layout_.px_per_cm, lighting_);
  }

  [[nodiscard]] const Random& getRandom() const { return random_; }
  [[nodiscard]] const SceneItem& getAbsentCandidate() const { return layout_.items[0]; }
  [[nodiscard]] const SceneItem& getVisibleCandidate() const { return layout_.items[1]; }

  [[nodiscard]] RenderedObject renderObject(const SceneItem& item) const {
    const QPoint origin_px = table_image_.rect().center() + (item.origin_cm * layout_.px_per_cm).toPoint();
    Sprite sprite(item.buildModel(), lighting_, layout_.px_per_cm, origin_px);
    const std::string name(item.object_class->name);
    Aoi aoi{name, name, std::string(item.colour), std::string(item.getShape()), sprite.getOutline()};
    return {std::move(sprite), std::move(aoi)};
  }

  // The visible candidate is the last element.
  [[nodiscard]] std::vector<RenderedObject> renderSceneAObjects() const {
    std::vector<RenderedObject> objects;
    for (std::size_t i = layout_.items.size() - 1; i > 0; --i) objects.push_back(renderObject(layout_.items[i]));
    return objects;
  }

  [[nodiscard]] BreakfastScene composeScene(const std::vector<RenderedObject>& objects) const {
    BreakfastScene scene{.image = table_image_.copy()};
    for (const RenderedObject& object : objects) object.sprite.drawShadow(scene.image);
    for (const RenderedObject& object : objects) {
      object.sprite.drawObject(scene.image, table_image_);
      scene.aois.push_back(object.aoi);
    }
    return scene;
  }

 private:
  Random random_;
  TableTop table_top_;
  Lighting lighting_;
  SceneLayout layout_;
  QImage table_image_;
};

Change getChangeType(std::uint64_t seed, int pair_index) {
  std::array<Change, kPairsPerBlock> kinds{Change::Disappear, Change::Appear, Change::Colour, Change::Form};
  Random(seed).fork("changes").fork(pair_index / kPairsPerBlock).shuffle(kinds);
  return kinds[pair_index % kPairsPerBlock];
}

void sortAoisByName(BreakfastScene& scene) { std::ranges::sort(scene.aois, {}, &Aoi::name); }

}  // namespace

ScenePair renderBreakfastPair(std::uint64_t seed, int pair_index, const ScreenGeometry& screen,
                              const SceneFactors& factors) {
  const SceneBuilder builder(seed, pair_index, screen, factors);
  std::vector<RenderedObject> objects = builder.renderSceneAObjects();
  ScenePair pair{.a = builder.composeScene(objects), .change = getChangeType(seed, pair_index)};
  pair.distractor = renderDistractor(pair.a.image, builder.getRandom().fork("distractor"));

  SceneItem changed_item = pair.change == Change::Appear ? builder.getAbsentCandidate() : builder.getVisibleCandidate();
  pair.changed_object = changed_item.object_class->name;
  const auto& colours = changed_item.object_class->alternate_colours;
  if (pair.change == Change::Colour)
    changed_item.colour = colours[builder.getRandom().fork("colour").sampleIndex(colours.size())];
  changed_item.is_alternate_form = pair.change == Change::Form;
  if (pair.change != Change::Appear) objects.pop_back();
  if (pair.change != Change::Disappear) objects.push_back(builder.renderObject(changed_item));
  pair.b = builder.composeScene(objects);
  if (pair.change == Change::Disappear) pair.b.aois.push_back(pair.a.aois.back());
  sortAoisByName(pair.a);
  sortAoisByName(pair.b);
  return pair;
}

TargetScene renderTargetScene(std::uint64_t seed, int scene_index, const ScreenGeometry& screen,
                              const SceneFactors& factors) {
  const SceneBuilder builder(seed, scene_index, screen, factors);
  TargetScene result{builder.composeScene(builder.renderSceneAObjects()),
                     std::string(builder.getVisibleCandidate().object_class->name)};
  sortAoisByName(result.scene);
  return result;
}

BreakfastScene renderBreakfastScene(std::uint64_t seed, int pair_index, const ScreenGeometry& screen) {
  return renderTargetScene(seed, pair_index, screen, {}).scene;
}

}  // namespace gazewright::experiment
