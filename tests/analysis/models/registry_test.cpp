#include "analysis/models/registry.h"

#include <gtest/gtest.h>

namespace gazewright::analysis {
namespace {

TEST(ModelRegistry, BuiltinNameRoundTripsThroughModel) {
  EXPECT_EQ(listModels({}).size(), 5 + 16);
  for (const ModelId& id : listModels({})) EXPECT_EQ(makeModel(parseModelId(id.getName(), {}), {})->getId(), id);
  EXPECT_EQ(parseModelId("IPA:10", {}).getMapIndex(), 9);
}

}  // namespace
}  // namespace gazewright::analysis
