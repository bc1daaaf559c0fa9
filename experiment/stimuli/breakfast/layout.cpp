#include "experiment/stimuli/breakfast/layout.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>
#include <optional>

#include "core/base/error.h"
#include "experiment/stimuli/breakfast/footprint.h"

namespace gazewright::experiment::breakfast {
namespace {

constexpr std::size_t kCandidateCount = 2;
constexpr std::size_t kSettingItemCount = 4;  // The first classes, plate and cutlery: always present, and adjacent.
constexpr float kGapCm = 1.6F;
constexpr float kBorderCm = 1.2F;
// The projected size of a table that fits all objects.
constexpr float kTableAreaCm2 = 5700;
constexpr float kTableSideCm = 40;
constexpr float kDefaultHalfWidthCm = 50;
// Keeps the big plate (at most 25.5 cm in diameter) under 15 degrees.
constexpr float kMaxDegPerCm = 0.56F;
// Below this resolution, cutlery is thinner than a pixel.
constexpr float kMinPxPerCm = 2.5F;

struct LayoutEntry {
  SceneItem item;
  Footprint footprint;
};

LayoutEntry makeCandidate(SceneItem item, const TargetRule& rule) {
  item.scale *= std::sqrt(rule.area_cm2 / Footprint(item.buildModel()).getAreaCm2());
  LayoutEntry entry{item, Footprint(item.buildModel())};
  item.is_alternate_form = true;
  entry.footprint.includeFootprint(Footprint(item.buildModel()));
  return entry;
}

std::vector<LayoutEntry> sampleEntries(Random& random, const TargetRule& rule, std::optional<int> set_size) {
  std::vector<SceneItem> items;
  for (const ObjectClass& object_class : getObjectClasses())
    items.push_back(SceneItem::sampleFromClass(object_class, random));
  std::vector<LayoutEntry> entries;
  while (entries.size() < kCandidateCount) {
    const auto chosen = items.begin() + random.sampleIndex(items.size());
    if (chosen->object_class->group != rule.group) continue;
    entries.push_back(makeCandidate(*chosen, rule));
    items.erase(chosen);
  }
  if (set_size) {
    // Scene A shows one candidate.
    while (std::ssize(items) + 1 > *set_size) items.erase(items.begin() + random.sampleIndex(items.size()));
  } else if (random.sampleBernoulli(0.5)) {
    items.erase(items.begin() + kSettingItemCount + random.sampleIndex(items.size() - kSettingItemCount));
  }
  for (const SceneItem& item : items) entries.push_back({item, Footprint(item.buildModel())});
  return entries;
}

// One attempt to position the entries sequentially, each as near to its preferred position as earlier ones allow.
class LayoutAttempt {
 public:
  LayoutAttempt(Random random, Vec2 half_table_cm, float ring_radius_cm)
      : random_(random), half_table_cm_(half_table_cm), ring_radius_cm_(ring_radius_cm) {
    setting_shift_ = sampleOffset(0.07F) * Vec2(2, 0.7F);
    is_mirrored_ = random_.sampleBernoulli(0.35);
  }

  // Order: plate and cutlery, the candidates, then the remaining entries. If `is_ring_fixed`, the candidates come
  // first, so that the plate cannot occupy their eccentricity.
  bool positionEntries(std::vector<LayoutEntry>& entries, bool is_ring_fixed) {
    const auto is_setting_item = [](const LayoutEntry* entry) {
      return entry->item.object_class < &getObjectClasses()[kSettingItemCount];
    };
    std::vector<LayoutEntry*> order;
    order.reserve(entries.size());
    for (LayoutEntry& entry : entries) order.push_back(&entry);
    if (!is_ring_fixed) std::ranges::stable_partition(order, is_setting_item);
    return std::ranges::all_of(order, [&](LayoutEntry* entry) {
      const Vec2 preferred_cm = samplePreferredPosition(*entry->item.object_class, is_setting_item(entry));
      return positionEntry(*entry, preferred_cm, entry < entries.data() + kCandidateCount);
    });
  }

 private:
  Vec2 sampleOffset(float sd) {
    return Vec2{static_cast<float>(random_.sampleNormal()), static_cast<float>(random_.sampleNormal())} * sd;
  }

  Vec2 samplePreferredPosition(const ObjectClass& object_class, bool is_setting_item) {
    const Vec2 position = object_class.mean_position + sampleOffset(object_class.position_sd) * Vec2(1, 0.6F);
    if (!is_setting_item) return position * half_table_cm_ * Vec2(is_mirrored_ ? -1 : 1, 1);
    return position * Vec2(kDefaultHalfWidthCm, half_table_cm_.y()) + setting_shift_ * half_table_cm_;
  }

