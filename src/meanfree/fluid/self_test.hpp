#pragma once

#include "meanfree/base/text.hpp"
#include "meanfree/device/device.hpp"

namespace meanfree::fluid {

struct SelfTestCase {
  std::string name;
  Words settings;  ///< As after --set.
  bool needs_float64 = false;
};

/// Small cases that together use every lattice, collision, precision, boundary and kind of force.
std::vector<SelfTestCase> self_test_cases();

struct Agreement {
  double difference = 0;  ///< The largest in any cell, total or load, over the size of that quantity.
  double tolerance = 0;   ///< What rounding can explain.
  bool has_same_bits = false;

  bool holds() const { return difference <= tolerance; }
};

/// Runs a case on the device and on the CPU. Throws an InputError if the device cannot take it.
Agreement compare_with_cpu(const Words& settings, Device& device);

}  // namespace meanfree::fluid
