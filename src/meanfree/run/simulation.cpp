#include "meanfree/run/simulation.hpp"

#include <fmt/format.h>

#include "meanfree/device/catalogue.hpp"
#include "meanfree/run/progress.hpp"

namespace meanfree {
namespace {

constexpr std::string_view kernel_file = "kernels.cl";

Words own_files() { return {summary_file, checkpoint_file, checkpoint_draft}; }

std::unique_ptr<Solver> make_solver(const Value& root, const std::vector<SolverKind>& solvers,
                                    Circumstances circumstances, const CheckpointReader* checkpoint) {
  const SolverKind& kind = root.variant(
      "solver", solvers, {"constants", "domain", "time", "boundary", "body", "output", "checkpoint", "seed"});
  if (const auto seed = root.find("seed")) seed->count(0);
  circumstances.checkpoint = checkpoint;
  return kind.make(root, circumstances);
}

}  // namespace

Simulation::Simulation(const Case& settings, const std::vector<SolverKind>& solvers, const Circumstances& circumstances,
                       const std::optional<Path>& resume_in)
    : ranks_(circumstances.ranks),
      is_resuming_(resume_in.has_value()),
      resumed_(resume_in ? Checkpoints::find(settings.root(), ranks_, *resume_in) : nullptr),
      first_step_(resumed_ ? Checkpoints::step_of(*resumed_) : 0),
      solver_(make_solver(settings.root(), solvers, circumstances, resumed_.get())),
      outputs_(settings.root(), solver_->output_kinds(), solver_->clock(), own_files()),
      checkpoints_(settings.root(), ranks_) {
  settings.check_overrides_used();
  if (const Clock& clock = solver_->clock(); clock.steps < first_step_) {
    settings.root()["time"].fail(
        fmt::format("ends at step {}, and {} is already at step {} ({}); end later, or start again with --overwrite",
                    clock.steps, resumed_->path().string(), first_step_, clock.label(first_step_)));
  }
  device_ = open_device(solver_->device().device);
}

std::vector<Fact> Simulation::facts() const {
  const auto& [device, reason] = solver_->device();
  std::vector<Fact> facts = solver_->facts();
  facts.insert(facts.begin(), {"device", fmt::format("{} ({}){}", device.name(), device.description,
                                                     reason.empty() ? "" : ": " + reason)});
  if (first_step_ > 0) {
    facts.push_back({"resumed", fmt::format("at step {} ({})", first_step_, solver_->clock().label(first_step_))});
  } else if (is_resuming_) {
    facts.push_back({"resumed", "from step 0, since the folder has no later checkpoint"});
  }
  return facts;
}

double Simulation::estimate_seconds() {
  return ranks_.max(solver_->seconds_per_step(*device_)) * static_cast<double>(solver_->clock().steps);
}

Summary Simulation::run(const RunOptions& options) {
  Words names = own_files();
  std::ranges::copy(outputs_.names(), std::back_inserter(names));
  if (options.dump_kernels) {
    if (std::ranges::count(names, kernel_file) > 0) {
      throw InputError(
          fmt::format("--dump-kernels writes {}, which is an output's name; rename the output", kernel_file));
    }
    names.emplace_back(kernel_file);
  }
  ResultFolder folder(ranks_, options.folder, names, options.overwrite);
  ranks_.together([&] { start(folder, options); });
  if (options.on_start) options.on_start();

  Summary summary{
      .first_step = first_step_, .cells = solver_->cells(), .ranks = ranks_.count(), .device = device_->info()};
  const Stopwatch stopwatch;
  // A device that has failed fails again in each later call, and only the first failure tells why.
  const auto attempt = [&](const auto& work) {
    try {
      ranks_.together(work);
    } catch (const std::exception& error) {
      summary.status = "failed";
      if (summary.error.empty()) summary.error = message_of(error);
    }
  };
  attempt([&] {
    loop(folder, options);
    summary.status = solver_->step() == solver_->clock().steps ? "finished" : "stopped";
  });
  // The rows that lead up to a failure, and a picture of it, help to explain it.
  if (has_gone_wrong_) attempt([&] { outputs_.write_failure(solver_->step()); });
  summary.loop_seconds = stopwatch.seconds();
  summary.steps = solver_->step();
  summary.is_steady = solver_->is_steady();
  summary.time_step = solver_->clock().step;
  summary.moment = solver_->clock().label(summary.steps);
  summary.updates = solver_->work().updates;
  summary.time = solver_->clock().time(summary.steps);
  attempt([&] {
    summary.particles = solver_->particles();
    summary.state_hash = solver_->state_hash();
  });
  attempt([&] {
    if (ranks_.is_first()) write_file(folder.add(summary_file), to_json(summary));
  });
  return summary;
}

void Simulation::start(ResultFolder& folder, const RunOptions& options) {
  if (options.profile != nullptr) device_->record_in(*options.profile);
  const bool goes_on = resumed_ != nullptr;
  const auto open = [&] {
    folder.open(goes_on);
    if (options.dump_kernels && ranks_.is_first()) write_file(folder.add(kernel_file), device_->generated_source());
  };
  try {
    ranks_.together([&] {
      if (goes_on) outputs_.restore(*resumed_, first_step_, folder);
      solver_->start(*device_);
      if (goes_on) solver_->restore(*resumed_, first_step_);
      device_->wait();
    });
  } catch (const RunError&) {
    // The source matters most where a driver has refused it.
    if (options.dump_kernels && ranks_.count() == 1) open();
    throw;
  }
  resumed_.reset();
  open();
  // It would speak of the earlier part, should this one be killed.
  if (goes_on && ranks_.is_first()) std::filesystem::remove(folder.path() / summary_file);
}

/// If it fails, the outputs that show a failure are written.
void Simulation::watch(const std::function<void()>& work) {
  try {
    ranks_.together(work);
  } catch (const RunError&) {
    has_gone_wrong_ = true;
    throw;
  }
}

void Simulation::loop(ResultFolder& folder, const RunOptions& options) {
  const Clock& clock = solver_->clock();
  Progress progress(options.progress, ranks_, clock, first_step_);
  outputs_.open(folder, *device_);
  outputs_.write_due(first_step_);
  for (Index now = first_step_; now < clock.steps; now = solver_->step()) {
    enum : std::uint8_t { stops = 1, saves = 2 };
    const bool is_due = now > first_step_ && checkpoints_.is_due(now);
    const int wishes =
        ranks_.combined((options.stop != nullptr && *options.stop ? stops : 0) | (is_due ? saves : 0), std::bit_or<>());
    if (wishes != 0) {
      // A state that is wrong must not take the place of a good one.
      watch([&] { solver_->verify(); });
      device_->labelled("checkpoint", [&] { checkpoints_.write(folder, *solver_, outputs_); });
    }
    if ((wishes & stops) != 0) break;
    const Index latest = std::min(clock.steps, round_up(now + 1, solver_->batch_steps()));
    const Index pause = outputs_.plan_pause(now, checkpoints_.next_after(now, latest));
    watch([&] { solver_->advance_to(pause); });
    outputs_.write_due(solver_->step());
    progress.show(solver_->step(), solver_->work());
  }
  watch([&] { solver_->verify(); });
  device_->labelled("checkpoint", [&] { checkpoints_.finish(folder, *solver_, outputs_, first_step_); });
  outputs_.write_last(solver_->step());
}

}  // namespace meanfree
