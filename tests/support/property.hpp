#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>

#include "meanfree/base/error.hpp"
#include "meanfree/base/vec.hpp"

namespace meanfree {

/// Checks a property on random inputs, the same in every run, and shrinks one that fails.
template <class Property>
void check_property(int trials, const Property& property) {
  rc::detail::TestParams parameters;
  parameters.seed = 20270102;
  parameters.maxSuccess = trials;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << report.str();
}

/// Within a property: a whole number from `least` to `most`.
inline int any_int(int least, int most) { return *rc::gen::resize(100, rc::gen::inRange(least, most + 1)); }

inline double any_real(double least, double most) { return least + (most - least) * any_int(0, 1 << 20) / (1 << 20); }

inline Point any_point(double least, double most) {
  return {any_real(least, most), any_real(least, most), any_real(least, most)};
}

/// The message of the InputError that `action` throws.
template <class Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace meanfree
