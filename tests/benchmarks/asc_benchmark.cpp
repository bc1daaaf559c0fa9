#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <QProcess>
#include <format>

#include "core/base/random.h"
#include "core/io/readers/formats.h"
#include "tests/support/files.h"

namespace gazewright {
namespace {

double getCpuSeconds(int usage_target) {
  rusage usage{};
  getrusage(usage_target, &usage);
  return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + 1e-6 * (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

// Returns about 100 MB of ASC text at 1000 Hz, with a fixation every 250 ms and a trial every 5 s.
std::string makeAscText(int eye_count) {
  Random random(1);
  std::string text = "** CONVERTED FROM a.edf\n";
  for (int ms = 1'000'000; text.size() < 100'000'000; ++ms) {
    if (ms % 5000 == 0)
      text += std::format("MSG\t{0} TRIALID {0}\nSTART\t{0} \tLEFT{1}\tSAMPLES\tEVENTS\n", ms,
                          eye_count > 1 ? "\tRIGHT" : "");
    text += std::to_string(ms);
    for (int eye = 0; eye < eye_count; ++eye) {
      text += std::format("\t{:7.1f}\t{:7.1f}\t{:7.1f}", ms / 250 * 379 % 1900 + random.sampleUniform(0, 3),
                          ms / 250 * 211 % 1000 + random.sampleUniform(0, 3), random.sampleUniform(900, 1100));
    }
    text += eye_count > 1 ? "\t.....\n" : "\t...\n";
    if (ms % 250 == 249) text += std::format("EFIX L   {}\t{}\t250\t  505.0\t  398.0\t   1102\n", ms - 249, ms);
    if (ms % 5000 == 4999) text += std::format("END\t{} \tSAMPLES\tEVENTS\n", ms);
  }
  return text;
}

// `times_mawk` is mawk's CPU time for summing one column, divided by our CPU time for parsing the whole file.
void readAscAgainstMawk(benchmark::State& state) {
  const TemporaryDirectory temporary_directory;
  const Path path = temporary_directory.writeFile("large.asc", makeAscText(static_cast<int>(state.range())));
  double parser_s = -getCpuSeconds(RUSAGE_SELF);
  double mawk_s = -getCpuSeconds(RUSAGE_CHILDREN);
  for (auto _ : state) {
    double sum = 0;
    (void)readRecordingFile(path, {},
                            [&](std::size_t, const TrackerSample& sample) { sum += sample[Eye::Left].position->x; });
    benchmark::DoNotOptimize(sum);
    state.PauseTiming();
    QProcess mawk;
    mawk.start("mawk", {"{s+=$2} END {print s}", path.c_str()});
    if (!mawk.waitForFinished(-1)) return state.SkipWithError("needs mawk");
    state.ResumeTiming();
  }
  parser_s += getCpuSeconds(RUSAGE_SELF);
  mawk_s += getCpuSeconds(RUSAGE_CHILDREN);
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(std::filesystem::file_size(path)));
  state.counters["times_mawk"] = mawk_s / parser_s;
}
BENCHMARK(readAscAgainstMawk)->ArgName("eyes")->Arg(1)->Arg(2)->Iterations(3)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gazewright
