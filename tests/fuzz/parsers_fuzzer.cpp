// Passes libFuzzer's input to the parser named by $PARSER: a recording format, "recognition" or "mapping". Form feeds
// split the input into the main file and its side files.

#include <QTemporaryDir>
#include <cstdlib>
#include <fstream>

#include "core/io/readers/inspection.h"
#include "core/io/readers/iohub.h"

namespace gazewright {
namespace {

void abortUnless(bool condition) {
  if (!condition) std::abort();
}

Path writeInputFiles(std::string_view parser, std::string_view input) {
  static const QTemporaryDir temporary_directory;
  const Path directory = temporary_directory.path().toStdString();
  std::vector<std::string> file_names{"input"};
  if (parser == "eyelink-asc") file_names = {"input", "a.vcl", "a.ias"};
  if (parser == "bids") {
    file_names = {"sub-1_physio.tsv.gz", "physio.json",         "events.json",
                  "events.tsv",          "physioevents.tsv.gz", "physioevents.json"};
  }
  if (parser == "pupil-surface") file_names = {"input", "annotations.csv", "events.csv"};
  if (parser == "iohub") {  // The extractor's output, since libhdf5 runs in another process.
    file_names = {"session_meta_data.tsv",       "MessageEvent.tsv",     "BinocularEyeSampleEvent.tsv",
                  "MonocularEyeSampleEvent.tsv", "FixationEndEvent.tsv", "EXP_CV_1.tsv"};
  }
  for (const std::string& name : file_names) {
    const std::string_view contents = &name == &file_names.back() ? input : input.substr(0, input.find('\f'));
    std::ofstream(directory / name, std::ios::binary) << contents;
    input.remove_prefix(std::min(contents.size() + 1, input.size()));
  }
  return directory / file_names.front();
}

void runParser(std::string_view parser, std::string_view input) {
  const Path path = writeInputFiles(parser, input);
  if (parser == "mapping") return void(readColumnMapping(path));
  if (parser == "recognition") return void(detectFormat(path));
  const auto formats = getRecordingFormats();
  const auto format = std::ranges::find(formats, parser, &RecordingFormat::name);
  abortUnless(format != formats.end());
  if (parser != "table" && parser != "iohub" && !(*format)->matches_file(path)) return;

  ReadOptions options;
  if (input.size() % 4 == 0)
    options = {.trial_start_pattern = "^[A-Z]", .trial_end_pattern = "^[a-z]", .image_message_pattern = "(.+g)"};
  std::map<std::size_t, double> last_times_ms;
  const SampleListener listener = [&](std::size_t recording_index, const TrackerSample& sample) {
    double& last_time_ms = last_times_ms.try_emplace(recording_index, sample.time_ms).first->second;
    abortUnless(std::isfinite(sample.time_ms) && sample.time_ms >= std::exchange(last_time_ms, sample.time_ms));
  };
  RecordingBuilder builder({path}, options, listener, {});
  parser == "iohub" ? readIohubTables(path.parent_path(), builder) : (*format)->read_file(path, builder);
  const RecordingFile file = builder.buildFile();
  abortUnless(!formatInspectionJson(file).empty());
  for (const Recording& recording : file.recordings) {
    double end_ms = -std::numeric_limits<double>::infinity();
    for (const RecordedTrial& trial : recording.trials) {
      abortUnless(trial.start_ms >= std::exchange(end_ms, trial.end_ms) && trial.end_ms > trial.start_ms);
    }
  }
}

}  // namespace
}  // namespace gazewright

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    gazewright::runParser(std::getenv("PARSER"), {data, size});
  } catch (const gazewright::Error&) {  // NOLINT(bugprone-empty-catch): Error is expected for invalid input.
  }
  return 0;
}
