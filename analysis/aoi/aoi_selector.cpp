#include "analysis/aoi/aoi_selector.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>
#include <span>
#include <utility>

#include "analysis/aoi/visits.h"
#include "analysis/selection/variable_lookup.h"
#include "core/base/text.h"
#include "core/study/responses.h"

namespace gazewright::analysis {
namespace {

constexpr std::string_view kTargetKeyword = "target";
constexpr std::string_view kAllKeyword = "all";
constexpr std::string_view kNamePrefix = "name=";
constexpr std::string_view kClassPrefix = "class=";

// An exact match takes precedence, since two names of one image may differ only in case.
std::vector<std::size_t> findMatchingAois(std::span<const Aoi> aois, std::string Aoi::* attribute,
                                          std::string_view value) {
  const bool has_exact_match = std::ranges::contains(aois, value, attribute);
  const std::string folded_value = has_exact_match ? "" : foldIdentifier(value);
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < aois.size(); ++index) {
    const std::string& text = aois[index].*attribute;
    if (has_exact_match ? text == value : foldIdentifier(text) == folded_value) indices.push_back(index);
  }
  return indices;
}

bool hasMatch(const AoiSelector& selector, const Selection& selection) {
  return std::ranges::any_of(selection.listViewings(),
                             [&](const SelectedViewing& viewing) { return !selector.findAoiIndices(viewing).empty(); });
}

// Returns the distinct non-empty values of `attribute` among the AOIs that `is_included` accepts, in natural order.
std::vector<std::string> listAttributeValues(const Selection& selection, std::string Aoi::* attribute,
                                             const auto& is_included) {
  std::set<std::string> values;
  for (const ViewedImage& image : selection.images) {
    for (const Aoi& aoi : image.stimulus->aois) {
      if (!image.scanpaths.empty() && is_included(aoi)) values.insert(aoi.*attribute);
    }
  }
  values.erase("");
  std::vector sorted(std::from_range, values);
  std::ranges::stable_sort(sorted, isNaturalLess);
  return sorted;
}

constexpr auto kAnyAoi = [](const Aoi& /*aoi*/) { return true; };

}  // namespace

AoiSelector AoiSelector::parse(std::string_view text) {
  const std::string lower_text = toLowerCase(text);
  if (lower_text == kTargetKeyword) return {Kind::Target};
  if (lower_text == kAllKeyword) return {Kind::All};
  for (const auto& [prefix, prefix_kind] : {std::pair(kNamePrefix, Kind::Name), std::pair(kClassPrefix, Kind::Class)}) {
    if (lower_text.starts_with(prefix) && text.size() > prefix.size())
      return {prefix_kind, std::string(text.substr(prefix.size()))};
  }
  throw Error("the AOI selector is \"{}\", expected name=NAME, class=CLASS, target or all", text);
}

std::string AoiSelector::formatArgument() const {
  if (kind == Kind::All || kind == Kind::Target) return std::string(kind == Kind::All ? kAllKeyword : kTargetKeyword);
  return std::string(kind == Kind::Name ? kNamePrefix : kClassPrefix) + value;
}

std::string AoiSelector::formatLabel() const {
  if (kind == Kind::All || kind == Kind::Target) return kind == Kind::All ? "all AOIs" : "the target";
  return (kind == Kind::Name ? "AOI " : "class ") + value;
}

std::string AoiSelector::formatUnmatchedWarning(std::size_t viewing_count) const {
  return std::format("Left out: {} of an image without {}.", formatCount(viewing_count, "viewing"),
                     kind == Kind::All ? "AOIs" : formatLabel());
}

std::vector<std::size_t> AoiSelector::findAoiIndices(const SelectedViewing& viewing) const {
  const std::vector<Aoi>& aois = viewing.image->stimulus->aois;
  if (kind == Kind::All) return {std::from_range, std::views::iota(0UZ, aois.size())};
  if (kind != Kind::Target) return findMatchingAois(aois, kind == Kind::Name ? &Aoi::name : &Aoi::object_class, value);
  if (const std::string name = getTargetAoiName(viewing.getSession(), viewing.getViewing()); !name.empty())
    return findMatchingAois(aois, &Aoi::name, name);
  std::vector<std::size_t> indices = findMatchingAois(aois, &Aoi::name, kTargetKeyword);
  return indices.empty() ? findMatchingAois(aois, &Aoi::object_class, kTargetKeyword) : indices;
}

void AoiSelector::requireMatch(const Selection& selection) const {
  if (hasMatch(*this, selection)) return;
  if (kind == Kind::All) throw Error("no analysed image has an AOI");
  if (kind == Kind::Target) {
    throw Error(
        "no analysed image has its trial's target AOI, or an AOI with the name or class target; choose the screen that "
        "shows the target, or an AOI by its name or class");
  }
  const bool is_name = kind == Kind::Name;
  throw Error("no analysed image has an AOI with the {} {}; the {} are {}", is_name ? "name" : "class", value,
              is_name ? "names" : "classes",
              formatNameList(listAttributeValues(selection, is_name ? &Aoi::name : &Aoi::object_class, kAnyAoi)));
}

std::vector<AoiSelector> listAoiSelectors(const Selection& selection) {
  std::vector<AoiSelector> selectors;
  if (const AoiSelector target{AoiSelector::Kind::Target}; hasMatch(target, selection)) selectors.push_back(target);
  for (const std::string& name : listAttributeValues(selection, &Aoi::object_class, kAnyAoi))
    selectors.push_back({AoiSelector::Kind::Class, name});
  const auto is_comparable = [&](const Aoi& aoi) { return selection.images.size() == 1 || !isNumberedAoi(aoi); };
  for (const std::string& name : listAttributeValues(selection, &Aoi::name, is_comparable))
    selectors.push_back({AoiSelector::Kind::Name, name});
  return selectors;
}

}  // namespace gazewright::analysis
