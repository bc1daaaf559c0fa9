#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/base/files.h"

namespace gazewright::analysis {

// In the order in which models are listed. `Ipa` stands for one model per conspicuity map.
enum class BuiltinModel { Learned, Combination, Com, Centre, Random, Ipa };

// Selects all models in a command-line model list.
inline constexpr std::string_view kAllModelsKeyword = "all";

// Identifies a built-in model, or an external one: a map directory, a scanpath table or an ONNX file.
class ModelId {
 public:
  // `map_index` is the zero-based conspicuity map of BuiltinModel::Ipa.
  ModelId(BuiltinModel model, std::size_t map_index = 0);
  // An external model is named after its file, with the prefix "external:" if that name is reserved.
  [[nodiscard]] static ModelId fromPath(const Path& path);
  // Returns the built-in model called `name`, ignoring case.
  [[nodiscard]] static std::optional<ModelId> findBuiltin(std::string_view name);
  [[nodiscard]] static const std::vector<ModelId>& listBuiltins();

  // Returns the name in tables and on the command line.
  [[nodiscard]] const std::string& getName() const { return name_; }
  // Returns nullopt for an external model.
  [[nodiscard]] std::optional<BuiltinModel> getBuiltin() const { return builtin_; }
  [[nodiscard]] std::size_t getMapIndex() const { return map_index_; }
  // Empty for a built-in model. Otherwise its last component is a file name.
  [[nodiscard]] const Path& getPath() const { return path_; }
  // Returns whether the model ignores the image's content.
  [[nodiscard]] bool isBaseline() const { return builtin_ == BuiltinModel::Centre || builtin_ == BuiltinModel::Random; }

  // Ignores the path, because an analysis cannot hold two models of the same name.
  friend bool operator==(const ModelId& a, const ModelId& b) { return a.name_ == b.name_; }

 private:
  ModelId() = default;

  std::optional<BuiltinModel> builtin_;
  std::size_t map_index_ = 0;
  Path path_;
  std::string name_;
};

inline constexpr std::array kBaselines{BuiltinModel::Centre, BuiltinModel::Random};

}  // namespace gazewright::analysis
