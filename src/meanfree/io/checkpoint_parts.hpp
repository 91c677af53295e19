// Rows, fields and particles in a checkpoint, in forms that any number of ranks can read. All calls are collective.
#pragma once

#include "meanfree/grid/field.hpp"
#include "meanfree/grid/row_exchange.hpp"
#include "meanfree/io/checkpoint_file.hpp"
#include "meanfree/particles/particle_set.hpp"

namespace meanfree {

/// A record of values for each row of a grid. The array NAME has the records in any order, and NAME.starts has where
/// each row's begins.
struct RowRecords {
  std::string name;
  hdf5::Type type;
  const Partition& partition;
  std::function<Index(Index row)> size_of;

  void save(CheckpointWriter& writer, const RowExchange::Packer& pack) const;

  /// Of the own rows.
  void restore(const CheckpointReader& reader, const RowExchange::Packer& unpack) const;
};

/// The cells of a field's region, with x running fastest. `restore_field` leaves the halo alone.
void save_field(CheckpointWriter& writer, const std::string& name, const FieldBase& field);
void restore_field(const CheckpointReader& reader, const std::string& name, FieldBase& field);

/// `restore_cuts` does nothing on another number of ranks.
void save_cuts(CheckpointWriter& writer, const Domain& domain);
void restore_cuts(const CheckpointReader& reader, Domain& domain);

/// Each property is an array NAME.PROPERTY. On as many ranks as before, each gets its particles back in their order.
/// Otherwise it gets any even share. None migrates.
void save_particles(CheckpointWriter& writer, const std::string& name, const ParticleSet& particles);
void restore_particles(const CheckpointReader& reader, const std::string& name, ParticleSet& particles);

}  // namespace meanfree
