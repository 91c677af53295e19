// How a particle meets the grid. All that it reads or writes lies in one block of `Order + 1` points along each axis,
// which starts `Order / 2` nodes before its cell. A value half a cell past a node is kept with that node.
//
// Each coupling is a sum of products with one factor along each axis. A *quantity* below names those factors, and the
// schedules form the sums in the order that suits their device.
#pragma once

#include "meanfree/particles/shapes.hpp"
#include "meanfree/plasma/physics/maxwell.hpp"
#include "meanfree/plasma/physics/path.hpp"

namespace meanfree::plasma {

/// A particle's cells are centred on the nodes for even orders. This is a node's offset in the cell that has its
/// number.
constexpr double node_offset(int order) { return order % 2 == 0 ? 0.5 : 0; }

enum Factor : std::uint8_t {
  on_nodes,       ///< The shape.
  between_nodes,  ///< The shape of one order less, which has one point fewer.
  change,         ///< The change of the shape along a path, over the root of 12.
};

template <int Dimensions, int Order, class Real>
struct Factors {
  std::array<std::array<std::array<Real, Order + 1>, 3>, Dimensions> along;  ///< By axis, factor and point.

  MEANFREE_INLINE void set_between_nodes(int axis, const std::array<Real, Order>& weights) {
    unroll<0, Order>([&](auto i) { along[axis][between_nodes][i] = weights[i]; });
  }
};

template <int Dimensions, int Order>
struct Shape {
  static constexpr int dimensions = Dimensions;
  static constexpr int order = Order;
  static constexpr int terms = 1;
  static constexpr bool has_term(int /*component*/, int term) { return term == 0; }
  static constexpr int points(Factor factor) { return factor == between_nodes ? Order : Order + 1; }

  /// Of a particle at this offset in its cell.
  template <class Real>
  MEANFREE_INLINE static Factors<Dimensions, Order, Real> factors(const Triple<Real>& offset) {
    Factors<Dimensions, Order, Real> made;
    unroll<0, Dimensions>([&](auto a) {
      made.along[a][on_nodes] = shape_weights<Order>(offset[a]);
      made.set_between_nodes(a, shape_weights<Order - 1>(offset[a]));
    });
    return made;
  }
};

/// E and B at a particle. Lowering the order along staggered axes makes this the transpose of the current's deposit,
/// so that the work on the particles is what the fields lose.
template <int Dimensions, int Order>
struct FeltField : Shape<Dimensions, Order> {
  static constexpr int components = field_components;
  static constexpr Factor factor(int component, int /*term*/, int axis) {
    return is_staggered(component, axis) ? between_nodes : on_nodes;
  }
};

template <int Dimensions, int Order>
struct Charge : Shape<Dimensions, Order> {
  static constexpr int components = 1;
  static constexpr Factor factor(int /*component*/, int /*term*/, int /*axis*/) { return on_nodes; }
};

/// The current of a path within one cell, whose divergence is exactly the change of the charge (Esirkepov 2001).
/// With S the mean of the shape at the two ends, ΔS its change, and F the mean of the lower shape along the path,
///   J_x = q Δx F(x) (S(y) S(z) + ΔS(y) ΔS(z) / 12).
template <int Dimensions, int Order>
struct Current : Shape<Dimensions, Order> {
  static constexpr int components = 3;
  static constexpr int terms = 2;
  static constexpr bool has_term(int component, int term) { return term == 0 || Dimensions == 3 || component == 2; }
  static constexpr Factor factor(int component, int term, int axis) {
    return component == axis ? between_nodes : term == 0 ? on_nodes : change;
  }

  template <class Real>
  MEANFREE_INLINE static Factors<Dimensions, Order, Real> factors(const Path<Real>& path) {
    const Real half(0.5);
    const Real root_twelfth(0.28867513459481288225);
    Factors<Dimensions, Order, Real> made;
    unroll<0, Dimensions>([&](auto a) {
      const std::array<Real, Order + 1> before = shape_weights<Order>(path.from[a]);
      const std::array<Real, Order + 1> after = shape_weights<Order>(path.to[a]);
      unroll<0, Order + 1>([&](auto i) {
        made.along[a][on_nodes][i] = half * (before[i] + after[i]);
        made.along[a][change][i] = root_twelfth * (after[i] - before[i]);
      });
      std::array<Real, Order> mean = shape_weights<Order - 1>(half * (path.from[a] + path.to[a]));
      if constexpr (Order == 3) {
        const Real length = path.to[a] - path.from[a];
        const Real bend = Real(1. / 24) * length * length;
        mean = {mean[0] + bend, fma(Real(-2), bend, mean[1]), mean[2] + bend};
      }
      made.set_between_nodes(a, mean);
    });
    return made;
  }

  /// What multiplies each component's products. `per_cell` turns a path's length in cells into a velocity over c.
  template <class Real>
  MEANFREE_INLINE static Triple<Real> amounts(const Path<Real>& path, Real charge, const Triple<Real>& per_cell) {
    Triple<Real> made;
    unroll<0, 3>([&](auto a) { made[a] = (charge * per_cell[a]) * (path.to[a] - path.from[a]); });
    return made;
  }
};

/// How many points a component has along an axis.
template <class Quantity>
constexpr int points_of(int component, int axis) {
  return Quantity::points(Quantity::factor(component, 0, axis));
}

/// The sum of `value(i, j, k)` times a component's factors, over the first `Axes` axes. The indices are constants.
template <class Quantity, int Component, int Axes, int J = 0, int K = 0, class AllFactors, class Value>
MEANFREE_INLINE auto contract(const AllFactors& factors, const Value& value) {
  constexpr int axis = Axes - 1;
  constexpr int count = points_of<Quantity>(Component, axis);
  const auto part = [&](auto n) {
    if constexpr (axis == 0) {
      return value(n, Constant<J>{}, Constant<K>{});
    } else {
      return contract<Quantity, Component, axis, (axis == 1 ? n() : J), (axis == 2 ? n() : K)>(factors, value);
    }
  };
  const auto& weights = factors.along[axis][Quantity::factor(Component, 0, axis)];
  auto sum = part(Constant<0>{});
  if constexpr (count > 1) sum = weights[0] * sum;
  unroll<1, count>([&](auto n) { sum = fma(weights[n], part(n), sum); });
  return sum;
}

/// `amount` times one term's factors at a point, over the first `Axes` axes.
template <class Quantity, int Component, int Term, int Axes, class AllFactors, class Real>
MEANFREE_INLINE Real product(const AllFactors& factors, Real amount, const std::array<int, 3>& point) {
  // x comes last, so that the points of a row share the rest.
  unroll<0, Axes>([&](auto n) {
    constexpr int axis = Axes - 1 - n;
    constexpr Factor factor = Quantity::factor(Component, Term, axis);
    if constexpr (Quantity::points(factor) > 1) amount = amount * factors.along[axis][factor][point[axis]];
  });
  return amount;
}

/// What a particle deposits at a point.
template <class Quantity, int Component, class AllFactors, class Real>
MEANFREE_INLINE Real share_at(const AllFactors& factors, Real amount, const std::array<int, 3>& point) {
  Real sum = product<Quantity, Component, 0, Quantity::dimensions>(factors, amount, point);
  if constexpr (Quantity::has_term(Component, 1)) {
    sum = sum + product<Quantity, Component, 1, Quantity::dimensions>(factors, amount, point);
  }
  return sum;
}

}  // namespace meanfree::plasma
