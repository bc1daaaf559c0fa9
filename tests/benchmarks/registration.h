#pragma once

// These read other units' constants, so they must run after static initialisation.
namespace gazewright {

void registerCommandBenchmarks();
void registerWindowBenchmarks();

}  // namespace gazewright
