#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tests/benchmarks/window/timing_driver.h"

namespace gazewright {

inline constexpr const char* kMissingDataMessage = "needs the recordings in ../shared/data";

struct WindowAction {
  std::string name;
  QString page;  // Opened before timing starts.
  std::function<void(TimingDriver&)> perform;
};

// Read-only actions: each page, with all of its controls and exports.
[[nodiscard]] std::vector<WindowAction> makeViewActions();
// Actions that modify the study. Each is either undone or has little effect.
[[nodiscard]] std::vector<WindowAction> makeEditActions(std::string_view study);
// The actions of the header bar and the Study menu.
[[nodiscard]] std::vector<WindowAction> makeStudyActions(std::string_view study);
// The actions of the Design page, on a study of 2000 trials.
[[nodiscard]] std::vector<WindowAction> makeDesignActions();
// Actions that require no open study.
[[nodiscard]] std::vector<WindowAction> makeStartActions();

}  // namespace gazewright
