// The `points` and `line` outputs.
#include "meanfree/device/cpu/parallel.hpp"
#include "meanfree/geometry/stencil.hpp"
#include "meanfree/run/outputs/grid_fields.hpp"
#include "meanfree/run/outputs/point_lists.hpp"

namespace meanfree {
namespace {

/// The cells that a stencil reads: one box, unless they lie far apart, as they do across a periodic face.
std::vector<CellBox> boxes_around(const Stencil& stencil, const Grid& grid) {
  std::vector<CellBox> each;
  for (const Stencil::Term& term : stencil.terms) each.push_back(box_of(term.cell));
  if (each.empty()) return each;
  CellBox all = each[0];
  for (const CellBox& box : each) all = joined(all, box);
  // Between the two sides of a periodic face, there may be rows that this rank lacks.
  const bool may_wrap = (grid.periodic[1] && all[1].size() == grid.cells[1] && grid.cells[1] > 2) ||
                        (grid.periodic[2] && all[2].size() == grid.cells[2] && grid.cells[2] > 2);
  return !may_wrap && volume(all) <= 4 * std::ssize(each) ? std::vector{all} : each;
}

/// What to read for some points, in one call.
struct Batch {
  static constexpr std::size_t most_points = 256;

  Batch(std::span<const Stencil> stencils, const Grid& grid) {
    for (Index count = 0; const Stencil& stencil : stencils) {
      const std::vector<CellBox> own = boxes_around(stencil, grid);
      for (Index n = 0; const Stencil::Term& term : stencil.terms) {
        places.push_back(count + (own.size() == 1 ? place_in(own[0], term.cell) : n++));
      }
      for (const CellBox& box : own) count += volume(boxes.emplace_back(box));
    }
  }

  std::vector<CellBox> boxes;
  std::vector<Index> places;  ///< Of each term's cell, among the cells of the boxes.
};

/// A point is sampled by the rank that owns its nearest cell.
class Probes : public Output {
 public:
  Probes(const GridFields& source, const Value& table, const std::vector<Point>& points)
      : source_(source), dimensions_(source.map.grid().dimensions), fields_(choose_fields(source, table)) {
    const Partition& partition = source.map.partition();
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (!contains(partition.own_cells(), partition.grid().nearest(points[i]))) continue;
      points_.push_back(points[i]);
      numbers_.push_back(static_cast<Index>(i));
    }
    stencils_.resize(points_.size());
    cpu::parallel_for(std::ssize(points_), [&](Index i) { stencils_[i] = make_stencil(source.map, points_[i]); });
    for (const Stencil& stencil : stencils_) {
      for (const Stencil::Term& term : stencil.terms) depth_ = std::max(depth_, partition.depth(term.cell));
    }
    depth_ = partition.ranks().max(depth_) + margin_of(fields_);
    for (std::size_t first = 0; first < stencils_.size(); first += Batch::most_points) {
      batches_.emplace_back(std::span(stencils_).subspan(first, std::min(Batch::most_points, stencils_.size() - first)),
                            partition.grid());
    }
  }

 private:
  Words columns() const override {
    Words names(axis_names.begin(), axis_names.begin() + dimensions_);
    for (const FieldChoice& choice : fields_) std::ranges::copy(choice.field.columns(), std::back_inserter(names));
    return names;
  }

  void write(const Frame& frame) override {
    source_.reach(depth_);
    frame.append(gather_rows(frame.folder.ranks(), numbers_, own_rows()));
  }

  std::vector<double> own_rows() const {
    std::vector<double> values;
    for (std::size_t i = 0; const Batch& batch : batches_) {
      std::vector<std::vector<double>> in_boxes;
      for (const FieldChoice& choice : fields_) {
        in_boxes.push_back(choice.is_material ? std::vector<double>() : choice.field.read_boxes(batch.boxes));
      }
      for (std::size_t term = 0, end = std::min(i + Batch::most_points, points_.size()); i < end; ++i) {
        values.insert(values.end(), points_[i].begin(), points_[i].begin() + dimensions_);
        for (std::size_t f = 0; f < fields_.size(); ++f) {
          sample(fields_[f], stencils_[i], in_boxes[f], batch.places.data() + term, values);
        }
        term += stencils_[i].terms.size();
      }
    }
    return values;
  }

  /// `places` are those of the stencil's cells among `in_boxes`.
  static void sample(const FieldChoice& choice, const Stencil& stencil, const std::vector<double>& in_boxes,
                     const Index* places, std::vector<double>& values) {
    if (choice.is_material) return values.push_back(stencil.material);
    const Index components = choice.field.components();
    const auto first = values.insert(values.end(), components, stencil.terms.empty() ? std::nan("") : 0.0);
    for (const Stencil::Term& term : stencil.terms) {
      for (Index c = 0; c < components; ++c) first[c] += term.weight * in_boxes[*places * components + c];
      ++places;
    }
  }

  GridFields source_;
  int dimensions_;
  std::vector<FieldChoice> fields_;
  Index depth_ = 0;
  std::vector<Index> numbers_;  ///< Of the own points, among all.
  std::vector<Point> points_;
  std::vector<Stencil> stencils_;
  std::vector<Batch> batches_;
};

MakeProbes probes_of(const GridFields& source) {
  return [source](const Value& table, const std::vector<Point>& points) {
    return std::make_unique<Probes>(source, table, points);
  };
}

}  // namespace

OutputKind points_output(const GridFields& source) {
  return points_output(source.map.grid().given_space(), probes_of(source));
}

OutputKind line_output(const GridFields& source) {
  return line_output(source.map.grid().given_space(), probes_of(source));
}

}  // namespace meanfree
