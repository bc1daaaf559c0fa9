#include "analysis/selection/dataset_export.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "core/io/dataset.h"
#include "core/storage/settings_codec.h"

namespace gazewright::analysis {
namespace {

struct IncludedScanpath {
  const ViewedImage* image = nullptr;
  const Scanpath* path = nullptr;
};

// Appends the viewings of `session` that are `included`, and the excluded ones that precede a repeated viewing.
// `pending_counts` has the highest repetition of each (subject, image), and is decremented for each appended viewing.
void appendViewings(const Study& study, const Session& session,
                    const std::map<const Viewing*, IncludedScanpath>& included, const std::set<ScreenName>& screens,
                    std::map<std::pair<std::string, std::string>, int>& pending_counts, Dataset& dataset) {
  const SessionHeader& header = session.record.header;
  const std::vector<Variables> trial_variables = collectTrialVariables(study, session);
  for (const Viewing& viewing : session.viewings) {
    const Presentation& presentation = session.getPresentation(viewing);
    const auto scanpath = included.find(&viewing);
    int& pending_count = pending_counts[{header.subject, presentation.image}];
    const bool is_excluded = scanpath == included.end();
    const bool is_practice = header.plan[viewing.trial_index].practice;
    if (is_excluded && (pending_count <= 0 || is_practice || !screens.contains(presentation.screen))) continue;
    --pending_count;
    DatasetSubject& subject = dataset.subjects[header.subject];
    subject.key = header.subject_key;
    subject.is_simulated |= header.simulated;
    subject.variables = study.subjects.getVariables(header.subject);
    DatasetViewing& exported =
        subject.viewings.emplace_back(DatasetViewing{.image = presentation.image,
                                                     .sitting = header.sitting,
                                                     .trial_number = session.getTrial(viewing).number,
                                                     .is_excluded = is_excluded,
                                                     .pupil_unit = header.pupil_unit,
                                                     .variables = trial_variables[viewing.trial_index]});
    if (is_excluded) continue;
    const auto [image, path] = scanpath->second;
    exported.fixations = path->fixations;
    if (path->px_per_degree != image->px_per_degree) exported.px_per_degree = path->px_per_degree;
  }
}

}  // namespace

void exportDataset(const Study& study, const Selection& selection, const Path& output_directory,
                   const Progress& progress) {
  if (output_directory.empty() || !isAbsentOrEmptyDirectory(output_directory))
    throw Error("{}: the output directory must be empty or absent", output_directory.string());
  Dataset dataset;
  std::map<const Viewing*, IncludedScanpath> included;
  std::set<ScreenName> screens;
  std::map<std::pair<std::string, std::string>, int> pending_counts;
  for (const ViewedImage& image : selection.images) {
    if (image.scanpaths.empty()) continue;
    const std::string name = image.stimulus->getName();
    (dataset.stimuli[name] = *image.stimulus).px_per_degree = image.px_per_degree;
    for (const auto& [path, source] : std::views::zip(image.scanpaths, image.sources)) {
      included[source.viewing] = {&image, &path};
      screens.insert(source.session->getPresentation(*source.viewing).screen);
      int& count = pending_counts[{source.session->record.header.subject, name}];
      count = std::max(count, path.viewer.repetition);
    }
  }
  if (dataset.stimuli.empty()) throw Error("{}: the selection has no scanpaths to export", study.layout.root.string());
  std::vector<const Session*> sessions = selection.sessions;
  std::ranges::stable_sort(sessions, {}, [](const Session* session) { return session->record.header.sitting; });
  for (const Session* session : sessions) appendViewings(study, *session, included, screens, pending_counts, dataset);
  StagingDirectory staging(output_directory);
  writeDataset(staging.getPath(), dataset, progress);
  writeAtomically(staging.getPath() / kDatasetSettingsFileName, toToml({.analysis = study.settings.analysis}));
  staging.commit();
}

}  // namespace gazewright::analysis
