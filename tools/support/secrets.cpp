#include "support/secrets.h"

#include <glib.h>

namespace subcat::tool {

std::string without_secrets(const std::string& text) {
  if (text.find("://") == std::string::npos) return text;
  // People leave "@", "/" and spaces in a password as they are.
  static GRegex* const secrets = g_regex_new(
      R"(://\K(?:[^\s/:@]*:(?:(?!://).)*|[^\s/]*)@|[?&;/_](?:[a-z]*pass[a-z]*|pwd|[a-z_]*token|[a-z_]*key|secret|auth|sig[a-z]*|loginpas)=\K[^&\s]*)",
      static_cast<GRegexCompileFlags>(G_REGEX_CASELESS | G_REGEX_RAW), {}, nullptr);
  g_autofree char* clean = g_regex_replace_literal(secrets, text.c_str(), -1, 0, "", {}, nullptr);
  return clean ? clean : "";
}

}  // namespace subcat::tool
