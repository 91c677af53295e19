#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "meanfree/base/formula_operations.hpp"
#include "meanfree/base/vec.hpp"

namespace meanfree {

/// Sets of the variables x, y, z and t, one bit each in that order. Further ones may follow.
using Variables = unsigned;
inline constexpr int time_variable = 3;
inline constexpr int most_variables = 16;
inline constexpr Variables in_time = 1U << time_variable;
constexpr Variables in_space(int dimensions = 3) { return (1U << dimensions) - 1; }

/// A function of x, y, z and t, held as a straight program with constants folded and repeats shared.
class Formula {
 public:
  /// A number if it uses no variable, a variable if it has no operation, and else an operation on earlier nodes.
  struct Node {
    const Operation* operation = nullptr;
    std::array<int, 3> operands{};
    Variables uses = 0;
    double number = 0;
  };

  /// Gives the meaning of a name other than x, y, z and t, or throws an InputError.
  using Lookup = std::function<const Formula&(const std::string& name)>;

  Formula(double number = 0) : nodes_{Node{.number = number}} {}  // NOLINT(google-explicit-constructor)

  /// Throws an InputError that says what is wrong with the text. The caller knows where the text stands.
  static Formula parse(const std::string& text, const Lookup& lookup);

  /// One of the variables past the time, for a lookup to give.
  static Formula variable(int number);

  /// Whether formulas give `name` a meaning of their own, as a variable or a function.
  static bool reserves(std::string_view name);

  Variables uses() const { return nodes_.back().uses; }
  bool is_zero() const { return uses() == 0 && nodes_.back().number == 0; }
  const std::vector<Node>& nodes() const { return nodes_; }

  /// For a few values. `FormulaBatch` is far faster for many.
  double operator()(const Point& position = {}, double time = 0) const;

 private:
  std::vector<Node> nodes_;
};

/// A vector with a formula for each component.
using VectorFormula = std::array<Formula, 3>;

inline Variables uses(const VectorFormula& vector) { return vector[0].uses() | vector[1].uses() | vector[2].uses(); }
inline bool is_zero(const VectorFormula& vector) { return std::ranges::all_of(vector, &Formula::is_zero); }

}  // namespace meanfree
