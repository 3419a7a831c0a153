#include "counting/alerts.h"

#include <fmt/core.h>

#include "io/bounded_json.h"

namespace subcat::tool {
namespace {

// One level of a topic, in the characters that Home Assistant's ids allow. Different names stay different.
std::string as_level(const std::string& name) {
  std::string level;
  for (const char c : name)
    level +=
        g_ascii_isalnum(c) || c == '-' ? std::string(1, c) : fmt::format("_{:02x}", static_cast<uint8_t>(c));
  return level;
}

// Brokers need accept no more than 23 letters and digits. Machines may have devices and files of one name.
std::string client_id(const std::string& topic, const Input& source) {
  const std::string identity =
      fmt::format("{} {} {}", topic, source.address ? "" : g_get_host_name(), source.path.string());
  g_autofree char* sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity.c_str(), -1);
  return fmt::format("subcat{:.16}", sum);
}

}  // namespace

Alerts::Alerts(const Broker& broker, const std::string& camera, const Input& source)
    : camera_(camera),
      topic_(broker.prefix + "/" + as_level(camera)),
      client_(broker, client_id(topic_, source), topic_ + "/status") {}

void Alerts::publish(const std::string& subtopic, const std::string& title, int64_t value, bool total) {
  const std::string topic = topic_ + "/" + subtopic;
  client_.set(topic, std::to_string(value));
  if (announced_) return;
  const std::string device = as_level(topic_);
  const nlohmann::json sensor = {
      {"name", title},
      {"unique_id", as_level(topic)},
      {"state_topic", topic},
      {"availability_topic", topic_ + "/status"},
      {"state_class", total ? "total_increasing" : "measurement"},
      {"device", {{"identifiers", {device}}, {"name", camera_}, {"manufacturer", "subcat"}}}};
  client_.set(fmt::format("homeassistant/sensor/{}/{}/config", device, as_level(subtopic)),
              dump_json(sensor));
}

void Alerts::update(const Record& frame, const Counts& counts, bool changed) {
  client_.set(topic_ + "/status", "online");
  if (announced_ && !changed) return;
  for (const CountEvent& event : counts.events) client_.send(topic_ + "/events", to_json(event, frame));
  client_.set(topic_ + "/counts", to_json(counts, camera_));
  for (const LineCount& line : counts.lines) {
    publish(fmt::format("lines/{}/forward", as_level(line.shape.name)), line.shape.name + " forward",
            line.forward, true);
    publish(fmt::format("lines/{}/backward", as_level(line.shape.name)), line.shape.name + " backward",
            line.backward, true);
  }
  for (const ZoneCount& zone : counts.zones)
    publish("zones/" + as_level(zone.shape.name), zone.shape.name, zone.occupancy, false);
  // The sensors of lines and zones that an earlier run had.
  if (!std::exchange(announced_, true))
    client_.remove_others({fmt::format("homeassistant/sensor/{}/+/config", as_level(topic_)),
                           topic_ + "/lines/+/+", topic_ + "/zones/+"});
}

}  // namespace subcat::tool
