#pragma once

#include "meanfree/plasma/settings.hpp"

namespace meanfree::plasma {

/// The longest stable step in vacuum.
double light_limit(const Settings& settings);

/// The given step, or one that suits this plasma frequency. Throws an InputError for one that is unstable.
Clock choose_clock(const Settings& settings, double plasma_frequency, std::string& reason);

}  // namespace meanfree::plasma
