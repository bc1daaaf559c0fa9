#include "core/storage/study_files.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <set>
#include <utility>

#include "core/base/csv_reader.h"
#include "core/base/csv_writer.h"
#include "core/base/text.h"
#include "core/storage/session_file.h"
#include "core/storage/settings_codec.h"
#include "core/storage/study_write_lock.h"

namespace gazewright::inline core {
namespace {

std::string readSettingsText(const StudyLayout& study) {
  if (!isStudy(study)) throw Error("{}: not a study directory, as it has no study.toml", study.root.string());
  return readText(study.getSettingsPath());
}

ProtocolSettings readStudyProtocol(const StudyLayout& study) {
  return isStudy(study) ? readSettings(study).protocol : ProtocolSettings();
}

// Returns the lower-case names of the columns whose cells `screens` display as text.
std::set<std::string> listDisplayedColumns(std::span<const ScreenSpec> screens) {
  std::set<std::string> columns;
  const auto add_columns = [&](const SpecValue& value) {
    for (const std::string& column : listReferencedColumns(value)) columns.insert(toLowerCase(column));
  };
  for (const ScreenSpec& screen : screens) {
    add_columns(screen.text);
    std::ranges::for_each(screen.rating_labels, add_columns);
  }
  return columns;
}

// `readTrialList` normalises a numeric column, so that "1,50" becomes "1.5". Restores the spelling of the variables
// that `screens` display. `trials` has one element per row of `path`.
void restoreDisplayedCells(const Path& path, std::span<const ScreenSpec> screens, std::span<Trial> trials) {
  const std::set<std::string> displayed_columns = listDisplayedColumns(screens);
  if (displayed_columns.empty() || trials.empty()) return;
  CsvReader csv(path, {"trial"});
  std::vector<std::pair<std::size_t, std::string>> columns;
  for (const auto& [name, value] : trials.front().variables) {
    const auto header = std::ranges::find(csv.getHeader(), name, unescapeFormula);
    if (header != csv.getHeader().end() && displayed_columns.contains(toLowerCase(name)))
      columns.emplace_back(header - csv.getHeader().begin(), name);
  }
  for (Trial& trial : trials) {
    if (!csv.readRow()) break;
    for (const auto& [column_index, name] : columns) trial.variables[name] = csv.getText(column_index);
  }
}

int findMaxTrialNumber(std::span<const Trial> trials) {
  return std::ranges::fold_left(trials | std::views::transform(&Trial::number), 0, std::ranges::max);
}

int readLastTrialNumber(const StudyLayout& study) {
  const Path path = study.getTrialCounterPath();
  if (!std::filesystem::exists(path)) return 0;
  const std::string text(trimWhitespace(readText(path)));
  const auto number = parseNumber(text);
  if (!(number >= 0 && number <= 2e9))
    throw Error("{}: the contents are \"{:.20}\", expected a trial number", path.string(), text);
  return static_cast<int>(*number);
}

}  // namespace

bool isStudy(const StudyLayout& study) { return std::filesystem::exists(study.getSettingsPath()); }

bool isAbsentOrEmpty(const StudyLayout& study) { return isAbsentOrEmptyDirectory(study.root); }

void requireAbsentOrEmpty(const StudyLayout& study) {
  if (study.root.empty()) throw Error("the directory path for the new study is empty");
  if (!isAbsentOrEmpty(study))
    throw Error("{}: exists already; a new study requires an empty directory", study.root.string());
}

StudySettings readSettings(const StudyLayout& study) {
  return parseSettings(readSettingsText(study), study.getSettingsPath().string());
}

int readFormatVersion(const StudyLayout& study) {
  return parseFormatVersion(readSettingsText(study), study.getSettingsPath().string());
}

std::string formatSettingLocation(const StudyLayout& study, const DesignProblem& problem) {
  const std::string path = study.getSettingsPath().string();
  const auto line = isStudy(study) ? findSettingLine(readText(path), problem.screen, problem.key) : std::nullopt;
  return line ? std::format("{}, line {}", path, *line) : path;
}

void commitFormatVersion(const StudyLayout& study) {
  writeAtomically(study.getSettingsPath(),
                  upgradeFormatVersion(readSettingsText(study), study.getSettingsPath().string()));
}

void writeSettings(const StudyLayout& study, const StudySettings& settings) {
  const std::string toml = toToml(settings);
  (void)parseSettings(toml, "The settings");
  std::optional<StudyWriteLock> lock;
  if (isStudy(study)) {
    const auto stored_screen = readSettings(study).screen;
    if (settings.screen && (!stored_screen || stored_screen->distance_mm != settings.screen->distance_mm))
      validateViewingDistance(settings.screen->distance_mm, "distance_mm");
    // The new file declares the current format version, so the migration must precede it.
    if (readFormatVersion(study) < kFormatVersion) lock.emplace(study);
  }
  writeAtomically(study.getSettingsPath(), toml);
}

std::vector<Trial> readTrials(const StudyLayout& study) {
  if (!std::filesystem::exists(study.getTrialsPath())) return {};
  const ProtocolSettings protocol = readStudyProtocol(study);
  std::vector<Trial> trials = readTrialList(study.getTrialsPath(), protocol.task);
  restoreDisplayedCells(study.getTrialsPath(), protocol.getScreens(), trials);
  return trials;
}

void writeTrials(const StudyLayout& study, std::span<const Trial> trials) {
  // The file may have been written for another task, and a custom task accepts that of any.
  const bool has_file = std::filesystem::exists(study.getTrialsPath());
  const int last_number = has_file ? findMaxTrialNumber(readTrialList(study.getTrialsPath(), Task::Custom)) : 0;
  if (last_number > std::max(findMaxTrialNumber(trials), readLastTrialNumber(study)))
    writeAtomically(study.getTrialCounterPath(), std::format("{}\n", last_number));
  writeTrialList(study.getTrialsPath(), trials, readStudyProtocol(study).task);
}

int findNextTrialNumber(const StudyLayout& study, std::span<const Trial> unsaved_trials) {
  int last_number =
      std::max({findMaxTrialNumber(unsaved_trials), findMaxTrialNumber(readTrials(study)), readLastTrialNumber(study)});
  for (const Path& path : listSessionFiles(study.getSessionsDirectory())) {
    try {
      const SessionHeader header = SessionFile(path, SessionFile::Mode::Read).readHeader();
      if (header.isNativeRecording()) last_number = std::max(last_number, findMaxTrialNumber(header.plan));
    } catch (const Error&) {
      continue;  // A corrupt session contributes no trial to any result.
    }
  }
  return last_number + 1;
}

}  // namespace gazewright::inline core
