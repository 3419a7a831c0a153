#include "support/counting/mqtt_client.h"

#include <fmt/core.h>
#include <glib.h>
#include <mosquitto.h>

#include <optional>
#include <utility>

#include "subcat/error.h"
#include "support/console.h"

namespace subcat::tool {
namespace {

using namespace std::chrono_literals;

constexpr int kAtLeastOnce = 1;
constexpr int kKeepAliveSeconds = 10;
constexpr int kLoopMilliseconds = 50;
constexpr int kMostUnacknowledged = 100;
constexpr size_t kMostWaiting = 10'000;

}  // namespace

Broker::Broker(const std::string& url) {
  g_autoptr(GUri) uri = g_uri_parse(url.c_str(), G_URI_FLAGS_HAS_PASSWORD, nullptr);
  const auto text = [](const char* part) { return std::string(part ? part : ""); };
  const std::string scheme = uri ? g_uri_get_scheme(uri) : "";
  if (uri) host = text(g_uri_get_host(uri));
  if ((scheme != "mqtt" && scheme != "mqtts") || host.empty())
    throw Error(
        "--mqtt needs mqtt://HOST or mqtts://HOST; a port, a user and a percent-encoded password may be "
        "added");
  tls = scheme == "mqtts";
  port = g_uri_get_port(uri) > 0 ? g_uri_get_port(uri) : tls ? 8883 : 1883;
  user = text(g_uri_get_user(uri));
  password = text(g_uri_get_password(uri));
  std::string path = g_uri_get_path(uri);
  while (path.ends_with('/')) path.pop_back();
  if (!path.empty()) prefix = path.substr(1);
  if (prefix.find_first_of("+#$") != std::string::npos ||
      mosquitto_validate_utf8(prefix.c_str(), static_cast<int>(prefix.size())) != MOSQ_ERR_SUCCESS)
    throw Error("--mqtt: the path is the topics' prefix, which must be plain text without +, # or $");
}

MqttClient::MqttClient(Broker broker, std::string status_topic)
    : broker_(std::move(broker)),
      status_topic_(std::move(status_topic)),
      client_(nullptr, mosquitto_destroy) {
  [[maybe_unused]] static const int started = mosquitto_lib_init();
  client_.reset(mosquitto_new(nullptr, true, this));
  mosquitto* client = client_.get();
  if (!client) throw std::bad_alloc();
  constexpr std::string_view kOffline = "offline";
  mosquitto_will_set(client, status_topic_.c_str(), kOffline.size(), kOffline.data(), kAtLeastOnce, true);
  if (!broker_.user.empty())
    mosquitto_username_pw_set(client, broker_.user.c_str(), broker_.password.c_str());
  if (broker_.tls && mosquitto_int_option(client, MOSQ_OPT_TLS_USE_OS_CERTS, 1) != MOSQ_ERR_SUCCESS)
    throw Error("--mqtt: libmosquitto has no TLS here");
  mosquitto_connect_callback_set(
      client, [](mosquitto*, void* self, int result) { static_cast<MqttClient*>(self)->on_connect(result); });
  mosquitto_publish_callback_set(
      client, [](mosquitto*, void* self, int) { --static_cast<MqttClient*>(self)->unacknowledged_; });
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

MqttClient::~MqttClient() { set(status_topic_, "offline"); }

void MqttClient::set(const std::string& topic, const std::string& payload) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(states_[topic], payload) != payload) changed_[topic] = payload;
}

void MqttClient::send(std::string topic, std::string payload) {
  const std::lock_guard lock(mutex_);
  messages_.emplace_back(std::move(topic), std::move(payload));
  if (messages_.size() > kMostWaiting) messages_.pop_front();
}

void MqttClient::complain(const char* cause) {
  if (!std::exchange(complained_, true))
    report_error(
        fmt::format("the MQTT broker {}:{}: {}; trying again", broker_.host, broker_.port, cause).c_str());
}

void MqttClient::on_connect(int result) {
  if (result != 0) return complain(mosquitto_connack_string(result));
  connected_ = true;
  if (std::exchange(complained_, false))
    report_error(fmt::format("the MQTT broker {}:{} is back", broker_.host, broker_.port).c_str());
  const std::lock_guard lock(mutex_);
  changed_ = states_;
}

// Returns whether anything is still unsent or unanswered.
bool MqttClient::publish_some() {
  const auto publish = [&](const std::string& topic, const std::string& payload, bool retain) {
    const int result =
        mosquitto_publish(client_.get(), nullptr, topic.c_str(), static_cast<int>(payload.size()),
                          payload.data(), kAtLeastOnce, retain);
    // The library keeps a message that it could not write, and sends it after the next connection.
    if (result == MOSQ_ERR_SUCCESS || result == MOSQ_ERR_NO_CONN || result == MOSQ_ERR_ERRNO)
      ++unacknowledged_;
  };
  const std::lock_guard lock(mutex_);
  for (; !changed_.empty() && unacknowledged_ < kMostUnacknowledged; changed_.erase(changed_.begin()))
    publish(changed_.begin()->first, changed_.begin()->second, true);
  for (; !messages_.empty() && unacknowledged_ < kMostUnacknowledged; messages_.pop_front())
    publish(messages_.front().first, messages_.front().second, false);
  return unacknowledged_ > 0;
}

void MqttClient::run(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  std::optional<Clock::time_point> deadline;
  const auto is_over = [&](bool busy) {
    if (stop.stop_requested() && !deadline)
      deadline = Clock::now() + 2s;
    else if (deadline)
      return !busy || Clock::now() > *deadline;
    return false;
  };
  while (true) {
    int result =
        mosquitto_connect_async(client_.get(), broker_.host.c_str(), broker_.port, kKeepAliveSeconds);
    while (result == MOSQ_ERR_SUCCESS) {
      if (is_over(!connected_ || publish_some())) {
        if (connected_ && unacknowledged_ <= 0) mosquitto_disconnect(client_.get());
        return;
      }
      result = mosquitto_loop(client_.get(), kLoopMilliseconds, 1);
    }
    connected_ = false;
    complain(mosquitto_strerror(result));
    for (int i = 0; i < 20 && !stop.stop_requested(); ++i) std::this_thread::sleep_for(50ms);
    if (stop.stop_requested()) return;
  }
}

}  // namespace subcat::tool
