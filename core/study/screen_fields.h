#pragma once

#include <concepts>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/study/screens.h"

// The schema of a ScreenSpec, which study.toml, session files and the editor share.
namespace gazewright::inline core {

// What a SpecValue denotes. It determines the TOML type of a literal.
enum class FieldType { Text, Image, Number, Boolean };

template <typename Value, typename Spec>
concept MaybeConst = std::same_as<std::remove_const_t<Value>, Spec>;

// Each overload calls visit(key, member, type) for every member but the name. A member is a SpecValue, a vector of
// them, or an optional of a nested spec, whose `type` has no meaning.
void forEachField(MaybeConst<GazeWaitSpec> auto& wait, auto&& visit) {
  visit("aoi", wait.aoi, FieldType::Text);
  visit("radius_deg", wait.radius_deg, FieldType::Number);
  visit("hold_ms", wait.hold_ms, FieldType::Number);
}

void forEachField(MaybeConst<SaccadeChangeSpec> auto& change, auto&& visit) {
  visit("image", change.image, FieldType::Image);
  visit("velocity_deg_s", change.velocity_deg_s, FieldType::Number);
  visit("after_ms", change.after_ms, FieldType::Number);
}

void forEachField(MaybeConst<GazeApertureSpec> auto& aperture, auto&& visit) {
  visit("radius_deg", aperture.radius_deg, FieldType::Number);
  visit("image", aperture.image, FieldType::Image);
}

void forEachField(MaybeConst<ScreenSpec> auto& screen, auto&& visit) {
  visit("show_if", screen.show_if, FieldType::Boolean);
  visit("image", screen.image, FieldType::Image);
  visit("images", screen.images, FieldType::Image);
  visit("image_durations_ms", screen.image_durations_ms, FieldType::Number);
  visit("text", screen.text, FieldType::Text);
  visit("cross", screen.cross, FieldType::Boolean);
  visit("feedback", screen.feedback, FieldType::Boolean);
  visit("feedback_for", screen.feedback_for, FieldType::Text);
  visit("until_gaze", screen.until_gaze, FieldType::Text);
  visit("saccade_change", screen.saccade_change, FieldType::Text);
  visit("moving_window", screen.moving_window, FieldType::Text);
  visit("moving_mask", screen.moving_mask, FieldType::Text);
  visit("duration_ms", screen.duration_ms, FieldType::Number);
  visit("keys", screen.keys, FieldType::Text);
  visit("mouse", screen.mouse, FieldType::Text);
  visit("rating", screen.rating, FieldType::Number);
  visit("rating_labels", screen.rating_labels, FieldType::Text);
  visit("correct", screen.correct, FieldType::Text);
  visit("yes_key", screen.yes_key, FieldType::Text);
  visit("target", screen.target, FieldType::Text);
  visit("marker", screen.marker, FieldType::Number);
  visit("response_marker", screen.response_marker, FieldType::Number);
}

// Calls visit(value, type) for every SpecValue of `spec`, including those in lists and nested specs.
void forEachSpecValue(auto& spec, auto&& visit) {
  forEachField(spec, [&](std::string_view /*key*/, auto& member, FieldType type) {
    if constexpr (MaybeConst<std::remove_reference_t<decltype(member)>, SpecValue>) {
      visit(member, type);
    } else if constexpr (MaybeConst<std::remove_reference_t<decltype(member)>, std::vector<SpecValue>>) {
      for (auto& value : member) visit(value, type);
    } else if (member) {
      forEachSpecValue(*member, visit);
    }
  });
}

}  // namespace gazewright::inline core
