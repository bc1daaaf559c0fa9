#pragma once

#include "analysis/evaluation/shared_columns.h"
#include "analysis/models/combination/weights.h"

namespace gazewright::analysis {

[[nodiscard]] static inline std::vector<Column> makeWeightColumns() {
  return {{"class", "The class of images that they serve"},
          columns::kMap,
          columns::kMapTitle,
          {"weight", "The map's share; a class's sum to 1"},
          {"fit", "How they were fitted"},
          {"source", "shipped, or study if they were fitted to this one"},
          columns::kSimulatedSubjects};
}

// Privitera et al., Fig. 5: returns a row per class and map.
[[nodiscard]] static inline Table makeWeightTable(const CombinationWeights& weights) {
  Table table(makeWeightColumns());
  const auto add_rows = [&](std::string_view class_name, const MapWeights& mixture) {
    for (const auto& [map, weight] : std::views::zip(kMapNames, mixture)) {
      table.addRow({class_name, map.model, map.title, weight, weights.fit_method,
                    weights.is_builtin ? "shipped" : "study", weights.simulated_subject_count});
    }
  };
  add_rows(kAllImages, weights.all_images);
  for (const auto& [class_name, mixture] : weights.by_class) add_rows(class_name, mixture);
  return table;
}

}  // namespace gazewright::analysis
