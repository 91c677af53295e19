#pragma once

#include <mpi.h>

#include <vector>

#include "meanfree/base/vec.hpp"

namespace meanfree {

/// Memory that the ranks on one machine share. A piece that is packed into it is unpacked from there, which saves MPI's
/// copy.
class Mailboxes {
 public:
  static constexpr int per_rank = 8;
  static constexpr Index bytes_each = 256 << 10;

  /// Collective over the machine's ranks. They last until MPI ends. Where it cannot share memory, there are none.
  static void open(MPI_Comm machine);

  /// A rank's, or null if this one cannot reach it.
  static std::byte* find(int rank, int number);

 private:
  static inline std::vector<std::byte*> by_rank;
};

}  // namespace meanfree
