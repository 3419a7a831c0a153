#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <thread>

struct mosquitto;

namespace subcat::tool {

struct Broker {
  /// mqtt[s]://[USER[:PASSWORD]@]HOST[:PORT][/PREFIX]. Throws Error for anything else.
  explicit Broker(const std::string& url);

  std::string host, user, password;
  int port = 0;
  bool tls = false;
  std::string prefix = "subcat";  ///< Of topics.
};

/// Publishes on a thread of its own, so no call waits for the network. It connects again for ever.
class MqttClient {
 public:
  /// The last will sets `status_topic` to "offline".
  MqttClient(Broker broker, std::string status_topic);
  /// Gives what is unsent up to two seconds.
  ~MqttClient();

  /// A retained message, which is sent when it changes and after each connection.
  void set(const std::string& topic, const std::string& payload);
  /// Sent at least once. While the broker is away, the latest 10,000 wait.
  void send(std::string topic, std::string payload);

 private:
  void run(const std::stop_token& stop);
  void on_connect(int result);
  bool publish_some();
  void complain(const char* cause);

  const Broker broker_;
  const std::string status_topic_;
  std::unique_ptr<mosquitto, void (*)(mosquitto*)> client_;
  // These three are the thread's own.
  bool connected_ = false;
  bool complained_ = false;
  int unacknowledged_ = 0;

  std::mutex mutex_;  // Guards the next three.
  std::map<std::string, std::string> states_, changed_;
  std::deque<std::pair<std::string, std::string>> messages_;
  std::jthread thread_;
};

}  // namespace subcat::tool
