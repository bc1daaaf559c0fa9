#include "tracker/pupil/eye_detector.h"

#include <ranges>

#include "tracker/pupil/glints.h"
#include "tracker/pupil/networks.h"

namespace gazewright::tracker {
namespace {

constexpr int kMinFrameSidePx = 16;
constexpr double kMinPupilDiameterPx = 4;
constexpr double kDefaultFinderPixelCount = 20'000;  // Maximum size of the downsampled frame.
constexpr double kMaxFinderPixelCount = 250'000;     // The same in a search for a small pupil.
constexpr double kSmallFinderDiameterPx = 1.7 * finder::kMinDiameterPx;
constexpr ConfidenceModel kConfidenceModel;
// A false detection is worse than a lost sample, so a pupil that continues no track needs a higher confidence.
constexpr double kTrackingThreshold = 0.5;
constexpr double kAcquisitionThreshold = 0.62;
constexpr double kHighConfidence = 0.9;
// For a pupil in this range that starts a track, the refiner also rates the mirror image, and the logits are averaged.
constexpr double kMinDoubtfulConfidence = 0.3;
constexpr double kMaxDoubtfulConfidence = 0.85;
// Interval of the full-frame search that prevents a track from staying on a false detection.
constexpr int kFramesBetweenSearches = 60;
constexpr int kFramesAfterConfirmation = 300;  // The interval once a search has found the tracked pupil again.
constexpr int kFramesBetweenWideSearches = 8;

// For this many frames, about one blink, a pupil that differs from the last confident one in position or size is
// penalised by kJumpLogit.
constexpr int kTrackMemoryFrames = 40;
constexpr double kJumpLogit = -6;

constexpr double kFinderRejectionThreshold = 0.02;  // A probability.
constexpr double kRefinerRejectionThreshold = -2;   // A logit.
constexpr int kMaxRefinementIterations = 3;
constexpr double kRefinerErrorScale = 4;  // The refiner's errors are correlated around the whole outline.
constexpr double kMinTrackingSupport = 0.3;
constexpr double kMinRetainedSupportFraction = 0.8;  // Relative to the support at the last refiner pass.
constexpr int kMaxTrackingIterations = 2;
constexpr int kMaxEdgeTrackedFrames = 15;

double computeLogit(double probability) { return std::log((probability + 1e-3) / (1 - probability + 1e-3)); }

// Returns the approximate maximum distance between the outlines `a` and `b`.
double computeOutlineDistance(const EllipseMatrix& a, const EllipseMatrix& b) {
  return distance(a.centre, b.centre) + std::abs(a.getMeanRadius() - b.getMeanRadius()) +
         distance(a.getStretch(), b.getStretch());
}

// An edge within this distance of `outline` is well inside the edge regressor's trained range.
double computeConvergenceTolerancePx(const EllipseMatrix& outline) {
  return edge_regressor::kOffsetSd * EdgeStrip::computeStepPx(outline);
}

double computeMirroredLogit(const GreyImage& frame, const EllipseMatrix& pupil, PatchSampler& sampler,
                            nn::FixedPointPass& refiner_pass) {
  const std::span<float> patch = sampler.samplePatch(frame, refiner::makeWindow(pupil));
  for (const auto row : patch | std::views::chunk(refiner::kPatchSize.width)) std::ranges::reverse(row);
  normaliseContrast(patch);
  return refiner_pass.forward(patch)[refiner::Logit];
}

int computeDefaultDownsampling(const GreyImage& frame) {
  const double pixel_count = static_cast<double>(frame.total());
  return std::max(pixel_count > kDefaultFinderPixelCount / 2 ? 2 : 1,
                  cvCeil(std::sqrt(pixel_count / kDefaultFinderPixelCount)));
}

}  // namespace

EyeDetector::EyeDetector()
    : finder_(finder::getBuiltinNetwork()),
      refiner_(refiner::getBuiltinNetwork(), refiner::kPatchSize),
      edge_finder_(edge_regressor::getBuiltinNetwork()) {}

void EyeDetector::reset() {
  previous_detection_.reset();
  last_confident_pupil_.reset();
  locked_pupil_.reset();
  shape_prior_ = {};
  frames_since_confident_ = 0;
}

EyeFeatures EyeDetector::detectFeatures(const GreyImage& frame) {
  if (std::min(frame.cols, frame.rows) < kMinFrameSidePx) return {};
  if (previous_detection_ && isExcluded(previous_detection_->pupil)) previous_detection_.reset();
  std::optional<PupilDetection> best = trackEdge(frame);
  if (!best) best = redetectPupil(frame);
  if (best->confidence >= kTrackingThreshold && isOtherEye(best->pupil)) {
    const std::optional<EllipseMatrix> other_pupil = std::exchange(last_confident_pupil_, std::nullopt);
    if (const PupilDetection locked = searchFrame(frame, true); locked.confidence >= kHighConfidence) {
      best = locked;
    } else {
      last_confident_pupil_ = other_pupil;
    }
  }
  frames_since_confident_ = (frames_since_confident_ + 1) % (kTrackMemoryFrames * kFramesBetweenWideSearches);
  if (frames_since_confident_ == kTrackMemoryFrames) last_confident_pupil_.reset();
  const bool continues_track = last_confident_pupil_ && !isJump(best->pupil);
  previous_detection_.reset();
  if (best->confidence < (continues_track ? kTrackingThreshold : kAcquisitionThreshold))
    return {.confidence = best->confidence};

  previous_detection_ = best;
  if (best->confidence >= kHighConfidence) {
    last_confident_pupil_ = best->pupil;
    if (locked_pupil_ && !isOtherEye(best->pupil)) locked_pupil_ = best->pupil.toEllipse();
    shape_prior_.addObservation(best->pupil);
    frames_since_confident_ = 0;
  }
  return {best->pupil.toEllipse(), best->confidence, findGlints(frame, best->pupil)};
}

// Tracks with the edge fit alone while the displacement is small and the edge support is maintained.
std::optional<EyeDetector::PupilDetection> EyeDetector::trackEdge(const GreyImage& frame) {
  ++frames_since_search_;
  if (!previous_detection_ || previous_detection_->confidence < kHighConfidence ||
      previous_detection_->evidence.support < kMinTrackingSupport ||
      previous_detection_->edge_tracked_frame_count >= kMaxEdgeTrackedFrames) {
    return std::nullopt;
  }
  PupilDetection detection = *previous_detection_;
  ++detection.edge_tracked_frame_count;
  for (int iteration = 0; iteration < kMaxTrackingIterations; ++iteration) {
    const EllipseMatrix previous_outline = detection.pupil;
    const EdgeFit fit = fitEdges(edge_finder_.findEdges(frame, previous_outline), previous_outline,
                                 EdgeStrip::computeStepPx(previous_outline), shape_prior_);
    if (fit.support < kMinRetainedSupportFraction * previous_detection_->evidence.support) break;
    detection.pupil = fit.pupil;
    if (computeOutlineDistance(fit.pupil, previous_outline) < computeConvergenceTolerancePx(previous_outline))
      return detection;
  }
  return std::nullopt;
}

// A track reuses the finder logit of the frame in which it was acquired.
EyeDetector::PupilDetection EyeDetector::redetectPupil(const GreyImage& frame) {
  const PupilDetection tracked = previous_detection_ ? evaluateCandidate(frame, previous_detection_->pupil,
                                                                         previous_detection_->evidence.finder_logit)
                                                     : PupilDetection();
  if (tracked.confidence >= kHighConfidence && frames_since_search_ < kFramesBetweenSearches) return tracked;
  frames_since_search_ = 0;
  const PupilDetection searched = searchFrame(frame);
  if (std::min(tracked.confidence, searched.confidence) >= kHighConfidence &&
      computeOutlineDistance(tracked.pupil, searched.pupil) < 0.2 * tracked.pupil.getMeanRadius()) {
    frames_since_search_ = kFramesBetweenSearches - kFramesAfterConfirmation;
  }
  // Keeps the track on one of two eyes.
  const double hysteresis_factor = tracked.confidence >= kHighConfidence ? 3 : 1;
  return hysteresis_factor * (1 - searched.confidence) < 1 - tracked.confidence ? searched : tracked;
}

bool EyeDetector::isOtherEye(const EllipseMatrix& pupil) const {
  return locked_pupil_ && !isSameEye(pupil.centre, *locked_pupil_);
}

bool EyeDetector::isExcluded(const EllipseMatrix& pupil) const {
  return excluded_pupil_ && isSameEye(pupil.centre, *excluded_pupil_);
}

bool EyeDetector::isJump(const EllipseMatrix& pupil) const {
  if (!last_confident_pupil_) return false;
  return distance(pupil.centre, last_confident_pupil_->centre) > 3 * last_confident_pupil_->getMajorAxis() ||
         std::abs(std::log(pupil.getMajorAxis() / last_confident_pupil_->getMajorAxis())) > 0.2;
}

EyeDetector::PupilEstimate EyeDetector::refineEstimate(const GreyImage& frame, const EllipseMatrix& initial_ellipse) {
  const SamplingWindow window = refiner::makeWindow(initial_ellipse);
  const std::span<float> patch = sampler_.samplePatch(frame, window);
  if (normaliseContrast(patch) < 0.05) return {initial_ellipse};
  const std::span<const float> outputs = refiner_.forward(patch);
  const EllipseMatrix pupil = window.toImage(refiner::decodePupil(outputs.data()));
  if (!Size{frame.cols, frame.rows}.contains(pupil.centre) || pupil.getMajorAxis() < kMinPupilDiameterPx ||
      pupil.getMajorAxis() > std::max(frame.cols, frame.rows)) {
    return {initial_ellipse};
  }
  return {pupil, outputs[refiner::Logit], std::exp(outputs[refiner::LogError]) * window.step};
}

// The refiner is most accurate for a pupil at the centre of its patch, so it runs again after a large correction.
EyeDetector::PupilEstimate EyeDetector::refineUntilCentred(const GreyImage& frame, EllipseMatrix initial_ellipse) {
  PupilEstimate estimate;
  for (int iteration = 0; iteration < kMaxRefinementIterations; ++iteration) {
    estimate = refineEstimate(frame, initial_ellipse);
    const bool is_centred =
        distance(estimate.pupil.centre, initial_ellipse.centre) < 0.15 * initial_ellipse.getMajorAxis() &&
        std::abs(std::log(estimate.pupil.getMajorAxis() / initial_ellipse.getMajorAxis())) < 0.15;
    if (is_centred || estimate.logit < kRefinerRejectionThreshold) break;
    initial_ellipse = estimate.pupil;
  }
  return estimate;
}

// The edge regressor is likewise most accurate for an edge at the centre of its strip.
EyeDetector::PupilDetection EyeDetector::evaluateCandidate(const GreyImage& frame, const EllipseMatrix& initial_ellipse,
                                                           double finder_logit) {
  const PupilEstimate estimate = refineUntilCentred(frame, initial_ellipse);
  EdgeFit fit{estimate.pupil};
  const bool is_acceptable = kConfidenceModel({finder_logit, estimate.logit, 1}) > kTrackingThreshold;
  for (int iteration = 0; is_acceptable && iteration < kMaxRefinementIterations; ++iteration) {
    const EllipseMatrix outline = fit.pupil;
    fit = fitEdges(edge_finder_.findEdges(frame, outline), estimate.pupil, kRefinerErrorScale * estimate.error_px,
                   shape_prior_);
    if (computeOutlineDistance(fit.pupil, outline) < computeConvergenceTolerancePx(outline)) break;
  }
  double refiner_logit = estimate.logit;
  if (const double confidence = kConfidenceModel({finder_logit, refiner_logit, fit.support});
      is_acceptable && !last_confident_pupil_ && confidence > kMinDoubtfulConfidence &&
      confidence < kMaxDoubtfulConfidence) {
    refiner_logit = (refiner_logit + computeMirroredLogit(frame, fit.pupil, sampler_, refiner_)) / 2;
  }
  const double jump_logit = isJump(fit.pupil) ? kJumpLogit : 0;
  return {fit.pupil,
          kConfidenceModel({finder_logit + jump_logit, refiner_logit, fit.support}),
          {finder_logit, refiner_logit, fit.support},
          is_acceptable};
}

// The default downsampling covers nearly every pupil. Very large and very small pupils need other factors.
EyeDetector::PupilDetection EyeDetector::searchFrame(const GreyImage& frame, bool only_locked_eye) {
  const int downsampling = computeDefaultDownsampling(frame);
  PupilDetection best = searchAtScale(frame, downsampling, 0, INFINITY, only_locked_eye);
  const double large_px = 0.6 * finder::kMaxDiameterPx * downsampling;
  const bool searches_all_scales =
      frames_since_confident_ % kFramesBetweenWideSearches == (last_confident_pupil_ ? 1 : 0);
  const double known_px = previous_detection_     ? previous_detection_->pupil.getMajorAxis()
                          : last_confident_pupil_ ? last_confident_pupil_->getMajorAxis()
                                                  : large_px;
  const auto update_best = [&](const PupilDetection& candidate) {
    if (candidate.confidence > best.confidence) best = candidate;
  };
  if (best.confidence < kHighConfidence && (searches_all_scales || known_px > large_px)) {
    update_best(searchAtScale(frame, 3 * downsampling, large_px, INFINITY, only_locked_eye));
  }
  for (int coarser = downsampling; best.confidence < kHighConfidence && coarser > 2; coarser = (coarser + 1) / 2) {
    const int finer = (coarser + 1) / 2;
    const double max_diameter_px = kSmallFinderDiameterPx * coarser;
    if (static_cast<double>(frame.total()) > kMaxFinderPixelCount * square(finer)) break;
    if (searches_all_scales || known_px < max_diameter_px)
      update_best(searchAtScale(frame, finer, 0, max_diameter_px, only_locked_eye));
  }
  return best;
}

EyeDetector::PupilDetection EyeDetector::searchAtScale(const GreyImage& frame, int downsampling, double min_diameter_px,
                                                       double max_diameter_px, bool only_locked_eye) {
  PupilDetection best;
  for (const auto& [circle, probability] : finder_.findCandidates(frame, downsampling, excluded_pupil_)) {
    if (probability < kFinderRejectionThreshold) break;
    if (circle.getMajorAxis() < min_diameter_px || circle.getMajorAxis() > max_diameter_px) continue;
    if (only_locked_eye && isOtherEye(circle)) continue;
    const PupilDetection detection = evaluateCandidate(frame, circle, computeLogit(probability));
    if (detection.confidence > best.confidence) best = detection;
    if (best.confidence > kHighConfidence && !isJump(best.pupil)) break;
  }
  return best;
}

}  // namespace gazewright::tracker
