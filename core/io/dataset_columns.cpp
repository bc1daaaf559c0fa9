#include "core/io/dataset_columns.h"

#include <set>

#include "core/base/csv_writer.h"
#include "core/base/text.h"
#include "core/io/dataset.h"

namespace gazewright::inline core {

CsvReader::Column DatasetColumns::claimColumn(std::string_view name) {
  const CsvReader::Column column = csv_->findColumn(name);
  if (column) is_builtin_[*column] = true;
  return column;
}

std::vector<DatasetColumns::VariableColumn> DatasetColumns::listVariableColumns() const {
  std::vector<VariableColumn> columns;
  std::set<std::string> names;
  for (std::size_t index = 0; index < is_builtin_.size(); ++index) {
    std::string_view name = unescapeFormula(csv_->getHeader()[index]);
    if (is_export_ && name.starts_with(kDatasetVariablePrefix)) name.remove_prefix(kDatasetVariablePrefix.size());
    if (is_builtin_[index] || name.empty()) continue;
    const auto reserve_name = [&](const std::string& candidate) { return names.insert(candidate).second; };
    columns.push_back({findUnusedName(std::string(name), "_", reserve_name), index});
  }
  return columns;
}

}  // namespace gazewright::inline core
