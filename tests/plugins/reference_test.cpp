#include <fmt/core.h>

#include "harness.h"

namespace subcat::test {
namespace {

std::string default_of(GParamSpec* spec) {
  const GValue* value = g_param_spec_get_default_value(spec);
  if (G_VALUE_HOLDS_STRING(value)) return g_value_get_string(value) ? g_value_get_string(value) : "";
  if (G_VALUE_HOLDS_DOUBLE(value)) return fmt::format("{}", g_value_get_double(value));
  if (G_VALUE_HOLDS_ENUM(value))
    return g_enum_get_value(G_PARAM_SPEC_ENUM(spec)->enum_class, g_value_get_enum(value))->value_nick;
  g_autofree char* text = gst_value_serialize(value);
  return text;
}

TEST(ElementReference, ListsExactlyTheRealProperties) {
  gst_init(nullptr, nullptr);
  const std::string page = contents(source_path("docs/elements.md"));
  GList* features = gst_registry_get_feature_list_by_plugin(gst_registry_get(), "subcat");
  EXPECT_EQ(g_list_length(features), 9);
  for (const GList* feature = features; feature; feature = feature->next) {
    const std::string name = GST_OBJECT_NAME(feature->data);
    g_autoptr(GstElement) element = gst_element_factory_make(name.c_str(), nullptr);
    guint count = 0;
    g_autofree GParamSpec** specs = g_object_class_list_properties(G_OBJECT_GET_CLASS(element), &count);
    std::string table = "|---|---|---|\n";
    for (GParamSpec* spec : std::span(specs, count)) {
      if (spec->owner_type != G_OBJECT_TYPE(element)) continue;
      table +=
          fmt::format("| `{}` | {} | {} |\n", spec->name, default_of(spec), g_param_spec_get_blurb(spec));
    }
    const size_t start = page.find("\n## " + name + "\n");
    ASSERT_NE(start, std::string::npos) << name;
    EXPECT_THAT(page.substr(start, page.find("\n## ", start + 1) + 1 - start), HasSubstr(table + "\n"));
  }
  gst_plugin_feature_list_free(features);
}

}  // namespace
}  // namespace subcat::test
