#include "run.hpp"

#include "commands.hpp"
#include "meanfree/device/catalogue.hpp"
#include "meanfree/device/cpu/machine.hpp"

namespace meanfree::python {
namespace {

/// Only `leave` deletes it.
Launch* launch = nullptr;

}  // namespace

const Ranks& ranks() {
  static const Ranks all = (launch = new Launch())->ranks();
  return all;
}

void leave() { delete std::exchange(launch, nullptr); }

Run::Run(const std::function<std::unique_ptr<Case>()>& read_case, const Options& options) {
  ranks();
  static const int default_threads = cpu::threads();
  threads_ = options.threads > 0 ? options.threads : default_threads;
  cpu::set_threads(threads_);
  ranks().together([&] {
    Circumstances circumstances{.ranks = ranks()};
    if (options.device) circumstances.device = find_device(*options.device);
    const std::optional<Path> resume_in = options.resumes ? std::optional(options.run.folder) : std::nullopt;
    simulation_ = std::make_unique<Simulation>(*read_case(), all_solvers(), circumstances, resume_in);
    simulation_->start(options.run);
  });
}

void Run::with(const std::function<void(Simulation&)>& work) {
  const std::scoped_lock lock(mutex_);
  if (!simulation_) throw InputError("the simulation is closed; make a new one, with resume=True to go on");
  // OpenMP keeps that number for each calling thread.
  cpu::set_threads(threads_);
  ranks().together([&] { work(*simulation_); });
}

void Run::with_state(const std::string& name, const std::function<void(Access&, const Value&)>& work) {
  const Case no_constants({}, {}, {});
  const Setting setting{.kind = Setting::Kind::text, .place = name, .text = name};
  with([&](Simulation& simulation) { work(*simulation.access(), {no_constants, setting, ""}); });
}

void Run::close() {
  const std::scoped_lock lock(mutex_);
  simulation_.reset();
}

}  // namespace meanfree::python
