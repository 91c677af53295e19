#include <fmt/format.h>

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
  return {Case(arguments.file, arguments.overrides),
          {fluid::solver_kind(), plasma::solver_kind(), md::solver_kind(), sph::solver_kind()},
          circumstances,
          resume_in};
}

void say(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void print(const std::vector<Fact>& facts) {
  for (const Fact& fact : facts) say(fmt::format("{:<16} {}\n", fact.label, fact.text));
}

}  // namespace

int check_case(const Ranks& ranks, const CaseArguments& arguments, int planned_ranks) {
  if (planned_ranks > 0 && ranks.count() > 1)
    throw InputError("--ranks plans a run in one process; start it without mpirun");
  Simulation simulation = load(arguments, {.ranks = ranks, .planned_ranks = planned_ranks});
  if (ranks.is_first()) print(simulation.facts());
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
  const auto on_start = [&] {
    // A batch system and a launcher can each pass on the same signal.
    for (const int number : {SIGINT, SIGTERM}) stop_on(number, ranks.count() == 1);
    // A closed pipe for the progress, or a limit on file sizes, must not kill the run unexplained.
    for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
    if (!arguments.quiet) print(simulation.facts());
  };
  const Summary summary = simulation.run({.folder = folder,
                                          .overwrite = arguments.overwrite || arguments.resume,
                                          .dump_kernels = arguments.dump_kernels,
                                          .profile = arguments.profile ? &profile : nullptr,
                                          .on_start = on_start,
                                          .progress = arguments.quiet ? nullptr : stdout,
                                          .stop = &stop_requested});
  if (arguments.profile && ranks.is_first()) say(profile.table());
  if (summary.status == "failed") throw RunError(summary.error);
  if (summary.status == "stopped") {
    throw RunError(fmt::format(
        "stopped by a signal at step {} ({}); the results so far are in {}, and --resume goes on from there",
        summary.steps, summary.moment, folder));
  }
  if (!arguments.quiet) {
    const char* state = !summary.is_steady ? "" : *summary.is_steady ? ", and is steady" : ", but is NOT steady yet";
    say(fmt::format("finished {} steps in {}{}; the results are in {}\n", summary.steps,
                    format_duration(summary.loop_seconds), state, folder));
  }
  return exit_finished;
}

}  // namespace meanfree
