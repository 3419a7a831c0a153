#include "console/address.h"

#include <fmt/core.h>
#include <glib.h>

#include <algorithm>
#include <optional>

#include "io/text.h"
#include "subcat/error.h"

namespace subcat::tool {
namespace {

constexpr size_t kNowhere = std::string::npos;

bool matches(const char* pattern, const std::string& text) {
  return g_regex_match_simple(pattern, text.c_str(), G_REGEX_RAW, {}) != FALSE;
}

GRegex* compiled(const char* pattern) {
  return g_regex_new(pattern, static_cast<GRegexCompileFlags>(G_REGEX_CASELESS | G_REGEX_RAW), {}, nullptr);
}

std::string without_matches(const GRegex* pattern, const std::string& text) {
  g_autofree char* rest = g_regex_replace_literal(pattern, text.c_str(), -1, 0, "", {}, nullptr);
  return rest ? rest : "";
}

// A query's values, or its parts that have no name. Punctuation at its end is that of the sentence.
std::string without_query_values(const std::string& query) {
  static const GRegex* const values = compiled(
      R"((?:^|&)(?:[\w.\[\]-]{1,40}=(?![=\s]))?+\K(?!\d{1,4}(?:&|[:;,."']*$))[^&]*?(?=&|[:;,."']*$))");
  return without_matches(values, query);
}

std::string decoded(const std::string& text) {
  g_autofree char* plain = g_uri_unescape_string(text.c_str(), nullptr);
  return plain ? plain : text;
}

std::string encoded(const std::string& text) {
  g_autofree char* escaped = g_uri_escape_string(text.c_str(), nullptr, FALSE);
  return escaped;
}

// The host and port that `text` begins with, if it does.
std::optional<std::string> server_at(const std::string& text) {
  std::string server = text.substr(0, text.find_first_of("/?"));
  return matches(R"(^(\[[^\]@]*\]|[^\s:@#]*)(:\d{0,5})?$)", server) ? std::optional(server) : std::nullopt;
}

// Where the server begins in what follows "://".
size_t start_of_server(const std::string& text) {
  size_t start = 0;
  while (!server_at(text.substr(start))) {
    if (text.find('@', start) == kNowhere) throw Error("an address has no valid host and port");
    start = text.find('@', start) + 1;
  }
  // Another @ further on is part of the path, or else the host is a piece of a password that holds a slash.
  const std::string server = *server_at(text.substr(start));
  const bool may_have_password = text.find(':') < start + server.size();
  const bool surely_a_host =
      matches(R"(^(\[|localhost(:|$)|[^:]*\.))", server) || (start > 0 && server.find(':') != kNowhere);
  if (may_have_password && !surely_a_host && text.find('@', start) != kNowhere)
    throw Error(
        "an address can be read in two ways; in its password and its path, write @ as %40 and / as %2F");
  return start;
}

}  // namespace

bool is_uri(const std::string& text) { return matches(R"(^[A-Za-z][A-Za-z0-9+.-]+://)", text); }

std::string without_secrets(const std::string& text) {
  if (text.find("://") == kNowhere) return text;
  // People leave "@", "/" and spaces in a password as they are. Some cameras take one in the path.
  static const GRegex* const credentials = compiled(
      R"(://\K(?:[^\s/:]*:(?:(?!://).)*|[^\s/]*)@|[?&;/_](?:[a-z]*pass[a-z]*|pwd|pin|[a-z_-]*(?:token|key|code)|secret|auth|sig[a-z]*|loginpas)=\K[^&\s]*)");
  std::string clean = without_matches(credentials, text);
  for (size_t at = 0; (at = clean.find("://", at)) != kNowhere;) {
    at = clean.find_first_of("?# \n", at);
    if (at == kNowhere || (clean[at] != '?' && clean[at] != '#')) continue;
    ++at;
    const std::string query = clean.substr(at, clean.find_first_of(" \n", at) - at);
    clean.replace(at, query.size(), without_query_values(query));
  }
  return clean;
}

std::string dereferenced(const std::string& argument) {
  std::error_code ignored;
  const bool in_file = argument.starts_with('@');
  if ((!in_file && !argument.starts_with("env:")) || std::filesystem::exists(argument, ignored))
    return argument;
  std::vector<std::string> lines;
  if (in_file) {
    lines = read_lines(argument.substr(1));
  } else if (const char* value = g_getenv(argument.substr(4).c_str())) {
    lines = {trimmed(value)};
  }
  std::erase(lines, "");
  if (lines.size() != 1 || (!is_uri(lines[0]) && !lines[0].starts_with("/dev/")))
    throw Error(argument, "must hold one URI, such as rtsp://USER:PASSWORD@HOST/PATH");
  return lines[0];
}

Address::Address(const std::string& text) {
  if (!is_uri(text)) throw Error("an address must begin with its scheme, as rtsp://HOST and mqtt://HOST do");
  scheme = folded(text.substr(0, text.find(':')));
  const std::string body = text.substr(text.find("://") + 3);
  const size_t start = start_of_server(body);
  const std::string credentials = body.substr(0, start > 0 ? start - 1 : 0);
  const size_t colon = credentials.find(':');
  user = decoded(credentials.substr(0, colon));
  if (colon != kNowhere) password = decoded(credentials.substr(colon + 1));
  server = *server_at(body.substr(start));
  rest = body.substr(start + server.size());
}

std::string Address::uri() const {
  const std::string credentials =
      user.empty() && password.empty() ? "" : fmt::format("{}:{}@", encoded(user), encoded(password));
  std::string text = fmt::format("{}://{}{}", scheme, credentials, server);
  for (const char c : rest) text += g_ascii_isspace(c) ? encoded({c}) : std::string{c};
  return text;
}

std::string Address::shown() const { return without_secrets(uri()); }

std::string Address::host() const {
  return server.starts_with('[') ? server.substr(1, server.find(']') - 1)
                                 : server.substr(0, server.find(':'));
}

int Address::port() const {
  const size_t colon = server.find_last_of(":]");
  return colon == kNowhere ? 0 : static_cast<int>(parse_number(server.substr(colon + 1)).value_or(0));
}

std::string Address::path() const { return decoded(rest.substr(0, rest.find_first_of("?#"))); }

}  // namespace subcat::tool
