#include "tracker/pupil/pupil_finder.h"

#include "tracker/pupil/networks.h"

namespace gazewright::tracker {
namespace {

constexpr std::size_t kMaxCandidates = 3;
constexpr double kMinProbability = 0.002;

// Merges the `votes` of neighbouring cells for the same pupil.
std::vector<PupilCandidate> mergeVotes(std::vector<PupilCandidate> votes) {
  std::ranges::sort(votes, std::greater(), &PupilCandidate::probability);
  std::vector<PupilCandidate> candidates;
  for (const PupilCandidate& vote : votes) {
    const auto match = std::ranges::find_if(candidates, [&](const PupilCandidate& candidate) {
      return distance(candidate.circle.centre, vote.circle.centre) <
             std::max(3.0, 0.5 * candidate.circle.getMajorAxis());
    });
    if (match == candidates.end()) {
      candidates.push_back(vote);
      continue;
    }
    match->probability += vote.probability;
    const double fraction = vote.probability / match->probability;
    match->circle =
        EllipseMatrix::makeCircle(match->circle.centre + (vote.circle.centre - match->circle.centre) * fraction,
                                  std::lerp(match->circle.getMajorAxis(), vote.circle.getMajorAxis(), fraction));
  }
  std::ranges::sort(candidates, std::greater(), &PupilCandidate::probability);
  candidates.resize(std::min(candidates.size(), kMaxCandidates));
  return candidates;
}

}  // namespace

nn::FixedPointPass& PupilFinder::getPass(Size size) {
  constexpr std::size_t kMaxCachedPasses = 3;
  const auto cached_pass = std::ranges::find(passes_, size, &nn::FixedPointPass::getInputSize);
  if (cached_pass != passes_.end()) return *cached_pass;
  if (passes_.size() == kMaxCachedPasses) passes_.erase(passes_.begin());
  return passes_.emplace_back(*network_, size);
}

std::vector<PupilCandidate> PupilFinder::findCandidates(const GreyImage& frame, int downsampling,
                                                        std::optional<Ellipse> excluded_pupil) {
  const double origin_px = (downsampling - 1) / 2.0;
  const SamplingWindow window{{frame.cols / downsampling, frame.rows / downsampling},
                              {origin_px, origin_px},
                              static_cast<double>(downsampling)};
  if (std::min(window.size.width, window.size.height) < finder::kCellPx) return {};
  const std::span<float> patch = sampler_.samplePatch(frame, window);
  if (normaliseContrast(patch) < 0.05) return {};

  nn::FixedPointPass& pass = getPass(window.size);
  const std::span<const float> outputs = pass.forward(patch);
  const int cell_count = static_cast<int>(outputs.size()) / nn::kChannelBlock;
  std::vector<float> odds(cell_count);
  for (int cell = 0; cell < cell_count; ++cell) {
    const Point centre_px = window.origin + finder::computeCellCentre(cell, pass.getOutputSize()) * window.step;
    if (!excluded_pupil || !isSameEye(centre_px, *excluded_pupil)) odds[cell] = finder::computeCellOdds(outputs, cell);
  }
  const double odds_sum = std::ranges::fold_left(odds, 1.0, std::plus());
  std::vector<PupilCandidate> votes;
  for (int cell = 0; cell < cell_count; ++cell) {
    const double probability = odds[cell] / odds_sum;
    if (probability < kMinProbability) continue;
    const EllipseMatrix circle =
        finder::decodePupil(&outputs[cell * nn::kChannelBlock], finder::computeCellCentre(cell, pass.getOutputSize()));
    votes.push_back({circle, probability});
  }
  std::vector<PupilCandidate> candidates = mergeVotes(std::move(votes));
  for (PupilCandidate& candidate : candidates) candidate.circle = window.toImage(candidate.circle);
  return candidates;
}

}  // namespace gazewright::tracker
