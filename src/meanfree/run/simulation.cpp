#include "meanfree/run/simulation.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cstring>

#include "meanfree/base/error.hpp"
#include "meanfree/device/catalogue.hpp"
#include "meanfree/run/progress.hpp"
#include "meanfree/run/summary.hpp"

namespace meanfree {
namespace {

constexpr std::string_view kernel_file = "kernels.cl";

/// An output's name becomes a file's, so it must mean nothing else to any file system.
bool is_plain_name(const std::string& name) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c >= 0x80 || std::strchr("_-+=., ", c) != nullptr;
  };
  return !name.empty() && name.size() <= 100 && name[0] != '.' && name.find('\0') == std::string::npos &&
         std::ranges::all_of(name, is_plain);
}

}  // namespace

Simulation::Simulation(const Case& settings, const std::vector<SolverKind>& solvers, const WantedDevice& wanted) {
  const Value root = settings.root();
  const SolverKind& kind =
      root.variant("solver", solvers, {"constants", "domain", "time", "boundary", "body", "output", "seed"},
                   {"plasma", "md", "sph", "checkpoint", "tracer", "opening"});
  if (const auto seed = root.find("seed")) seed->count(0);
  solver_ = kind.make(root, wanted);
  const std::vector<OutputKind> kinds = solver_->output_kinds();
  for (const Value& table : root.tables("output")) add_output(table, kinds);
  settings.check_overrides_used();
  device_ = open_device(solver_->device().device);
}

std::vector<Fact> Simulation::facts() const {
  const auto& [device, reason] = solver_->device();
  std::vector<Fact> facts = solver_->facts();
  facts.insert(facts.begin(), {"device", fmt::format("{} ({}){}", device.name(), device.description,
                                                     reason.empty() ? "" : ": " + reason)});
  return facts;
}

double Simulation::estimate_seconds() {
  return solver_->seconds_per_step(*device_) * static_cast<double>(solver_->clock().steps);
}

void Simulation::add_output(const Value& table, const std::vector<OutputKind>& kinds) {
  const OutputKind& kind =
      table.variant("kind", kinds, {"name", "every", "interval"}, {"flux", "track", "histogram", "average_from"});
  const std::string name = table["name"].text();
  if (!is_plain_name(name)) {
    table["name"].fail(
        "names a file in the results; use up to 100 letters, digits, spaces and _ - + = . , with no dot first");
  }
  const auto clashes = [&](const std::string& other) {
    return lower_case(other) == lower_case(name) || other + ".csv" == name || name + ".csv" == other;
  };
  if (clashes(summary_file) || std::ranges::any_of(outputs_, clashes, &ScheduledOutput::name)) {
    table["name"].fail(fmt::format("'{}' is taken; choose another name", name));
  }
  outputs_.push_back({name, Schedule(table, solver_->clock()), kind.make(table)});
}

Summary Simulation::run(const RunOptions& options) {
  Words names = {summary_file};
  for (const ScheduledOutput& entry : outputs_) names.insert(names.end(), {entry.name, entry.name + ".csv"});
  if (options.dump_kernels) {
    if (std::ranges::count(names, kernel_file) > 0) {
      throw InputError(
          fmt::format("--dump-kernels writes {}, which is an output's name; rename the output", kernel_file));
    }
    names.emplace_back(kernel_file);
  }
  ResultFolder folder(options.folder, names, options.overwrite);
  start(folder, options);
  if (options.on_start) options.on_start();

  Summary summary{.time_step = solver_->clock().step, .cells = solver_->cells(), .device = device_->info()};
  const Stopwatch stopwatch;
  // A device that has failed fails again in each later call, and only the first failure tells why.
  const auto attempt = [&](const auto& work) {
    try {
      work();
    } catch (const std::exception& error) {
      summary.status = "failed";
      if (summary.error.empty()) summary.error = error.what();
    }
  };
  attempt([&] {
    loop(folder, options);
    summary.status = solver_->step() == solver_->clock().steps ? "finished" : "stopped";
  });
  summary.loop_seconds = stopwatch.seconds();
  summary.steps = solver_->step();
  summary.time = solver_->clock().time(summary.steps);
  attempt([&] { summary.state_hash = solver_->state_hash(); });
  attempt([&] { write_file(folder.add(summary_file), to_json(summary)); });
  return summary;
}

void Simulation::start(ResultFolder& folder, const RunOptions& options) {
  if (options.profile != nullptr) device_->record_in(*options.profile);
  const auto open = [&] {
    folder.open();
    if (options.dump_kernels) write_file(folder.add(kernel_file), device_->generated_source());
  };
  try {
    solver_->start(*device_);
    device_->wait();
  } catch (const RunError&) {
    // The source matters most where a driver has refused it.
    if (options.dump_kernels) open();
    throw;
  }
  open();
}

void Simulation::loop(ResultFolder& folder, const RunOptions& options) {
  const Clock& clock = solver_->clock();
  Progress progress(options.progress, clock, solver_->cells());
  for (ScheduledOutput& entry : outputs_) write(entry, folder, 0);

  while (solver_->step() < clock.steps && (options.stop == nullptr || !*options.stop)) {
    try {
      solver_->advance_to(plan_pause());
    } catch (const RunError&) {
      // The rows that lead up to a failure, and a picture of it, help to explain it.
      write_due(folder, solver_->step() - 1);
      for (ScheduledOutput& entry : outputs_) {
        if (entry.output->shows_failure()) write(entry, folder, solver_->step());
      }
      throw;
    }
    write_due(folder, solver_->step());
    progress.show(solver_->step());
  }

  solver_->verify();
  for (ScheduledOutput& entry : outputs_) {
    if (entry.written < solver_->step()) write(entry, folder, solver_->step());
  }
}

Index Simulation::plan_pause() {
  const Index now = solver_->step();
  Index pause = std::min(solver_->clock().steps, round_up(now + 1, solver_->batch_steps()));
  for (ScheduledOutput& entry : outputs_) {
    const Index next = entry.schedule.next_after(now);
    if (next < pause && !entry.output->defer(next)) pause = next;
  }
  for (ScheduledOutput& entry : outputs_) {
    for (Index due = entry.schedule.next_after(now); due < pause; due = entry.schedule.next_after(due)) {
      entry.output->defer(due);
    }
    if (entry.schedule.next_after(now) == pause) entry.output->expect(pause);
    // A signal can make any pause the last step.
    entry.output->defer(pause);
  }
  return pause;
}

void Simulation::write(ScheduledOutput& entry, ResultFolder& folder, Index step) const {
  device_->labelled("output " + entry.name,
                    [&] { entry.output->write({folder, entry.name, step, solver_->clock().time(step)}); });
  entry.written = step;
}

void Simulation::write_due(ResultFolder& folder, Index through) {
  for (ScheduledOutput& entry : outputs_) {
    while (entry.written < through && entry.schedule.next_after(entry.written) <= through) {
      write(entry, folder, entry.schedule.next_after(entry.written));
    }
  }
}

}  // namespace meanfree
