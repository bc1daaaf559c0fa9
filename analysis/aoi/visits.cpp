#include "analysis/aoi/visits.h"

#include <algorithm>

#include "core/base/text.h"

namespace gazewright::analysis {
namespace {

constexpr std::string_view kUnspecifiedState = "unspecified";

}  // namespace

std::vector<Visit> findVisits(const ViewedImage& image, const Scanpath& path) {
  const Stimulus& stimulus = *image.stimulus;
  double margin_px = 0;
  if (image.aoi_margin_deg > 0) {
    margin_px = image.aoi_margin_deg * (path.px_per_degree ? *path.px_per_degree : requirePxPerDegree(image));
  }
  return mergeIntoVisits(path.fixations, stimulus.size_px, [&](Point position_px) {
    return findAoiIndex(stimulus.aois, position_px, margin_px).value_or(stimulus.aois.size());
  });
}

std::vector<AoiLabel> labelFixationAois(const ViewedImage& image, const Scanpath& path) {
  const std::vector<Aoi>& aois = image.stimulus->aois;
  std::vector<AoiLabel> labels(path.fixations.size());
  for (const Visit& visit : findVisits(image, path)) {
    const Aoi* aoi = visit.object_index < aois.size() ? &aois[visit.object_index] : nullptr;
    std::fill_n(&labels[visit.first_fixation_index], visit.fixation_count,
                aoi ? AoiLabel{aoi->name, aoi->object_class} : AoiLabel{kBackground, kBackground});
  }
  return labels;
}

bool isNumberedAoi(const Aoi& aoi) {
  static constexpr auto kGenericWords = std::to_array<std::string_view>(
      {"",     "aoi",       "area",   "box", "circle",  "ellipse", "ia",  "id",     "instance", "interestarea",
       "item", "label",     "mask",   "no",  "nr",      "o",       "obj", "object", "polygon",  "r",
       "rect", "rectangle", "region", "roi", "segment", "shape"});
  constexpr std::string_view kDigits = "0123456789";
  const std::size_t first_digit_index = aoi.name.find_first_of(kDigits);
  if (first_digit_index == std::string::npos) return false;
  if (aoi.name.find_first_not_of(kDigits, first_digit_index) == std::string::npos && !aoi.object_class.empty())
    return true;
  std::string word = toLowerCase(aoi.name);
  std::erase_if(word, [&](char character) {
    return kDigits.contains(character) || std::string_view(" _-#.:()").contains(character);
  });
  return std::ranges::contains(kGenericWords, word);
}

States::States(std::span<const Aoi> aois, Level level) {
  const auto attribute =
      std::array{&Aoi::name, &Aoi::colour, &Aoi::shape, &Aoi::object_class}[static_cast<std::size_t>(level)];
  std::vector<std::string_view> labels(std::from_range, aois | std::views::transform(attribute));
  // An AOI is an object even without a name.
  if (level == Level::Object) std::ranges::replace(labels, std::string_view(), kUnspecifiedState);
  *this = States(labels);
}

States States::makePooledObjects(std::span<const Aoi> aois) {
  std::vector<std::string_view> labels;
  for (const Aoi& aoi : aois) labels.emplace_back(isNumberedAoi(aoi) ? aoi.object_class : aoi.name);
  return States(labels);
}

States::States(std::span<const std::string_view> labels) {
  if (std::ranges::all_of(labels, &std::string_view::empty)) return;
  const auto add_state = [&](std::string_view name) {
    const auto found = std::ranges::find(names, name);
    state_by_object.push_back(found - names.begin());
    if (found == names.end()) names.emplace_back(name);
  };
  for (const std::string_view label : labels) add_state(label.empty() ? kUnspecifiedState : label);
  add_state(kBackground);
}

}  // namespace gazewright::analysis
