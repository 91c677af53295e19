#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

namespace meanfree {

/// Counts and positions of cells, which can pass 2^31.
using Index = std::int64_t;

/// Three components. Two-dimensional work leaves the third at zero.
template <class T>
struct Vec : std::array<T, 3> {
  constexpr Vec() : std::array<T, 3>{} {}
  constexpr Vec(T x, T y, T z) : std::array<T, 3>{x, y, z} {}
  template <class U>
  constexpr explicit Vec(const Vec<U>& v) : Vec(static_cast<T>(v[0]), static_cast<T>(v[1]), static_cast<T>(v[2])) {}

  static constexpr Vec all(T value) { return {value, value, value}; }
  static constexpr Vec along(int axis, T length = 1) {
    Vec v;
    v[axis] = length;
    return v;
  }

  friend constexpr Vec operator+(const Vec& a, const Vec& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
  friend constexpr Vec operator-(const Vec& a, const Vec& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
  friend constexpr Vec operator-(const Vec& a) { return {-a[0], -a[1], -a[2]}; }
  friend constexpr Vec operator*(T s, const Vec& a) { return {s * a[0], s * a[1], s * a[2]}; }
  friend constexpr Vec operator/(const Vec& a, T s) { return {a[0] / s, a[1] / s, a[2] / s}; }
  constexpr Vec& operator+=(const Vec& b) { return *this = *this + b; }
};

using Point = Vec<double>;
using Cell = Vec<Index>;

template <class T>
constexpr T dot(const Vec<T>& a, const Vec<T>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

template <class T>
constexpr Vec<T> cross(const Vec<T>& a, const Vec<T>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double norm(const Point& a) { return std::sqrt(dot(a, a)); }

constexpr Index divide_down(Index a, Index b) { return (a >= 0 ? a : a - b + 1) / b; }
constexpr Index divide_up(Index a, Index b) { return -divide_down(-a, b); }
constexpr Index round_down(Index a, Index multiple) { return divide_down(a, multiple) * multiple; }
constexpr Index round_up(Index a, Index multiple) { return divide_up(a, multiple) * multiple; }
constexpr Index modulo(Index a, Index n) { return a - round_down(a, n); }

/// The whole numbers from `begin` up to, but without, `end`.
struct Range {
  Index begin = 0;
  Index end = 0;

  constexpr Index size() const { return std::max<Index>(end - begin, 0); }
  constexpr bool empty() const { return end <= begin; }
  constexpr bool contains(Index i) const { return begin <= i && i < end; }
  constexpr Range clipped(const Range& other) const { return {std::max(begin, other.begin), std::min(end, other.end)}; }
  friend constexpr bool operator==(const Range&, const Range&) = default;
};

/// An axis-aligned box, empty until it includes a point.
struct Box {
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  Point lower = Point::all(infinity);
  Point upper = Point::all(-infinity);

  static constexpr Box everywhere() { return {Point::all(-infinity), Point::all(infinity)}; }
  void include(const Point& p) {
    for (int a = 0; a < 3; ++a) {
      lower[a] = std::min(lower[a], p[a]);
      upper[a] = std::max(upper[a], p[a]);
    }
  }
  Point center() const { return 0.5 * (lower + upper); }
  Point size() const { return upper - lower; }
  Box grown(double margin) const { return {lower - Point::all(margin), upper + Point::all(margin)}; }
  bool overlaps(const Box& other) const {
    for (int a = 0; a < 3; ++a) {
      if (lower[a] > other.upper[a] || upper[a] < other.lower[a]) return false;
    }
    return true;
  }
};

}  // namespace meanfree
