#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/io/readers/table_columns.h"
#include "core/io/readers/vendor_table.h"

namespace gazewright::inline core {

// Reads the AOI hits of a Tobii export, which has no AOI outlines. Each entry and exit becomes a message, "AOI_ENTER
// NAME" or "AOI_EXIT NAME", and each AOI's total in a trial becomes the variable NAME_hit_ms.
class AoiHitReader {
 public:
  // The arguments must outlive this object.
  AoiHitReader(const VendorTable& table, TableColumns& columns, RecordingBuilder& builder);

  // Call this for each sample row, after TableColumns::selectTrial.
  void readRow(double time_ms);
  void finish();

 private:
  struct HitColumn {
    std::size_t index = 0;
    std::string aoi_name;
  };

  [[nodiscard]] std::vector<std::string> readHits();
  void storeTotals();

  const VendorTable* table_;
  const TableColumns* columns_;
  RecordingBuilder* builder_;
  std::vector<HitColumn> hit_columns_;
  CsvReader::Column names_column_;  // Tobii Studio 2 lists the names of the AOIs that are hit.
  std::optional<TableColumns::TrialIndex> trial_;
  std::vector<std::string> hits_;  // Of the previous row.
  std::map<std::string, double> totals_ms_;
  double previous_time_ms_ = 0;
  double interval_ms_ = 0;
};

}  // namespace gazewright::inline core
