#include "meanfree/domain/mailboxes.hpp"

namespace meanfree {

void Mailboxes::open(MPI_Comm machine) {
  int rank = 0;
  int count = 0;
  int count_here = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  MPI_Comm_size(machine, &count_here);
  by_rank.resize(count);
  std::vector<int> ranks(count_here);
  MPI_Allgather(&rank, 1, MPI_INT, ranks.data(), 1, MPI_INT, machine);

  constexpr Index cache_line = 64;
  std::byte* own = nullptr;
  MPI_Win window = nullptr;
  MPI_Comm_set_errhandler(machine, MPI_ERRORS_RETURN);
  int failed = count_here == 1 || MPI_Win_allocate_shared(per_rank * bytes_each + cache_line, 1, MPI_INFO_NULL, machine,
                                                          static_cast<void*>(&own), &window) != MPI_SUCCESS;
  MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_LOR, machine);
  for (int here = 0; here < count_here && failed == 0; ++here) {
    MPI_Aint size = 0;
    int unit = 0;
    MPI_Win_shared_query(window, here, &size, &unit, static_cast<void*>(&own));
    by_rank[ranks[here]] = own + modulo(-reinterpret_cast<std::intptr_t>(own), cache_line);
  }
}

std::byte* Mailboxes::find(int rank, int number) {
  return by_rank[rank] == nullptr || number >= per_rank ? nullptr : by_rank[rank] + number * bytes_each;
}

}  // namespace meanfree
