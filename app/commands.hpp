// The subcommands. Each returns the exit status, or throws.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "meanfree/domain/launch.hpp"
#include "meanfree/run/solver.hpp"

namespace meanfree {

struct CaseArguments {
  std::string file;
  std::vector<std::string> overrides;
  std::optional<std::string> device;
  int threads = 0;
};

struct RunArguments : CaseArguments {
  std::string folder;
  bool overwrite = false;
  bool resume = false;
  bool quiet = false;
  bool profile = false;
  bool dump_kernels = false;
};

/// The whole program.
int run_command_line(int argc, char** argv);

std::vector<SolverKind> all_solvers();

/// All ranks take part in these two.
int run_case(const Ranks& ranks, RunArguments arguments);
int check_case(const Ranks& ranks, const CaseArguments& arguments, int planned_ranks,
               const std::optional<std::string>& picture);

int show_devices();
int self_test(const std::optional<std::string>& device);
int list_examples();
int copy_example(const std::string& name);

}  // namespace meanfree
