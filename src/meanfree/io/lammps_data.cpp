// The data files of LAMMPS, as its command read_data describes them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "meanfree/io/atom_file.hpp"
#include "meanfree/io/elements.hpp"

namespace meanfree {
namespace {

constexpr Index largest_id = Index{1} << 53;
constexpr const char* simple_atoms = "meanfree has neither molecules nor charges";

/// Where an atom style has its columns, after the id. Three image flags may follow the position.
struct Style {
  std::string_view name;
  std::size_t type;
  std::size_t charge;  ///< 0 for none.
  std::size_t position;
};

constexpr std::array<Style, 6> styles = {{{"atomic", 1, 0, 2},
                                          {"charge", 1, 2, 3},
                                          {"molecular", 2, 0, 3},
                                          {"full", 2, 3, 4},
                                          {"bond", 2, 0, 3},
                                          {"angle", 2, 0, 3}}};

bool is_whole(std::string_view word) { return word.find_first_not_of("+-0123456789") == std::string_view::npos; }

class DataReader {
 public:
  explicit DataReader(Lines lines) : lines_(std::move(lines)) {}

  AtomFile read() {
    lines_.next();
    bool has_line = next_filled();
    for (; has_line && Lines::to_number(lines_.words()[0]); has_line = next_filled()) read_header_line();
    check_header();
    for (; has_line; has_line = next_filled()) read_section();
    if (file_.atoms.empty()) lines_.fail("the file ends with no Atoms section; give a whole data file");
    return std::move(file_);
  }

 private:
  bool next_filled() {
    while (lines_.next()) {
      if (!lines_.words().empty()) return true;
    }
    return false;
  }

  void read_header_line() {
    const std::span<const std::string_view> words = lines_.words();
    const auto named =
        std::ranges::find_if_not(words, [](std::string_view word) { return Lines::to_number(word).has_value(); });
    const std::string key = lower_case(fmt::format("{}", fmt::join(named, words.end(), " ")));
    std::vector<double> numbers;
    for (auto word = words.begin(); word != named; ++word) numbers.push_back(lines_.number(*word, key));
    const Words bounds = {"xlo xhi", "ylo yhi", "zlo zhi"};
    const Words vectors = {"avec", "bvec", "cvec"};
    const auto axis_in = [&](const Words& keys, std::size_t count) {
      return numbers.size() == count ? std::ranges::find(keys, key) - keys.begin() : 3;
    };
    if (const auto a = axis_in(bounds, 2); a < 3) {
      if (numbers[1] <= numbers[0]) lines_.fail(fmt::format("{} do not rise; give the lower bound first", key));
      file_.origin[a] = numbers[0];
      file_.edges[a][a] = numbers[1] - numbers[0];
    } else if (const auto edge = axis_in(vectors, 3); edge < 3) {
      file_.edges[edge] = {numbers[0], numbers[1], numbers[2]};
    } else if (key == "abc origin" && numbers.size() == 3) {
      file_.origin = {numbers[0], numbers[1], numbers[2]};
    } else if (key == "xy xz yz" && numbers.size() == 3) {
      std::tie(file_.edges[1][0], file_.edges[2][0], file_.edges[2][1]) =
          std::tuple(numbers[0], numbers[1], numbers[2]);
    } else if (numbers.size() == 1 && !key.empty()) {
      read_count(key, words[0]);
    } else {
      lines_.fail(fmt::format("'{:.60}' is no line of a LAMMPS data file's header; mend or remove it", lines_.line()));
    }
  }

  void read_count(const std::string& key, std::string_view word) {
    const Index count = counts_[key] =
        lines_.whole(word, "the count of " + key, 0, key == "atom types" ? AtomFile::most_types : largest_id);
    // No line of an atom is shorter.
    if (key == "atoms" && count > lines_.bytes_left() / 9)
      lines_.fail(fmt::format("claims {} atoms, and the file is too short for those; is it cut off?", count));
    if (count > 0 && key != "atoms" && !key.ends_with(" types") && !key.starts_with("extra ")) {
      lines_.fail(fmt::format("has {} {}, which would be ignored, since {}; give a file of free atoms", count, key,
                              simple_atoms));
    }
  }

