#pragma once

#include <array>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/selection/selection.h"

namespace gazewright::analysis {

// The AOI attribute that defines a state of the Markov chain.
enum class Level { Object, Colour, Shape, Class };
inline constexpr EnumNames<Level, 4> kLevelNames{{"object", "colour", "shape", "class"}};
inline constexpr std::array kLevels{Level::Object, Level::Colour, Level::Shape, Level::Class};

template <typename Value>
struct PerLevel : std::array<Value, kLevels.size()> {
  Value& operator[](Level level) { return this->at(static_cast<std::size_t>(level)); }
  const Value& operator[](Level level) const { return this->at(static_cast<std::size_t>(level)); }
};

inline constexpr std::string_view kBackground = "background";

// Consecutive fixations on one object, or on the background.
struct Visit {
  std::size_t object_index = 0;  // The AOI index, or the AOI count for the background.
  bool is_linked = false;        // Whether a transition leads here; false at the start and after a break.
  std::size_t first_fixation_index = 0;
  std::size_t fixation_count = 0;
};

// Faisal et al. 2.2: merges consecutive `fixations` for which find_object_index(position_px) is equal. A fixation
// outside the image is not a visit. It breaks the chain, as does a long tracking loss.
[[nodiscard]] std::vector<Visit> mergeIntoVisits(std::span<const Fixation> fixations, Size image_px,
                                                 const auto& find_object_index) {
  std::vector<Visit> visits;
  bool is_chain_broken = true;
  for (std::size_t i = 0; i < fixations.size(); ++i) {
    const bool is_on_image = image_px.contains(fixations[i].position_px);
    is_chain_broken = is_chain_broken || fixations[i].after_loss || !is_on_image;
    if (!is_on_image) continue;
    const std::size_t object_index = find_object_index(fixations[i].position_px);
    if (is_chain_broken || visits.back().object_index != object_index)
      visits.push_back({object_index, !is_chain_broken, i});
    ++visits.back().fixation_count;
    is_chain_broken = false;
  }
  return visits;
}

[[nodiscard]] inline std::vector<std::size_t> getObjectIndices(std::span<const Visit> visits) {
  return visits | std::views::transform(&Visit::object_index) | std::ranges::to<std::vector>();
}

// Returns the visits of `path` to the AOIs of `image` and to the background.
[[nodiscard]] std::vector<Visit> findVisits(const ViewedImage& image, const Scanpath& path);

struct AoiLabel {
  std::string_view name;
  std::string_view object_class;
};

// Returns a label per fixation of `path`: its AOI, the background, or empty outside the image.
[[nodiscard]] std::vector<AoiLabel> labelFixationAois(const ViewedImage& image, const Scanpath& path);

// Returns whether the name of `aoi` only enumerates it within its image: a number with at most a generic word ("3",
// "AOI_3") or, if the AOI has a class, any word followed by a number ("cup 2").
[[nodiscard]] bool isNumberedAoi(const Aoi& aoi);

// The states of an image at one level.
struct States {
  std::vector<std::string> names;  // Background last. Empty if no AOI has the level's attribute.
  std::vector<std::size_t> state_by_object;

  States() = default;
  States(std::span<const Aoi> aois, Level level);

  // Returns the object level for pooling over images: an AOI that is only numbered has the state of its class.
  [[nodiscard]] static States makePooledObjects(std::span<const Aoi> aois);

 private:
  // `labels` has an element per AOI, which is empty if the AOI lacks the attribute.
  explicit States(std::span<const std::string_view> labels);
};

// Calls callback(from, to) with the state indices of each transition. Visits are merged before they are mapped to
// states, so a saccade between two red objects is a transition from red to red.
void forEachTransition(std::span<const Visit> visits, const States& states, auto&& callback) {
  if (states.names.empty()) return;
  for (std::size_t i = 1; i < visits.size(); ++i) {
    if (!visits[i].is_linked) continue;
    callback(states.state_by_object[visits[i - 1].object_index], states.state_by_object[visits[i].object_index]);
  }
}

}  // namespace gazewright::analysis
