#include "tests/devices/lsl_namespace.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <QProcess>
#include <format>
#include <memory>

#include "core/base/error.h"
#include "core/base/file_descriptor.h"
#include "tests/support/files.h"
#include "tracker/sources/lsl/lsl_library.h"

namespace gazewright {
namespace {

constexpr const char* kNamespaceVariable = "GAZEWRIGHT_LOOPBACK_NAMESPACE";
constexpr const char* kLoopbackLslConfiguration = R"([ports]
IPv6 = disable
[multicast]
ResolveScope = machine
MachineAddresses = {127.0.0.1}
ListenAddress = 127.0.0.1
Interfaces = {127.0.0.1}
[lab]
KnownPeers = {127.0.0.1}
[log]
level = -2
)";

void requireOnlyLoopback() {
  ifaddrs* list = nullptr;
  if (getifaddrs(&list) != 0) throw Error("getifaddrs: {}", formatErrno());
  const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> owner(list, freeifaddrs);
  for (const ifaddrs* entry = list; entry; entry = entry->ifa_next) {
    if ((entry->ifa_flags & IFF_UP) != 0 && (entry->ifa_flags & IFF_LOOPBACK) == 0)
      throw Error("the interface {} is up, expected only loopback", entry->ifa_name);
  }
}

}  // namespace

bool prepareLoopbackNamespace() {
  if (!qEnvironmentVariableIsSet(kNamespaceVariable)) return false;
  requireOnlyLoopback();
  const FileDescriptor control_socket(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq request{{"lo"}};
  request.ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING;
  if (ioctl(control_socket.get(), SIOCSIFFLAGS, &request) != 0)
    throw Error("cannot enable loopback: {}", formatErrno());
  static const TemporaryDirectory directory;
  qputenv("LSLAPICFG", directory.writeFile("lsl_api.cfg", kLoopbackLslConfiguration).c_str());
  return true;
}

std::optional<ProgramResult> runSelfInLoopbackNamespace(const std::vector<std::string>& arguments) {
  const QStringList namespace_options{"--map-root-user", "--net"};
  if (QProcess::execute("unshare", namespace_options + QStringList{"true"}) != 0) return std::nullopt;
  QStringList command_line = namespace_options + QStringList{"env", QString(kNamespaceVariable) + "=1",
                                                             std::filesystem::read_symlink("/proc/self/exe").c_str()};
  for (const std::string& argument : arguments) command_line.push_back(QString::fromStdString(argument));
  QProcess process;
  process.start("unshare", command_line);
  process.waitForFinished(-1);
  return ProgramResult{process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
                       process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
}

bool isLslAvailable() {
  try {
    return tracker::getLslLibrary().resolve_all != nullptr;
  } catch (const Error&) {
    if (!qEnvironmentVariableIsEmpty("PYLSL_LIB")) throw;
    return false;
  }
}

void rerunTestInLoopbackNamespace() {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const auto result = runSelfInLoopbackNamespace(
      {std::format("--gtest_filter={}.{}", test.test_suite_name(), test.name()), "--gtest_color=no"});
  if (!result) GTEST_SKIP() << "needs a network namespace (unshare -rn)";
  ASSERT_EQ(result->exit_code, 0) << result->out << result->err;
  if (result->out.contains("[  SKIPPED ]")) GTEST_SKIP() << "needs liblsl; PYLSL_LIB can name its file";
  EXPECT_TRUE(result->out.contains("[  PASSED  ] 1 test")) << result->out;
}

}  // namespace gazewright
