#include "meanfree/io/checkpoint_parts.hpp"

#include <numeric>

namespace meanfree {
namespace {

constexpr Index bytes_at_once = 4 << 20;

/// The own rows, and where their records stand in the array.
struct Placement {
  explicit Placement(const RowRecords& records) : rows(records.partition.own_rows()), starts(rows.size()) {
    for (const Index row : rows) count += sizes.emplace_back(records.size_of(row));
    total = records.partition.ranks().sum(count);
  }

  std::vector<Index> rows;
  std::vector<Index> sizes;
  std::vector<Index> starts;
  Index count = 0;
  Index total = 0;

  /// Calls `visit(range, starts)` for the own rows of each layer, which follow each other in the table of starts.
  template <class Visit>
  void for_each_layer(const Partition& partition, const Visit& visit) {
    const CellBox& own = partition.own_cells();
    for (Index z = own[2].begin; z < own[2].end; ++z) {
      const Index first = z * partition.grid().cells[1];
      visit(Range{first + own[1].begin, first + own[1].end}, &starts[(z - own[2].begin) * own[1].size()]);
    }
  }

  /// Calls `visit(rows, range, bytes)` for rows whose records follow each other, with room for those.
  template <class Visit>
  void for_each_batch(Index element_bytes, const Visit& visit) const {
    std::vector<std::byte> bytes;
    for (std::size_t first = 0, end = 0; first < rows.size(); first = end) {
      Range range{starts[first], starts[first]};
      while (end < rows.size() && starts[end] == range.end && range.size() * element_bytes < bytes_at_once) {
        range.end += sizes[end++];
      }
      bytes.resize(std::max<std::size_t>(bytes.size(), range.size() * element_bytes));
      if (!range.empty()) visit(std::span(rows).subspan(first, end - first), range, bytes.data());
    }
  }
};

/// Calls `visit(range, values)` for parts of a column's first `count` numbers, with room for those.
template <class T, class Visit>
void for_each_batch(Index count, const Visit& visit) {
  std::vector<T> values(std::min<Index>(count, bytes_at_once / sizeof(T)));
  for (Index first = 0; first < count; first += std::ssize(values)) {
    const Range range{first, std::min(first + std::ssize(values), count)};
    visit(range, std::span(values).first(range.size()));
  }
}

/// Calls `visit(slab, bytes, stretches)` for parts of a field's own cells, with room for those. `stretches(use)` calls
/// `use(range, bytes)` for their unbroken ranges of numbers in the array.
template <class Visit>
void for_each_batch(const FieldBase& field, const Visit& visit) {
  const Index item_bytes = field.column().item_bytes();
  const Index n = field.column().components;
  std::vector<std::byte> bytes;
  for_each_slab(field.own_cells(), bytes_at_once / item_bytes, [&](const CellBox& slab) {
    bytes.resize(volume(slab) * item_bytes);
    visit(slab, bytes.data(), [&](const auto& use) {
      for_each_stretch(slab, field.region(), [&](const Cell& start, Index length) {
        const Index first = place_in(field.region(), start);
        use(Range{first * n, (first + length) * n}, &bytes[place_in(slab, start) * item_bytes]);
      });
    });
  });
}

}  // namespace

void save_field(CheckpointWriter& writer, const std::string& name, const FieldBase& field) {
  const CheckpointWriter::Array array =
      writer.add(name, type_in(field.column()), volume(field.region()) * field.column().components);
  for_each_batch(field, [&](const CellBox& slab, std::byte* bytes, const auto& stretches) {
    field.read(slab, bytes);
    stretches([&](Range range, const std::byte* values) { array.write(range, values); });
  });
}

void restore_field(const CheckpointReader& reader, const std::string& name, FieldBase& field) {
  reader.require(reader.size(name) == volume(field.region()) * field.column().components, name);
  for_each_batch(field, [&](const CellBox& slab, std::byte* bytes, const auto& stretches) {
    stretches([&](Range range, std::byte* values) { reader.read(name, type_in(field.column()), range, values); });
    field.write(slab, bytes);
  });
}

void RowRecords::save(CheckpointWriter& writer, const RowExchange::Packer& pack) const {
  Placement placement(*this);
  std::exclusive_scan(placement.sizes.begin(), placement.sizes.end(), placement.starts.begin(),
                      partition.ranks().place(placement.count).begin);
  const Cell& cells = partition.grid().cells;
  const CheckpointWriter::Array starts = writer.add(name + ".starts", hdf5::Type::int64, cells[1] * cells[2]);
  placement.for_each_layer(partition, [&](Range range, const Index* values) { starts.write(range, values); });
  const CheckpointWriter::Array records = writer.add(name, type, placement.total);
  placement.for_each_batch(hdf5::bytes_of(type), [&](std::span<const Index> rows, Range range, std::byte* bytes) {
    pack(rows, bytes);
    records.write(range, bytes);
  });
}

void RowRecords::restore(const CheckpointReader& reader, const RowExchange::Packer& unpack) const {
  Placement placement(*this);
  reader.require(reader.size(name) == placement.total, name);
  placement.for_each_layer(
      partition, [&](Range range, Index* values) { reader.read(name + ".starts", hdf5::Type::int64, range, values); });
  placement.for_each_batch(hdf5::bytes_of(type), [&](std::span<const Index> rows, Range range, std::byte* bytes) {
    reader.read(name, type, range, bytes);
    unpack(rows, bytes);
  });
}

void save_cuts(CheckpointWriter& writer, const Domain& domain) {
  std::vector<Index> numbers;
  for (const Decomposition::Cut& cut : domain.decomposition().cuts())
    numbers.insert(numbers.end(), cut.begin(), cut.end());
  writer.put("cuts", numbers);
}

void restore_cuts(const CheckpointReader& reader, Domain& domain) {
  if (reader.size("cuts") != 2 * Index{domain.ranks().count()}) return;
  const std::vector<Index> numbers = reader.get<Index>("cuts");
  std::vector<Decomposition::Cut> cuts;
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    reader.require(numbers[i] >= 0 && numbers[i] < 3, "cuts");
    cuts.push_back({numbers[i], numbers[i + 1]});
  }
  domain.adopt({domain.space().cells, std::move(cuts)});
}

