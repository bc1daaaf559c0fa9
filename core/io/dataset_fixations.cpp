#include "core/io/dataset_fixations.h"

#include <QRegularExpression>
#include <algorithm>
#include <format>
#include <ranges>
#include <tuple>
#include <utility>

#include "core/io/dataset_columns.h"
#include "core/storage/subject_identity.h"
#include "core/study/session.h"

namespace gazewright::inline core {
namespace {

class FixationTableReader {
 public:
  FixationTableReader(const Path& path, bool is_export, DatasetImages& images)
      : path_(path), is_export_(is_export), images_(&images) {}

  std::map<std::string, const DatasetImage*> readInto(Dataset& dataset) {
    while (csv_.readRow()) addRow();
    if (subjects_.empty()) throw Error("{}: the table contains no fixations", path_.string());
    const std::vector<Scope> scopes = findVariableScopes();
    for (auto& [id, rows] : subjects_) {
      DatasetSubject& subject = dataset.subjects[id] = {.is_simulated = rows.is_simulated};
      for (ViewingRows& viewing_rows : std::views::values(rows.viewings)) {
        DatasetViewing& viewing = subject.viewings.emplace_back(std::move(viewing_rows.viewing));
        bool is_after_loss = false;  // A row without a position marks a tracking loss.
        for (const auto& fixation : std::views::values(viewing_rows.fixations)) {
          if (fixation) viewing.fixations.emplace_back(*fixation).after_loss |= is_after_loss;
          is_after_loss = !fixation;
        }
        for (const auto& [column, scope, value] : std::views::zip(variable_columns_, scopes, viewing_rows.values)) {
          if (scope != Scope::Fixation && !value.empty())
            (scope == Scope::Subject ? subject.variables : viewing.variables)[column.name] =
                csv_.normalizeDecimalComma(value);
        }
      }
    }
    for (const auto& [column, scope] : std::views::zip(variable_columns_, scopes)) {
      if (scope == Scope::Fixation)
        dataset.warnings.push_back(std::format("{}: the column {} is not used, because it varies within a scanpath",
                                               path_.string(), column.name));
    }
    return std::move(viewed_images_);
  }

 private:
  // The largest unit in which a variable is constant.
  enum class Scope { Subject, Viewing, Fixation };
  using ViewingKey = std::tuple<int, double, std::string, std::string>;  // (order, viewing number, its text, image).
  struct ViewingRows {
    DatasetViewing viewing;
    std::map<int, std::optional<Fixation>> fixations;  // By index.
    std::vector<std::string> values;                   // Parallel to `variable_columns_`.
  };
  struct SubjectRows {
    bool is_simulated = false;
    std::map<ViewingKey, ViewingRows> viewings;
  };

  // Returns the subject's id and the viewing's number. Exports of format version 1 joined them, as in "s1#2".
  [[nodiscard]] std::pair<std::string, std::string> readViewer() const {
    static const QRegularExpression joined_pattern(R"(^(.+)#(\d+)$)");
    std::string subject(csv_.getRequiredText(subject_column_));
    if (is_export_ && !viewing_column_ && subject.contains('#')) {
      if (const auto match = joined_pattern.match(QString::fromStdString(subject)); match.hasMatch())
        return {match.captured(1).toStdString(), match.captured(2).toStdString()};
    }
    return {std::move(subject), std::string(csv_.getText(viewing_column_))};
  }

  SubjectRows& getOrAddSubject(const std::string& id) {
    const auto [entry, is_new] = subjects_.try_emplace(id);
    if (!is_new) return entry->second;
    validateSubjectId(id, csv_.formatLocation() + ": subject");
    if (const std::string& spelling = ids_by_folded_id_.emplace(foldSubjectId(id), id).first->second; spelling != id) {
      throw Error(
          "{}: the subjects \"{}\" and \"{}\" differ only in case, spaces or Unicode form; use one spelling for "
          "one person, or distinct ids for two",
          csv_.formatLocation(), spelling, id);
    }
    return entry->second;
  }

  [[nodiscard]] DatasetViewing readViewing(const std::string& image) const {
    DatasetViewing viewing{
        .image = image, .is_excluded = csv_.getBool(excluded_column_), .px_per_degree = csv_.getNumber(scale_column_)};
    if (viewing.px_per_degree) validatePxPerDegree(*viewing.px_per_degree, csv_.formatLocation() + ": px_per_degree");
    if (sitting_column_) viewing.sitting = csv_.getRequiredInteger(sitting_column_);
    if (viewing.sitting < 1 || viewing.sitting >= 1'000'000)
      throw Error("{}: sitting is {}, expected 1 to 999999", csv_.formatLocation(), viewing.sitting);
    if (!csv_.getText(trial_column_).empty()) viewing.trial_number = csv_.getRequiredInteger(trial_column_);
    if (const std::string_view unit = csv_.getText(pupil_unit_column_); !unit.empty())
      viewing.pupil_unit = kPupilUnits.parse(unit, csv_.formatLocation() + ": pupil_unit");
    return viewing;
  }

  [[nodiscard]] std::optional<Fixation> readFixation() const {
    constexpr double kMaxCoordinatePx = 1e6;
    if (!csv_.getNumber(x_column_) && !csv_.getNumber(y_column_)) return std::nullopt;
    const Fixation fixation{{csv_.getRequiredNumber(x_column_), csv_.getRequiredNumber(y_column_)},
                            csv_.getNumber(onset_column_),
                            csv_.getNumber(duration_column_),
                            csv_.getNumber(pupil_column_),
                            csv_.getBool(after_loss_column_),
                            csv_.getBool(cut_off_column_)};
    if (fixation.duration_ms.value_or(0) < 0) {
      throw Error("{}: duration_ms is {}, expected at least 0", csv_.formatLocation(), csv_.getText(duration_column_));
    }
    if (norm(fixation.position_px) > kMaxCoordinatePx) {
      throw Error("{}: position is ({}, {}), expected pixels within {} of the origin", csv_.formatLocation(),
                  csv_.getText(x_column_), csv_.getText(y_column_), formatValue(kMaxCoordinatePx));
    }
    return fixation;
  }

