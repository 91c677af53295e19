// The subcommands. Each returns the exit status, or throws.
#pragma once

#include <string>
#include <vector>

namespace meanfree {

inline constexpr int exit_finished = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_input = 2;

struct CaseArguments {
  std::string file;
  std::vector<std::string> overrides;
  std::string device;
  int threads = 0;
};

struct RunArguments : CaseArguments {
  std::string folder;
  bool overwrite = false;
  bool quiet = false;
};

int run_case(const RunArguments& arguments);
int check_case(const CaseArguments& arguments);
int list_examples();
int copy_example(const std::string& name);

}  // namespace meanfree
