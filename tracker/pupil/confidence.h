#pragma once

#include <cmath>

namespace gazewright::tracker {

// The inputs of the confidence model.
struct PupilEvidence {
  double finder_logit = 0;
  double refiner_logit = 0;
  double support = 0;  // See EdgeFit::support.
};

// Logistic model of the probability that a pupil is visible and located within 20% of its diameter. The defaults are
// the rounded output of `gazewright-train pupil-confidence` for the built-in networks.
struct ConfidenceModel {
  double finder_weight = 0.32;
  double refiner_weight = 0.71;
  double support_weight = 2.7;
  double bias = -2.85;

  [[nodiscard]] double operator()(const PupilEvidence& evidence) const {
    const double logit = finder_weight * evidence.finder_logit + refiner_weight * evidence.refiner_logit +
                         support_weight * evidence.support + bias;
    return 1 / (1 + std::exp(-logit));
  }
};

}  // namespace gazewright::tracker
