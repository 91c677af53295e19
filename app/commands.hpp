// The subcommands. Each returns the exit status, or throws.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace meanfree {

inline constexpr int exit_finished = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_input = 2;

struct CaseArguments {
  std::string file;
  std::vector<std::string> overrides;
  std::optional<std::string> device;
  int threads = 0;
};

struct RunArguments : CaseArguments {
  std::string folder;
  bool overwrite = false;
  bool quiet = false;
  bool profile = false;
  bool dump_kernels = false;
};

int run_case(RunArguments arguments);
int check_case(const CaseArguments& arguments);
int show_devices();
int self_test(const std::optional<std::string>& device);
int list_examples();
int copy_example(const std::string& name);

}  // namespace meanfree
