#pragma once

#include <cstdint>
#include <span>

namespace meanfree {

/// XXH3. A state's hash is the sum of its parts' hashes, each seeded with its place, so no order of work alters it.
std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed);

}  // namespace meanfree
