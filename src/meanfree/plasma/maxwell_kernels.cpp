// The kernels for all cells.
#include "meanfree/plasma/cell_views.hpp"

namespace meanfree::plasma {

template <class On, class Real, bool IsOfB, bool IsWide>
struct UpdateCell {
  Places places;
  Differences<Real> differences;
  std::array<View<On, const Real>, 3> driver;
  std::array<View<On, const Real>, 3> extra;
  std::array<View<On, Real>, 3> result;

  MEANFREE_INLINE void operator()(Index x, Index y, Index z) const {
    const Index i = places(x, y, z);
    const auto value = [&](int component, const Cell& offset) { return driver[component][i + places.step(offset)]; };
    unroll<0, 3>([&](auto c) MEANFREE_INLINED {
      const Real change = driven_change<IsOfB, IsWide, c>(differences, value);
      result[c].set(i, flushed(IsOfB ? extra[c][i] + change : result[c].get(i) + (change - extra[c][i])));
    });
  }
};

template <class On, class Real>
void update_field(On& on, const Update<Real>& update, const CellBox& box) {
  with_scheme(update, [&](auto is_of_b, auto is_wide) {
    launch(on, is_of_b ? "update B" : "update E", Extent<3>{sizes_of(box)},
           UpdateCell<On, Real, is_of_b, is_wide>{{*update.result[0], box},
                                                  update.differences,
                                                  views_of<On, const Real>(update.driver),
                                                  views_of<On, const Real>(update.extra),
                                                  views_of<On, Real>(update.result)});
  });
}

template <class On, class Real>
struct SmoothCell {
  Places places;
  View<On, const Real> from;
  View<On, Real> to;

  MEANFREE_INLINE void operator()(Index x, Index y, Index z) const {
    const auto pass = [](Index stride, const auto& value) {
      return [stride, value](Index i) {
        return Real(0.25) * (value(i - stride) + value(i + stride)) + Real(0.5) * value(i);
      };
    };
    const auto along_x = pass(1, [this](Index i) { return from[i]; });
    to[places(x, y, z)] = pass(places.strides[2], pass(places.strides[1], along_x))(places(x, y, z));
  }
};

template <class On, class Real>
void smooth(On& on, Field<Real>& from, Field<Real>& to) {
  launch(on, "smooth", Extent<3>{sizes_of(to.own_cells())},
         SmoothCell<On, Real>{{to, to.own_cells()}, from.numbers(), to.numbers()});
}

template <class On, class Real>
void combine(On& on, const CellBox& box, Field<Real>& to, Real a, Field<Real>& other, Real b) {
  const Places places(to, box);
  const View<On, Real> result(to.numbers());
  const View<On, Real> added(other.numbers());
  launch(on, "combine fields", Extent<3>{sizes_of(box)}, [=] MEANFREE_LAMBDA(Index x, Index y, Index z) {
    const Index i = places(x, y, z);
    result[i] = a == 0 && b == 0 ? 0 : a * result.get(i) + b * added.get(i);
  });
}

MEANFREE_INSTANTIATE(update_field, float);
MEANFREE_INSTANTIATE(update_field, double);
MEANFREE_INSTANTIATE(smooth, float);
MEANFREE_INSTANTIATE(smooth, double);
MEANFREE_INSTANTIATE(combine, float);
MEANFREE_INSTANTIATE(combine, double);

}  // namespace meanfree::plasma
