#include "meanfree/geometry/level_set.hpp"

#include <fmt/format.h>

#include <optional>

#include "meanfree/base/error.hpp"
#include "meanfree/base/text.hpp"
#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/grid/row_formula.hpp"

namespace meanfree {
namespace {

/// A straight way that starts outside the shape, and what is known of it so far.
struct Segment {
  Point from;
  Point to;
  double from_level = 0;
  double to_level = 0;
  double low = 0;  ///< The search has narrowed to the fractions from `low` to `high`.
  double high = 1;
  bool hit = false;
};

/// Searches many segments in step, so that each round is one evaluation of the formula on an array.
class SegmentSearch {
 public:
  SegmentSearch(const Formula& level, double sign) : batch_(level), sign_(sign) {}

  /// Sets `hit`, and `high` to the fraction at which the segment enters the shape.
  void run(std::vector<Segment>& segments) {
    std::vector<Segment*> outside;
    std::vector<Segment*> entering;
    for (Segment& segment : segments) (segment.to_level < 0 ? entering : outside).push_back(&segment);
    find_thin_parts(outside, entering);
    for (int round = 0; round < 26; ++round) {
      const Values middle = levels(entering, [](const Segment& s) { return (s.low + s.high) / 2; });
      for (std::size_t i = 0; i < entering.size(); ++i) {
        Segment& s = *entering[i];
        (sign_ * middle[i] < 0 ? s.high : s.low) = (s.low + s.high) / 2;
        s.hit = true;
      }
    }
  }

 private:
  /// A segment with both ends outside can still cross a thin part. It then has a negative minimum of the level.
  void find_thin_parts(std::vector<Segment*> open, std::vector<Segment*>& entering) {
    static constexpr double nudge = 1e-7;
    const auto keep_if = [&](const auto& fraction, const auto& keep) {
      const Values level = levels(open, fraction);
      std::size_t kept = 0;
      for (std::size_t i = 0; i < open.size(); ++i) {
        if (keep(*open[i], sign_ * level[i])) open[kept++] = open[i];
      }
      open.resize(kept);
    };
    keep_if([](auto&) { return nudge; }, [](Segment& s, double level) { return level < s.from_level; });
    keep_if([](auto&) { return 1 - nudge; }, [](Segment& s, double level) { return level < s.to_level; });

    const auto third = [](const Segment& s) { return (s.high - s.low) / 3; };
    std::vector<double> left;
    for (int round = 0; round < 60 && !open.empty(); ++round) {
      const Values at_left = levels(open, [&](const Segment& s) { return s.low + third(s); });
      left.resize(open.size());
      for (std::size_t i = 0; i < open.size(); ++i) left[i] = sign_ * at_left[i];
      auto left_level = left.begin();
      keep_if([&](const Segment& s) { return s.high - third(s); },
              [&](Segment& s, double right_level) {
                const bool go_left = *left_level < right_level;
                const double least = std::min(*left_level++, right_level);
                // The margin keeps a link that only touches an edge open, whatever the rounding.
                if (least < -1e-10 * (s.from_level + s.to_level)) {
                  s.high = go_left ? s.low + third(s) : s.high - third(s);
                  s.low = 0;
                  entering.push_back(&s);
                  return false;
                }
                go_left ? s.high -= third(s) : s.low += third(s);
                return true;
              });
    }
  }

  template <class Fraction>
  Values levels(const std::vector<Segment*>& segments, const Fraction& fraction) {
    points_.clear();
    for (const Segment* s : segments) points_.push_back(s->from + fraction(*s) * (s->to - s->from));
    batch_.set(points_);
    return batch_.values();
  }

  FormulaBatch batch_;
  double sign_;
  std::vector<Point> points_;
};

/// The levels in a box of cells and one layer around it.
class LevelBlock {
 public:
  LevelBlock(const Formula& level, double sign, const Grid& grid, const CellBox& cells) : grid_(grid), padded_(cells) {
    for (int a = 0; a < grid.dimensions; ++a) padded_[a] = {cells[a].begin - 1, cells[a].end + 1};
    RowFormula formula(level, grid, padded_[0]);
    levels_.reserve(volume(padded_));
    for_each_row(padded_, [&](const Cell& row) {
      const Values values = formula.along(row);
      for (Index i = 0; i < padded_[0].size(); ++i) levels_.push_back(sign * values[i]);
    });
    for (int direction = 0; direction < direction_count; ++direction) {
      if (!is_link(direction, grid.dimensions)) continue;
      const Cell corner{padded_[0].begin, padded_[1].begin, padded_[2].begin};
      links_.emplace_back(direction, place_in(padded_, corner + offset_of(direction)));
    }
  }

  double level(const Cell& cell) const { return levels_[place_in(padded_, cell)]; }

  /// Adds the links of an outside cell that may meet the shape.
  void add_suspects(const Cell& cell, std::vector<Segment>& segments, std::vector<Cut>& cuts) const {
    const double* here = &levels_[place_in(padded_, cell)];
    double steepest = 0;
    for (const auto& [direction, shift] : links_) steepest = std::max(steepest, std::abs(here[shift] - *here));
    if (*here > 3 * steepest) return;
    for (const auto& [direction, shift] : links_) {
      if (!(*here + here[shift] < 3 * steepest || here[shift] < 0)) continue;
      segments.push_back({grid_.center(cell), grid_.center(cell + offset_of(direction)), *here, here[shift]});
      cuts.push_back({grid_.row_of(cell), static_cast<std::int32_t>(cell[0]), 0, direction});
    }
  }

