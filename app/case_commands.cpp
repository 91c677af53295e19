#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "commands.hpp"
#include "meanfree/base/error.hpp"
#include "meanfree/device/catalogue.hpp"
#include "meanfree/device/cpu/machine.hpp"
#include "meanfree/fluid/solver.hpp"
#include "meanfree/md/solver.hpp"
#include "meanfree/plasma/solver.hpp"
#include "meanfree/run/simulation.hpp"
#include "meanfree/sph/solver.hpp"

namespace meanfree {
namespace {

std::atomic<bool> stop_requested = false;

/// If `only_once`, the same signal again ends the process at once.
void stop_on(int signal, bool only_once) {
  struct sigaction action{};
  action.sa_handler = [](int) { stop_requested = true; };
  action.sa_flags = SA_RESTART | (only_once ? SA_RESETHAND : 0);
  sigaction(signal, &action, nullptr);
}

Simulation load(const CaseArguments& arguments, Circumstances circumstances,
                const std::optional<Path>& resume_in = {}) {
  if (arguments.threads > 0) cpu::set_threads(arguments.threads);
  if (arguments.device) circumstances.device = find_device(*arguments.device);
  return {Case(arguments.file, arguments.overrides), all_solvers(), circumstances, resume_in};
}

void say(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void print(const std::vector<Fact>& facts) {
  for (const Fact& fact : facts) say(fmt::format("{:<16} {}\n", fact.label, fact.text));
}

Console standard_output() {
  winsize window{};
  const bool is_terminal = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0;
  return {say, !is_terminal ? 0 : window.ws_col > 0 ? window.ws_col : 80};
}

void draw(const Ranks& ranks, const Simulation& simulation, const Path& path) {
  if (lower_case(path.extension().string()) != ".png")
    throw InputError(fmt::format("--picture {}: give a name that ends in .png", path.string()));
  const std::string picture = simulation.solver().draw_bodies(false);
  if (!ranks.is_first()) return;
  if (picture.empty())
    throw InputError("--picture draws bodies, which this solver lacks; run it with --set time.steps=0 and an image");
  write_file(path, picture);
  print({{"picture", path.string()}});
}

}  // namespace

std::vector<SolverKind> all_solvers() {
  return {fluid::solver_kind(), plasma::solver_kind(), md::solver_kind(), sph::solver_kind()};
}

int check_case(const Ranks& ranks, const CaseArguments& arguments, int planned_ranks,
               const std::optional<std::string>& picture) {
  if (planned_ranks > 0 && ranks.count() > 1)
    throw InputError("--ranks plans a run in one process; start it without mpirun");
  Simulation simulation = load(arguments, {.ranks = ranks, .planned_ranks = planned_ranks});
  if (ranks.is_first()) print(simulation.facts());
  if (picture)
    draw(ranks, simulation, picture->empty() ? Path(arguments.file).stem().string() + "-geometry.png" : *picture);
  const std::string duration = format_duration(simulation.estimate_seconds());
  const bool is_alone = std::max(ranks.count(), planned_ranks) == 1;
  if (ranks.is_first()) {
    print({{"run time",
            fmt::format("{} {}, without outputs{}", simulation.may_settle() ? "until steady, or at most" : "about",
                        duration, is_alone ? "" : " or messages, if each rank is as fast as this one")}});
  }
  return exit_finished;
}

int run_case(const Ranks& ranks, RunArguments arguments) {
  stop_on(SIGUSR1, false);
  // A closed pipe for the progress, or a limit on file sizes, must not kill the run unexplained.
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
  arguments.quiet = arguments.quiet || !ranks.is_first();
  if (arguments.dump_kernels) {
    arguments.device = arguments.device.value_or("opencl");
    if (find_device(*arguments.device).kind != DeviceKind::opencl) {
      throw InputError("--dump-kernels writes the source that is generated for OpenCL; use it with --device opencl");
    }
  }
  Profile profile;
  const std::string folder =
      arguments.folder.empty() ? Path(arguments.file).stem().string() + "-results" : arguments.folder;
  Simulation simulation =
      load(arguments, {.ranks = ranks}, arguments.resume ? std::optional<Path>(folder) : std::nullopt);
  simulation.start({.folder = folder,
                    .overwrite = arguments.overwrite || arguments.resume,
                    .dump_kernels = arguments.dump_kernels,
                    .profile = arguments.profile ? &profile : nullptr,
                    .console = arguments.quiet ? Console() : standard_output(),
                    .should_stop = [] { return stop_requested.load(); }});
  // A batch system and a launcher can each pass on the same signal.
  for (const int number : {SIGINT, SIGTERM}) stop_on(number, ranks.count() == 1);
  if (!arguments.quiet) print(simulation.facts());
  simulation.advance();
  const Summary summary = simulation.finish();
  if (arguments.profile && ranks.is_first()) say(profile.table());
  if (summary.status == "failed") throw RunError(summary.error);
  if (summary.status == "stopped") {
    throw RunError(fmt::format(
        "stopped by a signal at step {} ({}); the results so far are in {}, and --resume goes on from there",
        summary.steps, summary.moment, folder));
  }
  if (!arguments.quiet) {
    const char* state = !summary.is_steady ? "" : *summary.is_steady ? ", and is steady" : ", but is NOT steady yet";
    say(fmt::format("finished {} steps in {}{}; the results are in {}, with a report.html\n", summary.steps,
                    format_duration(summary.loop_seconds), state, folder));
  }
  return exit_finished;
}

}  // namespace meanfree
