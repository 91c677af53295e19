// Potentials from files of rows.
#include <fmt/format.h>

#include "meanfree/base/error.hpp"
#include "meanfree/md/potential.hpp"

namespace meanfree::md {
namespace {

constexpr std::size_t largest_table = 1 << 28;

/// Values come from the polynomial through so many rows.
constexpr Index rows_around = 6;

/// r, the energy and the force.
using Rows = std::vector<Point>;

/// A first row whose r is damaged is none.
bool is_header(std::span<const std::string_view> words) {
  if (words.size() == 3 && Lines::to_number(words[1]) && Lines::to_number(words[2])) return false;
  return !Lines::to_number(words[0]) && std::isdigit(static_cast<unsigned char>(words[0][0])) == 0;
}

/// Lines of words before the first row are a header. In a table for LAMMPS, each row starts with its number.
Rows read_rows(const Path& path) {
  const std::string text = read_file(path, largest_table);
  Lines lines(text, path.string());
  Rows rows;
  while (lines.next()) {
    std::span<const std::string_view> words =
        lines.words(lines.line().find(';') == std::string_view::npos ? " \t,\"" : " \t;\"");
    if (words.empty() || (rows.empty() && is_header(words))) continue;
    if (words.size() == 4 && Lines::to_number(words[0]) == static_cast<double>(rows.size() + 1))
      words = words.subspan(1);
    if (words.size() != 3)
      lines.fail(
          fmt::format("has {} columns; give r, the energy and the force, with a point for decimals", words.size()));
    rows.emplace_back(lines.number(words[0], "r"), lines.number(words[1], "the energy"),
                      lines.number(words[2], "the force"));
    if (rows.back()[0] < 0 || (rows.size() > 1 && rows.back()[0] <= rows.end()[-2][0]))
      lines.fail("r does not rise from 0 on; sort the rows");
  }
  if (rows.size() < 2)
    throw InputError(path.string() + ": has under two rows; give r, the energy and the force on each line");
  return rows;
}

double interpolate(const Rows& rows, int column, double r) {
  const Index count = std::min(rows_around, std::ssize(rows));
  const Index above = std::ranges::upper_bound(rows, r, {}, [](const Point& row) { return row[0]; }) - rows.begin();
  const auto near = std::span(rows).subspan(std::clamp<Index>(above - count / 2, 0, std::ssize(rows) - count), count);
  double sum = 0;
  for (const Point& row : near) {
    double weight = 1;
    for (const Point& other : near) weight *= &other == &row ? 1 : (r - other[0]) / (row[0] - other[0]);
    sum += weight * row[column];
  }
  return sum;
}

/// Most rows must have a force near the energy's fall, or the columns are mixed up or the sign is.
void require_consistent(const Value& file, const Rows& rows) {
  Index telling = 0;
  Index wrong = 0;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    const double fall = (rows[i - 1][1] - rows[i][1]) / (rows[i][0] - rows[i - 1][0]);
    const double force = (rows[i - 1][2] + rows[i][2]) / 2;
    telling += fall != 0 ? 1 : 0;
    wrong += fall != 0 && std::abs(force - fall) > 0.4 * std::abs(fall) ? 1 : 0;
  }
  if (wrong > 0.7 * static_cast<double>(telling))
    file.fail(
        "its forces are not minus the slope of its energies; give the columns r, energy and force, which is positive "
        "where atoms repel");
}

}  // namespace

void read_table(const Value& table, Potential& potential) {
  const Value file = table["file"];
  std::shared_ptr<const Rows> rows;
  try {
    rows = std::make_shared<const Rows>(read_rows(file.path()));
  } catch (const InputError& error) {
    file.fail(error.what());
  }
  require_consistent(file, *rows);
  const double first = rows->front()[0];
  const double last = rows->back()[0];
  if (potential.cutoff == 0) potential.cutoff = last;
  if (potential.cutoff > last * (1 + 1e-9) || potential.cutoff <= first) {
    table["cutoff"].fail(fmt::format("is {:g}, and the table spans r = {:g} to {:g}; give a cutoff within it",
                                     potential.cutoff, first, last));
  }
  potential.description = fmt::format("a table of {} rows from r = {:g}", rows->size(), first);
  potential.least_distance = first;
  potential.energy = [rows](double r) { return interpolate(*rows, 1, r); };
  potential.force = [rows](double r, double /*step*/) { return interpolate(*rows, 2, r); };
}

}  // namespace meanfree::md
