#pragma once

#include "meanfree/base/formula_batch.hpp"
#include "meanfree/run/case.hpp"

namespace meanfree {

/// An output's `where`: a formula that is neither 0 nor NaN for the particles that count.
class Where {
 public:
  /// `quantities` are the names that it may use beside the place and the time.
  Where(const Value& output, int dimensions, const Words& quantities)
      : formula_(output.find("where") ? output["where"].formula(in_space(dimensions) | in_time, quantities) : 1) {}

  static void require_species(const Value& output, bool has_any) {
    if (!has_any && output.find("where"))
      output["where"].fail("selects particles; give their 'species' too, or remove it");
  }

  bool takes_all() const { return formula_.uses() == 0 && !formula_.is_zero(); }

  /// `value(row, n)` gives x, y and z, and from 3 on the quantities.
  template <class Row, class ValueOf>
  void keep(std::vector<Row>& rows, double time, const ValueOf& value) const {
    if (takes_all() || rows.empty()) return;
    FormulaBatch batch(formula_);
    batch.set(time_variable, time);
    std::vector<double> values(rows.size());
    for (int variable = 0; formula_.uses() >> variable != 0; ++variable) {
      if (variable == time_variable || (formula_.uses() >> variable & 1) == 0) continue;
      const int n = variable < time_variable ? variable : variable - 1;
      std::ranges::transform(rows, values.begin(), [&](const Row& row) { return static_cast<double>(value(row, n)); });
      batch.set(variable, values);
    }
    const Values results = batch.values();
    std::size_t kept = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (std::abs(results[i]) > 0) rows[kept++] = rows[i];
    }
    rows.resize(kept);
  }

 private:
  Formula formula_;
};

}  // namespace meanfree
