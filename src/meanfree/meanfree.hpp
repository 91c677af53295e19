// All that a program of your own needs. See docs/library.md.
#pragma once

#include "meanfree/base/random.hpp"
#include "meanfree/base/stopwatch.hpp"
#include "meanfree/io/vtkhdf.hpp"
#include "meanfree/pairs/neighbourhood.hpp"
#include "meanfree/pairs/sum.hpp"
#include "meanfree/particles/neighbour_list.hpp"
#include "meanfree/particles/particle_mesh.hpp"
#include "meanfree/run/job.hpp"

/// Makes a `main` that calls `function(on, job)`, a template over the back end, on the chosen device of each rank.
#ifdef __CUDACC__
#define MEANFREE_MAIN(function) MEANFREE_INSTANTIATE(function)
#else
#define MEANFREE_MAIN(function)                                                              \
  MEANFREE_INSTANTIATE(function);                                                            \
  int main(int argc, char** argv) {                                                          \
    return ::meanfree::run_job(argc, argv, [](::meanfree::Device& device, const auto& job) { \
      ::meanfree::visit_back_end(device, [&](auto& on) { function(on, job); });              \
    });                                                                                      \
  }                                                                                          \
  static_assert(true)
#endif
