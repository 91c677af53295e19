#pragma once

#include <deque>

#include "meanfree/fluid/problem.hpp"
#include "meanfree/fluid/tracers/kind.hpp"
#include "meanfree/run/access.hpp"
#include "meanfree/run/outputs/grid_fields.hpp"

namespace meanfree::fluid {

/// The particles that a flow carries, and that do not act on it. They live on the CPU, on the rank that owns their
/// cell, and read only the cells around them. All but the first four calls are collective.
class Tracers {
 public:
  Tracers(const Value& root, const Problem& problem, const GridFields& fields);

  /// They move once in so many steps, which divides a round.
  Index interval() const { return interval_; }

  /// About what they add to a step, in cell updates.
  Index work() const { return kinds_.empty() ? 0 : 200 * kinds_.back().ids().end / interval_; }

  std::vector<Fact> facts() const;

  /// For outputs at the step that `now` gives. Between two moves they get a copy, moved by the steps so far.
  std::vector<Species> species(const std::function<Index()>& now);

  /// At step 0.
  void release();

  /// At each multiple of the interval.
  void advance();

  void apply(std::size_t kind, const ParticleEdit& edit);

  Index total() const;
  std::uint64_t hash() const;
  void save(CheckpointWriter& writer) const;
  void restore(const CheckpointReader& reader);

 private:
  struct Cloud {
    Cloud(Domain& domain, const std::string& name);

    Particles<double> particles;
    Property<Point> velocity;
    Property<Point> flow;    ///< The fluid's velocity there.
    Property<Point> origin;  ///< Where it was before its last move.
  };

  void move(Cloud& cloud, const Drag& drag, Index steps);
  std::vector<Point> flow_around(const Cloud& cloud, Index step) const;

  const Problem& problem_;
  const GridFields& fields_;
  std::vector<TracerKind> kinds_;
  Index interval_ = round_steps;
  Cpu host_;
  Domain domain_;
  std::deque<Cloud> clouds_;
  Index step_ = 0;
  std::deque<Cloud> copies_;
  std::vector<Index> copied_steps_;
};

}  // namespace meanfree::fluid
