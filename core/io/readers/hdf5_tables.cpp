#include "core/io/readers/hdf5_tables.h"

#include <QProcess>

#include "core/base/error.h"
#include "core/base/line_reader.h"

namespace gazewright::inline core {
namespace {

// Like the modules, the extractor is beside the program in a build tree, and in the module directory when installed.
Path findHdf5Extractor() {
  constexpr std::string_view kFileName = "gazewright-hdf5";
  const Path program_directory = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const Path local_path = program_directory / kFileName;
  return std::filesystem::exists(local_path) ? local_path : program_directory / "../lib/gazewright" / kFileName;
}

}  // namespace

void extractHdf5Tables(const Path& path, std::span<const Hdf5TableRequest> requests, const Path& directory,
                       const Progress& progress) {
  constexpr int kPollIntervalMs = 50;
  QStringList arguments;
  for (const auto& [dataset, columns] : requests) arguments << dataset.c_str() << columns.c_str();
  // QString cannot hold a file name that is not UTF-8, so the extractor gets a link to the file.
  std::filesystem::create_symlink(std::filesystem::absolute(path), directory / "input.hdf5");
  const Path extractor = findHdf5Extractor();
  QProcess process;
  process.setWorkingDirectory(directory.c_str());
  process.start(extractor.c_str(), QStringList("input.hdf5") + arguments);
  if (!process.waitForStarted(-1)) {
    throw Error("the HDF5 reader {} cannot be started: {}", extractor.string(), process.errorString().toStdString());
  }
  try {
    while (!process.waitForFinished(kPollIntervalMs) && process.state() != QProcess::NotRunning) {
      progress.reportFraction(0);
    }
  } catch (const Cancelled&) {
    process.kill();
    process.waitForFinished(-1);
    throw;
  }
  const std::string message = convertToUtf8(process.readAllStandardError().trimmed().left(1000).toStdString());
  if (process.exitStatus() == QProcess::CrashExit) {
    throw Error("{}: the file is corrupt; libhdf5 crashed or timed out in {}", path.string(),
                process.readAllStandardOutput().trimmed().split('\n').back().toStdString());
  }
  if (process.exitCode() != 0) throw Error("{}: {}", path.string(), message);
}

}  // namespace gazewright::inline core
