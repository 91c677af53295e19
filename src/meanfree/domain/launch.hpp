#pragma once

#include "meanfree/domain/ranks.hpp"

namespace meanfree {

inline constexpr int exit_finished = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_input = 2;

/// Holds MPI open, if a launcher such as mpirun has started this process, and gives the process its share of the
/// machine's cores, memory and GPUs. Without a launcher it does nothing, since MPI takes half a second to start.
class Launch {
 public:
  Launch();
  ~Launch();
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  const Ranks& ranks() const { return ranks_; }

 private:
  bool has_started_ = false;
  Ranks ranks_;
};

/// The body of a `main`. Returns the exit status of `work`, or of its error on any rank, which one rank prints.
int run_program(const std::string& name, const std::function<int(const Ranks&)>& work);

}  // namespace meanfree
