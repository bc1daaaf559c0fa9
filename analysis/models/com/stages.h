#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>

namespace gazewright::analysis::com {

inline constexpr std::array<std::string_view, 8> kLayerNames{"Comet up", "Comet right", "Comet down", "Comet left",
                                                             "Red",      "Orange",      "Green",      "Shine"};

struct EnabledStages {
  bool use_background_mask = true;
  bool use_adaptation = true;
  bool teacher_follows_fixation = false;
  bool use_amplitude_preference = true;
  bool use_inhibition = true;
  bool use_recentring = true;
  bool use_hypothesis = true;
  bool use_segmentation = true;
  bool use_recognition = true;

  // Ignores the options of other models.
  [[nodiscard]] static EnabledStages fromOptions(std::span<const std::string> options);
};

// A model option that inverts the default of one stage.
struct StageOption {
  std::string_view option;
  bool EnabledStages::* stage;
  std::string_view label;
  std::string_view effect;  // Describes the effect of passing `option`.
};

inline constexpr std::array kStageOptions{
    StageOption{"no-background", &EnabledStages::use_background_mask, "Ignore the background",
                "The layers respond to the background too"},
    StageOption{"no-adaptation", &EnabledStages::use_adaptation, "Adaptive weights", "All layers have the same weight"},
    StageOption{"follow-fixation", &EnabledStages::teacher_follows_fixation, "Teacher follows the eye",
                "The teacher map peaks at the current fixation, and the weights are fitted at each saccade"},
    StageOption{"no-length-preference", &EnabledStages::use_amplitude_preference, "Length preference",
                "The highest peak always wins"},
    StageOption{"no-inhibition", &EnabledStages::use_inhibition, "Inhibition of return", "Visited places do not fade"},
    StageOption{"no-recentring", &EnabledStages::use_recentring, "Re-centring",
                "The later stages start from the peak itself"},
    StageOption{"no-hypothesis", &EnabledStages::use_hypothesis, "Hypothesis", "The recognition network decides alone"},
    StageOption{"no-segmentation", &EnabledStages::use_segmentation, "Segmentation",
                "The recognition window keeps its place and its background"},
    StageOption{"no-recognition", &EnabledStages::use_recognition, "Recognition", "The answer is the hypothesis"},
};

inline constexpr auto kOptionNames = [] {
  std::array<std::string_view, kStageOptions.size()> names;
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = kStageOptions[i].option;
  return names;
}();

inline EnabledStages EnabledStages::fromOptions(std::span<const std::string> options) {
  EnabledStages stages;
  for (const StageOption& entry : kStageOptions) {
    if (std::ranges::contains(options, entry.option)) stages.*entry.stage = !(stages.*entry.stage);
  }
  return stages;
}

}  // namespace gazewright::analysis::com
