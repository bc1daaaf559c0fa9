#include <gmock/gmock.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <format>

#include "core/base/error.h"
#include "core/base/file_descriptor.h"
#include "core/base/random.h"
#include "tests/support/files.h"
#include "tests/tracker/sources/source_reader.h"
#include "tracker/sources/open_gaze_parser.h"
#include "tracker/sources/open_gaze_source.h"

namespace gazewright::tracker {
namespace {

constexpr Size kScreenPx{1000, 500};

class LoopbackServer {
 public:
  LoopbackServer() : listener_(socket(AF_INET, SOCK_STREAM, 0)) {
    socklen_t size = sizeof address_;
    EXPECT_EQ(bind(listener_.get(), reinterpret_cast<sockaddr*>(&address_), size), 0);
    getsockname(listener_.get(), reinterpret_cast<sockaddr*>(&address_), &size);
  }

  [[nodiscard]] int getPort() const { return ntohs(address_.sin_port); }
  void startListening() { ::listen(listener_.get(), 4); }

  // Accepts the next client and returns its requests.
  std::string acceptClient() {
    pollfd poll_request{.fd = listener_.get(), .events = POLLIN};
    if (poll(&poll_request, 1, 20'000) != 1) throw Error("timed out after 20000 ms waiting for a client");
    client_ = FileDescriptor(::accept(listener_.get(), nullptr, nullptr));
    const int enabled = 1;
    setsockopt(client_.get(), IPPROTO_TCP, TCP_NODELAY, &enabled, sizeof enabled);
    std::string requests(4096, '\0');
    requests.resize(std::max<ssize_t>(0, recv(client_.get(), requests.data(), requests.size(), 0)));
    return requests;
  }

  void sendBytes(std::string_view bytes) { ::send(client_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL); }

  void sendInChunks(std::string_view bytes, std::size_t max_chunk_bytes) {
    for (Random random(1); !bytes.empty();) {
      const std::string_view chunk =
          bytes.substr(0, static_cast<std::size_t>(random.sampleUniform(1, max_chunk_bytes + 1)));
      sendBytes(chunk);
      bytes.remove_prefix(chunk.size());
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  }

  void closeClient() { client_ = FileDescriptor(); }

 private:
  sockaddr_in address_{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  FileDescriptor listener_;
  FileDescriptor client_;
};

std::string formatRecord(int sequence_number, double time_s, double x = 0.25, int valid = 1) {
  return std::format(R"(<REC CNT="{}" TIME="{:.5f}" FPOGX="0.9" BPOGX="{}" BPOGY="0.5" BPOGV="{}" LPD="14" LPV="1" )"
                     "RPD=\"99\" RPV=\"0\" />\r\n",
                     sequence_number, time_s, formatValue(x), valid);
}

struct OpenGazeSourceTest : testing::Test {
  LoopbackServer server;
  SourceReader reader;
  std::string requests;

  void SetUp() override {
    server.startListening();
    reader.source = connectToOpenGazeServer({"127.0.0.1", server.getPort()}, kScreenPx, false);
    requests = server.acceptClient();
  }

  bool waitForSampleCount(std::size_t count) {
    return reader.waitForStatus([&](const SourceStatus&) { return reader.samples.size() >= count; });
  }
};

TEST_F(OpenGazeSourceTest, ParsesStreamSplitAtArbitraryOffsets) {
  EXPECT_EQ(reader.source->getSetupRequirement(), GazeSource::SetupRequirement::Validation);
  EXPECT_THAT(requests, testing::HasSubstr("ENABLE_SEND_POG_BEST"));
  EXPECT_THAT(requests, testing::EndsWith("<SET ID=\"ENABLE_SEND_DATA\" STATE=\"1\" />\r\n"));
  server.sendInChunks("<ACK ID=\"ENABLE_SEND_DATA\" STATE=\"1\" />\r\n" + formatRecord(1, 5.00) +
                          formatRecord(2, 5.01, 0.25, 0) + formatRecord(5, 5.04, 0.75) + formatRecord(5, 5.04, 0.75) +
                          "<REC CNT=\"6\" TI\r\n" + formatRecord(7, 5.06),
                      7);
  ASSERT_TRUE(waitForSampleCount(7));
  std::vector<std::optional<Point>> positions_px(7);
  std::transform(reader.samples.begin(), reader.samples.begin() + 7, positions_px.begin(),
                 [](const SourceSample& sample) { return sample.gaze[Eye::Mean].position; });
  const std::optional<Point> lost;
  EXPECT_THAT(positions_px, testing::ElementsAre(Point{249.5, 249.5}, lost, lost, lost, Point{749.5, 249.5}, lost,
                                                 Point{249.5, 249.5}));
  EXPECT_EQ(reader.samples[0].gaze[Eye::Mean].pupil_size, 14);
  EXPECT_FALSE(reader.samples[2].eye);
  EXPECT_EQ(reader.source->getStatus().dropped_count, 3);  // A blink does not count as dropped.
  EXPECT_TRUE(reader.hasIncreasingTimestamps());
}

TEST_F(OpenGazeSourceTest, DeliversEachEye) {
  EXPECT_THAT(requests, testing::HasSubstr("ENABLE_SEND_POG_RIGHT"));
  server.sendBytes(R"(<REC CNT="1" TIME="1" BPOGX="0.3" BPOGY="0.5" BPOGV="1" LPOGX="0.25" LPOGY="0.5" LPOGV="1" )"
                   R"(RPOGX="0.75" RPOGY="0.5" RPOGV="0" LPD="14" LPV="1" RPD="16" RPV="0" />)"
                   "\r\n");
  ASSERT_TRUE(waitForSampleCount(1));
  const TrackerSample sample = reader.samples[0].gaze;
  EXPECT_EQ(sample[Eye::Mean], (EyeSample{Point{299.5, 249.5}, 14}));
  EXPECT_EQ(sample[Eye::Left], (EyeSample{Point{249.5, 249.5}, 14}));
  EXPECT_EQ(sample[Eye::Right], EyeSample());
}

TEST_F(OpenGazeSourceTest, ParsesRecordedServerStream) {
  SKIP_WITHOUT_SHARED_DATA();
  server.sendInChunks(readBytes(getSharedDataPath("formats/gazepoint/opengaze_server_stream.txt")), 997);
  // The file has the sequence numbers 43333 to 43644, all valid.
  ASSERT_TRUE(waitForSampleCount(312));
  EXPECT_EQ(
      std::ranges::count_if(reader.samples, [](auto& sample) { return sample.gaze[Eye::Mean].position.has_value(); }),
      312);
  EXPECT_NEAR(reader.samples[0].gaze[Eye::Mean].position->x, 582.49 - 0.5, 1e-9);
  EXPECT_NEAR(reader.samples[0].gaze[Eye::Mean].position->y, 212.44 - 0.5, 1e-9);
  EXPECT_NEAR(reader.samples[0].gaze[Eye::Mean].pupil_size.value(), (15.62251 + 18.38220) / 2, 1e-9);
  EXPECT_TRUE(reader.hasIncreasingTimestamps());
}

TEST_F(OpenGazeSourceTest, PreservesSampleIntervalsOnLocalClock) {
  const double before_ms = getMonotonicMs();
  server.sendBytes(formatRecord(1, 900.00) + formatRecord(2, 900.02) + formatRecord(3, 900.05));
  ASSERT_TRUE(waitForSampleCount(3));
  const double last_ms = reader.samples[2].gaze.time_ms;
  EXPECT_GE(last_ms, before_ms);
  EXPECT_LE(last_ms, getMonotonicMs());
  EXPECT_NEAR(last_ms - reader.samples[0].gaze.time_ms, 50, 1e-3);
  EXPECT_NEAR(last_ms - reader.samples[1].gaze.time_ms, 30, 1e-3);
}

TEST_F(OpenGazeSourceTest, BackwardTimestampGivesGapAndAlarm) {
  server.sendBytes(formatRecord(1, 900) + formatRecord(2, 3) + formatRecord(3, 3.01));
  ASSERT_TRUE(reader.waitForAlarm("backward"));
  ASSERT_TRUE(waitForSampleCount(3));
  EXPECT_FALSE(reader.samples[1].gaze[Eye::Mean].position);
  EXPECT_TRUE(reader.samples[2].gaze[Eye::Mean].position);
  EXPECT_TRUE(reader.hasIncreasingTimestamps());
}

TEST_F(OpenGazeSourceTest, RepeatedRecordCountsAsIdle) {
  EXPECT_TRUE(reader.waitForStatus([&](const SourceStatus& status) {
    server.sendBytes(formatRecord(1, 900));
    return status.dropped_count > 0 && !status.alarm.empty();
  }));
}

TEST_F(OpenGazeSourceTest, ReconnectsToRestartedServer) {
  server.sendBytes(formatRecord(800, 900));
  ASSERT_TRUE(waitForSampleCount(1));
  server.closeClient();
  ASSERT_TRUE(reader.waitForConnectionState(false));
  EXPECT_EQ(server.acceptClient(), requests);
  EXPECT_FALSE(reader.source->getStatus().is_connected);
  server.sendBytes(formatRecord(1, 2, 0.75));
  ASSERT_TRUE(reader.waitForConnectionState(true));
  EXPECT_EQ(reader.samples.back().gaze[Eye::Mean].position, (Point{749.5, 249.5}));
  EXPECT_FALSE(reader.samples[1].gaze[Eye::Mean].position);
  EXPECT_TRUE(reader.hasIncreasingTimestamps());
}

TEST(ConnectToOpenGazeServer, ReportsRefusedConnection) {
  const LoopbackServer non_listening_server;
  EXPECT_ERROR(connectToOpenGazeServer({"127.0.0.1", non_listening_server.getPort()}, kScreenPx, true),
               "Start Gazepoint Control");
}

TEST(ParseNetworkAddress, AcceptsOnlyHostAndPort) {
  EXPECT_EQ(parseNetworkAddress("localhost", 4242).formatAddress(), "localhost:4242");
  EXPECT_EQ(parseNetworkAddress("[::1]:80", 4242).host, "::1");
  EXPECT_EQ(parseNetworkAddress("[::1]:80", 4242).formatAddress(), "[::1]:80");
  for (const char* text : {"", ":80", "localhost:70000", "localhost:0", "localhost:x", "localhost/path", "a b"})
    EXPECT_ERROR(parseNetworkAddress(text, 4242), "with a port from 1 to 65535") << text;
}

TEST(OpenGazeParser, SkipsOverlongLinesAndNonFiniteNumbers) {
  OpenGazeParser parser;
  EXPECT_TRUE(parser.parseRecords(std::string(100'000, 'x')).empty());
  const auto records = parser.parseRecords("\r\n<REC CNT=\"1\" TIME=\"nan\" />\r\n" + formatRecord(2, 1, INFINITY));
  ASSERT_EQ(records.size(), 1);
  EXPECT_EQ(records[0].sequence_number, 2);
  EXPECT_FALSE(records[0].gaze);
}

}  // namespace
}  // namespace gazewright::tracker
