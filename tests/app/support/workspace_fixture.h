#pragma once

#include <gtest/gtest.h>

#include "app/gui/workspace.h"
#include "core/storage/study_loader.h"
#include "tests/app/support/gui_driver.h"
#include "tests/support/colour_study.h"
#include "tests/support/files.h"

namespace gazewright::app {

// A standalone Workspace with the colour study loaded.
class WorkspaceTest : public testing::Test {
 protected:
  WorkspaceTest() {
    controller.setStudy(std::make_shared<const Study>(loadStudy(study)));
    window.resize(1340, 680);
    window.show();
  }

  void waitUntilIdle() { app::waitUntilIdle(jobs); }

  TemporaryDirectory temp_directory;
  Path study = writeColourStudy(temp_directory.getPath());
  Jobs jobs;
  StudyController controller{jobs};
  Workspace window{controller, {}};
};

}  // namespace gazewright::app
