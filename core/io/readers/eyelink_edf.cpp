// Detects and rejects binary EyeLink EDF files, which require SR Research's proprietary library.

#include <fstream>

#include "core/io/readers/recording_builder.h"

namespace gazewright::inline core {
namespace {

bool isEyelinkEdf(const Path& path) {
  constexpr std::string_view kSignature = "SR_RESEARCH_";
  std::string prefix(kSignature.size(), '\0');
  std::ifstream(path, std::ios::binary).read(prefix.data(), std::ssize(prefix));
  return prefix == kSignature;
}

void rejectEyelinkEdf(const Path& /*path*/, RecordingBuilder& builder) {
  builder.rejectFile(
      "binary EyeLink EDF is not supported; convert it with `edf2asc FILE.edf`, from SR Research's EyeLink Developers "
      "Kit, and import the ASC file");
}

}  // namespace

extern constexpr RecordingFormat kEyelinkEdf{"eyelink-edf", isEyelinkEdf, rejectEyelinkEdf};

}  // namespace gazewright::inline core