  const DatasetImage& requireImage() {
    const std::string_view reference = csv_.getRequiredText(image_column_);
    const DatasetImage* image = nullptr;
    try {
      image = images_->findImage(reference);
    } catch (const Error& error) {
      throw Error("{}: {}", csv_.formatLocation(), error.what());
    }
    if (!image)
      throw Error("{}: the image {} is missing from {}", csv_.formatLocation(), reference,
                  images_->formatDirectories());
    return *image;
  }

  void addRow() {
    const auto [id, viewing_text] = readViewer();
    SubjectRows& subject = getOrAddSubject(id);
    subject.is_simulated |= csv_.getBool(simulated_column_);
    const DatasetImage& image = requireImage();
    const auto [entry, is_new_viewing] =
        subject.viewings.try_emplace({order_column_ ? csv_.getRequiredInteger(order_column_) : 0,
                                      parseNumber(viewing_text).value_or(0), viewing_text, image.name});
    ViewingRows& rows = entry->second;
    if (is_new_viewing) {
      viewed_images_.try_emplace(image.name, &image);
      rows = {.viewing = readViewing(image.name), .values = std::vector<std::string>(variable_columns_.size())};
      // A label such as "recall" describes the viewing.
      if (!viewing_text.empty() && !parseNumber(viewing_text)) rows.viewing.variables["viewing"] = viewing_text;
    }
    const int index = csv_.getRequiredInteger(index_column_);
    if (!rows.fixations.try_emplace(index, readFixation()).second) {
      throw Error("{}: duplicate index {} for subject {} on {}; number repeated viewings in a column called viewing",
                  csv_.formatLocation(), index, id, csv_.getText(image_column_));
    }
    for (auto&& [column, value, varies] : std::views::zip(variable_columns_, rows.values, varies_in_viewing_)) {
      const std::string_view text = csv_.getText(column.index);
      if (value.empty()) value = text;
      if (!text.empty() && text != value) varies = true;
    }
  }

  [[nodiscard]] std::vector<Scope> findVariableScopes() const {
    std::vector<Scope> scopes;
    for (std::size_t index = 0; index < variable_columns_.size(); ++index) {
      const auto is_constant = [&](const SubjectRows& subject) {
        const std::string& first_value = subject.viewings.begin()->second.values[index];
        return std::ranges::all_of(std::views::values(subject.viewings),
                                   [&](const ViewingRows& rows) { return rows.values[index] == first_value; });
      };
      // An export has its subjects' variables in subjects.csv, where "subject" cannot name one.
      const bool is_subject_variable = !is_export_ && foldSubjectId(variable_columns_[index].name) != "subject" &&
                                       std::ranges::all_of(std::views::values(subjects_), is_constant);
      scopes.push_back(varies_in_viewing_[index] ? Scope::Fixation
                       : is_subject_variable     ? Scope::Subject
                                                 : Scope::Viewing);
    }
    return scopes;
  }

  Path path_;
  bool is_export_;
  DatasetImages* images_;
  CsvReader csv_{path_, {"image", "subject", "index", "x_px", "y_px"}};
  DatasetColumns columns_{csv_, is_export_};
  CsvReader::Column image_column_ = columns_.claimColumn("image");
  CsvReader::Column subject_column_ = columns_.claimColumn("subject");
  CsvReader::Column index_column_ = columns_.claimColumn("index");
  CsvReader::Column x_column_ = columns_.claimColumn("x_px");
  CsvReader::Column y_column_ = columns_.claimColumn("y_px");
  CsvReader::Column duration_column_ = columns_.claimColumn("duration_ms");
  CsvReader::Column onset_column_ = columns_.claimColumn("onset_ms");
  CsvReader::Column pupil_column_ = columns_.claimColumn("pupil_px");
  CsvReader::Column after_loss_column_ = columns_.claimColumn("after_loss");
  CsvReader::Column cut_off_column_ = columns_.claimColumn("cut_off");
  CsvReader::Column simulated_column_ = columns_.claimColumn("simulated");
  CsvReader::Column viewing_column_ = columns_.claimColumn("viewing");
  CsvReader::Column order_column_ = columns_.claimExportColumn("order");
  CsvReader::Column sitting_column_ = columns_.claimExportColumn("sitting");
  CsvReader::Column trial_column_ = columns_.claimExportColumn("trial");
  CsvReader::Column excluded_column_ = columns_.claimExportColumn("excluded");
  CsvReader::Column scale_column_ = columns_.claimExportColumn("px_per_degree");
  CsvReader::Column pupil_unit_column_ = columns_.claimExportColumn("pupil_unit");
  std::vector<DatasetColumns::VariableColumn> variable_columns_ = columns_.listVariableColumns();
  std::vector<bool> varies_in_viewing_ = std::vector<bool>(variable_columns_.size());
  std::map<std::string, SubjectRows> subjects_;
  std::map<std::string, std::string> ids_by_folded_id_;
  std::map<std::string, const DatasetImage*> viewed_images_;
};

}  // namespace

std::map<std::string, const DatasetImage*> readDatasetFixations(const Path& path, bool is_export, DatasetImages& images,
                                                                Dataset& dataset) {
  return FixationTableReader(path, is_export, images).readInto(dataset);
}

}  // namespace gazewright::inline core
