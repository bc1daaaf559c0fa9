#include "analysis/models/common/model_id.h"

#include "analysis/models/common/conspicuity/map_names.h"
#include "core/base/enum_names.h"

namespace gazewright::analysis {

ModelId::ModelId(BuiltinModel model, std::size_t map_index) : builtin_(model), map_index_(map_index) {
  constexpr EnumNames<BuiltinModel, 5> kNames{{"learned", "combination", "com", "centre", "random"}};
  name_ = model == BuiltinModel::Ipa ? kMapNames.at(map_index).model : kNames[model];
}

ModelId ModelId::fromPath(const Path& path) {
  ModelId id;
  id.path_ = path.lexically_normal();
  if (const Path name = id.path_.filename(); name.empty() || name == "." || name == "..")
    id.path_ = (std::filesystem::absolute(path) / "").lexically_normal().parent_path();
  id.name_ = std::filesystem::is_directory(path) ? id.path_.filename() : path.stem();
  if (findBuiltin(id.name_) || toLowerCase(id.name_) == kAllModelsKeyword) id.name_.insert(0, "external:");
  return id;
}

std::optional<ModelId> ModelId::findBuiltin(std::string_view name) {
  const auto found = std::ranges::find(listBuiltins(), toLowerCase(name), &ModelId::name_);
  return found == listBuiltins().end() ? std::nullopt : std::optional(*found);
}

const std::vector<ModelId>& ModelId::listBuiltins() {
  static const std::vector<ModelId> ids = [] {
    std::vector<ModelId> builtins{BuiltinModel::Learned, BuiltinModel::Combination, BuiltinModel::Com,
                                  BuiltinModel::Centre, BuiltinModel::Random};
    for (int map_index = 0; map_index < kMapCount; ++map_index) builtins.emplace_back(BuiltinModel::Ipa, map_index);
    return builtins;
  }();
  return ids;
}

}  // namespace gazewright::analysis
