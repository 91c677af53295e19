// For libFuzzer: the reader that MEANFREE_READER names must take any bytes, or refuse them as bad input.
#include <sys/mman.h>
#include <unistd.h>

#include "meanfree/base/error.hpp"
#include "meanfree/geometry/mesh_parts.hpp"
#include "meanfree/io/setfl.hpp"
#include "meanfree/io/stl.hpp"
#include "meanfree/io/voxel_file.hpp"
#include "meanfree/md/potential.hpp"

namespace meanfree {
namespace {

void read_potential(const Path& path) {
  const Case settings({}, {}, {"file=" + path.string(), "cutoff=0"});
  md::Potential potential;
  md::read_table(settings.root(), potential);
  potential.force(potential.cutoff / 2, 0);
}

/// Each text is also read as a formula.
void evaluate_all(const Value& value) {
  if (value.is(Setting::Kind::text)) value.formula(in_space() | in_time)({1, 2, 3}, 4);
  if (!value.is(Setting::Kind::list) && !value.is(Setting::Kind::table)) return;
  for (const Value& entry : value.is(Setting::Kind::list) ? value.list() : value.entries()) evaluate_all(entry);
}

/// The first line is an override.
void read_case(const Path& path) {
  const std::string text = read_file(path, 1 << 20);
  const Case settings(path, text.starts_with('#') ? Words{text.substr(1, text.find('\n') - 1)} : Words{});
  to_toml(settings.root().setting());
  evaluate_all(settings.root());
}

const std::map<std::string, std::function<void(const Path&)>> readers = {
    {"stl", [](const Path& path) { sort_mesh(read_stl(path), {}); }},
    {"voxels", [](const Path& path) { read_voxels(path, 2 + static_cast<int>(file_size(path) % 2), 1); }},
    {"lammps", [](const Path& path) { read_atoms(path); }},
    {"xyz", [](const Path& path) { read_atoms(path); }},
    {"setfl", [](const Path& path) { read_setfl(path); }},
    {"table", read_potential},
    {"case", read_case}};

}  // namespace
}  // namespace meanfree

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t count) {
  static const auto& read = meanfree::readers.at(std::getenv("MEANFREE_READER"));
  static const meanfree::Path path = "/proc/self/fd/" + std::to_string(memfd_create("input", 0));
  meanfree::write_file(path, {bytes, count});
  try {
    read(path);
  } catch (const meanfree::InputError&) {
    return 0;
  }
  return 0;
}
