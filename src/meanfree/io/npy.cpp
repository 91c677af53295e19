#include "meanfree/io/npy.hpp"

#include <fmt/format.h>

#include <map>
#include <regex>

#include "meanfree/base/error.hpp"

namespace meanfree {
namespace {

constexpr std::size_t longest_header = 1024;

template <class T>
constexpr auto reader = NumberArray::number_at<T>;

}  // namespace

NumberArray parse_npy(const Path& path, const std::string& bytes) {
  const auto require = [&](bool holds, const std::string& problem) {
    if (!holds) throw InputError(fmt::format("{}: {}", path.string(), problem));
  };
  require(bytes.starts_with(npy_magic), "is no .npy file; save the array with numpy.save");
  require(bytes.size() >= 12, "is cut short; save it again");
  const bool is_first_version = bytes[npy_magic.size()] == 1;
  const std::size_t header_start = is_first_version ? 10 : 12;
  const auto header_size =
      static_cast<std::size_t>((is_first_version ? reader<std::uint16_t> : reader<std::uint32_t>)(&bytes[8], false));
  require(header_start + header_size <= bytes.size(), "is cut short; save it again");
  const std::string header = bytes.substr(header_start, std::min(header_size, longest_header));
  const auto entry = [&](const std::string& key, const std::string& form) {
    std::smatch match;
    require(std::regex_search(header, match, std::regex("'" + key + R"('\s*:\s*)" + form)),
            fmt::format("its header has no plain '{}'; save an array of numbers with numpy.save", key));
    return match[1].str();
  };

  static const std::map<std::string, double (*)(const char*, bool)> types = {
      {"b1", reader<std::uint8_t>},  {"u1", reader<std::uint8_t>},  {"i1", reader<std::int8_t>},
      {"u2", reader<std::uint16_t>}, {"i2", reader<std::int16_t>},  {"u4", reader<std::uint32_t>},
      {"i4", reader<std::int32_t>},  {"u8", reader<std::uint64_t>}, {"i8", reader<std::int64_t>},
      {"f4", reader<float>},         {"f8", reader<double>}};
  const std::string type = entry("descr", R"('([<>|=]\w+)')");
  const auto found = types.find(type.substr(1));
  require(found != types.end(), fmt::format("holds the type '{}'; save it as uint8 or float64", type));
  NumberArray array{&bytes[header_start + header_size], {}, {}, found->second, type[0] == '>'};

  const std::string listed = entry("shape", R"(\(([\d\s,L]*)\))");
  const std::regex digits(R"(\d{1,18})");
  Index stride = type[2] - '0';
  auto needed = static_cast<double>(stride);
  for (std::sregex_iterator next(listed.begin(), listed.end(), digits), end; next != end; ++next) {
    needed *= static_cast<double>(array.shape.emplace_back(std::stoll(next->str())));
  }
  const auto held = static_cast<double>(bytes.size() - header_start - header_size);
  require(needed == held,
          fmt::format("holds {:.0f} bytes of numbers, but its shape needs {:.0f}; save it again", held, needed));
  require(held > 0 && array.shape.size() <= 3, "is empty, or has over three axes; give another array");
  const bool first_runs_fastest = entry("fortran_order", "(True|False)") == "True";
  for (std::size_t n = 0; n < array.shape.size(); ++n) {
    const std::size_t axis = first_runs_fastest ? n : array.shape.size() - 1 - n;
    array.strides[axis] = stride;
    stride *= array.shape[axis];
  }
  return array;
}

}  // namespace meanfree