 private:
  const Grid& grid_;
  CellBox padded_;
  std::vector<double> levels_;
  std::vector<std::pair<int, Index>> links_;
};

Footprint trace_block(const Formula& level, double sign, const Grid& grid, const CellBox& cells, bool with_cuts) {
  const LevelBlock block(level, sign, grid, cells);
  Footprint found;
  std::vector<Segment> segments;
  std::vector<Cut> suspects;
  SegmentSearch search(level, sign);
  const auto settle = [&] {
    search.run(segments);
    for (std::size_t i = 0; i < segments.size(); ++i) {
      suspects[i].fraction = static_cast<float>(segments[i].high);
      if (segments[i].hit) found.cuts.push_back(suspects[i]);
    }
    segments.clear();
    suspects.clear();
  };
  for_each_cell(cells, [&](const Cell& cell) {
    const double here = block.level(cell);
    if (std::isnan(here) && with_cuts) {
      throw InputError(fmt::format("the formula is not a number at {}; make it defined in the whole domain",
                                   format_point(grid.center(cell), grid.dimensions)));
    }
    if (here < 0) return append_span(found.solid, grid.row_of(cell), {cell[0], cell[0] + 1});
    if (with_cuts) block.add_suspects(cell, segments, suspects);
    if (segments.size() > 500) settle();
  });
  settle();
  return found;
}

}  // namespace

LevelSet::LevelSet(const Formula& level, const Box& bounds, bool invert)
    : level_(level), bounds_(bounds), invert_(invert) {}

Footprint LevelSet::footprint(const Grid& grid) const { return trace(grid, true); }

std::vector<Span> LevelSet::solid(const Grid& grid) const { return trace(grid, false).solid; }

Footprint LevelSet::trace(const Grid& grid, bool with_cuts) const {
  const CellBox region = invert_ ? grid.all() : grid.cells_in(bounds_.grown(1.01 * grid.spacing));
  constexpr Index edge = 16;
  std::vector<CellBox> blocks;
  grid.for_each_held_box([&](const CellBox& held) {
    const CellBox box = clipped(held, region);
    for_each_row(box_up_to(Cell::from([&](int a) { return divide_up(box[a].size(), edge); })), [&](const Cell& number) {
      blocks.push_back(clipped(box, moved(box_up_to({grid.cells[0], edge, edge}), corner_of(box) + edge * number)));
    });
  });
  std::vector<Footprint> parts(blocks.size());
  cpu::parallel_for(std::ssize(parts),
                    [&](Index i) { parts[i] = trace_block(level_, invert_ ? -1 : 1, grid, blocks[i], with_cuts); });
  Footprint whole;
  for (Footprint& part : parts) {
    whole.solid.insert(whole.solid.end(), part.solid.begin(), part.solid.end());
    whole.cuts.insert(whole.cuts.end(), part.cuts.begin(), part.cuts.end());
    part = {};
  }
  std::ranges::stable_sort(whole.solid, {}, &Span::row);
  return whole;
}

/// Negative inside.
std::vector<double> LevelSet::levels_at(std::span<const Point> points) const {
  FormulaBatch batch(level_);
  batch.set(points);
  const Values values = batch.values();
  std::vector<double> levels(points.size());
  for (std::size_t i = 0; i < levels.size(); ++i) levels[i] = invert_ ? -values[i] : values[i];
  return levels;
}

std::vector<bool> LevelSet::contains(std::span<const Point> points) const {
  std::vector<bool> inside;
  for (const double level : levels_at(points)) inside.push_back(level < 0);
  return inside;
}

std::vector<std::optional<Hit>> LevelSet::hits(std::span<const Point> from, std::span<const Point> to) const {
  const std::vector<double> from_levels = levels_at(from);
  const std::vector<double> to_levels = levels_at(to);
  std::vector<Segment> segments;
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (!(from_levels[i] < 0)) segments.push_back({from[i], to[i], from_levels[i], to_levels[i]});
  }
  SegmentSearch(level_, invert_ ? -1 : 1).run(segments);

  std::vector<Point> around;
  for (const Segment& s : segments) {
    const Point last_outside = s.from + s.low * (s.to - s.from);
    const double step = 1e-6 * norm(s.to - s.from) + 1e-10 * norm(last_outside);
    for (int face = 0; s.hit && face < 6; ++face) around.push_back(last_outside + step * Point(outward_of(face)));
  }
  const std::vector<double> levels = around.empty() ? std::vector<double>() : levels_at(around);
  std::vector<std::optional<Hit>> found(from.size());
  auto segment = segments.begin();
  for (std::size_t i = 0, level = 0; i < from.size(); ++i) {
    if (from_levels[i] < 0) {
      found[i] = Hit{};
    } else if (const Segment& s = *segment++; s.hit) {
      const Point slope =
          Point::from([&](int a) { return levels[level + face_of(a, true)] - levels[level + face_of(a, false)]; });
      found[i] = {s.low, std::isfinite(norm(slope)) ? slope : Point{}};
      level += 6;
    }
  }
  return found;
}

}  // namespace meanfree
