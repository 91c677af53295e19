#pragma once

#include "meanfree/domain/column.hpp"
#include "meanfree/domain/domain.hpp"

namespace meanfree {

/// Takes the work in a box to be its number of particles. Each rank counts its own, so the result is collective.
Decomposition::Weigh weigh_particles(const Domain& domain, const Column& positions, const Buffer<Index>& id_buffer,
                                     Index count);

}  // namespace meanfree
