#include "meanfree/domain/launch.hpp"

#include <mpi.h>
#include <sched.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "meanfree/device/cpu/machine.hpp"
#include "meanfree/domain/mailboxes.hpp"

namespace meanfree {
namespace {

bool is_set(std::initializer_list<const char*> variables) {
  return std::ranges::any_of(variables, [](const char* name) { return std::getenv(name) != nullptr; });
}

cpu_set_t cores_of(pid_t process) {
  cpu_set_t cores{};
  sched_getaffinity(process, sizeof cores, &cores);
  return cores;
}

/// Unless it is told otherwise, Open MPI pins each of one or two ranks to one core, and leaves the other cores idle.
void undo_default_pinning(int ranks, int ranks_here) {
  if (ranks > 2 || !is_set({"OMPI_COMM_WORLD_SIZE"}) ||
      is_set({"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_rmaps_base_mapping_policy", "OMPI_MCA_hwloc_base_cpu_set",
              "OMPI_MCA_hwloc_base_cpu_list", "OMPI_MCA_orte_rankfile"})) {
    return;
  }
  const cpu_set_t own = cores_of(0);
  const cpu_set_t of_launcher = cores_of(getppid());
  if (CPU_COUNT(&of_launcher) / ranks_here > CPU_COUNT(&own)) sched_setaffinity(0, sizeof of_launcher, &of_launcher);
}

/// A core that several ranks may run on counts as a part for each.
int share_of_cores(MPI_Comm machine) {
  const cpu_set_t own = cores_of(0);
  std::array<int, CPU_SETSIZE> users{};
  for (int core = 0; core < CPU_SETSIZE; ++core) users[core] = CPU_ISSET(core, &own) ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, users.data(), CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
  double share = 1e-9;
  for (int core = 0; core < CPU_SETSIZE; ++core) share += CPU_ISSET(core, &own) ? 1.0 / users[core] : 0;
  return std::max(static_cast<int>(share), 1);
}

}  // namespace

Launch::Launch() : has_started_(is_set({"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"})) {
  if (!has_started_) return;
  // A script may have started it through another package, which then also ends it.
  int is_open = 0;
  MPI_Initialized(&is_open);
  has_started_ = is_open == 0;
  int granted = 0;
  if (has_started_) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
  MPI_Comm_rank(MPI_COMM_WORLD, &ranks_.rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks_.count_);

  MPI_Comm machine = nullptr;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  cpu::MachineShare& share = cpu::machine_share();
  MPI_Comm_rank(machine, &share.number);
  MPI_Comm_size(machine, &share.count);
  undo_default_pinning(ranks_.count(), share.count);
  const int cores = share_of_cores(machine);
  if (!is_set({"OMP_NUM_THREADS"})) cpu::set_threads(cores);
  Mailboxes::open(machine);
  MPI_Comm_free(&machine);
}

Launch::~Launch() {
  if (!has_started_) return;
  // The launcher ends all ranks as soon as one has failed.
  std::fflush(nullptr);
  MPI_Finalize();
}

int run_program(const std::string& name, const std::function<int(const Ranks&)>& work) {
  const Launch launch;
  int status = exit_failed;
  try {
    launch.ranks().together([&] { status = work(launch.ranks()); });
  } catch (const std::exception& error) {
    if (launch.ranks().is_first()) std::fprintf(stderr, "%s: %s\n", name.c_str(), message_of(error));
    status = dynamic_cast<const InputError*>(&error) != nullptr ? exit_bad_input : exit_failed;
  }
  return status;
}

}  // namespace meanfree
