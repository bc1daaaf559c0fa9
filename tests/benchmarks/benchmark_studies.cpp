#include "tests/benchmarks/benchmark_studies.h"

#include <QStringList>
#include <format>

#include "core/base/random.h"
#include "core/io/import/import.h"
#include "core/storage/session_file.h"
#include "core/storage/study_loader.h"
#include "core/storage/subject_identity.h"
#include "experiment/design/new_study.h"
#include "tests/support/files.h"

namespace gazewright {
namespace {

const TemporaryDirectory& getTemporaryDirectory() {
  static const TemporaryDirectory temporary_directory;
  return temporary_directory;
}

// Adds a 60 Hz subject that fixates random objects. The virtual subject is too slow, since it renders every eye image.
void addSyntheticSubject(const Study& study, std::size_t number) {
  Random random(number);
  SessionRecord record{makeSessionHeader(std::format("s{}", number), 1, {SourceKind::Virtual})};
  record.header.simulated = true;
  record.header.subject_key = makeSubjectKey();
  record.header.pupil_unit = PupilUnit::CameraPixels;
  record.header.settings = study.settings;
  record.header.plan = study.trials;
  random.shuffle(record.header.plan);
  SessionBatch batch;
  double now_ms = 0;
  for (const Trial& planned_trial : record.header.plan) {
    TrialRecord trial{planned_trial.number, TrialStatus::Complete};
    trial.outcome = Outcome::Responded;
    trial.rt_ms = random.sampleUniform(1000, 9000);
    for (const ScreenSpec& screen : record.header.getScreens()) {
      const Stimulus& stimulus = study.stimuli.at(planned_trial.getImage(screen));
      const std::vector<Aoi>& aois = study.stimuli.at(planned_trial.scene_a).aois;
      const double end_ms = now_ms + (screen.takesResponse() ? *trial.rt_ms : std::stod(screen.duration_ms));
      trial.presentations.push_back({screen.name, stimulus.getName(), stimulus.hash,
                                     Placement::fitToScreen(stimulus.size_px, stimulus.size_px), now_ms, end_ms});
      while (now_ms < end_ms) {
        const Point fixation_px =
            computeCentroid(aois[random.sampleIndex(aois.size())].region) + Point{random.sampleNormal(0, 25), 0};
        for (std::size_t remaining_samples = 9 + random.sampleIndex(20); remaining_samples > 0 && now_ms < end_ms;
             --remaining_samples) {
          batch.samples.push_back(TrackerSample::fromGaze(
              {now_ms, fixation_px + Point{random.sampleNormal(0, 3), random.sampleNormal(0, 3)}, 40}));
          batch.eyes.push_back({EyeFeatures{Ellipse{fixation_px / 20, 40, 38}, 1, {{50, 60}, {70, 60}}}});
          now_ms += 1000.0 / 60;
        }
      }
    }
    record.trials.push_back(trial);
  }
  SessionFile(SessionFile::create(study.layout.getSessionsDirectory(), record), SessionFile::Mode::BulkInsert)
      .appendBatch(batch);
}

// The names in each copy are prefixed with its index.
void writeTenCopies(const Path& dataset, const Path& output_directory) {
  for (const char* table : {"images.csv", "fixations.csv", "objects.csv"}) {
    const QStringList lines = QString::fromStdString(readText(dataset / table)).split('\n', Qt::SkipEmptyParts);
    std::string text = lines.front().toStdString() + '\n';
    for (int copy_index = 0; copy_index < 10; ++copy_index) {
      for (const QString& line : lines.mid(1)) text += std::format("{}{}\n", copy_index, line.toStdString());
    }
    writeAtomically(output_directory / table, text);
  }
  for (const char* subdirectory : {"images", "masks"}) {
    std::filesystem::create_directories(output_directory / subdirectory);
    for (const Path& file : std::filesystem::directory_iterator(dataset / subdirectory)) {
      for (int copy_index = 0; copy_index < 10; ++copy_index) {
        std::filesystem::copy_file(
            file, output_directory / subdirectory / std::format("{}{}", copy_index, file.filename().string()));
      }
    }
  }
}

}  // namespace

std::optional<Path> getBenchmarkDataset(std::string_view name) {
  if (Path tasks = getSharedDataPath("scenes/winograd-tasks");
      name == "winograd-tasks" && std::filesystem::exists(tasks))
    return tasks;
  Path osie = getSharedDataPath("scenes/osie");
  if (!name.starts_with("osie") || !std::filesystem::exists(osie)) return std::nullopt;
  if (name == "osie") return osie;
  Path copies_directory = getTemporaryDirectory() / "ten copies";
  if (!std::filesystem::exists(copies_directory)) writeTenCopies(osie, copies_directory);
  return copies_directory;
}

std::optional<Path> getBenchmarkStudy(std::string_view name) {
  Path root = getTemporaryDirectory() / name;
  if (std::filesystem::exists(root)) return root;
  if (name.starts_with("paper")) {
    experiment::createBreakfastStudy(root, {.seed = 77});
    const Study study = loadStudyDesign(root);
    parallelFor(name == "paper" ? 16 : 160, [&](std::size_t index) { addSyntheticSubject(study, index + 1); });
    return root;
  }
  const auto dataset = getBenchmarkDataset(name);
  if (!dataset) return std::nullopt;
  importIntoStudy(root, {&*dataset, 1}, {});
  return root;
}

}  // namespace gazewright
