#pragma once

#include "core/io/gaze_sample_csv.h"
#include "core/io/readers/recording_builder.h"

namespace gazewright::inline core {

// A column name normalized to lowercase letters and digits, with the bracketed text as its unit: "Gaze point X [DACS
// px]" has stem "gazepointx" and unit "dacspx". The micro sign becomes "u".
struct ColumnName {
  explicit ColumnName(std::string_view raw_name);

  std::string stem;
  std::string unit;
};

// A table exported by eye tracker software. Columns are looked up by ColumnName::stem.
class VendorTable : public CsvReader {
 public:
  using Names = std::initializer_list<std::string_view>;

  // Takes as the header the first line that contains a stem from each list in `required_stems`.
  VendorTable(const Path& path, std::initializer_list<Names> required_stems, Progress progress = {});

  [[nodiscard]] bool hasHeader() const { return !getHeader().empty(); }
  // Returns the column of the first of `stems` that exists. If `units` is not empty, its unit must be one of them.
  [[nodiscard]] Column findColumnByStem(Names stems, Names units = {}) const;
  // Returns the findColumnByStem of each element of `stem_lists`.
  template <std::size_t Count>
  [[nodiscard]] auto findColumnsByStem(const Names (&stem_lists)[Count]) const {  // NOLINT(*-avoid-c-arrays)
    std::array<Column, Count> columns;
    std::ranges::transform(stem_lists, columns.begin(), [&](Names stems) { return findColumnByStem(stems); });
    return columns;
  }
  [[nodiscard]] const std::string& getUnit(Column column) const { return names_.at(column.value()).unit; }
  // Returns whether the cell is `lowercase_text` in any letter case.
  [[nodiscard]] bool hasText(Column column, std::string_view lowercase_text) const;

  // Returns the value of the first preamble line "Key: value" whose key has `stem`, or an empty string.
  [[nodiscard]] std::string_view getPreambleValue(std::string_view stem) const;

 private:
  std::vector<ColumnName> names_;
};

// Returns Eye::Left for L or left, Eye::Right for R or right, in any letter case, and otherwise Eye::Mean.
[[nodiscard]] Eye parseEyeLabel(std::string_view text);

// Returns the first two numbers in `text`, such as "1280 x 1024", with nullopt for a missing one.
[[nodiscard]] std::array<std::optional<double>, 2> parseNumberPair(std::string_view text);

// Sets the position and size of the image of `trial`, a result of selectTrial(), from `box_columns`: left, top, width
// and height.
void readImagePlacement(RecordedTrial* trial, const CsvReader& table,
                        const std::array<CsvReader::Column, 4>& box_columns);

inline constexpr std::string_view kSceneCameraRejectionReason =
    "gaze is in the coordinates of a head-mounted scene camera, expected screen coordinates; map it to the screen "
    "with the vendor's software, and import that table";

}  // namespace gazewright::inline core
