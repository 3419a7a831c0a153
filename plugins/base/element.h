// Binds a final element's GObject to two plain types:
//
// Settings  The properties' values, with their defaults. An optional `prepare(changed)` derives what follows
//           from them, at the start and on each later change; if it throws then, the old settings stay.
//           An optional `answers(question)` says yes to an element upstream.
// State     Lives for one run, on the streaming thread. `process(frame, settings)` returns false to drop the
//           frame. Optional: a constructor from the settings, and `drain()`.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/filter.h"

namespace subcat::gst {

template <typename Settings, typename State>
class Element {
 public:
  using SettingsType = Settings;

  std::shared_ptr<const Settings> settings() const {
    const std::lock_guard lock(reading_);
    return settings_;
  }

  using Assign = std::function<void(Settings&)>;

  /// A value may be usable only with another, as a model is with its labels, and those come one at a time. So
  /// one that is refused is tried again with the next: first of all if they are set in one call, and else if
  /// that is refused too.
  void set(const GParamSpec* spec, Assign assign) {
    const std::lock_guard lock(changing_);
    Change change{spec->name, std::move(assign)};
    if (state_ && !(spec->flags & GST_PARAM_MUTABLE_PLAYING)) {
      complaints_.emplace_back(change.name, "it cannot change while running");
      return;
    }
    if (refused_ && refused_->name == change.name) refused_.reset();
    const auto with_refused = [&] {
      if (!refused_ || apply({*refused_, change})) return false;
      std::erase_if(complaints_, [&](const auto& complaint) { return complaint.first == refused_->name; });
      refused_.reset();
      return true;
    };
    const bool same_call = !complaints_.empty();
    if (same_call && with_refused()) return;
    const std::optional<std::string> cause = apply({change});
    if (!cause || (!same_call && with_refused())) return;
    complaints_.emplace_back(change.name, *cause);
    refused_ = std::move(change);
  }

  /// The properties that have kept their values since the last call, each with the cause.
  std::vector<std::pair<std::string, std::string>> take_complaints() {
    const std::lock_guard lock(changing_);
    return std::exchange(complaints_, {});
  }

  void start() {
    const std::lock_guard lock(changing_);
    Settings next = *settings();
    prepare(next, {});
    if constexpr (std::is_default_constructible_v<State>) {
      state_ = std::make_unique<State>();
    } else {
      state_ = std::make_unique<State>(next);
    }
    commit(std::move(next));
  }

  void stop() {
    const std::lock_guard lock(changing_);
    state_.reset();
    refused_.reset();
  }

  bool process(const Frame& frame) { return state_->process(frame, *settings()); }

  void drain() {
    if constexpr (requires { state_->drain(); }) {
      if (state_) state_->drain();
    }
  }

  bool answer([[maybe_unused]] const GstStructure* question) const {
    if constexpr (requires { &Settings::answers; }) return question && settings()->answers(question);
    return false;
  }

 private:
  struct Change {
    std::string name;
    Assign assign;
  };

  // Returns the cause if the changes cannot be used.
  std::optional<std::string> apply(std::initializer_list<Change> changes) try {
    Settings next = *settings();
    for (const Change& change : changes) change.assign(next);
    // Anything may follow from several changes, as at the start.
    if (state_) prepare(next, changes.size() == 1 ? std::string_view(changes.begin()->name) : "");
    commit(std::move(next));
    return std::nullopt;
  } catch (const std::exception& error) {
    return error.what();
  }

  static void prepare(Settings& next, [[maybe_unused]] std::string_view changed) {
    if constexpr (requires { &Settings::prepare; }) next.prepare(changed);
  }

  void commit(Settings next) {
    auto shared = std::make_shared<const Settings>(std::move(next));
    const std::lock_guard lock(reading_);
    settings_.swap(shared);
  }

  std::mutex changing_;  // Orders changes, which may be slow, and guards the next two and the creation and
                         // end of `state_`.
  std::optional<Change> refused_;
  std::vector<std::pair<std::string, std::string>> complaints_;
  mutable std::mutex reading_;  // Guards `settings_`.
  std::shared_ptr<const Settings> settings_ = std::make_shared<const Settings>();
  std::unique_ptr<State> state_;
};

/// Fills the class of `Instance`, a GstSubcatFilter with an Element called `element`.
template <typename Instance>
class ElementClass {
 public:
  using Settings = typename decltype(Instance::element)::SettingsType;

  ElementClass(gpointer klass, const char* long_name, const char* classification, const char* description)
      : class_(G_OBJECT_CLASS(klass)) {
    gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(klass), long_name, classification, description,
                                          "The subcat authors");
    class_->set_property = [](GObject* self, guint id, const GValue* value, GParamSpec* spec) {
      of(self).set(spec, accessors_.at(id - 1).assignment(value));
    };
    class_->dispatch_properties_changed = after_properties;
    class_->get_property = [](GObject* self, guint id, GValue* value, GParamSpec* /*spec*/) {
      accessors_.at(id - 1).get(*of(self).settings(), value);
    };
    class_->finalize = [](GObject* self) {
      std::destroy_at(&of(self));
      G_OBJECT_CLASS(g_type_class_peek(GST_TYPE_SUBCAT_FILTER))->finalize(self);
    };
    GST_BASE_TRANSFORM_CLASS(klass)->stop = [](GstBaseTransform* self) -> gboolean {
      of(self).stop();
      return TRUE;
    };
    GstSubcatFilterClass* filter = GST_SUBCAT_FILTER_CLASS(klass);
    filter->start = [](GstSubcatFilter* self) { of(self).start(); };
    filter->process = [](GstSubcatFilter* self, const Frame& frame) { return of(self).process(frame); };
    filter->drain = [](GstSubcatFilter* self) { of(self).drain(); };
    filter->answer = [](GstSubcatFilter* self, const GstStructure* asked) { return of(self).answer(asked); };
  }

