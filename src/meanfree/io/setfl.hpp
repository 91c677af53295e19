// Embedded-atom potentials in the setfl format, and in its extension by Finnis and Sinclair's densities.
#pragma once

#include "meanfree/io/atom_file.hpp"

namespace meanfree {

/// In eV and Å. Each function has its values at even steps from 0.
struct Setfl {
  using Function = std::vector<double>;

  Words elements;
  std::vector<double> masses;
  double density_step = 0;
  double distance_step = 0;
  double cutoff = 0;
  std::vector<Function> embedding;             ///< The energy of an element, by the density around it.
  std::vector<std::vector<Function>> density;  ///< That an element gives: one for all others, or one for each.
  std::vector<Function> pairs;                 ///< r times the energy, for the pairs (0 0), (1 0), (1 1), ...

  const Function& density_at(std::size_t element, std::size_t from) const {
    return density[from][std::min(element, density[from].size() - 1)];
  }

  const Function& pair(std::size_t a, std::size_t b) const {
    return pairs[std::max(a, b) * (std::max(a, b) + 1) / 2 + std::min(a, b)];
  }
};

/// Throws an InputError that names the line.
Setfl read_setfl(const Path& path);

}  // namespace meanfree
