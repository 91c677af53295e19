#include "meanfree/run/clock.hpp"

#include <fmt/format.h>

#include "meanfree/base/error.hpp"

namespace meanfree {
namespace {

constexpr Index most_steps = 1'000'000'000'000;
constexpr Index most_steps_to_settle = 10'000'000;

/// A step that misses a time by rounding alone has reached it.
constexpr double rounding = 1e-13;

}  // namespace

TimeSettings::TimeSettings(const Value& table, bool may_settle) : place(table.place()) {
  table.allow(may_settle ? Words{"end", "steps", "step", "until_steady"} : Words{"end", "steps", "step"});
  if (const auto given = table.find("until_steady")) {
    until_steady = given->positive();
    if (*until_steady >= 1) given->fail("is a relative change; give one below 1, such as 1e-5");
  }
  const std::optional<Value> given_end = table.find("end");
  const std::optional<Value> given_steps = table.find("steps");
  if (!given_end && !given_steps && !until_steady) table.fail("give 'end' in seconds, or a number of 'steps'");
  // An override of one replaces the other in the file.
  const auto overridden = [](const std::optional<Value>& value) { return value && value->is_override(); };
  if (given_end && given_steps && overridden(given_end) == overridden(given_steps)) {
    given_steps->fail("'end' is given too; keep one of them");
  }
  if (given_steps && !overridden(given_end)) {
    steps = given_steps->count(0, most_steps);
  } else if (!given_end) {
    steps = most_steps_to_settle;
  } else {
    end = table["end"].number();
    if (*end < 0) table["end"].fail("is negative; give a time from 0 on");
  }
  if (const auto given = table.find("step")) step = given->positive();
}

Clock TimeSettings::clock(double longest_step) const {
  const double length = step.value_or(longest_step);
  if (!end) return {steps.value_or(0), length};
  const double count = std::ceil(*end / length * (1 - rounding));
  if (!(count <= most_steps)) {
    throw InputError(
        fmt::format("{}: time.end: takes {:.3g} steps of {:.3g} s, and the limit is {:.0e}; end sooner, or "
                    "check the case's units",
                    place, count, length, static_cast<double>(most_steps)));
  }
  return {static_cast<Index>(count), step || count == 0 ? length : *end / count};
}

std::string Clock::label(Index n, int digits) const { return fmt::format("t = {:.{}g} {}", time(n), digits, unit); }

Schedule::Schedule(const Value& output, const Clock& clock) : clock_(&clock) {
  if (const auto every = output.find("every")) every_ = every->count(1);
  if (const auto interval = output.find("interval")) interval_ = interval->positive();
}

Index Schedule::next_after(Index step) const {
  if (step < 0) return 0;
  Index next = std::max(clock_->steps, step) + 1;
  if (every_ > 0) next = std::min(next, round_up(step + 1, every_));
  if (const std::optional<Clock::Reading>& now = clock_->now; now && interval_ > 0) {
    const auto multiples = [&](double time) { return std::floor(time / interval_ * (1 + rounding)); };
    if (step < now->step && multiples(now->time) > multiples(now->time_before)) next = std::min(next, now->step);
  } else if (interval_ > 0) {
    const double steps_per_interval = std::max(interval_ / clock_->step, 1.0);
    const auto first_step_at = [&](double multiple) {
      return std::ceil(multiple * steps_per_interval * (1 - rounding));
    };
    const auto now = static_cast<double>(step);
    double multiple = std::max(std::floor(now / steps_per_interval), 1.0);
    while (first_step_at(multiple) <= now) ++multiple;
    next = static_cast<Index>(std::min(static_cast<double>(next), first_step_at(multiple)));
  }
  return next;
}

}  // namespace meanfree
