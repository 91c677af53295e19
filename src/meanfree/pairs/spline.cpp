#include "meanfree/pairs/spline.hpp"

#include <numbers>

#include "meanfree/device/cpu/parallel.hpp"

namespace meanfree::pairs {
namespace {

constexpr int terms = SplineForm::terms;
using Polynomial = std::array<double, terms>;

/// Larger values would overflow float32 on the way.
constexpr double largest_value = 1e20;

/// The polynomial through a function at Chebyshev's nodes from -half to half, by Newton's divided differences.
template <class Function>
Polynomial interpolate(const Function& function, double half) {
  Polynomial nodes;
  Polynomial differences;
  for (int i = 0; i < terms; ++i) {
    nodes[i] = half * std::cos(std::numbers::pi * (i + 0.5) / terms);
    differences[i] = function(nodes[i]);
  }
  for (int order = 1; order < terms; ++order) {
    for (int i = terms - 1; i >= order; --i)
      differences[i] = (differences[i] - differences[i - 1]) / (nodes[i] - nodes[i - order]);
  }
  Polynomial sum{};
  for (int i = terms - 1; i >= 0; --i) {
    for (int n = terms - 1; n >= 0; --n) sum[n] = (n > 0 ? sum[n - 1] : differences[i]) - nodes[i] * sum[n];
  }
  return sum;
}

}  // namespace

std::pair<std::vector<double>, double> fit_spline(const SplineForm& form, const std::vector<Curve>& curves) {
  std::vector<Polynomial> table(curves.size() * form.segments());
  std::vector<double> errors(curves.size());
  const Index per_octave = Index{1} << form.bits;
  const double half = 0.5 / static_cast<double>(per_octave);
  cpu::parallel_for(std::ssize(curves), [&](Index pair) {
    const Curve& curve = curves[pair];
    for (Index segment = 0; segment < form.segments(); ++segment) {
      const double octave = std::ldexp(1.0, -1 - static_cast<int>(segment / per_octave));
      const double middle = 2 - half * static_cast<double>(2 * (segment % per_octave) + 1);
      const auto value = [&](double x) { return curve.value(octave * (middle + x), 2 * half * octave); };
      Polynomial polynomial = interpolate(value, half);
      if (!(std::abs(polynomial[0]) < largest_value) || octave * (middle + half) < curve.least)
        polynomial.fill(std::nan(""));
      table[pair * form.segments() + segment] = polynomial;
      for (int i = -4; i <= 4 && octave * (middle - half) >= curve.checked_from; ++i) {
        const double x = 0.248 * half * i;
        const double expected = value(x);
        errors[pair] =
            std::fmax(errors[pair], std::abs(horner(polynomial, x) - expected) / (curve.scale + std::abs(expected)));
      }
    }
  });
  return {lay_out_table<terms>(table), std::ranges::max(errors)};
}

}  // namespace meanfree::pairs
