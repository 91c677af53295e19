#include "meanfree/run/outputs/point_lists.hpp"

#include "meanfree/run/domain_settings.hpp"

namespace meanfree {
namespace {

constexpr Index most_samples = 1'000'000;

}  // namespace

OutputKind points_output(const Space& space, const MakeProbes& make) {
  return {"points", {"at", "fields"}, [=](const Value& table) {
            return make(table, read_points_inside(table["at"], space));
          }};
}

OutputKind line_output(const Space& space, const MakeProbes& make) {
  return {"line", {"from", "to", "samples", "fields"}, [=](const Value& table) {
            const Point from = read_point_inside(table["from"], space);
            const Point to = read_point_inside(table["to"], space);
            const Index samples = table["samples"].count(2, most_samples);
            std::vector<Point> points(samples);
            for (Index i = 0; i < samples; ++i) {
              const double share = static_cast<double>(i) / static_cast<double>(samples - 1);
              for (int a = 0; a < 3; ++a) points[i][a] = std::lerp(from[a], to[a], share);
            }
            return make(table, points);
          }};
}

Words probe_columns(int dimensions, std::span<const FieldPick> fields) {
  Words names(axis_names.begin(), axis_names.begin() + dimensions);
  for (const FieldPick& field : fields) std::ranges::copy(field.columns(), std::back_inserter(names));
  return names;
}

std::vector<double> with_places(int dimensions, std::span<const Point> points, std::span<const double> values) {
  const std::size_t width = values.size() / points.size();
  std::vector<double> rows;
  for (std::size_t i = 0; i < points.size() && width > 0; ++i) {
    rows.insert(rows.end(), points[i].begin(), points[i].begin() + dimensions);
    std::ranges::copy(values.subspan(i * width, width), std::back_inserter(rows));
  }
  return rows;
}

std::vector<double> gather_rows(const Ranks& ranks, std::vector<Index> numbers, std::vector<double> rows) {
  numbers = ranks.gather_to_first(std::move(numbers));
  rows = ranks.gather_to_first(std::move(rows));
  std::vector<double> placed(rows.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::size_t width = rows.size() / numbers.size();
    std::copy_n(&rows[i * width], width, &placed[numbers[i] * width]);
  }
  return placed;
}

}  // namespace meanfree
