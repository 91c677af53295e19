#include "meanfree/run/job.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <cstdarg>

#include "meanfree/device/catalogue.hpp"
#include "meanfree/device/choice.hpp"
#include "meanfree/device/cpu/machine.hpp"
#include "meanfree/domain/launch.hpp"

namespace meanfree {

Job::Job(const Ranks& ranks, Path folder, const Words& assignments) : ranks_(ranks), folder_(std::move(folder)) {
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos)
      throw InputError(fmt::format("--set {}: write NAME=VALUE, as in steps=100", assignment));
    given_[assignment.substr(0, equals)] = assignment.substr(equals + 1);
  }
}

double Job::number(const std::string& name, double fallback, bool is_whole, double largest) const {
  if (std::ranges::count(asked_, name) == 0) asked_.push_back(name);
  const auto found = given_.find(name);
  if (found == given_.end()) return fallback;
  double value = 0;
  if (!CLI::detail::lexical_cast(found->second, value) || !(std::abs(value) <= largest) ||
      (is_whole && value != std::floor(value))) {
    throw InputError(fmt::format("--set {}={}: give a {}number, up to {:.3g}", name, found->second,
                                 is_whole ? "whole " : "", largest));
  }
  return value;
}

void Job::check_settings_used() const {
  for (const auto& [name, value] : given_) {
    if (std::ranges::count(asked_, name) > 0) continue;
    throw InputError(fmt::format("--set {}={}: the program has no such setting{}", name, value,
                                 asked_.empty() ? "" : "; give " + alternatives(asked_)));
  }
}

Path Job::snapshot_path(const std::string& name, Index step) const {
  check_settings_used();
  // If this fails, so does writing the file, which says why.
  std::error_code ignored;
  std::filesystem::create_directories(folder_, ignored);
  return folder_ / fmt::format("{}_{:09}.vtkhdf", name, step);
}

void Job::print(const char* format, ...) const {
  if (!ranks_.is_first()) return;
  std::va_list arguments;
  va_start(arguments, format);
  std::vprintf(format, arguments);
  va_end(arguments);
  std::fflush(stdout);
}

int run_job(int argc, char** argv, const std::function<void(Device&, const Job&)>& work) {
  const std::string name = Path(argv[0]).filename().string();
  return run_program(name, [&](const Ranks& ranks) {
    CLI::App app("", name);
    std::string device_name;
    std::string folder = name + "-results";
    Words assignments;
    int threads = 0;
    bool overwrites = false;
    bool profiles = false;
    app.add_option("--set", assignments, "Change a setting")->type_name("NAME=VALUE")->allow_extra_args(false);
    app.add_option("--device", device_name, "cpu, cuda or checked (default: cuda if it can be used)")
        ->type_name("NAME");
    app.add_option("--threads", threads, "CPU threads for each rank (default: its share of the cores)")
        ->check(CLI::Range(1, 4096));
    app.add_option("--out", folder, "The folder for the results (default: " + folder + ")")->type_name("DIR");
    app.add_flag("--overwrite", overwrites, "Write into a folder that is not empty");
    app.add_flag("--profile", profiles, "Print the time of each kernel");
    try {
      app.parse(argc, argv);
    } catch (const CLI::Success& done) {
      return ranks.is_first() ? app.exit(done) : exit_finished;
    } catch (const CLI::ParseError& error) {
      throw InputError(fmt::format("{}; see --help", error.what()));
    }

    std::error_code absent;
    if (ranks.any(!overwrites && !std::filesystem::is_empty(folder, absent) && !absent)) {
      throw InputError(folder + ": is not empty; choose another folder with --out, or write into it with --overwrite");
    }
    if (threads > 0) cpu::set_threads(threads);
    DeviceInfo info = device_name.empty() ? default_device_for_kernels() : find_device(device_name);
    if (ranks.any(info.kind == DeviceKind::cpu)) info = find_device("cpu");
    if (info.kind == DeviceKind::opencl)
      throw InputError("your own kernels do not run on opencl; use cpu, cuda or checked");
    const std::unique_ptr<Device> device = open_device(info);
    Profile profile;
    if (profiles) device->record_in(profile);
    const Job job(ranks, folder, assignments);
    work(*device, job);
    device->wait();
    job.check_settings_used();
    if (profiles) job.print("%s", profile.table().c_str());
    return exit_finished;
  });
}

}  // namespace meanfree
