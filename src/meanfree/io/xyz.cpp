// Extended XYZ, as ASE, OVITO and GPUMD write it.
#include <fmt/format.h>

#include <map>
#include <utility>

#include "meanfree/io/atom_file.hpp"
#include "meanfree/io/elements.hpp"

namespace meanfree {
namespace {

/// The values of a frame's second line by their keys, in lower case.
std::map<std::string, std::string> read_keys(std::string_view line) {
  std::map<std::string, std::string> values;
  const auto skip_spaces = [&] { line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size())); };
  const auto take = [&](std::size_t length, std::size_t dropped = 0) {
    const std::string_view part = line.substr(0, length);
    line.remove_prefix(std::min(part.size() + dropped, line.size()));
    return std::string(part);
  };
  const auto take_item = [&](std::string_view ends) {
    skip_spaces();
    const std::size_t quote = line.empty() ? std::string_view::npos : std::string_view("\"'{[").find(line[0]);
    if (quote == std::string_view::npos) return take(line.find_first_of(ends));
    const std::string_view closer = line.starts_with("[[") ? "]]" : std::string_view("\"'}]").substr(quote, 1);
    take(1);
    return take(line.find(closer), closer.size());
  };
  while (!line.empty()) {
    const std::string key = lower_case(take_item(" \t="));
    skip_spaces();
    if (!line.starts_with('=')) continue;
    take(1);
    values[key] = take_item(" \t");
  }
  return values;
}

std::vector<double> read_numbers(const Lines& lines, const std::string& text, std::string_view key, std::size_t count) {
  Lines own(text, "");
  own.next();
  std::vector<double> numbers;
  for (const std::string_view word : own.words(" \t,[]"))
    numbers.push_back(lines.number(word, fmt::format("an entry of {}", key)));
  if (numbers.size() != count) lines.fail(fmt::format("{} has {} numbers; give {}", key, numbers.size(), count));
  return numbers;
}

/// Where each property starts among an atom's words.
class Columns {
 public:
  Columns(const Lines& lines, const std::string& properties) {
    Lines own(properties, "");
    own.next();
    const std::span<const std::string_view> words = own.words(":");
    if (words.size() % 3 != 0) lines.fail("Properties is not a list of NAME:TYPE:COUNT; mend it");
    for (std::size_t i = 0; i < words.size(); i += 3) {
      const auto width = static_cast<std::size_t>(lines.whole(words[i + 2], "a count in Properties", 1, 1 << 20));
      starts_[{lower_case(words[i]), width}] = std::exchange(count, count + width);
    }
  }

  std::optional<std::size_t> find(std::initializer_list<const char*> names, std::size_t width) const {
    for (const char* name : names) {
      if (const auto found = starts_.find({name, width}); found != starts_.end()) return found->second;
    }
    return std::nullopt;
  }

  std::size_t count = 0;

 private:
  std::map<std::pair<std::string, std::size_t>, std::size_t> starts_;
};

class XyzReader {
 public:
  explicit XyzReader(Lines& lines, const Columns& columns)
      : lines_(lines),
        width_(columns.count),
        position_(columns.find({"pos", "position", "positions"}, 3)),
        species_(columns.find({"species", "element", "z"}, 1)),
        type_(columns.find({"type"}, 1)),
        id_(columns.find({"id"}, 1)),
        mass_(columns.find({"masses", "mass"}, 1)),
        charge_(columns.find({"initial_charges", "charges", "charge"}, 1)),
        velocity_(columns.find({"velocity", "velocities", "vel", "velo"}, 3)),
        momentum_(columns.find({"momenta"}, 3)) {
    if (!position_ || (!species_ && !type_))
      lines.fail("Properties lacks the species or the places; give species:S:1:pos:R:3");
    file.has_momenta = momentum_ && !velocity_;
  }

