#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "console/path.h"

struct mosquitto;

namespace subcat::tool {

struct Broker {
  /// mqtt[s]://[USER[:PASSWORD]@]HOST[:PORT][/PREFIX]. Throws Error for anything else.
  Broker(const std::string& url, Path trusted);

  std::string host, user, password;
  int port = 0;
  bool tls = false;
  Path ca_file;                   ///< Trusted beside the system's certificates.
  std::string prefix = "subcat";  ///< Of topics.
};

/// Publishes on a thread of its own, so no call waits for the network. It connects again for ever.
class MqttClient {
 public:
  /// A connection ends any earlier one of the same `id`, so that the last will of that one, which sets
  /// `status_topic` to "offline", cannot come later.
  MqttClient(Broker broker, std::string id, std::string status_topic);
  /// Gives what is unsent up to two seconds.
  ~MqttClient();

  /// A retained message, which is sent when it changes and after each connection.
  void set(const std::string& topic, const std::string& payload);
  /// Sent at least once. While the broker is away, the latest 10,000 wait.
  void send(std::string topic, std::string payload);
  /// Removes the retained messages that match these filters, but for those that have been set.
  void remove_others(const std::vector<std::string>& filters);

 private:
  struct Message {
    std::string topic, payload;
    bool retained = false;
  };
  using Session = std::unique_ptr<mosquitto, void (*)(mosquitto*)>;

  void run(const std::stop_token& stop);
  Session new_session();
  void on_connect(int result);
  void on_retained(const std::string& topic);
  bool publish_some(mosquitto* session);
  void end_session();
  void complain(const char* cause);

  const Broker broker_;
  const std::string id_, status_topic_;
  // These four are the thread's own.
  bool connected_ = false;
  bool complained_ = false;
  size_t subscribed_ = 0;                               // How many of `filters_`.
  std::deque<std::pair<int, Message>> unacknowledged_;  // With their ids. Subscriptions have no topic.

  std::mutex mutex_;  // Guards the next four.
  std::map<std::string, std::string> states_, changed_;
  std::deque<Message> messages_;
  std::vector<std::string> filters_;
  std::jthread thread_;
};

}  // namespace subcat::tool
