// Any function of a pair's distance, nearly as fast as a power of it.
//
// It is a polynomial on each of some segments of t = (r / cutoff)². Each octave of t has the same number of them, so a
// segment's number is in the bits of t, and steep cores get short ones. For a smooth function, 4 in an octave reach the
// accuracy of float32. Those that matter then fit in a pack, and are looked up with no gathers.
#pragma once

#include <bit>
#include <functional>
#include <vector>

#include "meanfree/pairs/table.hpp"

namespace meanfree::pairs {

struct SplineForm {
  static constexpr int terms = 8;
  static constexpr int octaves = 40;
  static constexpr int most_bits = 7;

  int bits;  ///< An octave has 2 to this power of segments. They are numbered inwards.

  MEANFREE_INLINE Index segments() const { return Index{octaves} << bits; }
};

/// A function of t. It is NaN where it has no value.
struct Curve {
  std::function<double(double t, double width)> value;  ///< `width` is that of the segment.
  double scale;                                         ///< Errors count against this plus the value's size.
  double least;                                         ///< Segments that lie wholly below this t get NaN.
  double checked_from;                                  ///< The least t at which they count.
};

/// A table with the segments of one curve after the other, and the largest error.
std::pair<std::vector<double>, double> fit_spline(const SplineForm& form, const std::vector<Curve>& curves);

/// Scalars and packs, by their bits.
template <class Value>
MEANFREE_INLINE auto bits_of(Value value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return std::bit_cast<decltype(to_whole(value))>(value);
  } else {
    return value.bits();
  }
}

template <class Value, class Bits>
MEANFREE_INLINE Value from_bits(Bits bits) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return std::bit_cast<Value>(bits);
  } else {
    return Value::from_bits(bits);
  }
}

template <class Bits, class Integer>
MEANFREE_INLINE Bits same_in_all(Bits /*like*/, Integer number) {
  if constexpr (std::is_arithmetic_v<Bits>) {
    return number;
  } else {
    return Bits::all(number);
  }
}

template <class Value, class Coefficients>
MEANFREE_INLINE Value horner(const Coefficients& coefficients, Value x) {
  Value sum = coefficients[SplineForm::terms - 1];
  unroll<2, SplineForm::terms + 1>([&](auto n) { sum = fma(sum, x, coefficients[SplineForm::terms - n]); });
  return sum;
}

/// For t below 1. `first` is the curve's number times `form.segments()`.
template <class Table, class Value>
MEANFREE_INLINE Value evaluate(const Table& table, const SplineForm& form, Value t, Value first) {
  using Real = std::remove_cvref_t<decltype(table[0])>;
  using Integer = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
  constexpr auto one = std::bit_cast<Integer>(Real(1));
  const int shift = std::numeric_limits<Real>::digits - 1 - form.bits;
  const auto bits = bits_of(max(t, Value(1 / static_cast<Real>(Index{1} << SplineForm::octaves))));
  const auto whole = [&](Integer number) { return same_in_all(bits, number); };
  const Value x = from_bits<Value>((bits & whole((Integer{1} << shift) - 1)) | whole(one)) -
                  Value(1 + Real(0.5) / static_cast<Real>(1 << form.bits));
  return horner(look_up<SplineForm::terms>(table, to_whole(first) + ((whole(one - 1) - bits) >> shift)), x);
}

}  // namespace meanfree::pairs
