#include "meanfree/io/setfl.hpp"

#include <fmt/format.h>

namespace meanfree {
namespace {

constexpr std::size_t largest_file = 1 << 28;
constexpr Index most_points = 1 << 20;

std::span<const std::string_view> next_words(Lines& lines) {
  for (;;) {
    if (!lines.next()) lines.fail("the file ends before its last table; is it cut off?");
    if (const auto words = lines.words(); !words.empty()) return words;
  }
}

/// Tables follow each other on as many lines as they need.
std::vector<Setfl::Function> read_functions(Lines& lines, const std::vector<Index>& sizes) {
  std::vector<Setfl::Function> functions;
  std::span<const std::string_view> words;
  for (const Index size : sizes) {
    Setfl::Function& function = functions.emplace_back();
    for (; std::ssize(function) < size; words = words.subspan(1)) {
      if (words.empty()) words = next_words(lines);
      function.push_back(lines.number(words[0], "a value of a table"));
    }
  }
  return functions;
}

Index count_words(Lines lines) {
  Index count = 0;
  while (lines.next()) count += std::ssize(lines.words());
  return count;
}

}  // namespace

Setfl read_setfl(const Path& path) {
  const std::string text = read_file(path, largest_file);
  Lines lines(text, path.string());
  for (int comment = 0; comment < 3; ++comment) lines.next();
  Setfl file;
  const auto names = next_words(lines);
  if (names.size() < 2 || Lines::to_number(names[0]) != static_cast<double>(names.size() - 1)) {
    lines.fail("is not a count of elements and their names; give a setfl file, such as NAME.eam.alloy or NAME.eam.fs");
  }
  file.elements.assign(names.begin() + 1, names.end());
  const auto sizes = next_words(lines);
  if (sizes.size() != 5)
    lines.fail("give the count and the step of the densities and of the distances, and the cutoff");
  const Index densities = lines.whole(sizes[0], "the count of densities", 5, most_points);
  const Index distances = lines.whole(sizes[2], "the count of distances", 5, most_points);
  file.density_step = lines.number(sizes[1], "the step of the densities");
  file.distance_step = lines.number(sizes[3], "the step of the distances");
  file.cutoff = lines.number(sizes[4], "the cutoff");
  if (std::min({file.density_step, file.distance_step, file.cutoff}) <= 0)
    lines.fail("a step or the cutoff is not above 0; mend it");

  // Only its length tells a file's kind. The lines of the elements, and the ends of tables, have a few more words.
  const Index count = std::ssize(file.elements);
  const Index pairs = count * (count + 1) / 2;
  const Index spare = count_words(lines) - count * (densities + distances) - pairs * distances;
  const Index given = count > 1 && spare > count * (count - 1) * distances / 2 ? count : 1;
  if (spare > count * (given - 1) * distances + 8 * (count + pairs)) {
    lines.fail("the file has more tables than these counts ask for; give the setfl format of eam/alloy or eam/fs");
  }
  std::vector<Index> own(given + 1, distances);
  own[0] = densities;
  for (Index element = 0; element < count; ++element) {
    const auto words = next_words(lines);
    if (words.size() < 2 || !(lines.number(words[1], "the mass") > 0) ||
        lines.number(words[0], "the atomic number") != std::round(lines.number(words[0], ""))) {
      lines.fail(fmt::format("give the atomic number and the mass of {}", file.elements[element]));
    }
    file.masses.push_back(lines.number(words[1], "the mass"));
    const std::vector<Setfl::Function> functions = read_functions(lines, own);
    file.embedding.push_back(functions[0]);
    file.density.emplace_back(functions.begin() + 1, functions.end());
  }
  file.pairs = read_functions(lines, std::vector(pairs, distances));
  return file;
}

}  // namespace meanfree
