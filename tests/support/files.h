#pragma once

#include <QTemporaryDir>
#include <string>
#include <string_view>

#include "core/base/files.h"

namespace gazewright {

// A directory that is removed on destruction.
class TemporaryDirectory {
 public:
  [[nodiscard]] Path getPath() const { return directory_.path().toStdString(); }
  [[nodiscard]] Path operator/(const Path& name) const { return getPath() / name; }
  // Returns the path of the new file.
  Path writeFile(const Path& name, std::string_view bytes) const;

 private:
  QTemporaryDir directory_;
};

// Returns the path of `name` in the shared recordings, which are not part of the repository.
[[nodiscard]] Path getSharedDataPath(const Path& name);

}  // namespace gazewright

#define SKIP_WITHOUT_SHARED_DATA()                                  \
  if (!std::filesystem::exists(gazewright::getSharedDataPath("."))) \
  GTEST_SKIP() << "needs the recordings in ../shared/data"

// Expects `statement` to throw an exception whose message contains `text`.
#define EXPECT_ERROR(statement, text) \
  EXPECT_THAT([&] { (void)(statement); }, testing::ThrowsMessage<std::exception>(testing::HasSubstr(text)))
