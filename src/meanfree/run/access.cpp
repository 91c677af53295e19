#include "meanfree/run/access.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace meanfree {

Array Access::field(const Value& name) { name.fail("this solver has no grid; ask for its particles"); }

void require_fit(const Value& name, const std::string& key, const Array& given, const std::vector<Index>& shape) {
  if (given.shape != shape) {
    name.fail(
        fmt::format("'{}' has the shape ({}); give ({})", key, fmt::join(given.shape, ", "), fmt::join(shape, ", ")));
  }
  const auto bad = std::ranges::find_if(given.values, [](double value) { return !std::isfinite(value); });
  if (bad == given.values.end()) return;
  std::vector<Index> index(shape.size());
  for (Index rest = bad - given.values.begin(), a = std::ssize(shape) - 1; a >= 0; rest /= shape[a--])
    index[a] = rest % shape[a];
  name.fail(fmt::format("'{}' is {} at [{}]; give finite values", key, *bad, fmt::join(index, ", ")));
}

FieldShape::FieldShape(const Space& space, Index components, bool is_vector)
    : cells(space.cells), components(components), shape(cells.begin(), cells.begin() + space.dimensions) {
  if (is_vector) shape.push_back(components);
}

Array FieldShape::gather(const Ranks& ranks, const std::function<void(std::span<double>)>& fill) const {
  Array array{shape, std::vector<double>(volume(box_up_to(cells)) * components)};
  fill(array.values);
  ranks.sum_each(array.values);
  return array;
}

void ParticleTable::add(Index id, std::initializer_list<Point> values) {
  rows_.push_back(static_cast<double>(id));
  for (auto column = columns_.begin(); const Point& value : values) {
    rows_.insert(rows_.end(), value.begin(), value.begin() + std::max((column++)->second, 1));
  }
}

Arrays ParticleTable::gather(const Ranks& ranks) const {
  const std::vector<double> all = ranks.count() == 1 ? rows_ : ranks.gather_to_all(rows_);
  std::vector<std::pair<std::string, int>> columns = columns_;
  columns.insert(columns.begin(), {"id", 0});
  Index width = 0;
  for (const auto& column : columns) width += std::max(column.second, 1);
  std::vector<std::pair<double, Index>> order;
  for (Index first = 0; first < std::ssize(all); first += width) order.emplace_back(all[first], first);
  std::ranges::sort(order);

  Arrays arrays;
  for (Index start = 0; const auto& [name, components] : columns) {
    Array& array = arrays[name] = {{std::ssize(order)}};
    if (components > 0) array.shape.push_back(components);
    for (const auto& row : order)
      std::copy_n(&all[row.second + start], std::max(components, 1), std::back_inserter(array.values));
    start += std::max(components, 1);
  }
  return arrays;
}

Point row_of(const Array& array, Index i) {
  const Index width = array.shape.size() > 1 ? array.shape[1] : 1;
  return Point::from([&](int a) { return a < width ? array.values[i * width + a] : 0; });
}

ParticleEdit::ParticleEdit(const Value& name, Arrays shown, const Arrays& given, const Words& writable)
    : name_(name), shown_(std::move(shown)), given_(given) {
  for (const auto& [key, array] : given) {
    if (!shown_.contains(key)) name.fail(fmt::format("they have no '{}'; give {}", key, alternatives(writable)));
    require_fit(name, key, array, shown_.at(key).shape);
    if (std::ranges::count(writable, key) == 0 && array.values != shown_.at(key).values) {
      name.fail(fmt::format("'{}' cannot change; keep the particles and their order, and change {}", key,
                            alternatives(writable)));
    }
  }
}

void ParticleEdit::require_inside(const std::function<bool(const Point&)>& inside) const {
  if (!given_.contains("position")) return;
  const Array& positions = given_.at("position");
  for (Index i = 0; i < positions.shape[0]; ++i) {
    const Point position = row_of(positions, i);
    if (position == row_of(shown_.at("position"), i) || inside(position)) continue;
    name_.fail(fmt::format("particle {:.0f} would lie at {}, outside the domain; move it inside",
                           shown_.at("id").values[i], format_point(position, static_cast<int>(positions.shape[1]))));
  }
}

}  // namespace meanfree
