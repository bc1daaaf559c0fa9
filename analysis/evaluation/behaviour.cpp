#include "analysis/evaluation/behaviour.h"

#include <set>

#include "core/study/responses.h"

namespace gazewright::analysis {
namespace {

// Calls measure(image_px, scanpath, add_value) for each scanpath of each viewer group.
Histograms computeHistograms(const Analysis& analysis, int bin_width, int max_bin_count, const auto& measure) {
  Histograms histograms{bin_width, max_bin_count};
  for (const ViewerGroup& viewers : analysis.listViewerGroups()) {
    Histograms::Group group{viewers};
    const auto add_value = [&](double value) {
      const auto bin = static_cast<std::size_t>(std::clamp(value / bin_width, 0.0, max_bin_count - 1.0));
      group.counts.resize(std::max(group.counts.size(), bin + 1));
      ++group.counts[bin];
      ++group.total_count;
    };
    analysis.forEachViewerPath(viewers.model_name, {}, [&](const CodedImage& image, const CodedPath& coded) {
      measure(image.getImage().stimulus->size_px, coded.path, add_value);
    });
    if (group.total_count > 0) histograms.groups.push_back(std::move(group));
  }
  return histograms;
}

// Per-trial values, grouped by subject and image for the bootstrap.
class TrialValues {
 public:
  void add(const std::string& subject, const std::string& image, std::optional<double> value) {
    values_by_subject_[subject].emplace_back(image, value);
    image_names_.insert(image);
  }

  [[nodiscard]] Estimate computeEstimate(std::uint64_t seed) const {
    // Subjects are indexed by their values, so that the resamples do not depend on their ids.
    auto subjects = values_by_subject_ | std::views::values | std::ranges::to<std::vector>();
    std::ranges::sort(subjects);
    const std::vector image_names(std::from_range, image_names_);
    Observations by_image(image_names.size());
    for (std::size_t subject_index = 0; subject_index < subjects.size(); ++subject_index) {
      for (const auto& [image, value] : subjects[subject_index])
        by_image[std::ranges::lower_bound(image_names, image) - image_names.begin()].push_back({value, subject_index});
    }
    return Bootstrap(subjects.size(), by_image.size(), Random(seed)).computeEstimate(by_image);
  }

 private:
  std::map<std::string, std::vector<std::pair<std::string, std::optional<double>>>> values_by_subject_;
  std::set<std::string> image_names_;
};

// Calls visit(session, viewing, scanpath) for each included scanpath.
void forEachTrial(const Analysis& analysis, const auto& visit) {
  for (const ViewedImage& image : analysis.getSelection().images) {
    for (const auto& [source, path] : std::views::zip(image.sources, image.scanpaths))
      visit(*source.session, *source.viewing, path);
  }
}

}  // namespace

Histograms computeSaccadeHistograms(const Analysis& analysis) {
  return computeHistograms(analysis, 1, 181, [](Size image_px, const Scanpath& path, const auto& add_value) {
    std::ranges::for_each(computeSaccadeAmplitudesDeg(path, image_px), add_value);
  });
}

Histograms computeDurationHistograms(const Analysis& analysis) {
  return computeHistograms(analysis, 50, 41, [](Size /*image_px*/, const Scanpath& path, const auto& add_value) {
    for (const Fixation& fixation : path.fixations) {
      if (fixation.duration_ms && !fixation.is_truncated) add_value(*fixation.duration_ms);
    }
  });
}

FixationsByTrial computeFixationsByTrial(const Analysis& analysis) {
  std::map<std::ptrdiff_t, TrialValues> by_position;
  forEachTrial(analysis, [&](const Session& session, const Viewing& viewing, const Scanpath& path) {
    // An imported scanpath dataset has no presentation order.
    if (!session.getPresentation(viewing).offset_ms) return;
    const auto earlier_trials = std::span(session.record.header.plan).first(viewing.trial_index);
    by_position[1 + std::ranges::count(earlier_trials, false, &Trial::practice)].add(path.getSubject(), "",
                                                                                     path.fixations.size());
  });
  FixationsByTrial fixations{.is_simulated = analysis.getSelection().countSimulatedSubjects() > 0};
  for (const auto& [position, values] : by_position)
    fixations.by_position[position] = values.computeEstimate(analysis.getOptions().seed).clampInterval(0);
  return fixations;
}

DetectionResults computeDetectionResults(const Analysis& analysis) {
  std::map<std::optional<Change>, std::pair<TrialValues, TrialValues>> by_change;
  double max_rt_ms = 0;
  forEachTrial(analysis, [&](const Session& session, const Viewing& viewing, const Scanpath& path) {
    const Trial& planned_trial = session.record.header.plan[viewing.trial_index];
    const ScreenScore score = scoreResponse(analysis.getStudy(), session, viewing.trial_index).score;
    if (!score.detection) return;
    const auto rt_ms = score.response.transform([](const ResponseRecord& response) { return response.rt_ms; });
    max_rt_ms = std::max({max_rt_ms, session.record.header.settings.protocol.search_ms, rt_ms.value_or(0)});
    const bool has_signal = score.detection == Detection::Hit || score.detection == Detection::Miss;
    const bool is_detected = score.detection == Detection::Hit || score.detection == Detection::FalseAlarm;
    std::optional<Change> change = has_signal ? planned_trial.change : Change::None;
    if (has_signal && change == Change::None) change.reset();
    const std::string& scene =
        planned_trial.scene_a.empty() ? session.getPresentation(viewing).image : planned_trial.scene_a;
    auto& [rates, response_times] = by_change[change];
    rates.add(path.getSubject(), scene, is_detected ? 1 : 0);
    if (is_detected) response_times.add(path.getSubject(), scene, rt_ms);
  });
  DetectionResults results{.is_simulated = analysis.getSelection().countSimulatedSubjects() > 0};
  const std::uint64_t seed = analysis.getOptions().seed;
  for (const auto& [change, values] : by_change) {
    results.by_change.push_back({change, values.first.computeEstimate(seed).widenToWilsonInterval(),
                                 values.second.computeEstimate(seed).clampInterval(0, max_rt_ms)});
  }
  return results;
}

}  // namespace gazewright::analysis
