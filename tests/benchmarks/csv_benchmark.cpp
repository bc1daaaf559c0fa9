#include <benchmark/benchmark.h>

#include "core/base/csv_reader.h"
#include "core/base/csv_writer.h"
#include "core/base/random.h"
#include "tests/support/files.h"

namespace gazewright {
namespace {

void readSampleTable(benchmark::State& state) {
  Random random(1);
  CsvWriter table;
  table.setHeader({"time_ms", "x_px"});
  for (int i = 0; i < state.range(); ++i) table.addRow({i, std::round(random.sampleUniform(0, 19200)) / 10});
  const TemporaryDirectory temporary_directory;
  const Path path = temporary_directory.writeFile("samples.csv", table.getText());
  for (auto _ : state) {
    CsvReader csv(path, {"time_ms", "x_px"});
    while (csv.readRow()) benchmark::DoNotOptimize(csv.getRequiredNumber(0) + csv.getRequiredNumber(1));
  }
  state.SetItemsProcessed(state.iterations() * state.range());
}
BENCHMARK(readSampleTable)->Arg(1'000'000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gazewright
