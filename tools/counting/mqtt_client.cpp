#include "counting/mqtt_client.h"

#include <fmt/core.h>
#include <glib.h>
#include <mosquitto.h>

#include <optional>
#include <utility>

#include "console/address.h"
#include "console/console.h"
#include "subcat/error.h"

namespace subcat::tool {
namespace {

using namespace std::chrono_literals;

constexpr int kAtLeastOnce = 1;
constexpr int kKeepAliveSeconds = 10;
constexpr auto kConnectLimit = 4s;
constexpr int kLoopMilliseconds = 50;
constexpr size_t kMostUnacknowledged = 100;
constexpr size_t kMostWaiting = 10'000;

}  // namespace

Broker::Broker(const std::string& url, Path trusted) : ca_file(std::move(trusted)) {
  const Address address(dereferenced(url));
  host = address.host();
  if ((address.scheme != "mqtt" && address.scheme != "mqtts") || host.empty())
    throw Error("--mqtt needs mqtt://HOST or mqtts://HOST; a port, a user and a password may be added");
  tls = address.scheme == "mqtts";
  port = address.port() > 0 ? address.port() : tls ? 8883 : 1883;
  user = address.user;
  password = address.password;
  std::string path = address.path();
  while (path.ends_with('/')) path.pop_back();
  if (!path.empty()) prefix = path.substr(1);
  if (prefix.find_first_of("+#$") != std::string::npos ||
      mosquitto_validate_utf8(prefix.c_str(), static_cast<int>(prefix.size())) != MOSQ_ERR_SUCCESS)
    throw Error("--mqtt: the path is the topics' prefix, which must be plain text without +, # or $");
}

MqttClient::MqttClient(Broker broker, std::string id, std::string status_topic)
    : broker_(std::move(broker)), id_(std::move(id)), status_topic_(std::move(status_topic)) {
  [[maybe_unused]] static const int started = mosquitto_lib_init();
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

// libmosquitto 2.0.11 cannot use a client with TLS for a second connection.
MqttClient::Session MqttClient::new_session() {
  Session session(mosquitto_new(id_.c_str(), true, this), mosquitto_destroy);
  mosquitto* client = session.get();
  if (!client) return session;
  constexpr std::string_view kOffline = "offline";
  mosquitto_will_set(client, status_topic_.c_str(), kOffline.size(), kOffline.data(), kAtLeastOnce, true);
  if (!broker_.user.empty())
    mosquitto_username_pw_set(client, broker_.user.c_str(), broker_.password.c_str());
  if (broker_.tls &&
      (mosquitto_int_option(client, MOSQ_OPT_TLS_USE_OS_CERTS, 1) != MOSQ_ERR_SUCCESS ||
       (!broker_.ca_file.empty() && mosquitto_tls_set(client, broker_.ca_file.c_str(), nullptr, nullptr,
                                                      nullptr, nullptr) != MOSQ_ERR_SUCCESS)))
    session.reset();
  if (!session) return session;
  mosquitto_connect_callback_set(
      client, [](mosquitto*, void* self, int result) { static_cast<MqttClient*>(self)->on_connect(result); });
  static constexpr auto kAcknowledge = [](mosquitto*, void* self, int id, auto...) {
    std::erase_if(static_cast<MqttClient*>(self)->unacknowledged_,
                  [&](const auto& entry) { return entry.first == id; });
  };
  mosquitto_publish_callback_set(client, kAcknowledge);
  mosquitto_subscribe_callback_set(client, kAcknowledge);
  mosquitto_message_callback_set(client, [](mosquitto*, void* self, const mosquitto_message* message) {
    if (message->retain) static_cast<MqttClient*>(self)->on_retained(message->topic);
  });
  return session;
}

MqttClient::~MqttClient() { set(status_topic_, "offline"); }

void MqttClient::set(const std::string& topic, const std::string& payload) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(states_[topic], payload) != payload) changed_[topic] = payload;
}

void MqttClient::send(std::string topic, std::string payload) {
  const std::lock_guard lock(mutex_);
  messages_.push_back({std::move(topic), std::move(payload)});
  if (messages_.size() > kMostWaiting) messages_.pop_front();
}

void MqttClient::remove_others(const std::vector<std::string>& filters) {
  const std::lock_guard lock(mutex_);
  filters_.insert(filters_.end(), filters.begin(), filters.end());
}

void MqttClient::on_retained(const std::string& topic) {
  const std::lock_guard lock(mutex_);
  if (!states_.contains(topic)) changed_[topic] = "";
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
bool MqttClient::publish_some(mosquitto* session) {
  const auto publish = [&](const Message& message) {
    int& id = unacknowledged_.emplace_back(0, message).first;
    const int result =
        mosquitto_publish(session, &id, message.topic.c_str(), static_cast<int>(message.payload.size()),
                          message.payload.data(), kAtLeastOnce, message.retained);
    // These would fail again.
    if (result == MOSQ_ERR_INVAL || result == MOSQ_ERR_PAYLOAD_SIZE || result == MOSQ_ERR_MALFORMED_UTF8)
      unacknowledged_.pop_back();
  };
  const std::lock_guard lock(mutex_);
  // A broker sends what it has retained before it acknowledges the publications that follow.
  for (; subscribed_ < filters_.size(); ++subscribed_) {
    mosquitto_subscribe(session, &unacknowledged_.emplace_back().first, filters_[subscribed_].c_str(), 0);
    changed_[status_topic_] = states_[status_topic_];
  }
  for (; !changed_.empty() && unacknowledged_.size() < kMostUnacknowledged; changed_.erase(changed_.begin()))
    publish({changed_.begin()->first, changed_.begin()->second, true});
  for (; !messages_.empty() && unacknowledged_.size() < kMostUnacknowledged; messages_.pop_front())
    publish(messages_.front());
  return !unacknowledged_.empty();
}

// Events that the broker may not have got go first in the next session. States are all sent again anyway.
void MqttClient::end_session() {
  connected_ = false;
  subscribed_ = 0;
  const std::lock_guard lock(mutex_);
  for (; !unacknowledged_.empty(); unacknowledged_.pop_back()) {
    Message& message = unacknowledged_.back().second;
    if (!message.retained && !message.topic.empty()) messages_.push_front(std::move(message));
  }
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
    const Session session = new_session();
    const Clock::time_point began = Clock::now();
    int result = session ? mosquitto_connect_async(session.get(), broker_.host.c_str(), broker_.port,
                                                   kKeepAliveSeconds)
                         : MOSQ_ERR_TLS;
    while (result == MOSQ_ERR_SUCCESS) {
      if (is_over(!connected_ || publish_some(session.get()))) {
        if (connected_ && unacknowledged_.empty()) mosquitto_disconnect(session.get());
        return;
      }
      result = mosquitto_loop(session.get(), kLoopMilliseconds, 1);
      // With TLS, the library neither notices a refused connection nor waits meanwhile.
      if (!connected_) std::this_thread::sleep_for(10ms);
      if (!connected_ && Clock::now() > began + kConnectLimit) result = MOSQ_ERR_NO_CONN;
    }
    complain(result == MOSQ_ERR_TLS ? "TLS failed; if its certificate is its own, give that with --ca FILE"
             : result == MOSQ_ERR_NO_CONN ? "it does not answer"
                                          : mosquitto_strerror(result));
    end_session();
    for (int i = 0; i < 20 && !stop.stop_requested(); ++i) std::this_thread::sleep_for(50ms);
    if (stop.stop_requested()) return;
  }
}

}  // namespace subcat::tool
