#include "tracker/markers/marker_dispatcher.h"

#include <gmock/gmock.h>
#include <termios.h>

#include "tests/devices/lsl_namespace.h"
#include "tests/devices/simulated_tracker.h"
#include "tests/devices/simulated_trigger_box.h"
#include "tests/tracker/sources/source_reader.h"
#include "tracker/sources/lsl/lsl_library.h"

namespace gazewright::tracker {
namespace {

using namespace std::string_literals;
using DeliveryStatus = MarkerDelivery::Status;

void expectReceivedBytes(const SimulatedTriggerBox& box, const std::string& expected) {
  waitUntil([&] { return box.getReceivedBytes().size() >= expected.size(); });
  EXPECT_EQ(box.getReceivedBytes(), expected);
}

TEST(TriggerBox, EachProfileSendsItsProtocol) {
  struct Case {
    std::string kind;
    std::string xid_reply;
    std::string bytes;
    unsigned speed = B115200;
  };
  for (const Case& profile :
       {Case{"serial", "", "\0\x0a\0\xff\0"s}, Case{"triggerbox", "", "\0\x0a\0\xff\0"s},
        Case{"triggerbox-plus", "", "\0\x0a\0\xff\0"s, B2000000}, Case{"biosemi", "", "\x0a\xff"},
        Case{"cedrus", "_xid0", "_c1mp\x0a\0\0\0mzmh\x0a\0mh\xff\0"s},
        Case{"cedrus", "_xid3", "_c1c10mp\x0a\0\0\0mzmh\x0a\0mh\xff\0"s}, Case{"bitsi", "", "\0\x01\x0a\x0a\xff"s}}) {
    SCOPED_TRACE(profile.kind);
    SimulatedTriggerBox box(profile.xid_reply);
    box.sendBytes("BITSI mode, Ready!\r\n");
    {
      MarkerDispatcher dispatcher(parseMarkerOutputs(profile.kind + ':' + box.getPort()));
      for (const int code : {10, 255}) EXPECT_EQ(dispatcher.sendMarker({0, code}).at(0).status, DeliveryStatus::Sent);
    }
    expectReceivedBytes(box, profile.bytes);
    EXPECT_EQ(box.getSpeed(), profile.speed);
  }
}

TEST(TriggerBox, ResetsLinesWhileOpen) {
  const SimulatedTriggerBox box;
  MarkerDispatcher dispatcher(parseMarkerOutputs("serial:" + box.getPort() + "@9600"));
  dispatcher.sendMarker({0, 7});
  expectReceivedBytes(box, "\0\x07\0"s);
  EXPECT_EQ(box.getSpeed(), B9600);
}

TEST(TriggerBox, ReportsUnusablePorts) {
  const SimulatedTriggerBox box;
  const TemporaryDirectory directory;
  const auto open_outputs = [](const std::string& text) {
    const MarkerDispatcher dispatcher(parseMarkerOutputs(text));
  };
  EXPECT_ERROR(open_outputs("serial:" + (directory / "absent").string()), "plug the trigger box in");
  EXPECT_ERROR(open_outputs("serial:" + directory.writeFile("notes", "text").string()), "not a serial port");
  EXPECT_EQ(readBytes(directory / "notes"), "text");
  EXPECT_ERROR(open_outputs("serial:" + box.getPort() + "@1234"), "the baud rate is 1234");
  EXPECT_ERROR(open_outputs("serial:" + box.getPort() + "@"), "DEVICE@BAUD");
  EXPECT_ERROR(open_outputs("serial:" + box.getPort() + ",biosemi:" + box.getPort()), "already in use");
  EXPECT_ERROR(open_outputs("cedrus:" + box.getPort()), "no Cedrus device answered");
}

TEST(MarkerDispatcher, ReopensUnpluggedBox) {
  SimulatedTriggerBox box;
  MarkerDispatcher dispatcher(parseMarkerOutputs("biosemi:" + box.getPort()));
  box.unplug();
  ASSERT_TRUE(waitUntil([&] { return dispatcher.getFault().has_value(); }));
  EXPECT_EQ(dispatcher.sendMarker({0, 1}).at(0).status, DeliveryStatus::Disconnected);
  box.plugIn();
  ASSERT_TRUE(waitUntil([&] { return !dispatcher.getFault(); }));
  dispatcher.sendMarker({0, 2});
  expectReceivedBytes(box, "\x02");
}

TEST(MarkerDispatcher, AnnotationHasEventTimeOnPupilClock) {
  const SimulatedTracker simulated({.kind = SourceKind::PupilCore, .clock_offset_ms = 9e8});
  const double time_ms = getMonotonicMs() - 500;
  MarkerDispatcher(resolveMarkerOutputs("pupil-core", parseGazeSource(simulated.getSourceSpec())))
      .sendMarker({time_ms, 3, "onset/é"});
  ASSERT_TRUE(waitUntil([&] { return !simulated.getAnnotations().empty(); }));
  EXPECT_THAT(simulated.getAnnotations(),
              testing::ElementsAre(testing::FieldsAre("onset/é", testing::DoubleNear(time_ms, 3))));
}

TEST(MarkerDispatcher, LslMarkerHasEventTime) {
  CONTINUE_IN_LSL_NAMESPACE();
  MarkerDispatcher dispatcher(parseMarkerOutputs("lsl"));
  EXPECT_EQ(dispatcher.sendMarker({1, 1, "early"}).at(0).status, DeliveryStatus::NoReceiver);
  const LslLibrary& lsl = getLslLibrary();
  LslLibrary::StreamInfo* info = nullptr;
  ASSERT_TRUE(waitUntil([&] { return lsl.resolve_all(&info, 1, 1) == 1; }));
  EXPECT_STREQ(lsl.get_name(info), "Gazewright markers");
  const std::shared_ptr<LslLibrary::Inlet> inlet(lsl.create_inlet(info, 10, 0, 0), lsl.destroy_inlet);
  lsl.destroy_streaminfo(info);
  std::int32_t error_code = 0;
  lsl.open_stream(inlet.get(), 20, &error_code);
  ASSERT_TRUE(waitUntil([&] { return dispatcher.hasReceivers(); }));
  // liblsl converts the text to a number for this inlet.
  EXPECT_EQ(dispatcher.sendMarker({12'345, 1, "42"}).at(0).status, DeliveryStatus::Sent);
  double value = 0;
  EXPECT_DOUBLE_EQ(lsl.pull_sample_d(inlet.get(), &value, 1, 20, &error_code), 12.345);
  EXPECT_EQ(value, 42);
}

TEST(ParseMarkerOutputs, ValidatesEachElement) {
  EXPECT_THAT(parseMarkerOutputs("lsl, pupil-core:localhost:1"),
              testing::ElementsAre(MarkerOutputSpec{MarkerOutputKind::Lsl},
                                   MarkerOutputSpec{MarkerOutputKind::PupilCore, "localhost:1"}));
  EXPECT_TRUE(parseMarkerOutputs("none").empty());
  EXPECT_ERROR(parseMarkerOutputs("parallel"), "triggerbox-plus");
  EXPECT_ERROR(parseMarkerOutputs("bitsi"), "needs a serial port");
  EXPECT_ERROR(parseMarkerOutputs("lsl,lsl"), "listed twice");
}

TEST(DeviceOverrides, DryRunIgnoresSavedOutputs) {
  const DeviceSettings saved{.markers = "lsl", .gaze_outlet = "gaze"};
  EXPECT_EQ(DeviceOverrides().applyTo(saved, true), saved);
  EXPECT_FALSE(DeviceOverrides().applyTo(saved, false).hasOutputs());
  EXPECT_TRUE(DeviceOverrides{.markers = "lsl"}.applyTo({}, false).hasOutputs());
  EXPECT_FALSE((DeviceOverrides{.markers = "none", .gaze_outlet = "none"}.applyTo(saved, true).hasOutputs()));
}

TEST(MarkersCommand, SendsCodesAndPrintsDeliveries) {
  const SimulatedTriggerBox box;
  const CsvRows rows =
      runAndParseTable({"markers", "serial:" + box.getPort(), "--codes", "5,200", "--interval-ms", "20"});
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[1].at("code"), "200");
  EXPECT_EQ(rows[1].at("status"), "sent");
  expectReceivedBytes(box, "\0\x05\0\xc8\0"s);
  EXPECT_THAT(runProgram({"markers", "serial:" + box.getPort(), "--codes", "256"}).err,
              testing::HasSubstr("from 1 to 255"));
}

}  // namespace
}  // namespace gazewright::tracker
