#include "meanfree/io/openpmd.hpp"

#include <fmt/format.h>

namespace meanfree::openpmd {
namespace {

void set_number(const hdf5::Object& object, const std::string& name, double value) {
  object.set_attribute(name, hdf5::Type::float64, {}, &value);
}

void set_flags(const hdf5::Object& object, const std::string& name, std::uint32_t value) {
  object.set_attribute(name, hdf5::Type::uint32, {}, &value);
}

void describe_record(const hdf5::Object& record, const Dimension& dimension, double time_offset) {
  record.set_attribute("unitDimension", std::array<double, 7>{dimension[0], dimension[1], dimension[2], dimension[3]});
  set_number(record, "timeOffset", time_offset);
}

/// Arrays have x last.
std::vector<double> reversed(const Point& point, int dimensions) { return {point.rend() - dimensions, point.rend()}; }

std::string record_path(const std::string& path, const std::string& component) {
  return component.empty() ? path : path.substr(0, path.rfind('/'));
}

}  // namespace

std::string plain_name(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

File::File(const Ranks& ranks, const Path& path, Index step, double time, double time_step)
    : file_(ranks, path), base_(fmt::format("data/{}", step)) {
  file_.describe([&](const hdf5::Object& root) {
    const std::string stem = path.stem().string();
    root.set_attribute("openPMD", "1.1.0");
    set_flags(root, "openPMDextension", 0);
    root.set_attribute("basePath", "/data/%T/");
    root.set_attribute("iterationEncoding", "fileBased");
    root.set_attribute("iterationFormat",
                       stem.substr(0, stem.find_last_not_of("0123456789") + 1) + "%T" + path.extension().string());
    root.set_attribute("software", "meanfree");
    root.set_attribute("softwareVersion", MEANFREE_VERSION);
    const hdf5::Object iteration = root.create_group("data").create_group(std::to_string(step));
    set_number(iteration, "time", time);
    set_number(iteration, "dt", time_step);
    set_number(iteration, "timeUnitSI", 1);
  });
}

std::string File::make_way(const Words& names) {
  std::string path = base_;
  for (const std::string& name : names) {
    if (name.empty()) continue;
    if (path != base_ && known_.insert(path).second) {
      file_.describe([&](const hdf5::Object& root) {
        root.create_group(path);
        // A path that is declared must exist.
        if (path == base_ + "/" + names[0]) root.set_attribute(names[0] + "Path", names[0] + "/");
      });
    }
    path.append("/").append(plain_name(name));
  }
  return path;
}

SharedFile::Array File::add_mesh(const std::string& name, const std::string& component, const Dimension& dimension,
                                 const Space& space, const Words& axes, const Point& stagger, double time_offset,
                                 hdf5::Type type) {
  const int dimensions = space.dimensions;
  const std::string path = make_way({"meshes", name, component});
  const SharedFile::Array array = file_.add(path, type, {space.cells.rend() - dimensions, space.cells.rend()});
  const bool is_first = known_.insert("described " + record_path(path, component)).second;
  file_.describe([&](const hdf5::Object& root) {
    set_number(root.member(path), "unitSI", 1);
    root.member(path).set_attribute("position", reversed(stagger, dimensions));
    if (!is_first) return;
    const hdf5::Object record = root.member(record_path(path, component));
    describe_record(record, dimension, time_offset);
    record.set_attribute("geometry", "cartesian");
    record.set_attribute("dataOrder", "C");
    record.set_attribute("axisLabels", Words(axes.rend() - dimensions, axes.rend()));
    record.set_attribute("gridSpacing", reversed(Point::from([&](int a) { return space.spacing(a); }), dimensions));
    record.set_attribute("gridGlobalOffset", reversed(space.lower, dimensions));
    set_number(record, "gridUnitSI", 1);
  });
  return array;
}

void File::describe(const Record& record, const std::string& component, const std::string& path, double unit) {
  const bool is_first = known_.insert("described " + record_path(path, component)).second;
  file_.describe([&](const hdf5::Object& root) {
    set_number(root.member(path), "unitSI", unit);
    if (!is_first) return;
    const hdf5::Object whole = root.member(record_path(path, component));
    describe_record(whole, record.dimension, 0);
    set_flags(whole, "macroWeighted", record.name == "weighting" ? 1 : 0);
    set_number(whole, "weightingPower", record.weighting);
  });
}

SharedFile::Array File::add_values(const Record& record, const std::string& component, Index count, hdf5::Type type,
                                   double unit) {
  const std::string path = make_way({"particles", record.species, record.name, component});
  const SharedFile::Array array = file_.add(path, type, {count});
  describe(record, component, path, unit);
  return array;
}

void File::add_constant(const Record& record, const std::string& component, Index count, double value) {
  const std::string path = make_way({"particles", record.species, record.name, component});
  file_.describe([&](const hdf5::Object& root) {
    const hdf5::Object group = root.create_group(path);
    set_number(group, "value", value);
    group.set_attribute("shape", hdf5::Type::uint64, {1}, &count);
  });
  describe(record, component, path, 1);
}

}  // namespace meanfree::openpmd
