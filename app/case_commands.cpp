#include <fmt/format.h>

#include <csignal>

#include "commands.hpp"
#include "meanfree/base/error.hpp"
#include "meanfree/device/catalogue.hpp"
#include "meanfree/device/cpu/machine.hpp"
#include "meanfree/fluid/solver.hpp"
#include "meanfree/run/simulation.hpp"

namespace meanfree {
namespace {

std::atomic<bool> stop_requested = false;

/// The first signal ends the run in good order, and a second at once.
void stop_on_signals() {
  struct sigaction action{};
  action.sa_handler = [](int) { stop_requested = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int number : {SIGINT, SIGTERM, SIGUSR1}) sigaction(number, &action, nullptr);
  // A closed pipe for the progress, or a limit on file sizes, must not kill the run unexplained.
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
}

Simulation load(const CaseArguments& arguments) {
  if (arguments.threads > 0) cpu::set_threads(arguments.threads);
  const WantedDevice wanted = arguments.device ? find_device(*arguments.device) : WantedDevice();
  return {Case(arguments.file, arguments.overrides), {fluid::solver_kind()}, wanted};
}

void say(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void print(const std::vector<Fact>& facts) {
  for (const Fact& fact : facts) say(fmt::format("{:<16} {}\n", fact.label, fact.text));
}

}  // namespace

int check_case(const CaseArguments& arguments) {
  Simulation simulation = load(arguments);
  print(simulation.facts());
  print({{"run time", fmt::format("about {}, without outputs", format_duration(simulation.estimate_seconds()))}});
  return exit_finished;
}

int run_case(RunArguments arguments) {
  if (arguments.dump_kernels) {
    arguments.device = arguments.device.value_or("opencl");
    if (find_device(*arguments.device).kind != DeviceKind::opencl) {
      throw InputError("--dump-kernels writes the source that is generated for OpenCL; use it with --device opencl");
    }
  }
  Profile profile;
  Simulation simulation = load(arguments);
  const std::string folder =
      arguments.folder.empty() ? Path(arguments.file).stem().string() + "-results" : arguments.folder;
  const auto on_start = [&] {
    stop_on_signals();
    if (!arguments.quiet) print(simulation.facts());
  };
  const Summary summary = simulation.run({.folder = folder,
                                          .overwrite = arguments.overwrite,
                                          .dump_kernels = arguments.dump_kernels,
                                          .profile = arguments.profile ? &profile : nullptr,
                                          .on_start = on_start,
                                          .progress = arguments.quiet ? nullptr : stdout,
                                          .stop = &stop_requested});
  if (arguments.profile) say(profile.table());
  if (summary.status == "failed") throw RunError(summary.error);
  if (summary.status == "stopped") {
    throw RunError(fmt::format("stopped by a signal at step {} (t = {:.6g} s); the results so far are in {}",
                               summary.steps, summary.time, folder));
  }
  if (!arguments.quiet) {
    say(fmt::format("finished {} steps in {}; the results are in {}\n", summary.steps,
                    format_duration(summary.loop_seconds), folder));
  }
  return exit_finished;
}

}  // namespace meanfree
