#include "meanfree/io/stl.hpp"

#include <fmt/format.h>

#include <bit>
#include <cctype>
#include <charconv>
#include <cstring>

#include "meanfree/base/error.hpp"

namespace meanfree {
namespace {

static_assert(std::endian::native == std::endian::little, "binary STL is little-endian");

constexpr std::size_t largest_file = std::size_t{4} << 30;
constexpr std::size_t header_bytes = 84;
constexpr std::size_t triangle_bytes = 50;
constexpr std::string_view padding{" \t\r\n\f\v\x1a\0", 8};

template <class T>
T read_at(std::string_view bytes, std::size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

std::vector<Triangle> parse_binary(std::string_view bytes, const std::string& name) {
  if (bytes.size() < header_bytes) {
    throw InputError(fmt::format("{}: is cut short inside its header; export it again", name));
  }
  const std::size_t count = read_at<std::uint32_t>(bytes, header_bytes - 4);
  const std::size_t present = (bytes.size() - header_bytes) / triangle_bytes;
  const bool holds_more = present > count && bytes.find_first_not_of(padding, header_bytes + count * triangle_bytes) !=
                                                 std::string_view::npos;
  if (present < count || holds_more) {
    throw InputError(fmt::format("{}: its header announces {} triangles, but it holds {}. It is {}; export it again",
                                 name, count, present, holds_more ? "damaged" : "cut short or no STL file"));
  }
  std::vector<Triangle> triangles(count);
  for (std::size_t t = 0; t < count; ++t) {
    const auto numbers = read_at<std::array<float, 9>>(bytes, header_bytes + t * triangle_bytes + 12);
    if (!std::ranges::all_of(numbers, [](float v) { return std::isfinite(v); })) {
      throw InputError(fmt::format("{}: triangle {} has a corner that is not finite; repair the mesh", name, t + 1));
    }
    for (int i = 0; i < 9; ++i) triangles[t][i / 3][i % 3] = numbers[i];
  }
  return triangles;
}

class TextParser {
 public:
  TextParser(std::string_view text, const std::string& name) : text_(text), name_(name) { advance(); }

  std::vector<Triangle> parse() {
    std::vector<Triangle> triangles;
    while (!word_.empty()) {
      expect("solid");
      skip_name();
      while (!is("endsolid") && !is("end")) triangles.push_back(facet());
      const bool in_two_words = is("end");
      advance();
      if (in_two_words) expect("solid");
      skip_name();
    }
    return triangles;
  }

 private:
  Triangle facet() {
    expect("facet");
    // The normal is not used: exporters write zeros, NaN or nothing there.
    for (int i = 0; i < 4 && !is("outer"); ++i) advance();
    expect("outer");
    expect("loop");
    Triangle triangle;
    for (Point& corner : triangle) {
      expect("vertex");
      for (double& coordinate : corner) coordinate = number();
    }
    expect("endloop");
    expect("endfacet");
    return triangle;
  }

  /// A name is the rest of the line, unless the whole file is on one.
  void skip_name() {
    while (!word_.empty() && !starts_line_ && !(is("facet") && TextParser(text_.substr(end_), name_).is("normal"))) {
      advance();
    }
  }

  double number() {
    const std::string_view digits = word_.substr(word_.starts_with('+') ? 1 : 0);
    double value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || !std::isfinite(value)) {
      fail(word_.find(',') == std::string_view::npos ? "a finite number"
                                                     : "a number with a decimal point and no comma");
    }
    advance();
    return value;
  }

  bool is(std::string_view keyword) const {
    return std::ranges::equal(word_, keyword, {}, [](unsigned char letter) { return std::tolower(letter); });
  }

  void expect(std::string_view keyword) {
    if (!is(keyword)) fail(fmt::format("'{}'", keyword));
    advance();
  }

  void advance() {
    const auto is_blank = [&](std::size_t i) { return static_cast<unsigned char>(text_[i]) <= ' '; };
    starts_line_ = false;
    for (; end_ < text_.size() && is_blank(end_); ++end_) {
      const bool breaks = text_[end_] == '\n' || (text_[end_] == '\r' && !text_.substr(end_ + 1).starts_with('\n'));
      starts_line_ = starts_line_ || breaks;
      line_ += breaks ? 1 : 0;
    }
    const std::size_t begin = end_;
    while (end_ < text_.size() && !is_blank(end_)) ++end_;
    word_ = text_.substr(begin, end_ - begin);
  }

  [[noreturn]] void fail(std::string_view wanted) const {
    if (end_ == text_.size()) {
      throw InputError(fmt::format("{}:{}: ends without 'endsolid'. It is cut short; export it again", name_, line_));
    }
    std::string found(word_.substr(0, 30));
    std::ranges::replace_if(found, [](unsigned char letter) { return letter > '~'; }, '?');
    throw InputError(
        fmt::format("{}:{}: expected {} but found '{}'; export the mesh as STL again", name_, line_, wanted, found));
  }

  std::string_view text_;
  const std::string& name_;
  std::string_view word_;
  std::size_t end_ = 0;
  std::size_t line_ = 1;
  bool starts_line_ = false;
};

}  // namespace

std::vector<Triangle> parse_stl(std::string_view bytes, const std::string& name) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    throw InputError(fmt::format("{}: is UTF-16 text; save it as ASCII or UTF-8", name));
  }
  // A binary file may start with "solid" too, but its count of triangles, unlike text, holds a control character.
  const std::string_view content = bytes.substr(0, bytes.find_last_not_of(padding) + 1);
  const bool is_binary = bytes.size() >= header_bytes && static_cast<unsigned char>(bytes[header_bytes - 1]) < '\t';
  const std::string_view text = content.substr(content.starts_with("\xef\xbb\xbf") ? 3 : 0);
  std::vector<Triangle> triangles = is_binary || text.find('\0') != std::string_view::npos
                                        ? parse_binary(bytes, name)
                                        : TextParser(text, name).parse();
  if (triangles.empty()) throw InputError(fmt::format("{}: holds no triangles; export it again", name));
  return triangles;
}

std::vector<Triangle> read_stl(const Path& path) { return parse_stl(read_file(path, largest_file), path.string()); }

}  // namespace meanfree
