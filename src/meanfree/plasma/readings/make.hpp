#pragma once

#include "meanfree/plasma/readings/readings.hpp"
#include "meanfree/plasma/state.hpp"

namespace meanfree::plasma {

template <class Real>
std::unique_ptr<FieldReadings> make_field_readings(State<Real>& state);

template <class Real>
std::unique_ptr<ParticleReadings> make_particle_readings(State<Real>& state);

}  // namespace meanfree::plasma
