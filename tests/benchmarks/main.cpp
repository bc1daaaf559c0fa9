#include <benchmark/benchmark.h>

#include "tests/benchmarks/registration.h"

// NOLINTNEXTLINE(bugprone-exception-escape): a failure may terminate the benchmarks.
int main(int argc, char** argv) {
  gazewright::registerCommandBenchmarks();
  gazewright::registerWindowBenchmarks();
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
