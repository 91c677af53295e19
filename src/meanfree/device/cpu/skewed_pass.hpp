#pragma once

#include <array>
#include <functional>
#include <vector>

#include "meanfree/base/vec.hpp"

namespace meanfree::cpu {

/// Advances a two-dimensional array of rows by several steps in one pass over memory.
///
/// A row may take step s once its eight neighbours have taken step s - 1. Each axis is cut into segments that
/// shrink or grow by one row per step, in turn. Threads first take the shrinking tiles, which need nothing from
/// outside, and then fill the gaps. Inside a tile each step lags one row behind the one before, in strips that
/// stay in cache.
class SkewedPass {
 public:
  struct Axis {
    std::vector<double> work;  ///< For each position along the axis. Threads get equal shares of it.
    bool periodic = false;
  };

  /// Takes `step` (from 0 within the pass) on the rows `inner` at one position of the outer axis.
  using Visit = std::function<void(int step, Index outer, Range inner)>;

  SkewedPass(Axis outer, Axis inner, double bytes_per_row, int most_steps, int threads);

  /// The most steps that one pass can take.
  int depth() const { return depth_; }

  void run(int steps, const Visit& visit) const;

 private:
  struct Segment {
    Range first;  ///< The rows at the first step. On a periodic axis they may pass its end.
    int begin_slope = 0;
    int end_slope = 0;
    bool fills_gap = false;

    Range at(int step) const { return {first.begin + Index{begin_slope} * step, first.end + Index{end_slope} * step}; }
  };

  struct Plan {
    Axis axis;
    Index size = 0;
    Index parts = 1;  ///< Segments that can run side by side.
    Index skew = 1;   ///< 0 on a short axis, which every step takes whole.
    Index block = 1;  ///< Rows that take a step together.
  };

  bool share_out(int threads);
  static std::vector<Segment> cut(const Plan& plan, int steps);
  void sweep(const Segment& outer, const Segment& inner, int steps, const Visit& visit) const;
  void visit_wrapped(int step, Range outer, Range inner, const Visit& visit) const;

  Plan outer_;
  Plan inner_;
  int threads_;
  int depth_ = 1;
};

}  // namespace meanfree::cpu
