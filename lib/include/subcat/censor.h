// What redaction may let through, in a stream whose results can be late, missing or out of date.
#pragma once

#include <atomic>
#include <map>
#include <optional>

#include "subcat/redaction.h"

namespace subcat {

/// What a detector is set to look for.
struct Search {
  std::vector<std::string> labels;
  std::atomic<bool> withdrawn = false;  ///< The detector has been told to look for something else.
};

/// Which frame a result describes.
struct Timing {
  enum class Result { kNone, kOwn, kLate };
  Result result = Result::kNone;
  double age = 0;            ///< Seconds from the analysed frame to this one.
  int64_t serial = 0;        ///< The analysed frame's number, as the detector counts.
  int64_t frame_serial = 0;  ///< This frame's.
  bool awaited = false;      ///< This frame is being analysed; a later one will carry its result.
  bool pending = false;      ///< This frame or an earlier one is.

  bool has_result() const { return result != Result::kNone; }
};

/// What one detector sends with a frame. Boxes are in the frame's pixels.
struct Report {
  uint64_t source = 0;
  std::shared_ptr<const Search> search;
  std::shared_ptr<const Model> model;
  Timing timing;
  Detections detections;
  std::vector<Detection> tracked;
  std::string flaw;  ///< Why the boxes cannot be relied on, if so.
};

struct SUBCAT_API CensorOptions {
  std::vector<std::string> labels;  ///< Empty for all.
  double margin = kRedactionMargin;
  int max_age = 0;  ///< Milliseconds for which an earlier result may stand in for a frame's own.

  bool hides_any(std::span<const std::string> candidates) const;
};

struct Verdict {
  enum class Action {
    kDrop,
    kBlackOut,
    kPass,      ///< With `areas` hidden.
    kPassHeld,  ///< The held picture goes out in this frame's place, with `areas` hidden.
  };
  Action action = Action::kDrop;
  std::vector<Box> areas;
  bool hold = false;  ///< This picture is to be held from now on, until its result comes.
  std::string warning;
};

/// Fails closed: a picture leaves only once every detector's result for it is known.
class SUBCAT_API Censor {
 public:
  /// Judges the frame at `time` seconds. `loss` says why reports are missing, if some are.
  /// Throws Error if nothing looks for what is to be hidden.
  Verdict judge(std::span<const Report> reports, int width, int height, double time,
                const CensorOptions& options, const std::string& loss = {});

 private:
  using Reports = std::vector<const Report*>;
  struct Latest {
    Report report;
    double time = 0;
  };

  const Latest* latest_of(const Report& report) const;
  std::optional<Cover> cover_at(const Reports& reports, double time, const CensorOptions& options) const;
  std::optional<Cover> cover_of_held(const Reports& reports, const CensorOptions& options) const;

  std::map<uint64_t, Latest> latest_;  // By source.
  std::map<uint64_t, int64_t> held_;   // The held frame's number at each source.
};

}  // namespace subcat
