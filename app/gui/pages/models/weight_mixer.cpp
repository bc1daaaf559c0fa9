#include "app/gui/pages/models/weight_mixer.h"

#include <QGridLayout>
#include <numeric>

#include "app/controller/map_mixtures.h"

namespace gazewright::app {
namespace {

constexpr double kSliderSteps = 100;

}  // namespace

WeightMixer::WeightMixer(Jobs& jobs) : jobs_(&jobs) {
  view_->setObjectName("mixture");
  auto* grid = new QGridLayout;
  setLayout(makeRow({{view_, 1}, grid}));
  grid->setVerticalSpacing(0);
  for (int map_index = 0; map_index < analysis::kMapCount; ++map_index) {
    QSlider* slider = sliders_[map_index] = new QSlider(Qt::Horizontal);
    slider->setObjectName(toQString(analysis::kMapNames[map_index].model));
    slider->setAccessibleName(toQString(analysis::kMapNames[map_index].title));
    slider->setRange(0, static_cast<int>(kSliderSteps));
    slider->setFixedWidth(120);
    connect(slider, &QSlider::valueChanged, this, [this, map_index](int steps) {
      analysis::MapWeights weights = weights_;
      weights[map_index] = steps / kSliderSteps;
      setWeights(weights);
    });
    percentage_labels_[map_index] = new QLabel;
    percentage_labels_[map_index]->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    percentage_labels_[map_index]->setFixedWidth(fontMetrics().horizontalAdvance("100% "));
    grid->addWidget(new QLabel(formatMapLabel(map_index)), map_index, 0);
    grid->addWidget(slider, map_index, 1);
    grid->addWidget(percentage_labels_[map_index], map_index, 2);
  }
  QBoxLayout* presets =
      makeRow({makeButton("Fitted", [this] { loadFittedWeights(); }),
               makeButton("Equal", [this] { setWeights(analysis::makeEqualWeights()); }), fit_subject_button_});
  grid->addLayout(presets, analysis::kMapCount, 0, 1, 3);
  fit_subject_button_->setToolTip(
      "The weights with the highest D′ for one subject on this image; choose the subject above");
}

void WeightMixer::setScene(MapScene scene) {
  scene_ = std::move(scene);
  fit_subject_button_->setEnabled(scene_.image_data && scene_.scanpath_index);
  use_fitted_weights_ ? loadFittedWeights() : showMixture();
}

void WeightMixer::setWeights(const analysis::MapWeights& weights) {
  weights_ = weights;
  use_fitted_weights_ = false;
  showMixture();
}

void WeightMixer::loadFittedWeights() {
  use_fitted_weights_ = true;
  try {
    if (const auto& image_data = scene_.image_data)
      weights_ = loadFittedMixture(image_data->analysis->getStudy(), *image_data->scorer.getImage().stimulus);
    showMixture();
  } catch (const Error& error) {
    view_->showMessage(error.what());
  }
}

void WeightMixer::fitSubject() {
  const auto fit_weights = [scene = scene_](const Progress&) {
    return fitScanpathMixture(scene.image_data->scorer, *scene.scanpath_index);
  };
  fit_job_ = jobs_->startJob(
      "Fitting the scanpath", fit_weights, [this](const analysis::MapWeights& weights) { setWeights(weights); },
      std::bind_front(showError, this));
}

void WeightMixer::showMixture() {
  fit_job_.reset();
  const double weight_sum = std::reduce(weights_.begin(), weights_.end());
  for (int map_index = 0; map_index < analysis::kMapCount; ++map_index) {
    const QSignalBlocker signal_blocker(sliders_[map_index]);
    sliders_[map_index]->setValue(qRound(kSliderSteps * weights_[map_index]));
    percentage_labels_[map_index]->setText(
        weight_sum > 0 ? QString("%1%").arg(qRound(100 * weights_[map_index] / weight_sum)) : "–");
  }
  // Score the single map synchronously, so that the view tracks the slider.
  view_->showCard(scene_.image_data ? scoreMixture(scene_, weights_) : MapCard{scene_});
}

}  // namespace gazewright::app
