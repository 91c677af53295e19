#include "meanfree/device/cpu/skewed_pass.hpp"

#include <numeric>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace meanfree::cpu {
namespace {

/// About what a core has of the second and third cache levels. Keeping strips within the second gained nothing.
constexpr double cache_per_thread = 4 << 20;

constexpr Index shortest_skewed_axis = 12;

/// While it lives, this thread takes subnormal numbers as zero. They arise at the front of every disturbance in
/// a fluid at rest, and some CPUs take a hundred times longer over them.
class FlushSubnormals {
#ifdef __SSE__
 public:
  FlushSubnormals() { _mm_setcsr(before_ | 0x8040U); }
  ~FlushSubnormals() { _mm_setcsr(before_); }

 private:
  unsigned before_ = _mm_getcsr();
#endif
};

}  // namespace

SkewedPass::SkewedPass(Axis outer, Axis inner, double bytes_per_row, int most_steps, int threads)
    : outer_{std::move(outer)}, inner_{std::move(inner)}, threads_(threads) {
  double rows_in_cache = cache_per_thread / bytes_per_row;
  for (Plan* plan : {&outer_, &inner_}) {
    plan->size = std::ssize(plan->axis.work);
    if (plan->size >= shortest_skewed_axis) continue;
    plan->skew = 0;
    plan->block = plan->size;
    rows_in_cache /= static_cast<double>(plan->size);
  }

  // A strip of w rows and d steps keeps about w d rows alive, and fetches 1/w + 1/d of what it uses.
  const bool has_strips = outer_.skew + inner_.skew == 2;
  const double steps_in_cache = has_strips ? std::sqrt(rows_in_cache / 1.5) : rows_in_cache;
  depth_ = static_cast<int>(std::min<double>(std::max(steps_in_cache, 3.0), most_steps));
  while (!share_out(threads)) --depth_;
  if (has_strips) inner_.block = static_cast<Index>(std::max(rows_in_cache / depth_, 4.0));
}

/// Returns false if the pass is too deep to give each thread a tile. Two segments need 2 (depth - 1) rows.
bool SkewedPass::share_out(int threads) {
  const auto room = [&](const Plan& plan) { return plan.skew == 0 ? 1 : plan.size / std::max(2 * (depth_ - 1), 2); };
  for (const Plan* plan : {&outer_, &inner_}) {
    if (plan->axis.periodic && room(*plan) == 0) return false;
  }
  outer_.parts = std::clamp<Index>(room(outer_), 1, threads);
  while (depth_ > 4 && threads % outer_.parts != 0) --outer_.parts;
  inner_.parts = std::clamp<Index>(room(inner_), 1, divide_up(threads, outer_.parts));
  return outer_.parts * inner_.parts >= threads || depth_ <= 2;
}

std::vector<SkewedPass::Segment> SkewedPass::cut(const Plan& plan, int steps) {
  if (plan.skew == 0 || (plan.parts == 1 && !plan.axis.periodic)) return {Segment{{0, plan.size}}};

  // Edges as they stand in the middle of the pass. No segment may shrink below nothing.
  const Index count = 2 * plan.parts;
  const Index narrowest = steps - 1;
  std::vector<double> done(plan.size);
  std::partial_sum(plan.axis.work.begin(), plan.axis.work.end(), done.begin());
  std::vector<Index> edges = {0};
  for (Index i = 1; i < count; ++i) {
    const double share = done.back() * static_cast<double>(i) / static_cast<double>(count);
    const Index even = std::ranges::upper_bound(done, share) - done.begin();
    edges.push_back(std::clamp(even, edges.back() + narrowest, plan.size - (count - i) * narrowest));
  }
  edges.push_back(plan.size);

  const auto slope = [&](Index edge) {
    const bool on_face = !plan.axis.periodic && (edge == 0 || edge == count);
    return on_face ? 0 : 1 - 2 * static_cast<int>(edge % 2);
  };
  std::vector<Segment> segments;
  for (Index i = 0; i < count; ++i) {
    // Rounded so that two edges that move apart start no closer than the narrowest segment allows.
    const auto start = [&](Index edge) { return edges[edge] - slope(edge) * (narrowest + (slope(edge) < 0)) / 2; };
    segments.push_back({{start(i), start(i + 1)}, slope(i), slope(i + 1), i % 2 == 1});
  }
  return segments;
}

void SkewedPass::run(int steps, const Visit& visit) const {
  const std::vector<Segment> outer = cut(outer_, steps);
  const std::vector<Segment> inner = cut(inner_, steps);
  std::array<std::vector<std::pair<Segment, Segment>>, 3> phases;
  for (const Segment& i : inner) {
    for (const Segment& o : outer) phases[(o.fills_gap ? 1 : 0) + (i.fills_gap ? 1 : 0)].emplace_back(o, i);
  }
#pragma omp parallel num_threads(threads_)
  {
    [[maybe_unused]] const FlushSubnormals flush;
    for (const auto& tiles : phases) {
      if (tiles.empty()) continue;
#pragma omp for schedule(static, 1)
      for (const auto& tile : tiles) sweep(tile.first, tile.second, steps, visit);
    }
  }
}

void SkewedPass::sweep(const Segment& outer, const Segment& inner, int steps, const Visit& visit) const {
  // With positions counted as row + skew * step, every dependence points backwards, so any blocks will do.
  const auto each_block = [](Range whole, Index size, const auto& body) {
    for (Index begin = whole.begin; begin < whole.end; begin += size) body(Range{begin, begin + size}.clipped(whole));
  };
  const auto extent = [&](const Segment& segment, const Plan& plan) {
    return Range{segment.first.begin, segment.at(steps - 1).end + plan.skew * (steps - 1)};
  };
  const auto rows = [](Range block, const Segment& segment, const Plan& plan, int step) {
    return Range{block.begin - plan.skew * step, block.end - plan.skew * step}.clipped(segment.at(step));
  };
  each_block(extent(inner, inner_), inner_.block, [&](Range strip) {
    each_block(extent(outer, outer_), outer_.block, [&](Range front) {
      for (int step = 0; step < steps; ++step) {
        visit_wrapped(step, rows(front, outer, outer_, step), rows(strip, inner, inner_, step), visit);
      }
    });
  });
}

void SkewedPass::visit_wrapped(int step, Range outer, Range inner, const Visit& visit) const {
  if (inner.empty()) return;
  const Index begin = modulo(inner.begin, inner_.size);
  const Index end = begin + inner.size();
  for (Index o = outer.begin; o < outer.end; ++o) {
    const Index position = modulo(o, outer_.size);
    visit(step, position, {begin, std::min(end, inner_.size)});
    if (end > inner_.size) visit(step, position, {0, end - inner_.size});
  }
}

}  // namespace meanfree::cpu
