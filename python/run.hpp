#pragma once

#include <mutex>

#include "meanfree/domain/launch.hpp"
#include "meanfree/run/access.hpp"
#include "meanfree/run/simulation.hpp"

namespace meanfree::python {

/// The ranks of this process. MPI starts when they are first needed.
const Ranks& ranks();

/// Ends MPI. A process that fails leaves without that, so that the launcher ends the others, which may be waiting for
/// it.
void leave();

/// A simulation that a script drives. It knows nothing of Python, and its calls run without the GIL.
class Run {
 public:
  struct Options {
    std::optional<std::string> device;
    int threads = 0;
    bool resumes = false;
    RunOptions run;
  };

  Run(const std::function<std::unique_ptr<Case>()>& read_case, const Options& options);

  /// Calls `work(simulation)` on all ranks together, and from one thread at a time.
  void with(const std::function<void(Simulation&)>& work);

  /// The same with the state, and a name as a case would give it.
  void with_state(const std::string& name, const std::function<void(Access&, const Value&)>& work);

  /// Frees the memory and the folder.
  void close();

 private:
  std::mutex mutex_;
  int threads_;
  std::unique_ptr<Simulation> simulation_;
};

}  // namespace meanfree::python
