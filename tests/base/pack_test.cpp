#include "meanfree/base/pack.hpp"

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

TEST(Pack, EqualsScalarsInFloat16) { check_against_scalars<Half>(); }
TEST(Pack, EqualsScalarsInFloat32) { check_against_scalars<float>(); }
TEST(Pack, EqualsScalarsInFloat64) { check_against_scalars<double>(); }

}  // namespace
}  // namespace meanfree
