#pragma once

#include <QScreen>
#include <functional>

#include "experiment/runner/run.h"

namespace gazewright::app {

using DisplayProtocol = std::function<void(experiment::Display&, const experiment::RunObserver&)>;

// Calls `run_protocol` with a window on `monitor`, and shows the operator console on another monitor if there is one.
// The protocol runs on its own thread while this one processes events. Rethrows its exceptions.
void runOnMonitor(const SessionHeader& header, QScreen* monitor, const DisplayProtocol& run_protocol);

// Executes `run` through runOnMonitor.
experiment::RunResult runLiveSession(experiment::Run& run, QScreen* monitor);

}  // namespace gazewright::app
