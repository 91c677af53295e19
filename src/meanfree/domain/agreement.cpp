#include "meanfree/domain/agreement.hpp"

#include <mpi.h>

#include <array>
#include <limits>

#include "meanfree/device/device.hpp"

namespace meanfree {
namespace {

/// Marks an error that all ranks have.
struct Shared {};

template <class Error>
struct SharedError : Error, Shared {
  explicit SharedError(const std::string& message) : Error(message) {}
};

enum Kind : char { input, kernel, run };

/// Its kind, and then its message.
std::string describe(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const Shared&) {
    throw;
  } catch (const InputError& caught) {
    return std::string(1, input) + caught.what();
  } catch (const KernelError& caught) {
    return std::string(1, kernel) + caught.what();
  } catch (const std::exception& caught) {
    return std::string(1, run) + message_of(caught);
  } catch (...) {
    return std::string(1, run) + "something was thrown that is no std::exception";
  }
}

/// `failure` is empty on a rank that has none.
void agree(std::int64_t call, std::string failure) {
  constexpr std::int64_t nobody = std::numeric_limits<std::int64_t>::max();
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::array<std::int64_t, 3> least = {failure.empty() ? nobody : rank, call, -call};
  MPI_Allreduce(MPI_IN_PLACE, least.data(), 3, MPI_INT64_T, MPI_MIN, MPI_COMM_WORLD);
  if (least[0] == nobody) {
    if (least[1] == -least[2]) return;
    throw SharedError<KernelError>("the ranks are in different collective calls; make each on all ranks, in one order");
  }
  int size = static_cast<int>(failure.size());
  MPI_Bcast(&size, 1, MPI_INT, static_cast<int>(least[0]), MPI_COMM_WORLD);
  failure.resize(size);
  MPI_Bcast(failure.data(), size, MPI_CHAR, static_cast<int>(least[0]), MPI_COMM_WORLD);
  if (failure[0] == input) throw SharedError<InputError>(failure.substr(1));
  if (failure[0] == kernel) throw SharedError<KernelError>(failure.substr(1));
  throw SharedError<RunError>(failure.substr(1));
}

}  // namespace

void agree_on(Collective call, std::int64_t size) { agree(size << 8 | static_cast<int>(call), {}); }

void share_error(const std::exception_ptr& error) {
  agree(0, describe(error));
  std::terminate();
}

}  // namespace meanfree
