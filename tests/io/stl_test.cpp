#include "meanfree/io/stl.hpp"

#include "support/property.hpp"

namespace meanfree {
namespace {

const std::string facet =
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 0 2 -3\nendloop\nendfacet\n";
const std::string text = "solid my part\n" + facet + facet + "endsolid my part\n";
const Triangle triangle = {Point{0, 0, 0}, Point{1.5, 0, 0}, Point{0, 2, -3}};

std::string replaced(std::string source, const std::string& from, const std::string& to) {
  for (std::size_t at = source.find(from); at != std::string::npos; at = source.find(from, at + to.size())) {
    source.replace(at, from.size(), to);
  }
  return source;
}

std::string binary(std::string header, std::uint32_t count, float corner = 1.5) {
  header.resize(80, ' ');
  const std::array<float, 13> record = {0, 0, 1, 0, 0, 0, corner, 0, 0, 0, 2, -3};
  const std::string bytes(reinterpret_cast<const char*>(record.data()), 50);
  return header + std::string(reinterpret_cast<const char*>(&count), 4) + bytes + bytes;
}

TEST(Stl, ReadsFilesAsProgramsSaveThem) {
  const std::vector<std::string> forms = {
      text,
      "\xef\xbb\xbf" + replaced(text, "\n", "\r\n"),
      replaced(text, "\n", "\r"),
      replaced(text, "\n", " "),
      replaced(text, " ", "\t") + "\x1a",
      replaced(replaced(text, "vertex", "VERTEX"), "solid", "Solid"),
      replaced(replaced(text, "1.5", "+15E-001"), "normal 0 0 1", "normal nan -nan 1.#QNAN"),
      "solid\n" + facet + "endsolid\n\nsolid facet\n" + facet + "endsolid",
      binary("", 2),
      binary("solid made by a CAD program", 2) + "\n",
      binary("", 2) + std::string(200, '\0')};
  for (const std::string& form : forms) EXPECT_EQ(parse_stl(form, "a.stl"), std::vector(2, triangle)) << form;
}

TEST(Stl, NeverReadsACutFileAsPartOfABody) {
  for (const std::string& whole : {text.substr(0, text.find("endsolid") + 8), binary("solid", 2)}) {
    for (std::size_t length = 0; length < whole.size(); ++length) {
      EXPECT_TRUE(refusal([&] { parse_stl(whole.substr(0, length), "a.stl"); }).starts_with("a.stl:")) << length;
    }
  }
}

TEST(Stl, NamesThePlaceOfAFault) {
  const std::vector<std::pair<std::string, std::string>> expected = {
      {replaced(text, "1.5", "1,5"), "a.stl:5: expected a number with a decimal point"},
      {replaced(text, "1.5", "inf"), "a.stl:5: expected a finite number"},
      {replaced(text, "endloop", "vertex 1 1 1"), "a.stl:7: expected 'endloop'"},
      {"solid\nendsolid\n", "a.stl: holds no triangles"},
      {binary("", 2, std::nanf("")), "a.stl: triangle 1"},
      {binary("", 1), "a.stl: its header announces 1 triangles, but it holds 2"},
      {binary("", 4'000'000'000), "a.stl: its header announces 4000000000"}};
  for (const auto& [bytes, start] : expected) {
    const std::string message = refusal([&source = bytes] { parse_stl(source, "a.stl"); });
    EXPECT_TRUE(message.starts_with(start)) << message;
  }
}

}  // namespace
}  // namespace meanfree
