// Times each command from process start to exit, discarding its standard output.
#include <benchmark/benchmark.h>

#include <QProcess>
#include <format>

#include "analysis/tables/tables.h"
#include "tests/benchmarks/benchmark_studies.h"
#include "tests/benchmarks/registration.h"
#include "tests/support/files.h"

namespace gazewright {
namespace {

// In `command`, STUDY, DATASET and DATA/ expand to the study, dataset and shared data paths, and OUT to a new
// directory.
void timeCommand(benchmark::State& state, const QString& command, std::string_view study_name) {
  const TemporaryDirectory temporary_directory;
  QStringList arguments;
  for (const QString& token : command.split(' ')) {
    std::optional<Path> argument = token.toStdString();
    if (token == "STUDY") argument = getBenchmarkStudy(study_name);
    if (token == "DATASET") argument = getBenchmarkDataset(study_name);
    if (token == "OUT") argument = temporary_directory / "out";
    if (token.startsWith("DATA/")) argument = getSharedDataPath(token.mid(5).toStdString());
    if (!argument) return state.SkipWithError("needs the recordings in ../shared/data");
    arguments << argument->c_str();
  }
  for ([[maybe_unused]] auto iteration : state) {
    QProcess process;
    process.setStandardOutputFile(QProcess::nullDevice());
    process.start("/usr/bin/time", QStringList{"--format=%U %S %M", PROGRAM} + arguments);
    process.waitForFinished(-1);
    const QByteArray error_output = process.readAllStandardError().trimmed();
    if (process.exitCode() != 0) return state.SkipWithError(error_output.constData());
    const QByteArrayList usage_fields = error_output.split('\n').back().split(' ');
    state.counters["cpu_s"] = usage_fields.value(0).toDouble() + usage_fields.value(1).toDouble();
    state.counters["memory_mb"] = usage_fields.value(2).toDouble() / 1024;
  }
}

void registerCommand(std::string_view study, const std::string& command) {
  benchmark::RegisterBenchmark(std::format("command/{}/{}", study, command).c_str(), timeCommand,
                               QString::fromStdString(command), study)
      ->Iterations(1)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

// Commands that modify the study run last, and are either undone or have little effect.
void registerStudyCommands(std::string_view study) {
  if (study.starts_with("osie")) registerCommand(study, "import OUT DATASET");
  for (const std::string_view table : analysis::getTableNames())
    registerCommand(study, std::format("export STUDY --table {}", table));
  for (const char* model : {"learned", "combination", "com"})
    registerCommand(study, std::format("predict STUDY --model {}", model));
  for (const char* command :
       {"compare STUDY --metrics sp,mpd-object,mpd-colour,mpd-shape,ss,scanmatch,frechet,multimatch",
        "matrix STUDY --of sp", "classes STUDY", "export STUDY --bids OUT", "export STUDY --dataset OUT",
        "report STUDY --out OUT", "exclude STUDY --rule fixations --limit 1 --reason timing",
        "exclude STUDY --rule fixations --undo", "fit STUDY --model combination", "fit STUDY --model com",
        "fit STUDY --model learned"}) {
    registerCommand(study, command);
  }
  if (!study.starts_with("paper")) return;
  for (const char* command : {"shift STUDY --subject s1 --dx 3 --reason timing", "shift STUDY --subject s1 --undo",
                              "run STUDY --subject new --source virtual --headless",
                              "recalibrate STUDY --subject new --reason timing", "forget STUDY --subject new"}) {
    registerCommand(study, command);
  }
}

void registerConditionCommands() {
  registerCommand("paper", "export STUDY --table looks --phase search --align response --aoi target");
  registerCommand("paper", "export STUDY --table pupil-summary --by change");
  for (const char* command : {"export STUDY --table aois --where task=free", "export STUDY --table looks --level class",
                              "export STUDY --table looks-summary --level class --by task",
                              "export STUDY --table saccade-events", "export STUDY --table mpd --level class --by task",
                              "export STUDY --table leaderboard --by task", "matrix STUDY --of class --by task"}) {
    registerCommand("winograd-tasks", command);
  }
}

}  // namespace

void registerCommandBenchmarks() {
  for (const char* command :
       {"--version", "new OUT", "demo OUT", "devices", "pupil DATA/eyes/calibration/person1/circle.mp4",
        "gaze DATA/eyes/calibration/person1/circle.mp4 --calibration DATA/eyes/calibration/person1/calibration.csv",
        "events DATA/events/hooge2018/adult_4591219856350558064.native.csv --px-per-degree 40",
        "inspect DATA/formats/eyelink/reading/results/001/001.asc",
        "import OUT DATA/formats/eyelink/reading --width-mm 376 --height-mm 301 --distance-mm 700"}) {
    registerCommand("none", command);
  }
  registerConditionCommands();
  std::ranges::for_each(kBenchmarkStudies, registerStudyCommands);
}

}  // namespace gazewright
