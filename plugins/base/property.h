// Typed descriptions of GObject properties. All may change while playing unless they say otherwise.
#pragma once

#include <gst/gst.h>

#include <string>
#include <vector>

namespace subcat::gst {

inline constexpr auto kMutablePlaying =
    static_cast<GParamFlags>(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING);
inline constexpr auto kMutableReady =
    static_cast<GParamFlags>(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY);

struct BoolProperty {
  const char* name;
  const char* blurb;
  bool initial;

  GParamSpec* spec() const { return g_param_spec_boolean(name, name, blurb, initial, kMutablePlaying); }
  static bool read(const GValue* value) { return g_value_get_boolean(value); }
};

struct IntProperty {
  const char* name;
  const char* blurb;
  int initial;
  int least = 0;
  int most = G_MAXINT;

  GParamSpec* spec() const {
    return g_param_spec_int(name, name, blurb, least, most, initial, kMutablePlaying);
  }
  static int read(const GValue* value) { return g_value_get_int(value); }
};

struct DoubleProperty {
  const char* name;
  const char* blurb;
  double initial;
  double least;
  double most;

  GParamSpec* spec() const {
    return g_param_spec_double(name, name, blurb, least, most, initial, kMutablePlaying);
  }
  static double read(const GValue* value) { return g_value_get_double(value); }
};

struct StringProperty {
  const char* name;
  const char* blurb;
  const char* initial = nullptr;
  GParamFlags flags = kMutablePlaying;

  GParamSpec* spec() const { return g_param_spec_string(name, name, blurb, initial, flags); }
  static std::string read(const GValue* value) {
    return g_value_get_string(value) ? g_value_get_string(value) : "";
  }
};

/// Comma-separated names.
struct ListProperty : StringProperty {
  static std::vector<std::string> read(const GValue* value) {
    std::vector<std::string> names;
    g_auto(GStrv) words = g_strsplit(StringProperty::read(value).c_str(), ",", 0);
    for (char** word = words; *word; ++word) {
      if (*g_strstrip(*word) != '\0') names.emplace_back(*word);
    }
    return names;
  }
};

template <typename Enum>
struct EnumProperty {
  const char* name;
  const char* blurb;
  Enum initial;
  const char* type_name;
  const GEnumValue* values;  ///< Static, and ended by a zero entry.

  GParamSpec* spec() const {
    static const GType type = g_enum_register_static(type_name, values);
    return g_param_spec_enum(name, name, blurb, type, static_cast<int>(initial), kMutablePlaying);
  }
  static Enum read(const GValue* value) { return static_cast<Enum>(g_value_get_enum(value)); }
};

template <typename Enum>
constexpr GEnumValue choice(Enum value, const char* nick, const char* description) {
  return {static_cast<int>(value), description, nick};
}

}  // namespace subcat::gst
