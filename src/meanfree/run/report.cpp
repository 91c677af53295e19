#include "meanfree/run/report.hpp"

#include <nlohmann/json.hpp>

#include <fstream>
#include <set>

namespace meanfree {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t most_rows = 20'000;
constexpr std::size_t most_rows_of_a_step = 2000;
constexpr std::size_t most_frames = 40;

struct Part {
  std::string_view name;
  std::string_view text;
};

constexpr std::array<Part, 2> page_parts = {{
#include "report_parts.inc"
}};

std::string png_address(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text = "data:image/png;base64,";
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view three = bytes.substr(first, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < three.size(); ++i) bits |= static_cast<unsigned char>(three[i]) << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) text += i <= three.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

/// An even choice that has the first and the last.
template <class T>
std::vector<T> thinned(std::vector<T> all, std::size_t most) {
  if (all.size() <= most) return all;
  std::vector<T> some;
  for (std::size_t i = 0; i < most; ++i) some.push_back(std::move(all[i * (all.size() - 1) / (most - 1)]));
  return some;
}

/// The header and the lines of some of the steps, however long the table is.
Json table_of(const Path& path) {
  std::ifstream file(path);
  std::string header;
  std::getline(file, header);
  std::vector<Words> steps;
  std::size_t rows = 0;
  Index stride = 1;
  Words step;
  std::string line;
  for (Index number = 0; std::getline(file, line) || !step.empty(); step.push_back(line)) {
    const bool has_ended = !file;
    if (!step.empty() && (has_ended || !line.starts_with(step[0].substr(0, step[0].find(',') + 1)))) {
      if (number++ % stride == 0 || has_ended) rows += steps.emplace_back(thinned(step, most_rows_of_a_step)).size();
      step.clear();
    }
    if (has_ended) break;
    if (rows <= most_rows) continue;
    rows = 0;
    for (std::size_t i = 0; 2 * i < steps.size(); ++i) {
      std::swap(steps[i], steps[2 * i]);
      rows += steps[i].size();
    }
    steps.resize((steps.size() + 1) / 2);
    stride *= 2;
  }
  return {{"header", header}, {"steps", steps}, {"stride", stride}};
}

Json frames_of(const ResultFolder& folder, const Words& files, const std::string& name) {
  // A resumed run lists some again.
  std::set<Path> paths;
  for (const Path file : files) {
    if (file.parent_path() == name && file.extension() == ".png" && exists(folder.path() / file)) paths.insert(file);
  }
  Json frames = Json::array();
  for (const Path& path : thinned(std::vector(paths.begin(), paths.end()), most_frames)) {
    frames.push_back({path.string(), png_address(read_file(folder.path() / path, std::size_t{1} << 30))});
  }
  return frames;
}

}  // namespace

std::string to_html(const Report& report, const ResultFolder& folder) {
  Json data = {{"title", report.title},
               {"case", report.case_text},
               {"summary", Json::parse(to_json(report.summary))},
               {"moment", report.summary.moment},
               {"facts", Json::array()},
               {"units", report.units},
               {"seconds", report.seconds},
               {"scene", report.scene.empty() ? "" : png_address(report.scene)},
               {"outputs", Json::array()}};
  for (const Fact& fact : report.facts) data["facts"].push_back(Json::array({fact.label, fact.text}));
  const Words files = folder.listed_files();
  for (const auto& [name, kind] : report.outputs) {
    Json output = {{"name", name}, {"kind", kind}, {"frames", frames_of(folder, files, name)}};
    // A histogram's frames are its plot.
    if (output["frames"].empty() && std::ranges::count(files, name + ".csv") > 0)
      output["table"] = table_of(folder.path() / (name + ".csv"));
    data["outputs"].push_back(std::move(output));
  }

  // With no '<', no text from a case can end the script that holds it.
  std::string held;
  for (const char c : data.dump(-1, ' ', false, Json::error_handler_t::replace))
    c == '<' ? held += "\\u003c" : held += c;
  std::string page(page_parts[0].text);
  page.replace(page.find("@SCRIPT@"), 8, page_parts[1].text);
  return page.replace(page.find("@DATA@"), 6, held);
}

}  // namespace meanfree
