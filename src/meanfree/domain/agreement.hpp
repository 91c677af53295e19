// How ranks learn of each other's errors. See `Ranks`.
#pragma once

#include <cstdint>
#include <exception>

namespace meanfree {

enum class Collective : std::uint8_t { enter, leave, combine, gather, counts, stream };

/// Returns if all ranks are about to make this call. Otherwise it throws the same error on all.
void agree_on(Collective call, std::int64_t size = 0);

/// For a rank that has caught an error: throws it on all ranks, unless it has come from there.
[[noreturn]] void share_error(const std::exception_ptr& error);

}  // namespace meanfree
