// The addresses of cameras, brokers and web servers, and the secrets in them.
#pragma once

#include <string>

namespace subcat::tool {

bool is_uri(const std::string& text);

/// Takes user names, passwords, and every value of a query but a short number out of every URI in `text`.
std::string without_secrets(const std::string& text);

/// "env:NAME" stands for the URI in that variable, and "@FILE" for the one in that file, which keeps it off
/// the command line. Any other argument stands for itself. Throws Error if there is no such URI.
std::string dereferenced(const std::string& argument);

/// A URI as people write it: the password may be percent-encoded, or hold any character as it is.
struct Address {
  /// Throws Error, which shows no secret, if it has no host, or could be read in two ways.
  explicit Address(const std::string& text);

  /// With the user and the password percent-encoded.
  std::string uri() const;
  /// For records and messages.
  std::string shown() const;
  std::string host() const;
  /// 0 if it has none.
  int port() const;
  /// Decoded, and without the query.
  std::string path() const;

  std::string scheme;  ///< In lower case.
  std::string user, password;
  std::string server;  ///< The host, with any port.
  std::string rest;    ///< The path and the query, as they were given.
};

}  // namespace subcat::tool
