// The keys of the `points` and `line` outputs, for any solver.
#pragma once

#include "meanfree/domain/space.hpp"
#include "meanfree/run/outputs/field_names.hpp"

namespace meanfree {

using MakeProbes = std::function<std::unique_ptr<Output>(const Value& table, const std::vector<Point>& points)>;

OutputKind points_output(const Space& space, const MakeProbes& make);
OutputKind line_output(const Space& space, const MakeProbes& make);

Words probe_columns(int dimensions, std::span<const FieldPick> fields);

/// Puts each point's coordinates before its row of values, if there are any.
std::vector<double> with_places(int dimensions, std::span<const Point> points, std::span<const double> values);

/// Collective. On the first rank, the rows of all ranks, each at the place that its number gives.
std::vector<double> gather_rows(const Ranks& ranks, std::vector<Index> numbers, std::vector<double> rows);

}  // namespace meanfree
