#include "console/address.h"

#include "workspace.h"

namespace subcat::test {
namespace {

using tool::Address;

TEST(Address, ShowsNoSecretButKeepsWhatTellsCamerasApart) {
  for (const auto& [given, shown] :
       {std::pair("rtsp://me:a@b@cam.local:554/live", "rtsp://cam.local:554/live"),
        {"rtsp://me:a/b c@10.0.0.2/live?channel=1&subtype=0", "rtsp://10.0.0.2/live?channel=1&subtype=0"},
        {"https://cam.local/a.m3u8?x=eyJhbGci&Policy=a~b-c&n=123456",
         "https://cam.local/a.m3u8?x=&Policy=&n="},
        {"https://cam.local/a?bareToken&pin=1234#t=abc", "https://cam.local/a?&pin="},
        {"rtsp://cam.local/user=me&password=abc&channel=1", "rtsp://cam.local/user=me&password=&channel=1"},
        {"srt://[::1]:9000?passphrase=abc", "srt://[::1]:9000?passphrase="}}) {
    EXPECT_EQ(Address(given).shown(), shown);
    EXPECT_EQ(tool::without_secrets(std::string(given) + " has failed"), std::string(shown) + " has failed");
  }
}

TEST(Address, TakesAPasswordEncodedOrAsItIs) {
  for (const char* text :
       {"MQTT://me:p@ss:w@broker.local:1884/home", "mqtt://me:p%40ss%3Aw@broker.local:1884/home"}) {
    const Address address(text);
    EXPECT_EQ(address.scheme, "mqtt");
    EXPECT_EQ(address.password, "p@ss:w");
    EXPECT_EQ(address.host(), "broker.local");
    EXPECT_EQ(address.port(), 1884);
    EXPECT_EQ(address.path(), "/home");
  }
  EXPECT_THAT(error_of([] { Address("mqtt://me:12/34@broker").uri(); }), HasSubstr("two ways"));
}

}  // namespace
}  // namespace subcat::test
