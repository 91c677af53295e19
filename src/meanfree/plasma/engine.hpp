#pragma once

#include "meanfree/plasma/readings/readings.hpp"

namespace meanfree::plasma {

/// The state of a run on a device, and its steps. All is collective but `step` and `particle_steps`.
class Engine {
 public:
  virtual ~Engine() = default;

  /// One of these two comes first.
  virtual void start() = 0;
  virtual void restore(const CheckpointReader& reader) = 0;
  virtual void save(CheckpointWriter& writer) = 0;

  virtual Index step() const = 0;
  virtual void advance() = 0;

  /// That this rank has taken.
  virtual double particle_steps() const = 0;

  virtual std::uint64_t state_hash() = 0;
  virtual Readings& readings() = 0;

  /// As `Maxwell::set` and `Populations::replace`.
  virtual void set_field(int component, const std::function<double(const Cell&)>& value) = 0;
  virtual void set_particles(Index kind, std::span<const ParticleRow> rows) = 0;
};

/// `step` is the first, for whose plasma it shares out the tiles.
std::unique_ptr<Engine> make_engine(const Problem& problem, Device& device, Index step);

}  // namespace meanfree::plasma