void save_particles(CheckpointWriter& writer, const std::string& name, const ParticleSet& particles) {
  const Index before = writer.ranks().place(particles.owned()).begin;
  const Index total = particles.total();
  writer.put(name, std::array{total, particles.next_id()});
  writer.put(name + "-by-rank", writer.ranks().gather_to_all(std::vector{particles.owned()}));
  for (const Column& column : particles.columns()) {
    const Index n = column.components;
    const auto save = [&]<class T>(const Buffer<T>& buffer) {
      const CheckpointWriter::Array array = writer.add(name + "." + column.name(), hdf5::type_of<T>, total * n);
      for_each_batch<T>(particles.owned() * n, [&](Range range, std::span<T> values) {
        buffer.read(range.begin, values);
        array.write({before * n + range.begin, before * n + range.end}, values.data());
      });
    };
    std::visit(save, column.numbers);
  }
}

void restore_particles(const CheckpointReader& reader, const std::string& name, ParticleSet& particles) {
  const std::vector<Index> counts = reader.get<Index>(name, 2);
  const Ranks& ranks = particles.domain().ranks();
  const std::string by_rank = name + "-by-rank";
  const bool has_same_ranks = reader.has(by_rank) && reader.size(by_rank) == ranks.count();
  const Range share = has_same_ranks ? ranks.place(reader.get<Index>(by_rank)[ranks.rank()]) : ranks.share(counts[0]);
  particles.reset(share.size(), counts[1]);
  for (Column& column : particles.columns()) {
    const Index n = column.components;
    const auto restore = [&]<class T>(Buffer<T>& buffer) {
      for_each_batch<T>(share.size() * n, [&](Range range, std::span<T> values) {
        reader.read(name + "." + column.name(), hdf5::type_of<T>,
                    {share.begin * n + range.begin, share.begin * n + range.end}, values.data());
        buffer.write(range.begin, values);
      });
    };
    std::visit(restore, column.numbers);
  }
}

}  // namespace meanfree
