#pragma once

#include <numbers>

#include "meanfree/base/real.hpp"
#include "meanfree/base/vec.hpp"

namespace meanfree {

/// Philox 4x32 with 10 rounds (Salmon et al. 2011).
MEANFREE_INLINE std::array<std::uint32_t, 4> philox(std::array<std::uint32_t, 4> counter,
                                                    std::array<std::uint32_t, 2> key) {
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xd2511f53U} * counter[0];
    const std::uint64_t second = std::uint64_t{0xcd9e8d57U} * counter[2];
    counter = {static_cast<std::uint32_t>(second >> 32) ^ counter[1] ^ key[0], static_cast<std::uint32_t>(second),
               static_cast<std::uint32_t>(first >> 32) ^ counter[3] ^ key[1], static_cast<std::uint32_t>(first)};
    key = {key[0] + 0x9e3779b9U, key[1] + 0xbb67ae85U};
  }
  return counter;
}

/// The random numbers of one cell or particle. They depend on the three arguments alone, so neither on the device nor
/// on who owns the item. Give each occasion, such as each step, its own `draw`.
class Random {
 public:
  MEANFREE_INLINE Random(std::uint64_t seed, std::uint64_t item, std::uint32_t draw = 0)
      : key_{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)},
        counter_{static_cast<std::uint32_t>(item), static_cast<std::uint32_t>(item >> 32), draw, 0} {}

  /// Between 0 and 1, and never either.
  MEANFREE_INLINE double uniform() {
    const std::array<std::uint32_t, 4> bits = philox(counter_, key_);
    ++counter_[3];
    return (static_cast<double>(std::uint64_t{bits[0]} << 20 | bits[1] >> 12) + 0.5) * 0x1p-52;
  }

  /// With mean 0 and variance 1 (Box and Muller 1958).
  MEANFREE_INLINE double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  /// Four at the price of one, with 32 bits each.
  MEANFREE_INLINE std::array<double, 4> four_uniform() {
    const std::array<std::uint32_t, 4> bits = philox(counter_, key_);
    ++counter_[3];
    std::array<double, 4> numbers;
    for (int i = 0; i < 4; ++i) numbers[i] = (static_cast<double>(bits[i]) + 0.5) * 0x1p-32;
    return numbers;
  }

  /// Three from those, which reach 6.7 standard deviations.
  MEANFREE_INLINE Point normal_vector() {
    const std::array<double, 4> numbers = four_uniform();
    const auto radius = [&](int i) { return std::sqrt(-2 * std::log(numbers[i])); };
    const auto angle = [&](int i) { return 2 * std::numbers::pi * numbers[i]; };
    return {radius(0) * std::cos(angle(1)), radius(0) * std::sin(angle(1)), radius(2) * std::cos(angle(3))};
  }

 private:
  std::array<std::uint32_t, 2> key_;
  std::array<std::uint32_t, 4> counter_;
};

}  // namespace meanfree
