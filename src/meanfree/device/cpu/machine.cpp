#include "meanfree/device/cpu/machine.hpp"

#include <omp.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

namespace meanfree::cpu {

int threads() { return omp_get_max_threads(); }
void set_threads(int count) { omp_set_num_threads(count); }
int thread_number() { return omp_get_thread_num(); }
bool in_parallel() { return omp_in_parallel() != 0; }

MachineShare& machine_share() {
  static MachineShare share;
  return share;
}

double memory_limit() {
  double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGE_SIZE));
  // Lines read "0::/path" (version 2) or "5:memory:/path" (version 1). The limit of every ancestor counts.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (std::filesystem::path group = line.substr(line.find(":/") + 2);; group = group.parent_path()) {
      std::ifstream file(root / group / (unified ? "memory.max" : "memory.limit_in_bytes"));
      if (double bytes = 0; file >> bytes) limit = std::min(limit, bytes);
      if (!group.has_relative_path()) break;
    }
  }
  limit /= machine_share().count;
  if (rlimit address_space{}; getrlimit(RLIMIT_AS, &address_space) == 0) {
    limit = std::min(limit, static_cast<double>(address_space.rlim_cur));
  }
  return limit;
}

double resident_memory() {
  double mapped = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGE_SIZE));
}

}  // namespace meanfree::cpu
