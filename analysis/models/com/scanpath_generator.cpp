#include "analysis/models/com/scanpath_generator.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <ranges>

namespace gazewright::analysis::com {
namespace {

constexpr std::size_t kMaxCandidates = 3;
constexpr double kDecayPerCycle = 0.03;
// The map's maximum is 1, so even that peak stays below 0 for 13 cycles after a fixation.
constexpr double kInhibitionDepth = 1.5;
// In a sampled run. Without it, the inhibition releases the objects in the order of their visits, and the tour repeats.
constexpr double kHeightNoiseSd = 0.25;
// The radius of a peak's region if no cluster provides an outline.
constexpr double kDefaultRadiusDeg = 2;

}  // namespace

ScanpathGenerator::ScanpathGenerator(Retina input_retina, const ComParameters& parameters, const EnabledStages& stages)
    : retina_(std::move(input_retina)),
      parameters_(&parameters),
      stages_(stages),
      extractor_(retina_.rgb, parameters.window_px),
      fixation_px_(retina_.size().getCentre()) {
  cv::Mat1b foreground;
  if (stages.use_background_mask) foreground = extractor_.getSegmentation().getLabels() > 0;
  // Without any foreground, disable the mask so that low-contrast structure still produces peaks.
  if (!foreground.empty() && cv::countNonZero(foreground) == 0) foreground.release();
  layers_ = computeFeatureLayers(retina_.rgb, foreground);
  inhibition_ = cv::Mat1f(layers_[0].size(), 0.0F);
  adaptWeights(fixation_px_);
}

void ScanpathGenerator::restartSampling(Random random) {
  random_ = random;
  fixation_px_ = retina_.size().getCentre();
  inhibition_ = 0;
  if (stages_.teacher_follows_fixation) adaptWeights(fixation_px_);
}

void ScanpathGenerator::adaptWeights(Point teacher_peak_px) {
  weights_.fill(1);
  if (stages_.use_adaptation) {
    const Point peak = rescalePoint(teacher_peak_px, retina_.size(), getPlaneSize(inhibition_));
    weights_ = fitLayerWeights(layers_, makeTeacherMap(inhibition_.size(), peak));
  }
  map_ = computeCorticalMap(layers_, weights_);
  peaks_ = findPeaks(map_);
}

std::vector<SaccadeCandidate> ScanpathGenerator::findCandidates() {
  std::vector<SaccadeCandidate> remaining;
  remaining.reserve(peaks_.size());
  for (const cv::Point cell : peaks_) {
    const Point position_px = rescalePoint(Point(cell.x, cell.y), getPlaneSize(map_), retina_.size());
    const double noise = random_ ? random_->sampleNormal(0, kHeightNoiseSd) : 0;
    remaining.push_back({cell, position_px, map_(cell) - inhibition_(cell) + noise,
                         distance(position_px, fixation_px_) / retina_.px_per_degree});
  }
  std::vector<SaccadeCandidate> candidates;
  while (candidates.size() < kMaxCandidates && !remaining.empty()) {
    const Point selected_px =
        candidates.emplace_back(std::ranges::max(remaining, {}, &SaccadeCandidate::height)).position_px;
    std::erase_if(remaining, [&](const SaccadeCandidate& other) {
      return distance(other.position_px, selected_px) <= kDefaultRadiusDeg * retina_.px_per_degree;
    });
  }
  return candidates;
}

// Candidates with a positive height rank above inhibited ones. Otherwise fixations would never leave a dense group of
// peaks.
std::size_t ScanpathGenerator::selectCandidate(std::span<const SaccadeCandidate> candidates) {
  if (!stages_.use_amplitude_preference) return 0;
  const auto compute_priority = [&](const SaccadeCandidate& candidate) {
    // The maximum of log-likelihoods with Gumbel noise is a sample from the likelihoods.
    const double noise = random_ ? -std::log(-std::log(random_->sampleUniform(1e-300, 1))) : 0;
    return std::pair(candidate.height > 0,
                     parameters_->saccade_preference.computeLogLikelihood(candidate.amplitude_deg) + noise);
  };
  const std::vector priorities(std::from_range, candidates | std::views::transform(compute_priority));
  return std::ranges::max_element(priorities) - priorities.begin();
}

void ScanpathGenerator::applyInhibition(const SaccadeCandidate& peak, const ObjectRegion& region) {
  const Size grid_size = getPlaneSize(inhibition_);
  const auto get_cell = [&](Point position_px) {
    return findNearestPixel(rescalePoint(position_px, retina_.size(), grid_size), grid_size);
  };
  cv::Mat1b visited(inhibition_.size(), 0);
  if (const auto& cluster = region.cluster) {
    const cv::Mat1i& labels = extractor_.getSegmentation().getLabels();
    for (int y = cluster->bounds.y; y < cluster->bounds.br().y; y += 2) {
      for (int x = cluster->bounds.x; x < cluster->bounds.br().x; x += 2) {
        if (labels(y, x) == cluster->label) visited(get_cell(Point(x, y))) = 1;
      }
    }
    visited(peak.cell) = 1;
    cv::dilate(visited, visited, {});
  } else {
    const double radius =
        std::min<double>(kDefaultRadiusDeg * retina_.px_per_degree / retina_.rgb.cols, 1) * grid_size.width;
    for (const cv::Point cell : {peak.cell, get_cell(region.centre_px)}) {
      cv::circle(visited, cell, cvRound(radius), 1, cv::FILLED);
    }
  }
  inhibition_ *= std::exp(-kDecayPerCycle);
  cv::add(inhibition_, kInhibitionDepth, inhibition_, visited);
}

SaccadeResult ScanpathGenerator::executeSaccade() {
  SaccadeResult saccade{findCandidates()};
  if (saccade.candidates.empty()) {
    saccade.recognition = {
        .recentring = {fixation_px_}, .region = {fixation_px_}, .class_name = std::string(kUnknownClass)};
    return saccade;
  }
  saccade.selected_index = selectCandidate(saccade.candidates);
  const SaccadeCandidate& peak = saccade.candidates[saccade.selected_index];
  const auto [cache_entry, is_new] = recognition_cache_.try_emplace({peak.position_px.x, peak.position_px.y});
  if (is_new) cache_entry->second = recogniseObject(peak.position_px, extractor_, *parameters_, stages_);
  saccade.recognition = cache_entry->second;
  fixation_px_ = saccade.getFixationPx();
  if (stages_.use_inhibition) applyInhibition(peak, saccade.recognition.region);
  if (stages_.teacher_follows_fixation) adaptWeights(fixation_px_);
  return saccade;
}

}  // namespace gazewright::analysis::com
