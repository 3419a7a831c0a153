#pragma once

#include <glib.h>

#include <string>

namespace subcat::tool {

/// Since 1970.
inline double clock_seconds() { return static_cast<double>(g_get_real_time()) / G_USEC_PER_SEC; }

/// In the local zone, by a format of g_date_time_format().
inline std::string local_time(double seconds, const char* format) {
  g_autoptr(GDateTime) whole = g_date_time_new_from_unix_local(static_cast<gint64>(seconds));
  g_autoptr(GDateTime) time =
      g_date_time_add_seconds(whole, seconds - static_cast<double>(static_cast<gint64>(seconds)));
  g_autofree char* text = g_date_time_format(time, format);
  return text;
}

inline std::string iso_time(double seconds) { return local_time(seconds, "%FT%T.%f%:z"); }

}  // namespace subcat::tool
