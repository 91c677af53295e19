#pragma once

#include "meanfree/sph/kernels.hpp"

namespace meanfree::sph {

/// The state of a run on a device, and its steps: half a kick, a move, the density, the forces, and half a kick. The
/// density and the velocity leap over each other, which takes two passes over the pairs and allows steps three times as
/// long as one pass would. All is collective.
class Engine {
 public:
  Engine(const Problem& problem, Device& device);

  /// One of these two comes first.
  void start(const Sites& sites);
  void restore(const CheckpointReader& reader);
  void save(CheckpointWriter& writer);

  /// To this time, by a step of this length.
  void advance(double time, double step);

  /// For after the liquid has been written.
  void follow_edit();

  /// Of the present state. The first is infinite if that is not sound.
  double most_speed() const { return most_[0]; }
  double most_acceleration() const { return most_[1]; }

  /// Brings what the laws read up to date with the velocities, for outputs.
  void show(double time);

  State state;

 private:
  void create_liquid(std::span<const LiquidSite> sites);
  void create_walls(std::span<const WallSite> sites);
  void list_walls();
  Properties wall_properties() const;
  bool follow_walls(double step);
  void follow_lists();
  void weigh_walls();
  void find_forces(double time, double step);

  Device& device_;
  const Ranks& ranks_;
  Buffer<float> tally_;
  Buffer<float> rates_;
  Index wall_version_ = -1;
  double time_ = 0;
  double wall_move_ = 0;  ///< The longest of the last step.
  std::array<double, 2> most_{};
};

}  // namespace meanfree::sph
