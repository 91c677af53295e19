#include "meanfree/io/atom_file.hpp"

#include <fmt/format.h>

#include "meanfree/base/error.hpp"

namespace meanfree {
namespace {

constexpr std::size_t largest_file = std::size_t{16} << 30;

}  // namespace

AtomFile read_atoms(const Path& path) {
  const std::string text = read_file(path, largest_file);
  const Lines lines(text, path.string());
  // XYZ starts with a count, and LAMMPS data with a title, which may be anything.
  Lines start = lines;
  if (!start.next()) throw InputError(path.string() + ": is empty; give LAMMPS data or extended XYZ");
  if (start.line().starts_with("ITEM:")) start.fail("is a LAMMPS dump; give a data file, as write_data makes");
  const bool has_count = start.words().size() == 1 && Lines::to_number(start.words()[0]);
  const bool is_xyz =
      lower_case(path.extension().string()).ends_with("xyz") || (has_count && text.find("xhi") == std::string::npos);
  AtomFile file = is_xyz ? read_xyz(lines) : read_lammps_data(lines);
  std::ranges::sort(file.atoms, {}, &Atom::id);
  if (const auto twin = std::ranges::adjacent_find(file.atoms, {}, &Atom::id); twin != file.atoms.end()) {
    throw InputError(fmt::format("{}: two atoms have the id {}; give each its own", path.string(), twin->id));
  }
  return file;
}

}  // namespace meanfree