  void read_atom() {
    const std::span<const std::string_view> words = lines_.words();
    Atom atom{std::ssize(file.atoms)};
    if (words.size() < width_) {
      lines_.fail(fmt::format(
          "atom {} has {} columns, and Properties names {}; is the file cut off, or its count of atoms wrong?", atom.id,
          words.size(), width_));
    }
    if (id_) atom.id = lines_.whole(words[*id_], "an atom's id", 0, Index{1} << 53);
    const std::string name = fmt::format("atom {}", atom.id);
    const auto vector = [&](std::optional<std::size_t> first, const char* what) {
      return first ? Point::from([&](int a) { return lines_.number(words[*first + a], what + name); }) : Point{};
    };
    atom.position = vector(position_, "a coordinate of ");
    atom.velocity = vector(velocity_ ? velocity_ : momentum_, "the motion of ");
    if (charge_ && lines_.number(words[*charge_], "the charge of " + name) != 0) {
      lines_.fail(
          fmt::format("{} has the charge {}, which would be ignored, since meanfree has no charges; remove that column "
                      "if that is meant",
                      name, words[*charge_]));
    }
    atom.type = type_of(words);
    if (mass_) {
      const double mass = lines_.number(words[*mass_], "the mass of " + name);
      const double before = std::exchange(file.masses[atom.type], mass);
      if (mass <= 0 || (before > 0 && std::abs(mass / before - 1) > 1e-6)) {
        lines_.fail(
            fmt::format("{} has the mass {:g}; give one above 0, and the same for all of a species", name, mass));
      }
    }
    file.atoms.push_back(atom);
  }

  AtomFile file;

 private:
  /// The column's, or else species are numbered as they first appear.
  int type_of(std::span<const std::string_view> words) {
    const std::string given(species_ ? words[*species_] : "");
    const auto [entry, is_new] = names_.try_emplace(given);
    if (const Element* element = is_new ? find_element(given) : nullptr; is_new)
      entry->second = element != nullptr ? std::string(element->symbol) : given;
    const std::string& name = entry->second;
    const Index type = type_ && Lines::to_number(words[*type_])
                           ? lines_.whole(words[*type_], "an atom's type", 1, AtomFile::most_types) - 1
                           : std::ranges::find(file.elements, name) - file.elements.begin();
    if (type >= AtomFile::most_types)
      lines_.fail(fmt::format("has more than {} species, which is the limit", AtomFile::most_types));
    file.elements.resize(std::max(std::ssize(file.elements), type + 1));
    file.masses.resize(file.elements.size());
    file.elements[type] = name;
    return static_cast<int>(type);
  }

  Lines& lines_;
  std::size_t width_;
  std::optional<std::size_t> position_, species_, type_, id_, mass_, charge_, velocity_, momentum_;
  std::map<std::string, std::string> names_;
};

}  // namespace

AtomFile read_xyz(Lines lines) {
  lines.next();
  const Index count =
      lines.whole(lines.words().empty() ? "" : lines.words()[0], "the count of atoms", 1, Index{1} << 53);
  if (count > lines.bytes_left() / 7)
    lines.fail(fmt::format("claims {} atoms, and the file is too short for those; is it cut off?", count));
  lines.next();
  std::map<std::string, std::string> keys = read_keys(lines.line());
  if (!keys.contains("lattice")) lines.fail(R"(has no box; add its three edges, as in Lattice="10 0 0 0 10 0 0 0 10")");
  XyzReader reader(lines, Columns(lines, keys.try_emplace("properties", "species:S:1:pos:R:3").first->second));
  const std::vector<double> edges = read_numbers(lines, keys["lattice"], "Lattice", 9);
  for (int i = 0; i < 9; ++i) reader.file.edges[i / 3][i % 3] = edges[i];
  reader.file.units = keys["units"];
  reader.file.is_flat = keys["dimensions"] == "2";
  if (keys.contains("origin"))
    std::ranges::copy(read_numbers(lines, keys["origin"], "Origin", 3), reader.file.origin.begin());
  for (Index i = 0; i < count; ++i) {
    if (!lines.next()) lines.fail(fmt::format("the file ends after {} of its {} atoms; is it cut off?", i, count));
    reader.read_atom();
  }
  if (lines.next() && lines.words().size() > 3)
    lines.fail(fmt::format("is one more atom than the {} that the first line counts; mend that count", count));
  return std::move(reader.file);
}

}  // namespace meanfree
