#include "meanfree/device/opencl/view.hpp"

#include <fmt/format.h>

#include "meanfree/device/opencl/memory.hpp"

namespace meanfree::opencl {

Array::Array(const BufferBase& buffer, const char* type, Index numbers_per_element)
    : buffer_(&buffer), type_(type), numbers_per_element_(numbers_per_element) {}

Array::Array(const char* name, const char* type, Index count, Index numbers_per_element)
    : shared_name_(name), type_(type), numbers_per_element_(numbers_per_element) {
  Recorder::current().declare(fmt::format("__local {} {}[{}]", type, identifier(name), count * numbers_per_element));
}

std::pair<std::string, std::string> Array::place(Index part, bool is_written) const {
  const auto number_in = [&](const std::string& element) {
    if (numbers_per_element_ == 1) return element;
    return fmt::format("{} * {}{}", numbers_per_element_, element == "$0" ? "#0" : fmt::format("({})", element),
                       part > 0 ? fmt::format(" + {}", part) : "");
  };
  if (buffer_ == nullptr) return {identifier(shared_name_), number_in("$0")};

  const auto& memory = static_cast<const PiecedMemory&>(buffer_->memory(DeviceKind::opencl));
  const Index pieces = std::ssize(memory.pieces());
  Recorder& recorder = Recorder::current();
  Recording::Array& array = recorder.array(recorder.use({&memory, identifier(buffer_->name()), type_, pieces}));
  array.is_written = array.is_written || is_written;
  if (pieces == 1) return {array.name, number_in("$0")};

  std::string choice;
  for (Index piece = 0; piece + 1 < pieces; ++piece) {
    choice += fmt::format("#0 < {}L ? {}_{} : ", (piece + 1) * memory.piece_size(), array.name, piece);
  }
  return {fmt::format("({}{}_{})", choice, array.name, pieces - 1),
          number_in(fmt::format("#0 & {}L", memory.piece_size() - 1))};
}

int Array::load(int element, Index part) const {
  const auto [array, index] = place(part, false);
  const bool is_half = type_ == std::string_view("half");
  const std::string text =
      is_half ? fmt::format("vload_half({}, {})", index, array) : fmt::format("{}[{}]", array, index);
  return Recorder::current().add(Line::Kind::load, is_half ? "float" : type_, text, {element});
}

void Array::store(int element, Index part, int value) const {
  const auto [array, index] = place(part, true);
  const std::string text = type_ == std::string_view("half") ? fmt::format("vstore_half_rte($1, {}, {})", index, array)
                                                             : fmt::format("{}[{}] = $1", array, index);
  Recorder::current().add(Line::Kind::statement, "", text, {element, value});
}

}  // namespace meanfree::opencl
