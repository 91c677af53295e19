#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "commands.hpp"
#include "meanfree/base/error.hpp"

namespace meanfree {
namespace {

void add_case_options(CLI::App& command, CaseArguments& arguments) {
  command.add_option("CASE", arguments.file, "The case file")->required();
  command.add_option("--set", arguments.overrides, "Change a setting, as in constants.Re=400")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_option("--device", arguments.device, "cpu, cuda, opencl or checked (default: the fastest for the case)")
      ->type_name("NAME");
  command.add_option("--threads", arguments.threads, "CPU threads for each rank (default: its share of the cores)")
      ->check(CLI::Range(1, 4096));
}

int dispatch(const Ranks& ranks, int argc, char** argv) {
  CLI::App app("Simulates fluids, plasmas and particles from a case file.", "meanfree");
  app.set_version_flag("--version", "meanfree " MEANFREE_VERSION);
  app.require_subcommand(0, 1);

  RunArguments arguments;
  CLI::App* run = app.add_subcommand("run", "Run a case");
  add_case_options(*run, arguments);
  run->add_option("--out", arguments.folder, "The folder for the results (default: NAME-results)")->type_name("DIR");
  CLI::Option* overwrite = run->add_flag("--overwrite", arguments.overwrite, "Replace the results of an earlier run");
  run->add_flag("--resume", arguments.resume, "Go on from the folder's checkpoint, or start if it has none")
      ->excludes(overwrite);
  run->add_flag("--quiet", arguments.quiet, "Print only errors");
  run->add_flag("--profile", arguments.profile, "Print the time of each kernel and output");
  run->add_flag("--dump-kernels", arguments.dump_kernels, "Write the generated OpenCL source to DIR/kernels.cl");

  CLI::App* check = app.add_subcommand("check", "Say what a run would do and need, without running it");
  add_case_options(*check, arguments);
  int planned_ranks = 0;
  check->add_option("--ranks", planned_ranks, "Plan a run on this many MPI ranks, however large the case")
      ->check(CLI::Range(1, 1 << 17));

  std::string picture;
  const CLI::Option* draws =
      check->add_option("--picture", picture, "Draw the bodies into a PNG file (default: NAME-geometry.png)")
          ->type_name("FILE")
          ->expected(0, 1);

  std::string example;
  CLI::App* examples = app.add_subcommand("examples", "List the built-in cases, or copy one here");
  examples->add_option("NAME", example, "The case to copy");

  CLI::App* devices = app.add_subcommand("devices", "List the devices, with their memory");
  CLI::App* selftest = app.add_subcommand("selftest", "Run small cases on a device, and compare them with the CPU");
  selftest->add_option("--device", arguments.device, "The device to test (default: cuda, or else opencl)")
      ->type_name("NAME");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (!ranks.is_first()) return exit_finished;
    if (error.get_exit_code() != 0 && app.get_subcommands().empty()) fmt::print(stderr, "{}", app.help());
    return app.exit(error) == 0 ? exit_finished : exit_bad_input;
  }
  if (run->parsed()) return run_case(ranks, arguments);
  if (check->parsed())
    return check_case(ranks, arguments, planned_ranks, draws->count() > 0 ? std::optional(picture) : std::nullopt);
  if (!ranks.is_first()) return exit_finished;
  if (devices->parsed()) return show_devices();
  if (selftest->parsed()) return self_test(arguments.device);
  if (examples->parsed()) return example.empty() ? list_examples() : copy_example(example);
  fmt::print(stderr, "{}", app.help());
  return exit_bad_input;
}

}  // namespace

int run_command_line(int argc, char** argv) {
  return run_program("meanfree", [&](const Ranks& ranks) { return dispatch(ranks, argc, argv); });
}

}  // namespace meanfree
