#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

namespace meanfree {

/// Counts and positions of cells, which can pass 2^31.
using Index = std::int64_t;

/// The number in a scalar, a vector or a tensor.
template <class T>
struct NumberIn {
  using Type = T;
};

template <class T>
  requires requires { typename T::value_type; }
struct NumberIn<T> : NumberIn<typename T::value_type> {};

template <class T>
using NumberOf = typename NumberIn<T>::Type;

/// A vector, or with vectors as its components a tensor. Two-dimensional work with three leaves the third at zero.
template <class T, int N = 3>
struct Vec : std::array<T, N> {
  constexpr Vec() : std::array<T, N>{} {}
  constexpr explicit Vec(T x)
    requires(N == 1)
      : std::array<T, N>{x} {}
  constexpr Vec(T x, T y)
    requires(N == 2)
      : std::array<T, N>{x, y} {}
  constexpr Vec(T x, T y, T z)
    requires(N == 3)
      : std::array<T, N>{x, y, z} {}

  template <class U>
  constexpr explicit Vec(const Vec<U, N>& v) : Vec(from([&](int a) { return static_cast<T>(v[a]); })) {}

  /// With the components `component(a)`.
  template <class Component>
  static constexpr Vec from(const Component& component) {
    Vec v;
    for (int a = 0; a < N; ++a) v[a] = component(a);
    return v;
  }

  static constexpr Vec all(T value) {
    return from([&](int) { return value; });
  }

  static constexpr Vec along(int axis, T length = 1) {
    Vec v;
    v[axis] = length;
    return v;
  }

  constexpr Vec& operator+=(const Vec& b) {
    for (int a = 0; a < N; ++a) (*this)[a] += b[a];
    return *this;
  }

  constexpr Vec& operator-=(const Vec& b) {
    for (int a = 0; a < N; ++a) (*this)[a] -= b[a];
    return *this;
  }

  constexpr Vec& operator*=(NumberOf<T> s) {
    for (int a = 0; a < N; ++a) (*this)[a] *= s;
    return *this;
  }

  constexpr Vec& operator/=(NumberOf<T> s) {
    for (int a = 0; a < N; ++a) (*this)[a] /= s;
    return *this;
  }

  friend constexpr Vec operator+(Vec a, const Vec& b) { return a += b; }
  friend constexpr Vec operator-(Vec a, const Vec& b) { return a -= b; }
  friend constexpr Vec operator-(Vec a) { return a *= -1; }
  friend constexpr Vec operator*(NumberOf<T> s, Vec a) { return a *= s; }
  friend constexpr Vec operator*(Vec a, NumberOf<T> s) { return a *= s; }
  friend constexpr Vec operator/(Vec a, NumberOf<T> s) { return a /= s; }

  friend constexpr T dot(const Vec& a, const Vec& b) {
    T sum = a[0] * b[0];
    for (int i = 1; i < N; ++i) sum += a[i] * b[i];
    return sum;
  }
};

using Point = Vec<double>;
using Cell = Vec<Index>;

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
  Box joined(const Box& other) const {
    return {Point::from([&](int a) { return std::min(lower[a], other.lower[a]); }),
            Point::from([&](int a) { return std::max(upper[a], other.upper[a]); })};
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
