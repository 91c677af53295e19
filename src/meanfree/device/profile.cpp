#include "meanfree/device/profile.hpp"

#include <fmt/format.h>

#include "meanfree/base/stopwatch.hpp"

namespace meanfree {

void Profile::measure(std::string_view label, const std::function<void()>& work) {
  const double before = seconds_;
  const Stopwatch stopwatch;
  work();
  const double own = stopwatch.seconds() - (seconds_ - before);
  Entry& entry = entries_[std::string(label)];
  entry = {entry.seconds + own, entry.calls + 1};
  seconds_ += own;
}

std::vector<std::pair<std::string, double>> Profile::seconds() const {
  std::vector<std::pair<std::string, double>> rows;
  for (const auto& [label, entry] : entries_) rows.emplace_back(label, entry.seconds);
  std::ranges::sort(rows, std::greater{}, [](const auto& row) { return row.second; });
  return rows;
}

std::string Profile::table() const {
  std::string text =
      fmt::format("{:>10} {:>6} {:>9} {:>12}  {}\n", "seconds", "share", "calls", "us per call", "label");
  for (const auto& row : seconds()) {
    const auto& [label, entry] = *entries_.find(row.first);
    text += fmt::format("{:10.5f} {:5.1f}% {:9} {:12.1f}  {}\n", entry.seconds, 100 * entry.seconds / seconds_,
                        entry.calls, 1e6 * entry.seconds / static_cast<double>(entry.calls), label);
  }
  return text;
}

}  // namespace meanfree
