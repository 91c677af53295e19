#include "meanfree/run/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace meanfree {

Progress::Progress(std::FILE* stream, const Ranks& ranks, const Clock& clock, Index first_step)
    : stream_(ranks.is_first() ? stream : nullptr),
      clock_(clock),
      first_step_(first_step),
      on_terminal_(stream != nullptr && ranks.count() == 1 && isatty(fileno(stream)) != 0) {}

Progress::~Progress() {
  if (on_terminal_ && shown_seconds_ > 0) std::fputc('\n', stream_);
}

void Progress::show(Index step, const Work& work) {
  if (stream_ == nullptr) return;
  const double seconds = stopwatch_.seconds();
  const double share = static_cast<double>(step) / static_cast<double>(clock_.steps);
  const double waited = seconds - shown_seconds_;
  const bool due = on_terminal_ ? waited > 0.1 : waited > 60 || (waited > 1 && share - shown_share_ >= 0.1);
  if (!due && step < clock_.steps) return;
  shown_seconds_ = seconds;
  shown_share_ = share;

  const double steps_per_second = static_cast<double>(step - first_step_) / seconds;
  const double rate = 1e-6 * work.updates / seconds;
  std::string line = fmt::format("{:3.0f}%  {}  {:.{}f} million {}/s  {} left", std::floor(100 * share),
                                 clock_.label(step, 4), rate, rate < 10 ? 2 : 0, work.items,
                                 format_duration(static_cast<double>(clock_.steps - step) / steps_per_second));
  if (on_terminal_) {
    winsize window{};
    ioctl(fileno(stream_), TIOCGWINSZ, &window);
    const int columns = window.ws_col > 0 ? window.ws_col : 80;
    const int width = std::clamp(columns - 70, 4, 40);
    line = fmt::format("[{:<{}}] {}", std::string(static_cast<std::size_t>(share * width), '#'), width, line);
    line = fmt::format("\r{:.{}}\x1b[K", line, columns - 1);
  } else {
    line = fmt::format("step {} of {}  {}\n", step, clock_.steps, line);
  }
  std::fputs(line.c_str(), stream_);
  std::fflush(stream_);
}

}  // namespace meanfree
