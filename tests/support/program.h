#pragma once

#include <QProcess>
#include <map>
#include <string>
#include <vector>

#include "core/base/files.h"

namespace gazewright {

using CsvRows = std::vector<std::map<std::string, std::string>>;

struct ProgramResult {
  int exit_code = 0;
  std::string out;
  std::string err;

  // Parses standard output as CSV. Quoted cells are not supported.
  [[nodiscard]] CsvRows parseRows() const;
};

// The gazewright executable, running as a child process.
class Program {
 public:
  // `environment` holds assignments such as "QT_SCALE_FACTOR=2".
  explicit Program(const std::vector<std::string>& arguments, const QStringList& environment = {});
  ~Program() { kill(); }

  ProgramResult waitForExit();
  void kill();
  [[nodiscard]] bool isRunning() { return !process_.waitForFinished(0) && process_.state() != QProcess::NotRunning; }

 private:
  QProcess process_;
};

inline ProgramResult runProgram(const std::vector<std::string>& arguments) { return Program(arguments).waitForExit(); }
// Throws Error, with the program's standard error, if the exit code is not 0.
CsvRows runAndParseTable(const std::vector<std::string>& arguments);

// Returns the hash of every file under `directory`, keyed by relative path, to detect modifications.
[[nodiscard]] std::map<Path, std::string> hashDirectoryFiles(const Path& directory);

}  // namespace gazewright
