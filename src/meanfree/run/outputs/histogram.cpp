#include "meanfree/run/outputs/histogram.hpp"

#include <fmt/format.h>

#include "meanfree/io/picture.hpp"
#include "meanfree/run/outputs/track.hpp"

namespace meanfree {
namespace {

constexpr Index most_bins = 1 << 22;

/// Where the fullest bin dwarfs the usual one, a picture shows logarithms. Empty bins then stand at the bottom.
bool take_logarithms(std::vector<double>& weights) {
  std::vector<double> filled;
  std::ranges::copy_if(weights, std::back_inserter(filled), [](double weight) { return weight > 0; });
  if (filled.empty()) return false;
  std::ranges::sort(filled);
  if (filled.back() < 50 * filled[filled.size() / 2]) return false;
  const double floor = std::max(filled.front() / 2, 1e-8 * filled.back());
  for (double& weight : weights) weight = std::log10(std::max(weight, floor));
  return true;
}

class Histogram : public Output {
 public:
  Histogram(const HistogramSource& source, const Value& table)
      : source_(source),
        species_(pick_species(source.species, table["species"], source.table)),
        where_(source.read_where(table)) {
    const std::vector<Value> names = table["of"].one_or_many();
    if (names.empty() || names.size() > 2) table["of"].fail("give one or two quantities");
    const Value range = table["range"];
    const bool is_bare = names.size() == 1 && !range.list().empty() && !range.list()[0].is(Setting::Kind::list);
    const std::vector<Value> ranges = is_bare ? std::vector{range} : range.list(names.size());
    const Value bins = table["bins"];
    const std::vector<Value> counts =
        bins.is(Setting::Kind::list) ? bins.list(names.size()) : std::vector(names.size(), bins);
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Point ends = ranges[i].point(2);
      if (!(ends[0] < ends[1])) ranges[i].fail("is empty; give the lower end, and then a higher one");
      axes_.push_back({read_quantity(names[i]), ends[0], ends[1], counts[i].count(1, most_bins)});
    }
    if (axes_.size() == 2 && axes_[0].quantity == axes_[1].quantity) names[1].fail("repeats the first; remove it");
    if (count() > most_bins) bins.fail(fmt::format("makes {} bins; the limit is {}", count(), most_bins));
  }

  Words columns() const override {
    Words names;
    for (const HistogramAxis& axis : axes_) names.push_back(source_.quantities[axis.quantity].name);
    names.emplace_back("weight");
    return names;
  }

  void write(const Frame& frame) override {
    std::vector<double> weights(count());
    for (const std::size_t species : species_) {
      std::ranges::transform(weights, source_.count(species, axes_, where_), weights.begin(), std::plus<>());
    }
    if (!frame.folder.ranks().is_first()) return;
    std::vector<double> rows;
    for (Index i = 0; i < count(); ++i) {
      if (axes_.size() == 2) rows.push_back(center(axes_[0], i / axes_[1].bins));
      rows.insert(rows.end(), {center(axes_.back(), i % axes_.back().bins), weights[i]});
    }
    frame.append(rows);
    draw(frame, std::move(weights));
  }

 private:
  Index count() const { return axes_[0].bins * (axes_.size() == 2 ? axes_[1].bins : 1); }

  static double center(const HistogramAxis& axis, Index bin) {
    return std::lerp(axis.lower, axis.upper, (static_cast<double>(bin) + 0.5) / static_cast<double>(axis.bins));
  }

  int read_quantity(const Value& name) const {
    Words offered;
    for (const FieldName& quantity : source_.quantities) {
      if (!quantity.name.empty()) offered.push_back(quantity.name);
    }
    return static_cast<int>(std::ranges::find(source_.quantities, offered[name.choice(offered)], &FieldName::name) -
                            source_.quantities.begin());
  }

  PictureAxis picture_axis(const HistogramAxis& axis) const {
    return {source_.quantities[axis.quantity].label(), axis.lower, axis.upper, axis.bins};
  }

  void draw(const Frame& frame, std::vector<double> weights) const {
    const bool is_logarithmic = take_logarithms(weights);
    const std::string label = is_logarithmic ? "log10 of the particles in a bin" : "particles in a bin";
    const double lowest = is_logarithmic ? std::ranges::min(weights) : 0;
    const double highest = std::ranges::max(weights) > lowest ? std::ranges::max(weights) : lowest + 1;
    if (axes_.size() == 1) {
      return write_png(BarPicture{frame.title(), picture_axis(axes_[0]), {label, lowest, highest}, std::move(weights)},
                       frame.add_file("png"));
    }
    FieldPicture picture{.title = frame.title(),
                         .value_label = label,
                         .axes = {picture_axis(axes_[0]), picture_axis(axes_[1])},
                         .lowest = lowest,
                         .highest = highest,
                         .height_to_width = 0.625};
    const std::array<std::vector<Index>, 2> shown = shown_cells(picture);
    for (const Index up : shown[1]) {
      for (const Index across : shown[0]) picture.values.push_back(weights[across * axes_[1].bins + up]);
    }
    write_png(picture, frame.add_file("png"));
  }

  HistogramSource source_;
  std::vector<std::size_t> species_;
  Where where_;
  std::vector<HistogramAxis> axes_;
};

}  // namespace

OutputKind histogram_output(const HistogramSource& source) {
  return {"histogram", {"species", "of", "range", "bins", "where"}, [source](const Value& table) {
            return std::make_unique<Histogram>(source, table);
          }};
}

}  // namespace meanfree
