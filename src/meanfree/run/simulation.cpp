#include "meanfree/run/simulation.hpp"

#include <fmt/format.h>

#include "meanfree/device/catalogue.hpp"
#include "meanfree/run/access.hpp"
#include "meanfree/run/report.hpp"

namespace meanfree {
namespace {

constexpr std::string_view kernel_file = "kernels.cl";

Words own_files() { return {summary_file, report_file, checkpoint_file, checkpoint_draft}; }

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
      title_(Path(settings.root().place()).stem().string()),
      case_text_(settings.text()),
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

void Simulation::start(RunOptions options) {
  options_ = std::move(options);
  Words names = own_files();
  std::ranges::copy(outputs_.names(), std::back_inserter(names));
  if (options_.dump_kernels) {
    if (std::ranges::count(names, kernel_file) > 0) {
      throw InputError(
          fmt::format("--dump-kernels writes {}, which is an output's name; rename the output", kernel_file));
    }
    names.emplace_back(kernel_file);
  }
  folder_ = std::make_unique<ResultFolder>(ranks_, options_.folder, names, options_.overwrite);
  ranks_.together([&] { open(); });
  first_facts_ = facts();
  set_up_seconds_ = since_made_.seconds();
  attempt([&] { outputs_.open(*folder_, *device_, spent_); });
}

void Simulation::open() {
  if (options_.profile != nullptr) device_->record_in(*options_.profile);
  const bool goes_on = resumed_ != nullptr;
  const auto open_folder = [&] {
    folder_->open(goes_on);
    if (options_.dump_kernels && ranks_.is_first()) write_file(folder_->add(kernel_file), device_->generated_source());
  };
  try {
    ranks_.together([&] {
      if (goes_on) outputs_.restore(*resumed_, first_step_, *folder_);
      solver_->start(*device_);
      if (goes_on) solver_->restore(*resumed_, first_step_);
      device_->wait();
    });
  } catch (const RunError&) {
    // The source matters most where a driver has refused it.
    if (options_.dump_kernels && ranks_.count() == 1) open_folder();
    throw;
  }
  resumed_.reset();
  open_folder();
  // They would speak of the earlier part, should this one be killed.
  for (const char* name : {summary_file, report_file}) {
    if (goes_on && ranks_.is_first() && std::ranges::count(folder_->listed_files(), name) > 0)
      std::filesystem::remove(folder_->path() / name);
  }
}

/// A device that has failed fails again in each later call, and only the first failure tells why.
void Simulation::attempt(const std::function<void()>& work) {
  try {
    ranks_.together(work);
  } catch (const std::exception& error) {
    if (error_.empty()) error_ = message_of(error);
  }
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

bool Simulation::advance(std::optional<Index> steps) {
  if (!error_.empty()) return false;
  const Index last = steps ? solver_->step() + *steps : std::numeric_limits<Index>::max();
  if (steps && last > solver_->clock().steps) solver_->extend_to(last);
  was_stopped_ = false;
  const Stopwatch stopwatch;
  Progress progress(options_.console, ranks_, *solver_);
  attempt([&] { loop(last, progress); });
  progress.end();
  loop_seconds_ += stopwatch.seconds();
  return error_.empty() && !was_stopped_;
}

void Simulation::loop(Index last, Progress& progress) {
  const auto end = [&] { return std::min(last, solver_->clock().steps); };
  outputs_.write_due(solver_->step());
  for (Index now = solver_->step(); now < end(); now = solver_->step()) {
    enum : std::uint8_t { stops = 1, saves = 2 };
    const bool is_due = now > first_step_ && checkpoints_.is_due(now);
    const int wishes = ranks_.combined((options_.should_stop() ? stops : 0) | (is_due ? saves : 0), std::bit_or<>());
    if (wishes != 0) {
      // A state that is wrong must not take the place of a good one.
      watch([&] { solver_->verify(); });
      spent_.measure("checkpoints", [&] {
        device_->labelled("checkpoint", [&] { checkpoints_.write(*folder_, *solver_, outputs_); });
      });
    }
    was_stopped_ = (wishes & stops) != 0;
    if (was_stopped_) break;
    const Index latest = std::min(end(), round_up(now + 1, solver_->batch_steps()));
    const Index pause = outputs_.plan_pause(now, checkpoints_.next_after(now, latest));
    spent_.measure("steps", [&] { watch([&] { solver_->advance_to(pause); }); });
    outputs_.write_due(solver_->step());
    progress.show(end());
  }
}

Summary Simulation::finish() {
  const Stopwatch stopwatch;
  if (error_.empty()) {
    attempt([&] {
      outputs_.write_due(solver_->step());
      watch([&] { solver_->verify(); });
      spent_.measure("checkpoints", [&] {
        device_->labelled("checkpoint", [&] { checkpoints_.finish(*folder_, *solver_, outputs_, first_step_); });
      });
      outputs_.write_last(solver_->step());
    });
  }
  // The rows that lead up to a failure, and a picture of it, help to explain it.
  if (has_gone_wrong_) attempt([&] { outputs_.write_failure(solver_->step()); });
  loop_seconds_ += stopwatch.seconds();

  const Clock& clock = solver_->clock();
  const Index step = solver_->step();
  Summary summary{.is_steady = solver_->is_steady(),
                  .first_step = first_step_,
                  .steps = step,
                  .time = clock.time(step),
                  .moment = clock.label(step),
                  .time_step = clock.step,
                  .cells = solver_->cells(),
                  .ranks = ranks_.count(),
                  .device = device_->info(),
                  .loop_seconds = loop_seconds_,
                  .updates = solver_->work().updates};
  const auto attempt_and_tell = [&](const std::function<void()>& work) {
    attempt(work);
    summary.error = error_;
    summary.status = !error_.empty() ? "failed" : step == clock.steps ? "finished" : "stopped";
  };
  attempt_and_tell([&] {
    summary.particles = solver_->particles();
    summary.state_hash = solver_->state_hash();
  });
  attempt_and_tell([&] { write_report(summary); });
  attempt_and_tell([&] {
    if (ranks_.is_first()) write_file(folder_->add(summary_file), to_json(summary));
  });
  return summary;
}

std::unique_ptr<Access> Simulation::access() {
  checkpoints_.forget_last();
  return solver_->access();
}

void Simulation::write_report(const Summary& summary) {
  Report report{title_, case_text_, summary, first_facts_, outputs_.named(), solver_->units(), spent_.seconds()};
  report.seconds.emplace_back("set-up", set_up_seconds_);
  report.scene = solver_->draw_bodies(true);
  if (!ranks_.is_first()) return;
  const std::string page = to_html(report, *folder_);
  write_file(folder_->add(report_file), page);
}

std::vector<std::pair<std::string, double>> Simulation::totals() {
  const std::vector<OutputKind> kinds = solver_->output_kinds();
  const Case no_keys({}, {}, {});
  const std::unique_ptr<Output> output = std::ranges::find(kinds, "totals", &OutputKind::name)->make(no_keys.root());
  std::vector<std::pair<std::string, double>> totals;
  const auto take = [&](std::span<const double> row) {
    for (const std::string& column : output->columns()) totals.emplace_back(column, row[totals.size()]);
  };
  output->write({*folder_, title_, solver_->step(), solver_->clock().time(solver_->step()), {}, take});
  return totals;
}

}  // namespace meanfree
