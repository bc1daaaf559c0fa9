#include "tracker/sources/lsl/lsl_library.h"

#include <dlfcn.h>

#include <QtGlobal>
#include <filesystem>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/module_loader.h"

namespace gazewright::tracker {
namespace {

constexpr const char* kLslInstallHint =
    "Install it with `micromamba create --prefix ~/liblsl --channel conda-forge liblsl`, or from "
    "github.com/sccn/liblsl/releases; the environment variable PYLSL_LIB can name its file";

std::string findLslLibraryFile() {
  if (const std::string file = qgetenv("PYLSL_LIB").toStdString(); !file.empty()) {
    if (dlopen(file.c_str(), RTLD_LAZY)) return file;
    throw Error("liblsl cannot be loaded from PYLSL_LIB: {}. {}", dlerror(), kLslInstallHint);
  }
  std::vector<std::string> files{"liblsl.so.2", "liblsl.so", "/usr/local/lib/liblsl.so"};
  if (const std::string prefix = qgetenv("CONDA_PREFIX").toStdString(); !prefix.empty())
    files.push_back(prefix + "/lib/liblsl.so");
  if (const std::string home = qgetenv("HOME").toStdString(); !home.empty())
    files.push_back(home + "/liblsl/lib/liblsl.so");
  std::string cause = "it is not installed";
  for (const std::string& file : files) {
    if (dlopen(file.c_str(), RTLD_LAZY)) return file;
    const std::string message = dlerror();
    if (std::error_code error; file.starts_with('/') && std::filesystem::exists(file, error)) cause = message;
  }
  throw Error("Lab Streaming Layer needs the library liblsl, but {}. {}", cause, kLslInstallHint);
}

LslLibrary loadLslLibrary() {
  const std::string file = findLslLibraryFile();
  const auto load_function = [&]<typename Function>(Function*& function, const char* symbol) {
    function = loadModuleFunction<Function>(file.c_str(), symbol, "liblsl");
  };
  LslLibrary library{};
  load_function(library.resolve_all, "lsl_resolve_all");
  load_function(library.create_streaminfo, "lsl_create_streaminfo");
  load_function(library.destroy_streaminfo, "lsl_destroy_streaminfo");
  load_function(library.get_name, "lsl_get_name");
  load_function(library.get_hostname, "lsl_get_hostname");
  load_function(library.get_xml, "lsl_get_xml");
  load_function(library.destroy_string, "lsl_destroy_string");
  load_function(library.get_desc, "lsl_get_desc");
  load_function(library.append_child, "lsl_append_child");
  load_function(library.append_child_value, "lsl_append_child_value");
  load_function(library.create_inlet, "lsl_create_inlet");
  load_function(library.destroy_inlet, "lsl_destroy_inlet");
  load_function(library.get_fullinfo, "lsl_get_fullinfo");
  load_function(library.open_stream, "lsl_open_stream");
  load_function(library.time_correction, "lsl_time_correction");
  load_function(library.pull_sample_d, "lsl_pull_sample_d");
  load_function(library.create_outlet, "lsl_create_outlet");
  load_function(library.destroy_outlet, "lsl_destroy_outlet");
  load_function(library.push_sample_dt, "lsl_push_sample_dt");
  load_function(library.push_sample_strt, "lsl_push_sample_strt");
  load_function(library.have_consumers, "lsl_have_consumers");
  return library;
}

}  // namespace

const LslLibrary& getLslLibrary() {
  static const LslLibrary library = loadLslLibrary();
  return library;
}

}  // namespace gazewright::tracker
