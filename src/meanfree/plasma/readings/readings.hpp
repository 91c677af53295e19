// What outputs can learn of the present state, in SI units. It is worked out on the device.
#pragma once

#include "meanfree/plasma/problem.hpp"
#include "meanfree/run/outputs/histogram.hpp"
#include "meanfree/run/outputs/track.hpp"

namespace meanfree::plasma {

/// The scalars on the grid: the components of E, B and J, then the charge, and then the density of each species.
enum Quantity : std::uint8_t { first_of_b = 3, first_of_j = 6, charge_density = 9, first_density };

/// Where in its cell a quantity lies, in cells.
inline Point stagger_of(const Layout& layout, Index quantity) {
  return quantity < charge_density ? layout.stagger(static_cast<int>(quantity % field_components)) : Point{};
}

/// What a histogram can be of: the position, u, γ and the kinetic energy. `where` may also use the id.
enum Coordinate : std::uint8_t { first_of_u = 3, gamma_coordinate = 6, energy_coordinate, id_coordinate };

/// Of a particle whose vectors are `position()` and `u()`.
template <class Position, class Momentum>
MEANFREE_INLINE double coordinate_of(int quantity, const Position& position, const Momentum& u, double rest_energy) {
  const auto pick = [](const auto& vector, int a) -> double {
    return a == 0 ? vector[0] : a == 1 ? vector[1] : vector[2];
  };
  if (quantity < first_of_u) return pick(position(), quantity);
  if (quantity < gamma_coordinate) return pick(u(), quantity - first_of_u);
  const double kinetic = kinetic_part(u());
  return quantity == gamma_coordinate ? 1 + kinetic : rest_energy * kinetic;
}

inline Where read_where(const Value& output, int dimensions) {
  return {output, dimensions, {"u_x", "u_y", "u_z", "gamma", "energy", "id"}};
}

/// All is collective.
class FieldReadings {
 public:
  virtual ~FieldReadings() = default;

  /// The electric and the magnetic.
  virtual std::array<double, 2> energies() = 0;

  virtual double gauss_error() = 0;

  /// For after the particles have changed within a step.
  virtual void forget() = 0;

  /// At points, in cells from the window's corner, that this rank `owns`. That call alone is not collective.
  virtual std::vector<double> sample(Index quantity, std::span<const Point> points) = 0;
  virtual bool owns(const Point& point) const = 0;

  /// Calls `visit(box, values)` for the own cells of the window, counted from its corner, some at a time. They are at
  /// the quantity's own points, or else `centered`.
  virtual void read(Index quantity, bool centered,
                    const std::function<void(const CellBox&, std::span<const double>)>& visit) = 0;
};

/// Of the particles of one kind that are in the domain.
class ParticleReadings {
 public:
  struct Tally {
    Index own_count = 0;
    Index count = 0;
    double weight = 0;
    double kinetic_energy = 0;
  };

  virtual ~ParticleReadings() = default;

  /// Collective. Unless it `is_exact`, the energy is that of half a step ago, which takes far less work.
  virtual Tally tally(Index kind, bool is_exact) = 0;

  /// Collective. Of all kinds, the lost ones too.
  virtual Index made() = 0;

  /// Collective. The physical particles in each bin.
  virtual std::vector<double> histogram(Index kind, std::span<const HistogramAxis> axes, const Where& where) = 0;

  /// Calls `visit(rows)` for the own ones, some at a time: all, or those with these rising ids.
  using TakeRows = std::function<void(std::vector<ParticleRow>& rows)>;
  virtual void read(Index kind, std::span<const Index> ids, const TakeRows& visit) = 0;

  /// The same for those that meet a condition, which the host works out.
  virtual void read(Index kind, const Where& where, const TakeRows& visit) = 0;
};

struct Readings {
  const Layout& layout;
  std::unique_ptr<FieldReadings> fields;
  std::unique_ptr<ParticleReadings> particles;  ///< If the case has any species.
};

}  // namespace meanfree::plasma
