#include "meanfree/io/vtkhdf.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "meanfree/io/shared_file.hpp"

namespace meanfree {
namespace {

constexpr Index items_at_once = 1 << 17;

/// Items of `components` as `T`, filled up with zeros to `stored` components.
template <class T, class From>
std::vector<T> padded(const std::vector<From>& values, Index components, Index stored) {
  const Index count = std::ssize(values) / components;
  if (components == stored) return {values.begin(), values.end()};
  std::vector<T> result(count * stored);
  for (Index i = 0; i < count; ++i) std::copy_n(&values[i * components], components, &result[i * stored]);
  return result;
}

Index stored_components(Index components) { return components == 2 ? 3 : components; }

/// HDF5 takes a '/' for a group.
std::string point_data(std::string name) {
  std::ranges::replace(name, '/', '_');
  return "VTKHDF/PointData/" + name;
}

SharedFile start_file(const Path& path, double time, const Ranks& ranks, const Words& names,
                      const std::function<void(const hdf5::Object&)>& describe) {
  for (std::set<std::string> taken = {point_data(""), point_data(".")}; const std::string& name : names) {
    if (taken.insert(point_data(name)).second) continue;
    throw RunError(fmt::format("{}: '{}' cannot name an array; give each a name of its own", path.string(), name));
  }
  SharedFile file(ranks, path);
  file.describe([&](const hdf5::Object& top) {
    const hdf5::Object root = top.create_group("VTKHDF");
    root.create_group("PointData");
    root.create_group("FieldData");
    describe(root);
  });
  file.add("VTKHDF/FieldData/TimeValue", std::vector{time});
  return file;
}

template <class T>
void write_cells(const SharedFile::Array& dataset, const Cell& cells, const CellBox& box, const ImageArray& array) {
  const Index stored = stored_components(array.components);
  const std::vector<T> values = padded<T>(array.read(box), array.components, stored);
  for_each_stretch(box, box_up_to(cells), [&](const Cell& start, Index length) {
    const Index first = place_in(box_up_to(cells), start);
    dataset.write({first * stored, (first + length) * stored}, &values[place_in(box, start) * stored]);
  });
}

void write_column(const SharedFile& file, const std::string& name, const Column& column, Index stored, Range place,
                  Index total) {
  const SharedFile::Array dataset =
      file.add(name, type_in(column), stored == 1 ? hdf5::Shape{total} : hdf5::Shape{total, stored});
  const Index n = column.components;
  for (Index first = 0; first < place.size(); first += items_at_once) {
    const Index end = std::min(first + items_at_once, place.size());
    std::visit(
        [&]<class T>(const Buffer<T>& buffer) {
          dataset.write({(place.begin + first) * stored, (place.begin + end) * stored},
                        padded<T>(buffer.read({first * n, end * n}), n, stored).data());
        },
        column.numbers);
  }
}

/// Each point is a cell of its own, so that viewers draw it. The other kinds of cell must be there, even if empty.
void write_topology(const SharedFile& file, Range place, Index total) {
  std::vector<Index> numbers(place.size() + 1);
  std::iota(numbers.begin(), numbers.end(), place.begin);
  for (const std::string kind : {"Vertices", "Lines", "Polygons", "Strips"}) {
    const std::string group = "VTKHDF/" + kind;
    const Index count = kind == "Vertices" ? total : 0;
    const Range own = place.clipped({0, count});
    file.describe([&](const hdf5::Object& top) { top.create_group(group); });
    file.add(group + "/NumberOfCells", std::vector{count});
    file.add(group + "/NumberOfConnectivityIds", std::vector{count});
    file.add(group + "/Connectivity", hdf5::Type::int64, {count}).write(own, numbers.data());
    const SharedFile::Array offsets = file.add(group + "/Offsets", hdf5::Type::int64, {count + 1});
    offsets.write(own, numbers.data());
    if (file.ranks().is_first()) offsets.write({count, count + 1}, &count);
  }
}

}  // namespace

void write_vtk(const Path& path, double time, const Ranks& ranks, const Space& space, const CellBox& own_cells,
               const std::vector<ImageArray>& arrays) {
  // VTK wants the axes with a single point last, and left out of the arrays.
  std::array<int, 3> axes = {0, 1, 2};
  const auto single = std::ranges::stable_partition(axes, [&](int axis) { return space.cells[axis] > 1; });
  hdf5::Shape shape;
  for (Index i = std::max<Index>(3 - std::ssize(single), 1) - 1; i >= 0; --i) shape.push_back(space.cells[axes[i]]);

  Words names;
  for (const ImageArray& array : arrays) names.push_back(array.name);
  SharedFile file = start_file(path, time, ranks, names, [&](const hdf5::Object& root) {
    std::array<Index, 6> extent{};
    std::array<double, 9> direction{};
    for (int i = 0; i < 3; ++i) {
      extent[2 * i + 1] = space.cells[axes[i]] - 1;
      direction[3 * axes[i] + i] = 1;
    }
    root.set_attribute("Version", std::array<Index, 2>{1, 0});
    root.set_attribute("Type", "ImageData");
    root.set_attribute("WholeExtent", extent);
    root.set_attribute("Origin", space.center({}));
    root.set_attribute("Spacing",
                       Point::from([&](int i) { return space.spacing(axes[i] < space.dimensions ? axes[i] : 0); }));
    root.set_attribute("Direction", direction);
  });

  for (const ImageArray& array : arrays) {
    hdf5::Shape with_components = shape;
    if (array.components > 1) with_components.push_back(stored_components(array.components));
    const SharedFile::Array dataset = file.add(point_data(array.name), array.type, with_components);
    const auto write = array.type == hdf5::Type::float64   ? write_cells<double>
                       : array.type == hdf5::Type::float32 ? write_cells<float>
                       : array.type == hdf5::Type::int64   ? write_cells<std::int64_t>
                                                           : write_cells<std::int32_t>;
    for_each_slab(own_cells, items_at_once, [&](const CellBox& part) { write(dataset, space.cells, part, array); });
  }
  file.close();
}

void write_vtk(const Path& path, double time, const std::vector<std::reference_wrapper<const FieldBase>>& fields) {
  std::vector<ImageArray> arrays;
  for (const FieldBase& field : fields) {
    if (&field.domain() != &fields[0].get().domain()) break;
    const Column& column = field.column();
    arrays.push_back({field.name(), column.components, type_in(column), [&field, &column](const CellBox& box) {
                        const auto read = [&]<class T>(const Buffer<T>&) {
                          std::vector<T> values(volume(box) * column.components);
                          field.read(box, values.data());
                          return std::vector<double>(values.begin(), values.end());
                        };
                        return std::visit(read, column.numbers);
                      }});
  }
  if (fields.empty() || arrays.size() < fields.size())
    throw RunError(path.string() + ": give one or more fields of one domain");
  const Domain& domain = fields[0].get().domain();
  write_vtk(path, time, domain.ranks(), domain.space(), domain.own_cells(), arrays);
}

void write_vtk(const Path& path, double time, const ParticleSet& particles, const Properties& properties) {
  std::vector<const Column*> columns = {&particles.columns()[0]};
  for (const AnyProperty& property : properties) {
    if (const Column* column = &particles.column_of(property); std::ranges::count(columns, column) == 0)
      columns.push_back(column);
  }
  Words names;
  for (const Column* column : columns) names.push_back(column->name());
  const Ranks& ranks = particles.domain().ranks();
  SharedFile file = start_file(path, time, ranks, names, [](const hdf5::Object& root) {
    root.set_attribute("Version", std::array<Index, 2>{2, 0});
    root.set_attribute("Type", "PolyData");
  });
  const Range place = ranks.place(particles.owned());
  const Index total = particles.total();
  file.add("VTKHDF/NumberOfPoints", std::vector{total});
  write_column(file, "VTKHDF/Points", particles.columns()[1], 3, place, total);
  for (const Column* column : columns) {
    write_column(file, point_data(column->name()), *column, stored_components(column->components), place, total);
  }
  write_topology(file, place, total);
  file.close();
}

}  // namespace meanfree
