#include "tests/support/files.h"

namespace gazewright {

Path TemporaryDirectory::writeFile(const Path& name, std::string_view bytes) const {
  writeAtomically(getPath() / name, bytes);
  return getPath() / name;
}

Path getSharedDataPath(const Path& name) { return Path(SOURCE_DIRECTORY "/../shared/data") / name; }

}  // namespace gazewright
