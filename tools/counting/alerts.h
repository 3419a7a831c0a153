#pragma once

#include "counting/mqtt_client.h"
#include "job/task.h"
#include "video/input.h"

namespace subcat::tool {

/// One camera's events and counts over MQTT, with the topics by which Home Assistant discovers them.
class Alerts {
 public:
  Alerts(const Broker& broker, const std::string& camera, const Input& source);

  /// `changed` says whether the counts differ from those of the last call.
  void update(const Record& frame, const Counts& counts, bool changed);
  void mark_away() { client_.set(topic_ + "/status", "offline"); }

 private:
  void publish(const std::string& subtopic, const std::string& title, int64_t value, bool total);

  std::string camera_;
  std::string topic_;
  bool announced_ = false;
  MqttClient client_;
};

}  // namespace subcat::tool
