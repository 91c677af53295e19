#pragma once

#include "meanfree/io/vtkhdf.hpp"
#include "meanfree/particles/particles.hpp"
#include "meanfree/run/outputs/track.hpp"

namespace meanfree {

/// Some particles of each rank, for a VTKHDF file.
template <class Row>
class PointFile {
 public:
  PointFile(Domain& domain, std::span<const Row> rows) : rows_(rows), shown_(domain, "shown") {
    shown_.reset(std::ssize(rows), 0);
    fill(shown_.id, &Row::id);
    fill(shown_.position, &Row::position);
  }

  /// Gives each point the value `pick(row)`.
  template <class T, class Pick>
  void add(const std::string& name, const Pick& pick) {
    const Property<T> property = shown_.template add_property<T>(name);
    fill(property, pick);
    properties_.push_back(property);
  }

  /// Collective.
  void write(const Path& path, double time) const { write_vtk(path, time, shown_, properties_); }

 private:
  template <class T, class Pick>
  void fill(const Property<T>& property, const Pick& pick) const {
    std::vector<T> values(rows_.size());
    std::ranges::transform(rows_, values.begin(), pick);
    property.write(values);
  }

  std::span<const Row> rows_;
  Particles<double> shown_;
  Properties properties_;
};

}  // namespace meanfree
