#pragma once

#include <QImage>
#include <optional>
#include <string>
#include <vector>

#include "analysis/models/common/model.h"

namespace gazewright::analysis::com {

// The intermediate results of a run, for visualisation. Positions are in image pixels.
struct Trace {
  struct Layer {
    std::string name;
    QImage image;  // Normalised to the layer's maximum.
  };
  struct Peak {
    Point position_px;
    double height = 0;  // Map value minus inhibition. The uninhibited maximum is 1.
    double amplitude_deg = 0;
  };
  struct Prediction {
    std::string name;
    double probability = 0;
  };
  struct Step {
    std::vector<double> weights;  // For each layer.
    QImage map;                   // Before the saccade. Mid-grey is 0; inhibited cells are darker.
    std::vector<Peak> candidates;
    std::size_t selected_index = 0;
    Point recentred_px;
    Point fixation_px;
    QImage window;                         // The recognition window, with masked pixels in grey.
    std::optional<Prediction> hypothesis;  // Each network's best output, if it ran.
    std::optional<Prediction> recognition;
    std::string name;
  };
  // One re-centring vector of the paper's Fig. 8.
  struct Shift {
    Point from_px;
    Point to_px;
    std::optional<std::size_t> group_index;  // The hypothesis at `to_px`.
  };

  QImage image;
  double window_px = 0;  // The side of the recognition window.
  std::vector<Layer> layers;
  std::vector<Step> steps;
  std::vector<Shift> shift_field;
  std::vector<std::string> groups;
  bool has_fitted_weights = false;  // False for the built-in weights.
  bool was_fitted_to_image = false;
};

// Traces the first `saccade_count` saccades of the run that the model `com` produces with `context`.
[[nodiscard]] Trace traceRun(const ViewedImage& image, const ModelContext& context, std::size_t saccade_count,
                             const Progress& progress = {});

}  // namespace gazewright::analysis::com
