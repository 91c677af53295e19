#pragma once

#include "meanfree/fluid/flow_estimate.hpp"

namespace meanfree::fluid {

struct StepChoice {
  double step;
  std::string reason;
  Forecast forecast;
};

/// The given step, or else the longest that keeps the flow accurate and incompressible.
StepChoice choose_step(const Settings& settings, const FlowEstimate& estimate);

}  // namespace meanfree::fluid
