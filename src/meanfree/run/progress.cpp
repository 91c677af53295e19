#include "meanfree/run/progress.hpp"

#include <fmt/format.h>

namespace meanfree {

Progress::Progress(Console console, const Ranks& ranks, const Solver& solver)
    : console_(std::move(console)), solver_(solver), first_step_(solver.step()), first_updates_(solver.work().updates) {
  if (!ranks.is_first()) console_.write = nullptr;
  if (ranks.count() > 1) console_.columns = 0;
}

void Progress::end() const {
  if (console_.columns > 0 && shown_seconds_ > 0) console_.write("\n");
}

void Progress::show(Index last) {
  if (!console_.write) return;
  const Index step = solver_.step();
  const double seconds = stopwatch_.seconds();
  const double share = static_cast<double>(step - first_step_) / static_cast<double>(last - first_step_);
  const double waited = seconds - shown_seconds_;
  // A script that takes a few steps at a time sees nothing.
  const bool is_first = shown_seconds_ == 0;
  const bool is_whole_run = first_step_ == 0 && last == solver_.clock().steps;
  const bool due = console_.columns > 0 ? waited > (is_first && !is_whole_run ? 1 : 0.1)
                                        : waited > 60 || (waited > 1 && share - shown_share_ >= 0.1);
  if (!due && (step < last || (is_first && !is_whole_run))) return;
  shown_seconds_ = seconds;
  shown_share_ = share;

  const Work work = solver_.work();
  const double rate = 1e-6 * (work.updates - first_updates_) / seconds;
  const std::string line = fmt::format("{:3.0f}%  {}  {:.{}f} million {}/s  {} left", std::floor(100 * share),
                                       solver_.clock().label(step, 4), rate, rate < 10 ? 2 : 0, work.items,
                                       format_duration(seconds * (1 - share) / share));
  if (console_.columns == 0) return console_.write(fmt::format("step {} of {}  {}\n", step, last, line));
  const int width = std::clamp(console_.columns - 70, 4, 40);
  const std::string bar =
      fmt::format("[{:<{}}] {}", std::string(static_cast<std::size_t>(share * width), '#'), width, line);
  console_.write(fmt::format("\r{0:{1}.{1}}", bar, console_.columns - 1));
}

}  // namespace meanfree
