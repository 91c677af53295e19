#pragma once

#include "meanfree/device/kernel.hpp"
#include "meanfree/domain/column.hpp"

namespace meanfree {

/// Positions as points, for kernels that are compiled once for all dimensions.
template <class On, class Real>
class PositionView {
 public:
  explicit PositionView(Column& column)
      : numbers_(std::get<Buffer<Real>>(column.numbers)), dimensions_(static_cast<int>(column.components)) {}

  MEANFREE_INLINE Point get(Index i) const {
    Point point;
    for (int a = 0; a < 3; ++a) point[a] = a < dimensions_ ? numbers_.get(i * dimensions_ + a) : 0;
    return point;
  }

  MEANFREE_INLINE void set(Index i, const Point& point) const {
    for (int a = 0; a < 3; ++a) {
      if (a < dimensions_) numbers_.set(i * dimensions_ + a, static_cast<Real>(point[a]));
    }
  }

 private:
  View<On, Real> numbers_;
  int dimensions_;
};

inline bool holds_doubles(const Column& column) { return std::holds_alternative<Buffer<double>>(column.numbers); }

}  // namespace meanfree
