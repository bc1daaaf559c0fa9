#include "app/train/events/labelled_gaze.h"

#include <QJsonDocument>
#include <QJsonValue>
#include <format>
#include <set>

#include "core/base/csv_reader.h"
#include "core/io/gaze_sample_csv.h"

namespace gazewright::train::events {
namespace {

std::vector<std::vector<int>> readLabels(const Path& file) {
  CsvReader csv(file, {"time_ms"});
  std::vector<CsvReader::Column> columns;
  for (const std::string& name : csv.getHeader()) {
    if (name.starts_with("label_")) columns.push_back(csv.findColumn(toLowerCase(name)));
  }
  if (columns.empty()) throw Error("{} has no label_ column", file.string());
  std::vector<std::vector<int>> labels(columns.size());
  while (csv.readRow()) {
    for (std::size_t coder = 0; coder < columns.size(); ++coder)
      labels[coder].push_back(csv.getRequiredInteger(columns[coder]));
  }
  return labels;
}

}  // namespace

std::vector<LabelledTrial> readLabelledTrials(const Path& directory, std::string_view rate) {
  const QJsonDocument geometry =
      QJsonDocument::fromJson(QByteArray::fromStdString(readText(directory / "geometry.json")));
  const std::set<Path> files(std::filesystem::directory_iterator(directory), {});
  std::vector<LabelledTrial> trials;
  for (const Path& file : files) {
    if (!file.string().ends_with(std::format(".{}.csv", rate))) continue;
    trials.push_back({file.filename(), geometry["px_per_deg"].toDouble(), readGazeSamples(file), readLabels(file)});
  }
  if (trials.empty()) throw Error("{} has no files named *.{}.csv", directory.string(), rate);
  return trials;
}

double computeMeanKappa(const std::vector<LabelledTrial>& trials,
                        const std::function<std::vector<GazeEvent>(const LabelledTrial&)>& parse_trial) {
  using ConfusionMatrix = std::array<std::array<double, 2>, 2>;  // Indexed by [parser label][coder label].
  std::vector<ConfusionMatrix> matrices_by_coder(trials.front().labels.size());
  for (const LabelledTrial& trial : trials) {
    for (const GazeEvent& event : parse_trial(trial)) {
      for (std::size_t coder = 0; coder < matrices_by_coder.size(); ++coder) {
        for (std::size_t index = event.first_index; index < event.first_index + event.sample_count; ++index) {
          ++matrices_by_coder[coder][event.kind == EventKind::Fixation ? 1 : 0]
                             [trial.labels.at(coder)[index] == LabelledTrial::kFixation ? 1 : 0];
        }
      }
    }
  }
  double sum = 0;
  for (const auto& [negative, positive] : matrices_by_coder) {
    sum += 2 * (positive[1] * negative[0] - positive[0] * negative[1]) /
           ((positive[1] + positive[0]) * (positive[0] + negative[0]) +
            (positive[1] + negative[1]) * (negative[1] + negative[0]));
  }
  return sum / static_cast<double>(matrices_by_coder.size());
}

}  // namespace gazewright::train::events
