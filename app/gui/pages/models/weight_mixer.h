#pragma once

#include <QSlider>

#include "app/controller/jobs.h"
#include "app/gui/pages/models/map_view.h"
#include "app/gui/widgets/controls.h"

namespace gazewright::app {

// Shows a weight slider per map beside the weighted sum of the maps. It does not modify the study.
class WeightMixer final : public QWidget {
 public:
  explicit WeightMixer(Jobs& jobs);

  // Retains weights set by the user; otherwise loads the `combination` model's weights for the image.
  void setScene(MapScene scene);
  void setWeights(const analysis::MapWeights& weights);

 private:
  void loadFittedWeights();
  void fitSubject();
  void showMixture();

  Jobs* jobs_;
  MapView* view_ = new MapView("Squares are the predicted points, and blue dots are fixations", MapCard::Style::Full);
  QPushButton* fit_subject_button_ = makeButton("A*", [this] { fitSubject(); });
  std::array<QSlider*, analysis::kMapCount> sliders_{};
  std::array<QLabel*, analysis::kMapCount> percentage_labels_{};
  MapScene scene_;
  analysis::MapWeights weights_{};  // Not quantised to the slider steps.
  bool use_fitted_weights_ = true;
  Jobs::Handle fit_job_;
};

// Returns the number and title of a conspicuity map.
[[nodiscard]] inline QString formatMapLabel(int map_index) {
  return QString("%1  %2").arg(map_index + 1).arg(toQString(analysis::kMapNames[map_index].title));
}

}  // namespace gazewright::app
