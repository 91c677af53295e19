#include "meanfree/fluid/mean_flow.hpp"

#include <utility>

#include "meanfree/device/cpu/parallel.hpp"

namespace meanfree::fluid {

MeanFlow::MeanFlow(const Problem& problem) : map_(problem.map), starts_{0} {
  for (Index row = 0; row < map_.grid().rows(); ++row) {
    starts_.push_back(starts_.back() + (map_.partition().is_live(row) ? map_.fluid_cells_in(row) : 0));
  }
  sums_.resize(starts_.back());
}

void MeanFlow::add(Engine& engine) {
  const Index length = map_.grid().cells[0];
  const std::vector<Index> own = map_.partition().own_rows();
  const Index at_once = std::min(divide_up(1 << 16, length), std::ssize(own));
  std::vector<CellState> states(at_once * length);
  std::vector<RowRequest> requests;
  for (Index first = 0; first < std::ssize(own); first += at_once) {
    requests.clear();
    for (Index i = 0; i < at_once && first + i < std::ssize(own); ++i) {
      requests.push_back({own[first + i], {0, length}, &states[i * length]});
    }
    engine.read(requests);
    cpu::parallel_ranges(std::ssize(requests), divide_up(8192, length), [&](Range some) {
      for (const RowRequest& request : std::span(requests).subspan(some.begin, some.size())) {
        CellState* sum = sums_.data() + starts_[request.row];
        map_.for_each_fluid_span(request.row, [&](Range span) {
          for (Index x = span.begin; x < span.end; ++x, ++sum) {
            sum->excess += request.states[x].excess;
            sum->velocity += request.states[x].velocity;
          }
        });
      }
    });
  }
  has_halo_ = false;
}

void MeanFlow::reach() {
  if (map_.partition().halo() == 0 || std::exchange(has_halo_, true)) return;
  RowExchange(map_.partition(), std::bind_front(&MeanFlow::bytes_of, this))
      .run(std::bind_front(&MeanFlow::pack, this), std::bind_front(&MeanFlow::unpack, this));
}

void MeanFlow::read(std::span<const RowRequest> requests, Index count) const {
  const double share = 1 / static_cast<double>(count);
  for (const RowRequest& request : requests) {
    const CellState* sums = sums_.data() + starts_[request.row];
    map_.for_each_fluid_span(request.row, [&](Range span) {
      const Range part = span.clipped(request.x);
      for (Index x = part.begin; x < part.end; ++x) {
        const CellState& sum = sums[x - span.begin];
        request.states[x - request.x.begin] = {share * sum.excess, share * sum.velocity};
      }
      sums += span.size();
    });
  }
}

void MeanFlow::pack(std::span<const Index> rows, std::byte* to) const {
  for (const Index row : rows)
    to = std::copy_n(reinterpret_cast<const std::byte*>(sums_.data() + starts_[row]), bytes_of(row), to);
}

void MeanFlow::unpack(std::span<const Index> rows, const std::byte* from) {
  for (const Index row : rows) {
    std::copy_n(from, bytes_of(row), reinterpret_cast<std::byte*>(sums_.data() + starts_[row]));
    from += bytes_of(row);
  }
}

RowRecords MeanFlow::records(const std::string& name) const {
  return {name, hdf5::Type::float64, map_.partition(),
          [this](Index row) { return bytes_of(row) / Index{sizeof(double)}; }};
}

void MeanFlow::save(CheckpointWriter& writer, const std::string& name) const {
  records(name).save(writer, std::bind_front(&MeanFlow::pack, this));
}

void MeanFlow::restore(const CheckpointReader& reader, const std::string& name) {
  records(name).restore(reader, std::bind_front(&MeanFlow::unpack, this));
}

}  // namespace meanfree::fluid