  // Each of these installs a property for a member of the settings, with that member's default.
  void add(const char* name, bool Settings::*member, const char* blurb, bool while_playing = true) {
    install(g_param_spec_boolean(name, name, blurb, defaults_.*member, while_playing ? kPlaying : kReady),
            member, g_value_get_boolean, g_value_set_boolean);
  }

  void add(const char* name, int Settings::*member, const char* blurb, int least = 0) {
    install(g_param_spec_int(name, name, blurb, least, G_MAXINT, defaults_.*member, kPlaying), member,
            g_value_get_int, g_value_set_int);
  }

  void add(const char* name, double Settings::*member, const char* blurb, double least, double most) {
    install(g_param_spec_double(name, name, blurb, least, most, defaults_.*member, kPlaying), member,
            g_value_get_double, g_value_set_double);
  }

  void add(const char* name, std::string Settings::*member, const char* blurb, bool while_playing = true) {
    install(
        g_param_spec_string(name, name, blurb, or_null(defaults_.*member), while_playing ? kPlaying : kReady),
        member, text_of,
        [](GValue* value, const std::string& text) { g_value_set_string(value, or_null(text)); });
  }

  /// Comma-separated names.
  void add(const char* name, std::vector<std::string> Settings::*member, const char* blurb) {
    install(g_param_spec_string(name, name, blurb, nullptr, kPlaying), member, names_of,
            [](GValue* value, const std::vector<std::string>& names) {
              g_value_set_string(value, or_null(fmt::format("{}", fmt::join(names, ","))));
            });
  }

  template <typename Enum, typename Owner>
  void add_choice(const char* name, Enum Owner::*member, const char* blurb, GType type) {
    install(
        g_param_spec_enum(name, name, blurb, type, static_cast<int>(defaults_.*member), kPlaying), member,
        [](const GValue* value) { return static_cast<Enum>(g_value_get_enum(value)); },
        [](GValue* value, Enum choice) { g_value_set_enum(value, static_cast<int>(choice)); });
  }

 private:
  struct Accessor {
    std::function<std::function<void(Settings&)>(const GValue*)> assignment;
    std::function<void(const Settings&, GValue*)> get;
  };
  static constexpr int kFlags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;
  static constexpr auto kPlaying = static_cast<GParamFlags>(kFlags | GST_PARAM_MUTABLE_PLAYING);
  static constexpr auto kReady = static_cast<GParamFlags>(kFlags | GST_PARAM_MUTABLE_READY);

  static auto& of(gpointer self) { return static_cast<Instance*>(self)->element; }
  static const char* or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }
  static const char* text_of(const GValue* value) {
    return g_value_get_string(value) ? g_value_get_string(value) : "";
  }

  static std::vector<std::string> names_of(const GValue* value) {
    std::vector<std::string> names;
    g_auto(GStrv) words = g_strsplit(text_of(value), ",", 0);
    for (char** word = words; *word; ++word) {
      if (*g_strstrip(*word) != '\0') names.emplace_back(*word);
    }
    return names;
  }

  // When all properties of a call are set. Warnings are posted without a lock, as their handler may set more.
  static void after_properties(GObject* self, guint count, GParamSpec** specs) {
    for (const auto& [name, cause] : of(self).take_complaints())
      post_problem(self, GST_MESSAGE_WARNING, Error(fmt::format("\"{}\" keeps its value: {}", name, cause)),
                   false);
    G_OBJECT_CLASS(g_type_class_peek(GST_TYPE_SUBCAT_FILTER))
        ->dispatch_properties_changed(self, count, specs);
  }

  template <typename Value, typename Owner>
  void install(GParamSpec* spec, Value Owner::*member, auto read, auto write) {
    accessors_.push_back({[=](const GValue* value) {
                            return [member, given = static_cast<Value>(read(value))](Settings& settings) {
                              settings.*member = given;
                            };
                          },
                          [=](const Settings& settings, GValue* value) { write(value, settings.*member); }});
    g_object_class_install_property(class_, accessors_.size(), spec);
  }

  static inline std::vector<Accessor> accessors_;  // By property id, from 1.
  GObjectClass* class_;
  Settings defaults_;
};

template <typename Enum>
constexpr GEnumValue choice(Enum value, const char* nick, const char* description) {
  return {static_cast<int>(value), description, nick};
}

/// Calls a model's loader, so that its failure goes on the bus as a file that cannot be read.
auto open_model(auto load, const std::string& name) try { return load(name); } catch (const Error& error) {
  throw ResourceError(GST_RESOURCE_ERROR_OPEN_READ, error.what());
}

/// A model is read again whenever `model` is set, and not when another property is: by then the file may be
/// gone.
inline bool is_model_due(std::string_view changed) { return changed.empty() || changed == "model"; }

}  // namespace subcat::gst
