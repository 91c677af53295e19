// Any function of a pair's distance, nearly as fast as a power of it.
//
// It is a polynomial on each of some segments of t = (r / cutoff)². Each octave of t has the same number of them, so a
// segment's number is in the bits of t, and steep cores get short ones. For a smooth function, 4 in an octave reach the
// accuracy of float32. Those that matter then fit in a pack, and are looked up with no gathers.
#pragma once

#include <bit>
#include <functional>
#include <vector>

#include "meanfree/pairs/pair.hpp"

namespace meanfree::pairs {

struct SplineForm {
  static constexpr int terms = 8;
  static constexpr int octaves = 40;
  static constexpr int most_bits = 7;

  /// The outermost segments are also kept by term, in rows of this many.
  static constexpr Index window = 16;

  int bits;  ///< An octave has 2 to this power of segments. They are numbered inwards.
  Index kinds;

  MEANFREE_INLINE Index segments() const { return Index{octaves} << bits; }
  MEANFREE_INLINE Index window_start() const { return kinds * kinds * segments() * terms; }
  Index size() const { return window_start() + kinds * kinds * terms * window + window; }
};

/// A function of t, for one pair of kinds. It is NaN where it has no value.
struct Curve {
  std::function<double(double t, double width)> value;  ///< `width` is that of the segment.
  double scale;                                         ///< Errors count against this plus the value's size.
  double least;                                         ///< Segments that lie wholly below this t get NaN.
  double checked_from;                                  ///< The least t at which they count.
};

/// The coefficients for `curves[own * kinds + other]`, and the largest error.
std::pair<std::vector<double>, double> fit_spline(const SplineForm& form, const std::vector<Curve>& curves);

template <class Value, class Coefficients>
MEANFREE_INLINE Value horner(const Coefficients& coefficients, Value x) {
  Value sum = coefficients[SplineForm::terms - 1];
  unroll<2, SplineForm::terms + 1>([&](auto n) { sum = fma(sum, x, coefficients[SplineForm::terms - n]); });
  return sum;
}

/// What the bits of t tell.
template <class Real>
struct SegmentBits {
  using Integer = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

  MEANFREE_INLINE explicit SegmentBits(const SplineForm& form)
      : shift(std::numeric_limits<Real>::digits - 1 - form.bits),
        within((Integer{1} << shift) - 1),
        middle(1 + Real(0.5) / static_cast<Real>(1 << form.bits)) {}

  static constexpr Integer one = std::bit_cast<Integer>(Real(1));
  static constexpr Real least = 1 / static_cast<Real>(Index{1} << SplineForm::octaves);
  int shift;
  Integer within;
  Real middle;
};

/// For t below 1.
template <class Table, std::floating_point Real>
MEANFREE_INLINE Real evaluate(const Table& table, const SplineForm& form, Real t, Index own_kind, Index other_kind) {
  using Bits = SegmentBits<Real>;
  const Bits split(form);
  const auto bits = std::bit_cast<typename Bits::Integer>(max(t, Real(Bits::least)));
  const Index first =
      ((other_kind * form.kinds + own_kind) * form.segments() + ((Bits::one - 1 - bits) >> split.shift)) *
      SplineForm::terms;
  std::array<Real, SplineForm::terms> coefficients;
  unroll<0, SplineForm::terms>([&](auto n) { coefficients[n] = table[first + n]; });
  return horner(coefficients, std::bit_cast<Real>((bits & split.within) | Bits::one) - split.middle);
}

#ifndef __CUDACC__
template <class Table, class Real, class Kinds>
MEANFREE_INLINE Pack<Real> evaluate(const Table& table, const SplineForm& form, Pack<Real> t, Kinds own_kind,
                                    Index other_kind) {
  using Bits = SegmentBits<Real>;
  using Values = Pack<Real>;
  constexpr int terms = SplineForm::terms;
  const Bits split(form);
  const Kinds bits = max(t, Values::all(Bits::least)).bits();
  const Kinds segment = (Kinds::all(Bits::one - 1) - bits) >> split.shift;
  const Values x =
      Values::from_bits((bits & Kinds::all(split.within)) | Kinds::all(Bits::one)) - Values::all(split.middle);
  std::array<Values, terms> coefficients;
  if (form.kinds <= 4 && !(segment > Kinds::all(Values::lanes - 1)).any()) {
    const Real* rows = &table[form.window_start() + other_kind * form.kinds * terms * SplineForm::window];
    unroll<0, terms>([&](auto n) { coefficients[n] = Values::load(rows + n * SplineForm::window).at(segment); });
    for (Index kind = 1; kind < form.kinds; ++kind) {
      rows += terms * SplineForm::window;
      const auto is_of_kind = Values::from(own_kind) > Values(static_cast<double>(kind) - 0.5);
      unroll<0, terms>([&](auto n) {
        coefficients[n] = select(is_of_kind, Values::load(rows + n * SplineForm::window).at(segment), coefficients[n]);
      });
    }
    return horner(coefficients, x);
  }
  const Real* const first = &table[other_kind * form.kinds * form.segments() * terms];
  unroll<0, terms, Values::lanes>([&]<int done>(Constant<done>) MEANFREE_INLINED {
    std::array<Values, Values::lanes> square;
    unroll<0, Values::lanes>([&](auto lane) {
      square[lane] = Values::load(first + (own_kind.lane(lane) * form.segments() + segment.lane(lane)) * terms + done);
    });
    Values::transpose(square);
    unroll<0, std::min<int>(Values::lanes, terms)>([&](auto n) { coefficients[done + n] = square[n]; });
  });
  return horner(coefficients, x);
}
#endif

}  // namespace meanfree::pairs