  void check_header() {
    for (const char* key : {"atoms", "atom types"}) {
      if (counts_[key] == 0)
        lines_.fail(fmt::format(
            "the header has no count of {}; give LAMMPS data, whose first line is a title, or extended XYZ", key));
    }
    for (int a = 0; a < 2; ++a) {
      if (file_.edges[a] == Point{})
        lines_.fail(fmt::format("the header has no box; add the line '{0}lo {0}hi'", axis_names[a]));
    }
    if (file_.edges[2] == Point{}) std::tie(file_.origin[2], file_.edges[2][2]) = std::pair(-0.5, 1.0);
    file_.elements.resize(counts_["atom types"]);
    file_.masses.resize(counts_["atom types"]);
  }

  /// Calls `visit(words)` for the lines of a section.
  template <class Visit>
  void for_each_line(const std::string& section, Index count, const Visit& visit) {
    for (Index i = 0; i < count; ++i) {
      if (!next_filled() || (section != "masses" && !Lines::to_number(lines_.words()[0]))) {
        lines_.fail(fmt::format(
            "the section of {} ends after {} of its {} lines; is the file cut off, or a count in the header wrong?",
            section, i, count));
      }
      visit(lines_.words());
    }
  }

  void read_section() {
    const std::string section = lower_case(fmt::format("{}", fmt::join(lines_.words(), " ")));
    const Index types = counts_["atom types"];
    if (section == "atoms" && file_.atoms.empty()) {
      read_atoms();
    } else if (section == "velocities" && !file_.atoms.empty()) {
      read_velocities();
    } else if (section == "masses") {
      for_each_line(section, types, [&](auto words) { read_mass(words); });
    } else if (section == "atom type labels") {
      for_each_line(section, types, [&](auto words) { file_.elements[type_of(words[0], "a label")] = words.back(); });
    } else if (section.ends_with(" coeffs") || section.ends_with(" type labels")) {
      file_.has_pair_coefficients = file_.has_pair_coefficients || section.starts_with("pair");
      for (Lines before = lines_; next_filled(); before = lines_) {
        if (Lines::to_number(lines_.words()[0])) continue;
        lines_ = before;
        break;
      }
    } else if (Lines::to_number(lines_.words()[0])) {
      lines_.fail("the section before has more lines than the header counts; mend the count");
    } else {
      lines_.fail(fmt::format("'{:.40}' is no section that can stand here; give Masses, Atoms, and then any Velocities",
                              section));
    }
  }

  std::optional<int> find_type(std::string_view word) const {
    if (const auto label = std::ranges::find(file_.elements, word); label != file_.elements.end())
      return label - file_.elements.begin();
    const double number = Lines::to_number(word).value_or(0);
    return is_whole(word) && number >= 1 && number <= static_cast<double>(file_.elements.size())
               ? std::optional(static_cast<int>(number) - 1)
               : std::nullopt;
  }

  int type_of(std::string_view word, std::string_view owner) const {
    if (const std::optional<int> type = find_type(word)) return *type;
    return static_cast<int>(lines_.whole(word, fmt::format("the type of {}", owner), 1, std::ssize(file_.elements))) -
           1;
  }

  void read_mass(std::span<const std::string_view> words) {
    if (words.size() != 2) lines_.fail("give a type and its mass, for each of the atom types");
    const int type = type_of(words[0], "a mass");
    file_.masses[type] = lines_.number(words[1], "the mass");
    if (file_.masses[type] <= 0) lines_.fail("the mass is not above 0; mend it");
    const Element* named = Lines::to_number(lines_.comment()) ? nullptr : find_element(lines_.comment());
    if (named != nullptr && file_.elements[type].empty()) file_.elements[type] = named->symbol;
  }

