#pragma once

#include "meanfree/fluid/physics/drag.hpp"
#include "meanfree/fluid/settings.hpp"
#include "meanfree/geometry/material_map.hpp"

namespace meanfree::fluid {

/// One `[[tracer]]` table.
class TracerKind {
 public:
  /// Throws an InputError, also for a shape that holds no fluid.
  TracerKind(const Value& table, const Settings& settings, const std::vector<Body>& bodies, std::uint64_t seed,
             Index first_id);

  const std::string& name() const { return name_; }
  Range ids() const { return ids_; }
  const Drag& drag() const { return drag_; }
  bool is_light() const { return is_light_; }

  /// Where the particles with these ids start: at random in the shape's fluid, by the seed and the id alone.
  std::vector<Point> starts(std::span<const Index> ids) const;

 private:
  /// One try for each id. Those that miss the shape or its fluid give nothing.
  std::vector<std::optional<Point>> try_to_place(std::span<const Index> ids, std::uint32_t attempt) const;

  Body region_;
  std::string name_;
  Range ids_;
  Drag drag_;
  bool is_light_;  ///< Than the fluid.
  const std::vector<Body>* bodies_;
  std::uint64_t seed_;
  Box bounds_;
};

std::vector<TracerKind> read_tracer_kinds(const Value& root, const Settings& settings, const std::vector<Body>& bodies);

}  // namespace meanfree::fluid
