#include "meanfree/io/vtkhdf.hpp"

namespace meanfree {
namespace {

template <class T>
void write_slices(const hdf5::Object& dataset, Range slices, const std::vector<double>& values, int components) {
  std::vector<T> stored(components == 2 ? values.size() / 2 * 3 : values.size());
  if (components == 2) {
    for (std::size_t i = 0; i < values.size(); ++i) stored[i + i / 2] = static_cast<T>(values[i]);
  } else {
    std::ranges::transform(values, stored.begin(), [](double value) { return static_cast<T>(value); });
  }
  dataset.write<T>(slices.begin, slices.size(), stored);
}

}  // namespace

VtkImage::VtkImage(const Path& path, const Grid& grid, double time)
    : grid_(grid),
      file_(hdf5::Object::create_file(path)),
      root_(file_.create_group("VTKHDF")),
      point_data_(root_.create_group("PointData")) {
  std::ranges::stable_partition(axes_, [&](int axis) { return grid.cells[axis] > 1; });
  root_.set_attribute("Version", std::array<Index, 2>{1, 0});
  root_.set_attribute("Type", "ImageData");
  std::array<Index, 6> extent{};
  std::array<double, 9> direction{};
  for (int i = 0; i < 3; ++i) {
    extent[2 * i + 1] = grid.cells[axes_[i]] - 1;
    direction[3 * axes_[i] + i] = 1;
  }
  root_.set_attribute("WholeExtent", extent);
  root_.set_attribute("Origin", grid.center({}));
  root_.set_attribute("Spacing", Point::all(grid.spacing));
  root_.set_attribute("Direction", direction);
  root_.create_group("FieldData").create_dataset("TimeValue", hdf5::Type::float64, {1}).write<double>(0, 1, {&time, 1});
}

void VtkImage::add(const std::string& name, int components, hdf5::Type type, const Source& source) {
  const auto rank = std::max<Index>(std::ranges::count_if(grid_.cells, [](Index n) { return n > 1; }), 1);
  const int slowest = axes_[rank - 1];
  hdf5::Shape shape;
  for (Index i = rank - 1; i >= 0; --i) shape.push_back(grid_.cells[axes_[i]]);
  if (components > 1) shape.push_back(3);
  const hdf5::Object dataset = point_data_.create_dataset(name, type, shape);

  const Index slices = grid_.cells[slowest];
  const Index at_once = divide_up(Index{1} << 17, grid_.count() / slices);
  for (Index first = 0; first < slices; first += at_once) {
    CellBox box = grid_.all();
    box[slowest] = {first, std::min(slices, first + at_once)};
    const auto write = type == hdf5::Type::float64   ? write_slices<double>
                       : type == hdf5::Type::float32 ? write_slices<float>
                                                     : write_slices<std::int32_t>;
    write(dataset, box[slowest], source(box), components);
  }
  file_.flush();
}

}  // namespace meanfree
