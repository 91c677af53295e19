#include "meanfree/run/finite_values.hpp"

#include <fmt/format.h>

#include "meanfree/base/error.hpp"
#include "meanfree/base/formula_batch.hpp"
#include "meanfree/base/text.hpp"

namespace meanfree {

std::vector<double> finite_values(const Formula& formula, std::span<const Point> points, int dimensions,
                                  const std::string& origin, std::string_view key, double time) {
  std::vector<double> values(points.size(), formula.uses() == 0 ? formula() : 0);
  if (formula.uses() == 0 || points.empty()) return values;
  FormulaBatch batch(formula);
  batch.set(points);
  batch.set(time_variable, time);
  const Values found = batch.values();
  for (std::size_t i = 0; i < points.size(); ++i) {
    values[i] = found[i];
    if (std::isfinite(values[i])) continue;
    throw InputError(fmt::format("{}.{}: is {} at {}{}; give a formula that is finite there", origin, key, values[i],
                                 format_point(points[i], dimensions),
                                 (formula.uses() & in_time) != 0 ? fmt::format(", t = {:g}", time) : ""));
  }
  return values;
}

}  // namespace meanfree