  bool fits(const Style& style, std::span<const std::string_view> words) const {
    const std::size_t end = style.position + 3;
    if (words.size() != end && (words.size() != end + 3 || !std::ranges::all_of(words.subspan(end), is_whole)))
      return false;
    return find_type(words[style.type]) && is_whole(words[style.type == 2 ? 1 : 0]);
  }

  /// The one that is named, or else the only one that all lines fit.
  Style choose_style() {
    if (const std::string name = lower_case(lines_.comment()); !name.empty()) {
      const auto named = std::ranges::find(styles, name.substr(0, name.find('/')), &Style::name);
      if (named != styles.end()) return *named;
      if (std::ranges::count(Words{"sphere", "ellipsoid", "dipole", "hybrid", "electron", "line", "tri", "body", "peri",
                                   "spin", "template", "dpd", "sph", "meso"},
                             name) > 0) {
        lines_.fail(
            fmt::format("atoms of the style '{}' have properties that would be ignored; give the style atomic", name));
      }
    }
    const Lines start = lines_;
    std::vector<Style> left(styles.begin(), styles.begin() + 4);
    for_each_line("atoms", counts_["atoms"], [&](auto words) {
      // The line that fits none is refused for what is wrong with it as one of the last that did.
      if (left.size() == 1 && words.size() % 3 == left[0].position % 3 && words.size() < left[0].position + 6) return;
      std::erase_if(left, [&](const Style& style) { return !fits(style, words); });
      if (left.empty()) {
        lines_.fail(
            fmt::format("atom {} does not fit the style atomic (id, type from 1 to {}, x, y, z, and maybe three whole "
                        "image flags), "
                        "nor charge, molecular or full; mend it, or name the style, as in 'Atoms # atomic'",
                        words[0], file_.elements.size()));
      }
    });
    lines_ = start;
    if (left.size() > 1) {
      lines_.fail(fmt::format("the columns fit both the style {0} and {1}; name it, as in 'Atoms # {1}'", left[0].name,
                              left[1].name));
    }
    return left[0];
  }

  void read_atoms() {
    const Style style = choose_style();
    for_each_line("atoms", counts_["atoms"], [&](std::span<const std::string_view> words) {
      Atom& atom = file_.atoms.emplace_back(Atom{lines_.whole(words[0], "an atom's id", 0, largest_id)});
      if (words.size() != style.position + 3 && words.size() != style.position + 6) {
        lines_.fail(fmt::format("atom {} has {} columns; give {} for the style {}, or 3 more with image flags", atom.id,
                                words.size(), style.position + 3, style.name));
      }
      const std::string name = fmt::format("atom {}", atom.id);
      atom.type = type_of(words[style.type], name);
      if (style.charge > 0 && lines_.number(words[style.charge], "the charge of " + name) != 0) {
        lines_.fail(
            fmt::format("{} has the charge {}, which would be ignored, since {}; set all charges to 0 if that is meant",
                        name, words[style.charge], simple_atoms));
      }
      for (int a = 0; a < 3; ++a)
        atom.position[a] = lines_.number(words[style.position + a], "a coordinate of " + name);
    });
    std::ranges::sort(file_.atoms, {}, &Atom::id);
  }

  void read_velocities() {
    for_each_line("velocities", counts_["atoms"], [&](std::span<const std::string_view> words) {
      const Index id = lines_.whole(words[0], "an atom's id", 0, largest_id);
      const auto atom = std::ranges::lower_bound(file_.atoms, id, {}, &Atom::id);
      if (atom == file_.atoms.end() || atom->id != id) lines_.fail(fmt::format("no atom has the id {}; mend it", id));
      if (words.size() != 4)
        lines_.fail(fmt::format("atom {} has {} numbers for its velocity; give 3", id, words.size() - 1));
      for (int a = 0; a < 3; ++a)
        atom->velocity[a] = lines_.number(words[1 + a], fmt::format("the velocity of atom {}", id));
    });
  }

  Lines lines_;
  std::map<std::string, Index> counts_;
  AtomFile file_;
};

}  // namespace

AtomFile read_lammps_data(Lines lines) { return DataReader(std::move(lines)).read(); }

}  // namespace meanfree
