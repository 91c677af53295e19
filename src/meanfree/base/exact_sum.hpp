// Sums that do not depend on the order of their terms, and so not on who adds which.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

namespace meanfree {

/// In fixed point, for terms up to 1e18 and to within 1e-37 each. Other terms, NaN too, are added as doubles.
class ExactSum {
 public:
  ExactSum& operator+=(double term) {
    if (!(std::abs(term) < limb_unit)) {
      rest_ += term;
      return *this;
    }
    for (Limb& limb : limbs_) {
      const auto whole = static_cast<std::int64_t>(term);
      limb += whole;
      term = (term - static_cast<double>(whole)) * limb_unit;
      if (term == 0) break;
    }
    return *this;
  }

  ExactSum& operator+=(const ExactSum& other) {
    for (std::size_t i = 0; i < limbs_.size(); ++i) limbs_[i] += other.limbs_[i];
    rest_ += other.rest_;
    return *this;
  }

  friend ExactSum operator+(ExactSum a, const ExactSum& b) { return a += b; }

  double value() const {
    // Carried to the nearest, so that no two limbs cancel.
    auto limbs = limbs_;
    double sum = 0;
    for (std::size_t i = limbs.size() - 1; i > 0; --i) {
      const Limb carry = (limbs[i] + (Limb{1} << (limb_bits - 1))) >> limb_bits;
      limbs[i - 1] += carry;
      sum = (sum + static_cast<double>(static_cast<std::int64_t>(limbs[i] - (carry << limb_bits)))) / limb_unit;
    }
    return sum + static_cast<double>(limbs[0]) + rest_;
  }

 private:
  __extension__ using Limb = __int128;
  static constexpr int limb_bits = 62;
  static constexpr double limb_unit = 0x1p62;

  std::array<Limb, 3> limbs_{};
  double rest_ = 0;
};

/// For inner loops: the power of two that turns terms into 64-bit integers, if their sum stays within `bound`.
inline double fixed_point_scale(double bound) { return std::ldexp(1.0, 61 - std::ilogb(std::fmax(bound, 1))); }

}  // namespace meanfree
