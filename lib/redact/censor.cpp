#include "subcat/censor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "subcat/error.h"

namespace subcat {
namespace {

constexpr double kWalkingSpeed = 1.5;  // Sizes a second, by which an old box grows.

std::vector<Detection> to_hide(std::vector<Detection> objects, const CensorOptions& options, double age = 0) {
  std::erase_if(objects, [&](const Detection& object) { return !options.hides_any({&object.label, 1}); });
  for (Detection& object : objects) {
    Box& box = object.box;
    const auto growth = static_cast<float>(2 * kWalkingSpeed * age * std::sqrt(box.area()));
    box = Box::around(box.center_x(), box.center_y(), box.width + growth, box.height + growth);
  }
  return objects;
}

void add_result(Cover& cover, const Report& report, const CensorOptions& options, double age = 0) {
  cover.add(*report.model, {to_hide(report.detections.accepted, options, age),
                            to_hide(report.detections.weak, options, age)});
}

void check_labels(std::span<const Report> reports, const CensorOptions& options, const std::string& loss) {
  const auto refuse = [&](const std::string& reason) { throw Error(loss.empty() ? reason : loss); };
  if (reports.empty() || (options.labels.empty() && !loss.empty()))
    refuse(
        "nothing says what to redact: put subcatdetect upstream, or for another detector set "
        "assume-analyzed");
  for (const std::string& label : options.labels) {
    const auto looks_for_it = [&](const Report& report) {
      return std::count(report.search->labels.begin(), report.search->labels.end(), label) > 0;
    };
    if (std::none_of(reports.begin(), reports.end(), looks_for_it))
      refuse(fmt::format("no subcatdetect upstream looks for \"{}\"", label));
  }
}

}  // namespace

bool CensorOptions::hides_any(std::span<const std::string> candidates) const {
  return labels.empty() || std::find_first_of(labels.begin(), labels.end(), candidates.begin(),
                                              candidates.end()) != labels.end();
}

const Censor::Latest* Censor::latest_of(const Report& report) const {
  const auto latest = latest_.find(report.source);
  return latest != latest_.end() && latest->second.report.search == report.search ? &latest->second : nullptr;
}

std::optional<Cover> Censor::cover_at(const Reports& reports, double time,
                                      const CensorOptions& options) const {
  Cover cover;
  for (const Report* report : reports) {
    const Latest* latest = latest_of(*report);
    if (!latest) return std::nullopt;
    const double age = time - latest->time;
    // Equal timestamps do not make equal pictures, so an age of zero is not enough.
    const bool may_stand_in = options.max_age > 0 && age >= 0 && age <= options.max_age / 1000.0;
    if (report->timing.result != Timing::Result::kOwn && !may_stand_in) return std::nullopt;
    add_result(cover, latest->report, options, age);
    cover.add(to_hide(report->tracked, options));
  }
  return cover;
}

std::optional<Cover> Censor::cover_of_held(const Reports& reports, const CensorOptions& options) const {
  Cover cover;
  for (const Report* report : reports) {
    const Latest* latest = latest_of(*report);
    const auto held = held_.find(report->source);
    if (!latest || held == held_.end() || latest->report.timing.serial != held->second) return std::nullopt;
    add_result(cover, latest->report, options);
  }
  return cover;
}

Verdict Censor::judge(std::span<const Report> reports, int width, int height, double time,
                      const CensorOptions& options, const std::string& loss) {
  using enum Verdict::Action;
  if (std::any_of(reports.begin(), reports.end(), [](const Report& r) { return r.search->withdrawn.load(); }))
    return {kDrop};
  check_labels(reports, options, loss);
  Reports relevant;
  for (const Report& report : reports) {
    if (!options.hides_any(report.search->labels)) continue;
    if (!report.flaw.empty())
      return {.action = kBlackOut, .warning = "the whole picture is hidden, because " + report.flaw};
    relevant.push_back(&report);
  }

  // On a live source that outruns the detector, the frame being analysed is held. When its result comes, its
  // picture takes the place of the frame that brought it, whose timestamp is still in time for the sink.
  for (const Report* report : relevant) {
    if (report->timing.has_result()) latest_[report->source] = {*report, time - report->timing.age};
  }
  if (const auto cover = cover_at(relevant, time, options)) {
    held_.clear();
    return {kPass, cover->areas(width, height, options.margin)};
  }
  Verdict verdict;
  if (const auto cover = cover_of_held(relevant, options)) {
    held_.clear();
    verdict = {kPassHeld, cover->areas(width, height, options.margin)};
  }
  const auto will_be_known = [](const Report* report) {
    return report->timing.awaited || report->timing.result == Timing::Result::kOwn;
  };
  verdict.hold = std::all_of(relevant.begin(), relevant.end(), will_be_known);
  if (verdict.hold) {
    held_.clear();
    for (const Report* report : relevant) held_[report->source] = report->timing.frame_serial;
  } else if (std::any_of(relevant.begin(), relevant.end(), will_be_known)) {
    verdict.warning =
        "frames are dropped because the detectors analyse different ones: set max-age, or merge the models";
  }
  return verdict;
}

}  // namespace subcat