  bool positionEntry(LayoutEntry& entry, Vec2 preferred_cm, bool is_on_ring) {
    constexpr int kMaxAttempts = 1500;
    for (int i = 0; i < kMaxAttempts; ++i) {
      Vec2 centre = preferred_cm + sampleOffset(half_table_cm_.length() * i / kMaxAttempts);
      if (is_on_ring) centre = centre.normalized() * ring_radius_cm_;
      const Vec2 origin = centre - entry.footprint.getCentreCm();
      const auto is_separated = [&](const LayoutEntry* other) {
        return entry.footprint.isSeparatedFrom(other->footprint, other->item.origin_cm - origin, kGapCm);
      };
      if (!entry.footprint.isInside(origin, half_table_cm_ - Vec2(kBorderCm, kBorderCm))) continue;
      if (!std::ranges::all_of(positioned_entries_, is_separated)) continue;
      entry.item.origin_cm = origin;
      positioned_entries_.push_back(&entry);
      return true;
    }
    return false;
  }

  Random random_;
  Vec2 half_table_cm_;
  float ring_radius_cm_;
  Vec2 setting_shift_;
  bool is_mirrored_ = false;
  std::vector<const LayoutEntry*> positioned_entries_;
};

float computePxPerCm(const ScreenGeometry& screen) {
  const auto [width, height] = screen.size_px;
  const float fit_px_per_cm =
      std::min(std::sqrt(width * height / kTableAreaCm2), std::min(width, height) / kTableSideCm);
  return std::min(fit_px_per_cm, std::max<float>(kMaxDegPerCm * screen.getPxPerDegree(), kMinPxPerCm));
}

// Returns the screen size, or a central part of it if the screen is much larger than the objects require.
Vec2 computeTableSizeCm(Size screen_px, float px_per_cm) {
  const Vec2 screen_cm = Vec2(screen_px.width, screen_px.height) / px_per_cm;
  const float max_area_cm2 = 1.15F * kTableAreaCm2;
  const float height = std::min(screen_cm.y(), std::max(std::sqrt(max_area_cm2 / 1.6F), max_area_cm2 / screen_cm.x()));
  return {std::min(screen_cm.x(), max_area_cm2 / height), height};
}

// Throws Error unless two candidates fit on the ring without shrinking much.
float computeRingRadiusCm(double eccentricity_deg, const ScreenGeometry& screen, float px_per_cm, Vec2 half_table_cm) {
  constexpr double kMinRadiusCm = 8;
  constexpr double kMaxTableFraction = 0.8;
  constexpr double kRadPerDeg = std::numbers::pi / 180;
  const double distance_cm =
      screen.distance_mm * screen.size_px.width / screen.width_mm / px_per_cm;  // On the table's scale.
  const auto compute_angle_deg = [&](double radius_cm) {
    return std::round(10 * std::atan(radius_cm / distance_cm) / kRadPerDeg) / 10;
  };
  const double min_deg = compute_angle_deg(kMinRadiusCm);
  const double max_deg = compute_angle_deg(kMaxTableFraction * std::max(half_table_cm.x(), half_table_cm.y()));
  requireOption(eccentricity_deg >= min_deg && eccentricity_deg <= max_deg, "the eccentricity", eccentricity_deg,
                std::format("must be from {:g} to {:g} degrees on this screen", min_deg, max_deg));
  return static_cast<float>(distance_cm * std::tan(eccentricity_deg * kRadPerDeg));
}

}  // namespace

TargetRule TargetRule::makeForBlock(const Random& series_random, int block_index) {
  using enum SizeGroup;
  // Every five blocks (the default study) include every size group.
  std::array<TargetRule, 5> rules{
      {{Small, 62, 0.4F}, {Small, 62, 0.72F}, {Medium, 124, 0.6F}, {Large, 180, 0.48F}, {Large, 180, 0.7F}}};
  series_random.fork("rules").fork(block_index / rules.size()).shuffle(rules);
  TargetRule rule = rules[block_index % rules.size()];
  Random random = series_random.fork("rule").fork(block_index);
  rule.area_cm2 *= random.sampleUniform(0.94, 1.06);
  rule.eccentricity += random.sampleUniform(-0.07, 0.07);
  return rule;
}

SceneLayout generateLayout(Random random, const TargetRule& rule, const ScreenGeometry& screen,
                           const SceneFactors& factors) {
  std::vector<LayoutEntry> entries = sampleEntries(random, rule, factors.set_size);
  const float px_per_cm = computePxPerCm(screen);
  const Vec2 half_table_cm = computeTableSizeCm(screen.size_px, px_per_cm) / 2;
  const float ring_radius_cm = factors.eccentricity_deg
                                   ? computeRingRadiusCm(*factors.eccentricity_deg, screen, px_per_cm, half_table_cm)
                                   : rule.eccentricity * std::max(half_table_cm.x(), half_table_cm.y());
  // After repeated failures the objects are scaled down slightly, so that the search terminates.
  constexpr int kAttemptsPerScale = 40;
  for (int attempt = 0;; ++attempt) {
    const int shrink_count = attempt / kAttemptsPerScale;
    const float table_scale = 1 + 0.03F * shrink_count;
    if (!LayoutAttempt(random.fork(attempt), half_table_cm * table_scale, ring_radius_cm * table_scale)
             .positionEntries(entries, factors.eccentricity_deg.has_value()))
      continue;
    SceneLayout layout{.px_per_cm = px_per_cm / table_scale};
    for (const LayoutEntry& entry : entries) layout.items.push_back(entry.item);
    return layout;
  }
}

}  // namespace gazewright::experiment::breakfast
