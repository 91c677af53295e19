#pragma once

#include "meanfree/grid/device_formula.hpp"
#include "meanfree/plasma/sweep.hpp"

namespace meanfree::plasma::gpu {

/// `varying` has external fields at the particles: for a component, from its start on, unless that is -1.
template <class On, class Real>
void sweep(On& on, const Sweep<Real>& sweep, const Buffer<Real>& varying,
           const std::array<Index, field_components>& starts);

/// Sets those of one component, for some of the sweep's tiles. The formula must serve all their threads.
template <class On, class Real>
void evaluate(On& on, const Sweep<Real>& sweep, Range tiles, DeviceFormula<double>& formula, double unit,
              Buffer<Real>& varying, Index start);

}  // namespace meanfree::plasma::gpu
