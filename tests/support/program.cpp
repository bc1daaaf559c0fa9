#include "tests/support/program.h"

#include "core/base/error.h"

#ifdef __SANITIZE_THREAD__
// QProcess starts a child with CLONE_VM. ThreadSanitizer treats that as a fork and, in the shared address space, stops
// tracking the parent's locks. This override clears CLONE_VM, so that the child gets a copy.
extern "C" int __interceptor_clone(int (*run)(void*), void* stack, int flags, void* argument, int* pidfd, void*, int*);
extern "C" int cloneWithoutVm(int (*run)(void*), void* stack, int flags, void* argument, int* pidfd) __asm__("clone");
int cloneWithoutVm(int (*run)(void*), void* stack, int flags, void* argument, int* pidfd) {
  return __interceptor_clone(run, stack, flags & ~CLONE_VM, argument, pidfd, nullptr, nullptr);
}
#endif

namespace gazewright {

CsvRows ProgramResult::parseRows() const {
  const QStringList lines = QString::fromStdString(out).split('\n', Qt::SkipEmptyParts);
  const QStringList columns = lines.value(0).split(',');
  CsvRows records;
  for (const QString& line : lines.mid(1)) {
    const QStringList cells = line.split(',');
    auto& row = records.emplace_back();
    for (qsizetype i = 0; i < columns.size(); ++i) row[columns[i].toStdString()] = cells.value(i).toStdString();
  }
  return records;
}

Program::Program(const std::vector<std::string>& arguments, const QStringList& environment) {
  QStringList command_line = environment + QStringList{PROGRAM};
  for (const std::string& argument : arguments) command_line.push_back(QString::fromStdString(argument));
  process_.start("env", command_line);
  process_.waitForStarted();
}

ProgramResult Program::waitForExit() {
  process_.waitForFinished(-1);
  return {process_.exitStatus() == QProcess::NormalExit ? process_.exitCode() : -1,
          process_.readAllStandardOutput().toStdString(), process_.readAllStandardError().toStdString()};
}

void Program::kill() {
  process_.kill();
  process_.waitForFinished();
}

CsvRows runAndParseTable(const std::vector<std::string>& arguments) {
  const ProgramResult result = runProgram(arguments);
  if (result.exit_code != 0) throw Error("{} exited with {}: {}", arguments.at(0), result.exit_code, result.err);
  return result.parseRows();
}

std::map<Path, std::string> hashDirectoryFiles(const Path& directory) {
  std::map<Path, std::string> hashes;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(directory)) {
    if (entry.is_regular_file()) hashes[entry.path().lexically_relative(directory)] = computeFileHash(entry.path());
  }
  return hashes;
}

}  // namespace gazewright
