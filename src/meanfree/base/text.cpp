#include "meanfree/base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <cstring>
#include <map>

#include "meanfree/base/hash.hpp"

namespace meanfree {
namespace {

/// Insertions, deletions, replacements and swaps of neighbours (optimal string alignment).
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector distance(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& best = distance[i][j];
      best = i + j;
      if (i == 0 || j == 0) continue;
      const std::size_t replaced = distance[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      best = std::min({distance[i - 1][j] + 1, distance[i][j - 1] + 1, replaced});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) best = std::min(best, distance[i - 2][j - 2] + 1);
    }
  }
  return distance.back().back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = text.size();
  for (std::size_t at = 0; at < text.size(); at += sizeof hash) {
    std::uint64_t word = 0;
    std::memcpy(&word, &text[at], std::min(sizeof word, text.size() - at));
    hash += scramble(scramble(at + 1) + word);
  }
  return hash;
}

const std::string& nearest_word(std::string_view word, const Words& known) {
  // What other programs call a thing. By its letters, "noslip" would be nearest to its opposite.
  static const std::map<std::string, std::string> synonyms = {
      {"noslip", "wall"},   {"no-slip", "wall"},         {"no_slip", "wall"},
      {"symmetry", "slip"}, {"gravity", "acceleration"}, {"speed", "velocity"},
      {"inflow", "inlet"},  {"outflow", "outlet"},       {"type", "kind"},
      {"circle", "sphere"}};
  std::string typed = lower_case(word.substr(0, 100));
  if (const auto synonym = synonyms.find(typed);
      synonym != synonyms.end() && std::ranges::count(known, synonym->second) > 0) {
    typed = synonym->second;
  }
  return *std::ranges::min_element(known, {}, [&](const std::string& candidate) {
    // "kinematic_viscosity" is near "viscosity", though many edits apart.
    const bool part_of = candidate.size() > 3 && typed.find(candidate) != std::string::npos;
    return std::min<std::size_t>(edit_distance(typed, lower_case(candidate)), part_of ? 2 : typed.size() + 100);
  });
}

std::string alternatives(const Words& words) {
  if (words.size() < 2) return fmt::format("{}", fmt::join(words, ""));
  return fmt::format("{} or {}", fmt::join(words.begin(), words.end() - 1, ", "), words.back());
}

std::string format_point(const Point& point, int dimensions) {
  return fmt::format("({:.6g})", fmt::join(point.begin(), point.begin() + dimensions, ", "));
}

std::string format_bytes(double bytes) {
  constexpr std::array units = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

std::string format_duration(double seconds) {
  if (seconds < 59.5) return fmt::format("{:.2g} s", seconds);
  if (seconds > 48 * 3600) return fmt::format("{:.3g} days", seconds / (24 * 3600));
  const auto whole = std::lround(seconds);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace meanfree
