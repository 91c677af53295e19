// The state of a run as arrays, for a script to read and to write. All ranks have all of each array.
#pragma once

#include <map>

#include "meanfree/particles/particles.hpp"
#include "meanfree/run/case.hpp"

namespace meanfree {

/// With the last axis running fastest.
struct Array {
  std::vector<Index> shape;
  std::vector<double> values;
};

using Arrays = std::map<std::string, Array>;

/// All is collective. A name or an array that does not fit is an InputError, and then nothing has changed.
class Access {
 public:
  virtual ~Access() = default;

  virtual Array field(const Value& name);
  virtual void set_field(const Value& name, const Array& /*values*/) { field(name); }
  virtual Arrays particles(const Value& name) = 0;
  virtual void set_particles(const Value& name, const Arrays& given) = 0;
};

/// Throws an InputError unless it has this shape, and all its values are finite.
void require_fit(const Value& name, const std::string& key, const Array& given, const std::vector<Index>& shape);

/// The layout of a field's array: [x, y, z, component], less z in 2D and the last axis for a scalar.
struct FieldShape {
  FieldShape(const Space& space, Index components, bool is_vector);

  Index place(const Cell& cell, Index component) const {
    return ((cell[0] * cells[1] + cell[1]) * cells[2] + cell[2]) * components + component;
  }

  /// Each rank calls `fill(values)` to set those of its own cells.
  Array gather(const Ranks& ranks, const std::function<void(std::span<double>)>& fill) const;

  Cell cells;
  Index components;
  std::vector<Index> shape;
};

/// Collects the own particles' numbers, and gives those of all ranks by rising id.
class ParticleTable {
 public:
  /// The names after "id", each with its count of components, or 0 for a scalar.
  explicit ParticleTable(std::vector<std::pair<std::string, int>> columns) : columns_(std::move(columns)) {}

  /// A scalar is a vector's first component.
  void add(Index id, std::initializer_list<Point> values);
  Arrays gather(const Ranks& ranks) const;

 private:
  std::vector<std::pair<std::string, int>> columns_;
  std::vector<double> rows_;
};

/// Row i of an array of scalars or vectors.
Point row_of(const Array& array, Index i);

/// New values for some arrays of the same particles.
class ParticleEdit {
 public:
  /// Throws an InputError if any but the `writable` arrays differ from those shown.
  ParticleEdit(const Value& name, Arrays shown, const Arrays& given, const Words& writable);

  /// Throws an InputError unless all given positions are `inside`.
  void require_inside(const std::function<bool(const Point&)>& inside) const;

  /// Changes a property as the array has changed. `stored(value)` is a linear map from that to the property's terms.
  template <class T, class Stored>
  void apply(const std::string& key, const Particles<double>& set, const Property<T>& property,
             const Stored& stored) const {
    if (!given_.contains(key)) return;
    std::vector<T> values = property.read();
    const std::vector<double>& ids = shown_.at("id").values;
    for (auto value = values.begin(); const Index id : set.id.read()) {
      const auto found = std::ranges::lower_bound(ids, static_cast<double>(id));
      if (found != ids.end() && *found == static_cast<double>(id)) {
        const T before = stored(row_of(shown_.at(key), found - ids.begin()));
        const T after = stored(row_of(given_.at(key), found - ids.begin()));
        *value = *value == before ? after : *value + (after - before);
      }
      ++value;
    }
    property.write(values);
  }

 private:
  const Value& name_;
  Arrays shown_;
  const Arrays& given_;
};

}  // namespace meanfree
