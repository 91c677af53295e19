// The state in a checkpoint and in a hash. There a particle has the number of its stored cell, and no tile.
#include <fmt/format.h>

#include <bit>

#include "meanfree/base/hash.hpp"
#include "meanfree/io/checkpoint_parts.hpp"
#include "meanfree/plasma/state.hpp"

namespace meanfree::plasma {
namespace {

constexpr Index items_at_once = 1 << 17;

/// The offset, the momentum and the weight.
constexpr Index saved_numbers = tiled::number_count - 1;

std::string name_of(Index kind, const char* part) { return fmt::format("plasma.species_{}.{}", kind, part); }

template <class Real>
void read_kind(tiled::Store<Real>& store, Index kind,
               const std::function<void(std::span<const tiled::Particle<Real>>, std::span<const Index>)>& visit) {
  const Tiling& tiling = store.tiling();
  std::vector<Index> bins;
  for (Index slot = 0; slot < tiling.slots(); ++slot) bins.push_back(slot * store.kinds() + kind);
  store.read(bins, [&](std::span<const tiled::Particle<Real>> particles) {
    std::vector<Index> cells;
    cells.reserve(particles.size());
    Cell corner;
    for (Index bin = -1; const tiled::Particle<Real>& particle : particles) {
      if (std::exchange(bin, particle.bin) != particle.bin)
        corner = corner_of(tiling.cells_of(tiling.tile_numbered(bin / store.kinds())));
      const std::array<Real, 3> own = tiled::decode_cell(particle.numbers[tiled::cell]);
      cells.push_back(
          place_in(box_up_to(tiling.cells), corner + Cell::from([&](int a) { return static_cast<Index>(own[a]); })));
    }
    visit(particles, cells);
  });
}

template <class Real>
void save_kind(tiled::Store<Real>& store, Index kind, CheckpointWriter& writer) {
  Index count = 0;
  for (Index slot = 0; slot < store.tiling().slots(); ++slot)
    count += store.pool.segments[slot * store.kinds() + kind].count;
  Index next = writer.ranks().place(count).begin;
  const Index total = writer.ranks().sum(count);
  const CheckpointWriter::Array cell_array = writer.add(name_of(kind, "cells"), hdf5::Type::int64, total);
  const CheckpointWriter::Array id_array = writer.add(name_of(kind, "ids"), hdf5::Type::int64, total);
  const CheckpointWriter::Array number_array =
      writer.add(name_of(kind, "numbers"), hdf5::type_of<Real>, total * saved_numbers);
  read_kind<Real>(store, kind, [&](std::span<const tiled::Particle<Real>> particles, std::span<const Index> cells) {
    std::vector<Index> ids(particles.size());
    std::vector<Real> numbers(particles.size() * saved_numbers);
    for (std::size_t i = 0; i < particles.size(); ++i) {
      ids[i] = particles[i].id;
      std::copy_n(&particles[i].numbers[tiled::offset], saved_numbers, &numbers[i * saved_numbers]);
    }
    const Range range{next, next + std::ssize(particles)};
    cell_array.write(range, cells.data());
    id_array.write(range, ids.data());
    number_array.write({range.begin * saved_numbers, range.end * saved_numbers}, numbers.data());
    next = range.end;
  });
}

/// The ranks read each round's particles in their own order, so those of a tile arrive as they were saved.
template <class Real>
void restore_kind(tiled::Store<Real>& store, Index kind, const CheckpointReader& reader) {
  const Ranks& ranks = store.domain().ranks();
  const Tiling& tiling = store.tiling();
  const Index total = reader.size(name_of(kind, "ids"));
  for (Index round = 0; round < total; round += items_at_once * ranks.count()) {
    const Index first = std::min(round + items_at_once * ranks.rank(), total);
    const Range range{first, std::min(first + items_at_once, total)};
    std::vector<Index> cells(range.size());
    std::vector<Index> ids(range.size());
    std::vector<Real> numbers(range.size() * saved_numbers);
    reader.read(name_of(kind, "cells"), hdf5::Type::int64, range, cells.data());
    reader.read(name_of(kind, "ids"), hdf5::Type::int64, range, ids.data());
    reader.read(name_of(kind, "numbers"), hdf5::type_of<Real>, {range.begin * saved_numbers, range.end * saved_numbers},
                numbers.data());
    std::vector<tiled::Particle<Real>> particles(range.size());
    for (std::size_t i = 0; i < particles.size(); ++i) {
      const auto at = Extent<3>{tiling.cells}.position(cells[i]);
      const Cell cell(at[0], at[1], at[2]);
      if (!contains(box_up_to(tiling.cells), cell)) reader.require(false, name_of(kind, "cells"));
      const Cell tile = tiling.tile_of(cell);
      particles[i] = {{tiled::encode_cell<Real>(Vec<Real>(cell - corner_of(tiling.cells_of(tile))))},
                      ids[i],
                      tiling.number_of(tile) * store.kinds() + kind};
      std::copy_n(&numbers[i * saved_numbers], saved_numbers, &particles[i].numbers[tiled::offset]);
    }
    store.send(particles);
  }
}

/// A zero's sign can depend on cells that have no other effect.
template <class Real>
std::uint64_t bits_of(Real value) {
  return std::bit_cast<std::uint64_t>(static_cast<double>(value) + 0.0);
}

}  // namespace

template <class Real>
void save_state(State<Real>& state, CheckpointWriter& writer) {
  writer.put("plasma.cells", state.layout.store.cells);
  for (const Field<Real>* field : state.fields.state()) save_field(writer, "plasma." + field->name(), *field);
  if (!state.particles) return;
  writer.put("plasma.made", std::array{writer.ranks().sum(state.particles->made)});
  for (Index kind = 0; kind < state.particles->store.kinds(); ++kind) save_kind(state.particles->store, kind, writer);
}

template <class Real>
void restore_state(State<Real>& state, const CheckpointReader& reader) {
  reader.require(std::ranges::equal(reader.get<Index>("plasma.cells"), state.layout.store.cells), "plasma.cells");
  for (Field<Real>* field : state.fields.state()) restore_field(reader, "plasma." + field->name(), *field);
  state.fields.refresh();
  if (!state.particles) return;
  state.particles->made = state.problem.ranks.is_first() ? reader.one<Index>("plasma.made") : 0;
  for (Index kind = 0; kind < state.particles->store.kinds(); ++kind)
    restore_kind(state.particles->store, kind, reader);
  state.balance();
}

template <class Real>
std::uint64_t hash_state(State<Real>& state) {
  std::uint64_t hash = 0;
  const CellBox all = box_up_to(state.layout.store.cells);
  std::uint64_t number = 0;
  for (const Components<Real>& group : {state.fields.e, state.fields.earlier_b, state.fields.later_b}) {
    for (const Field<Real>* field : group) {
      const std::uint64_t key = scramble(++number);
      state.layout.for_each_part(
          state.layout.live(), field->own_cells(), [&](const CellBox& part, const Cell& /*offset*/) {
            for_each_slab(part, items_at_once, [&](const CellBox& slab) {
              std::vector<Real> values(volume(slab));
              field->FieldBase::read(slab, values.data());
              const Real* next = values.data();
              for_each_cell(slab, [&](const Cell& cell) {
                hash += hash_item<1>(key + place_in(all, cell), [&](int) { return bits_of(*next++); });
              });
            });
          });
    }
  }
  for (Index kind = 0; state.particles && kind < state.particles->store.kinds(); ++kind) {
    const std::uint64_t key = scramble(++number);
    read_kind<Real>(state.particles->store, kind,
                    [&](std::span<const tiled::Particle<Real>> particles, std::span<const Index> cells) {
                      for (std::size_t i = 0; i < particles.size(); ++i) {
                        hash += hash_item<tiled::number_count>(key + particles[i].id, [&](int n) {
                          return n == tiled::cell ? static_cast<std::uint64_t>(cells[i])
                                                  : bits_of(particles[i].numbers[n]);
                        });
                      }
                    });
  }
  return state.problem.ranks.sum(hash);
}

template void save_state(State<float>&, CheckpointWriter&);
template void save_state(State<double>&, CheckpointWriter&);
template void restore_state(State<float>&, const CheckpointReader&);
template void restore_state(State<double>&, const CheckpointReader&);
template std::uint64_t hash_state(State<float>&);
template std::uint64_t hash_state(State<double>&);

}  // namespace meanfree::plasma
