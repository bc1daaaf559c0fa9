#include <gtest/gtest.h>

#include "tests/app/support/isolated_desktop.h"
#include "tests/support/files.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();
  const gazewright::TemporaryDirectory home_directory;
  const gazewright::app::IsolatedDesktop desktop(home_directory.getPath());
  return RUN_ALL_TESTS();
}
