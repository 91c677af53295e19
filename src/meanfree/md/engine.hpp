#pragma once

#include "meanfree/md/atoms.hpp"

namespace meanfree::md {

/// The state of a run on a device, and its steps by velocity Verlet. All is collective.
class Engine {
 public:
  struct Energies {
    double potential;
    double virial;  ///< The sum of r·F over the pairs.
  };

  Engine(const Problem& problem, Device& device) : atoms(problem, device) {}
  virtual ~Engine() = default;

  /// One of these two comes first.
  virtual void start() = 0;
  virtual void restore(const CheckpointReader& reader) = 0;
  virtual void save(CheckpointWriter& writer) = 0;

  /// Throws a RunError that names the atoms, if some overlap or the next step would move one too far.
  virtual void verify() = 0;
  virtual void advance_to(Index last) = 0;

  /// For after positions or velocities have been written.
  virtual void follow_edit() = 0;

  virtual Energies energies() = 0;
  virtual double mean_square_displacement() = 0;

  Atoms atoms;
  Index step = 0;
};

std::unique_ptr<Engine> make_engine(const Problem& problem, Device& device);

/// Collective. The message for an atom that runs away.
std::string describe_runaway(const Atoms& atoms, Index id, Index step);

}  // namespace meanfree::md
