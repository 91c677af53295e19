#include "meanfree/base/pack.hpp"

#include <numeric>

#include "support/property.hpp"

namespace meanfree {
namespace {

template <class Stored>
void check_against_scalars() {
  using Real = ComputedAs<Stored>;
  using Wide = Pack<Real>;
  check_property(50, [] {
    std::array<Stored, Wide::lanes> a;
    std::array<Stored, Wide::lanes> b;
    for (Stored& value : a) value = static_cast<Stored>(any_real(-9, 9));
    for (Stored& value : b) value = static_cast<Stored>(any_real(1, 9));
    const auto mix = [](auto x, auto y) { return fma(x, y, -x) / sqrt(y) - x * y + y; };
    const Index count = any_int(0, Wide::lanes);
    std::array<Stored, Wide::lanes> stored = b;
    mix(Wide::load(a.data()), Wide::load(b.data())).store_first(stored.data(), count);

    Real largest = 0;
    double sum = 0;
    for (Index i = 0; i < Wide::lanes; ++i) {
      const Stored expected = i < count ? static_cast<Stored>(mix(Real(a[i]), Real(b[i]))) : b[i];
      RC_ASSERT(Real(stored[i]) == Real(expected));
      largest = std::max(largest, i < count ? Real(b[i]) : 0);
      sum += Real(a[i]);
    }
    RC_ASSERT(Wide::load(b.data()).first(count).largest() == largest);
    RC_ASSERT(std::abs(Wide::load(a.data()).sum() - sum) < 1e-4);
  });
}

template <class Real>
void check_lane_moves() {
  using Wide = Pack<Real>;
  std::array<Real, Wide::lanes * Wide::lanes> numbers;
  std::iota(numbers.begin(), numbers.end(), Real(0));
  std::array<Wide, Wide::lanes> square;
  for (Index i = 0; i < Wide::lanes; ++i) square[i] = Wide::load(&numbers[i * Wide::lanes]);
  Wide::transpose(square);
  for (Index n = 0; n < std::ssize(numbers); ++n) EXPECT_EQ(square[n % Wide::lanes].lane(n / Wide::lanes), numbers[n]);
  const auto columns = Wide::load_columns([&](int lane) { return &numbers[lane * lane]; });
  for (int n = 0; n < Wide::block_lanes; ++n) {
    for (int lane = 0; lane < Wide::lanes; ++lane) EXPECT_EQ(columns[n].lane(lane), numbers[lane * lane + n]);
  }

  check_property(50, [] {
    std::array<Real, Wide::lanes> given;
    for (Real& value : given) value = static_cast<Real>(any_real(-9, 9));
    const Index count = any_int(0, Wide::lanes);
    const Wide values = Wide::load_first(given.data(), count);
    const auto is_chosen = [](auto x) {
      return (x < decltype(x)(-3) || x > decltype(x)(2)) && floor(x) <= decltype(x)(7);
    };
    const Wide chosen = values.compressed(is_chosen(values));
    std::array<typename Wide::Integer, Wide::lanes> whole;
    select(is_chosen(values), min(values, Wide(5)), Wide(1)).store(whole.data());
    Index next = 0;
    for (Index i = 0; i < Wide::lanes; ++i) {
      const Real value = i < count ? given[i] : 0;
      RC_ASSERT(whole[i] == static_cast<int>(is_chosen(value) ? min(value, Real(5)) : 1));
      RC_ASSERT(((is_chosen(values).bits() >> i) & 1) == (is_chosen(value) ? 1U : 0U));
      if (is_chosen(value)) {
        RC_ASSERT(chosen.expanded(is_chosen(values)).lane(i) == value);
        RC_ASSERT(chosen.lane(next) == value);
        ++next;
      }
    }
    RC_ASSERT(is_chosen(values).count() == next && is_chosen(values).any() == (next > 0));
  });
}

TEST(Pack, ChoosesAndMovesLanes) {
  check_lane_moves<float>();
  check_lane_moves<double>();
}

TEST(Pack, EqualsScalarsInFloat16) { check_against_scalars<Half>(); }
TEST(Pack, EqualsScalarsInFloat32) { check_against_scalars<float>(); }
TEST(Pack, EqualsScalarsInFloat64) { check_against_scalars<double>(); }

}  // namespace
}  // namespace meanfree
