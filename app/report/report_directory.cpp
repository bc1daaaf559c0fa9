#include "app/report/report_directory.h"

#include <QRegularExpression>
#include <filesystem>
#include <set>

#include "core/base/error.h"

namespace gazewright::app {
namespace {

namespace fs = std::filesystem;

// Returns the relative paths of the files of the report whose page is `index_path`, or none if it is no report's page.
std::set<Path> listReportFiles(const Path& index_path) {
  if (!fs::is_regular_file(fs::symlink_status(index_path))) return {};
  const std::string page = readBytes(index_path);
  if (!page.contains("<nav>\n<a href=\"#section-1\">Methods</a>\n") || !page.contains(">Codebook</h2>\n")) return {};
  std::set<Path> files{kReportIndexName, "tables/codebook.csv"};
  const QRegularExpression link_pattern(R"re(<a href="((?:figures|tables)/[^"/]+)">)re");
  for (const QRegularExpressionMatch& link : link_pattern.globalMatch(QString::fromStdString(page))) {
    const Path file = link.captured(1).toStdString();
    files.insert(file);
    // The page links to the figure of a matrix, but not to its table.
    if (file.string().starts_with("figures/matrix-"))
      files.insert("tables" / file.filename().replace_extension(".csv"));
  }
  return files;
}

}  // namespace

void requireReportDirectory(const Path& directory) {
  if (fs::exists(directory) && !fs::is_directory(directory))
    throw Error("{}: is a file, expected an output directory", directory.string());
  if (isAbsentOrEmptyDirectory(directory)) return;
  const std::set<Path> report_files = listReportFiles(directory / kReportIndexName);
  for (fs::recursive_directory_iterator entry(directory); entry != fs::recursive_directory_iterator(); ++entry) {
    const Path name = entry->path().lexically_relative(directory);
    if (isStagingPath(name)) {
      entry.disable_recursion_pending();
    } else if (fs::is_directory(entry->symlink_status()) ? name != "figures" && name != "tables"
                                                         : !report_files.contains(name)) {
      throw Error(
          "{}: contains {}, which no report wrote; the output directory must be absent, empty or an earlier "
          "report",
          directory.string(), name.string());
    }
  }
}

void replaceReportFiles(const Path& directory, const std::map<std::string, std::string>& files) {
  StagingDirectory staging(directory);
  for (const auto& [name, bytes] : files) writeAtomically(staging.getPath() / name, bytes);
  requireReportDirectory(directory);
  staging.commitReplacingAll();
}

}  // namespace gazewright::app
