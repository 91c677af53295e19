#include "meanfree/device/opencl/recorder.hpp"

#include <fmt/format.h>

#include <cctype>

namespace meanfree::opencl {
namespace {

thread_local Recorder* current_recorder = nullptr;

}  // namespace

Recorder::Recorder(std::string label) : recording_{std::move(label)} { current_recorder = this; }
Recorder::~Recorder() { current_recorder = nullptr; }

Recorder& Recorder::current() {
  if (current_recorder == nullptr) throw KernelError("a symbol or a view of opencl is used outside a kernel");
  return *current_recorder;
}

int Recorder::add(Line::Kind kind, const char* type, std::string text, std::initializer_list<int> operands,
                  Binding binding) {
  std::vector<Line>& lines = recording_.lines;
  const auto is_visible = [&](int line) {
    return line >= 0 && std::ranges::count(open_scopes_, lines[line].scope) > 0;
  };
  if (!std::ranges::all_of(operands, is_visible)) {
    throw KernelError(
        fmt::format("kernel '{}' uses a value that is unset, or that a `when` or `repeat` assigns without listing it",
                    recording_.label));
  }
  std::vector<int> targets;
  for (const int operand : operands) targets.push_back(resolved(operand));
  const auto number = static_cast<int>(lines.size());
  if (kind == Line::Kind::leaf || kind == Line::Kind::value) {
    int& known = known_.try_emplace({type, text, targets}, -1).first->second;
    if (is_visible(known)) return known;
    known = number;
  }
  if (kind == Line::Kind::close) open_scopes_.pop_back();
  lines.push_back(
      {kind, type, std::move(text), targets, binding, {}, kind == Line::Kind::leaf ? 0 : open_scopes_.back()});
  if (kind == Line::Kind::open) open_scopes_.push_back(number + 1);
  return number;
}

int Recorder::literal(const char* type, double value) {
  const bool is_float = type == std::string_view("float");
  std::string text = is_float ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  if (is_float) text += "f";
  if (!std::isfinite(value))
    text = fmt::format("({}){}", type, std::isnan(value) ? "NAN" : value > 0 ? "INFINITY" : "-INFINITY");
  return add(Line::Kind::leaf, type, text, {}, std::isdigit(text[0]) != 0 ? Binding::whole : Binding::unary);
}

int Recorder::literal(const char* type, std::int64_t value) {
  const std::string_view name = type;
  const std::string text = name == "ulong"  ? fmt::format("{}UL", static_cast<std::uint64_t>(value))
                           : name == "uint" ? fmt::format("{}U", value)
                                            : fmt::format("{}{}", value, name == "long" ? "L" : "");
  return add(Line::Kind::leaf, type, text, {}, text[0] == '-' ? Binding::unary : Binding::whole);
}

int Recorder::parameter(const char* type, const char* name) {
  recording_.parameters.push_back(fmt::format("const {} {}", type, name));
  return add(Line::Kind::leaf, type, name);
}

int Recorder::assigned(int line) {
  return line < 0 || recording_.lines[line].scope == open_scopes_.back() ? line
                                                                         : add(Line::Kind::alias, "", "", {line});
}

int Recorder::resolved(int line) const {
  return line >= 0 && recording_.lines[line].kind == Line::Kind::alias ? recording_.lines[line].operands[0] : line;
}

void Recorder::name(int line, const std::string& name) {
  if (line >= 0 && recording_.lines[resolved(line)].name.empty()) recording_.lines[resolved(line)].name = name;
}

int Recorder::use(const Recording::Array& array) {
  std::vector<Recording::Array>& arrays = recording_.arrays;
  const auto number = std::ranges::find(arrays, array.memory, &Recording::Array::memory) - arrays.begin();
  if (number == std::ssize(arrays)) {
    const bool is_taken = std::ranges::count(arrays, array.name, &Recording::Array::name) > 0;
    arrays.push_back(array);
    if (is_taken) arrays.back().name += std::to_string(number);
  }
  return static_cast<int>(number);
}

std::string identifier(std::string_view text) {
  std::string name;
  for (const unsigned char c : text) name += std::isalnum(c) != 0 ? static_cast<char>(c) : '_';
  return name;
}

std::string name_in_array(std::string_view names, std::size_t i) {
  if (names.find(' ') == std::string_view::npos) return fmt::format("{}{}", names, i);
  for (; i > 0; --i) names.remove_prefix(names.find(' ') + 1);
  return std::string(names.substr(0, names.find(' ')));
}

int record_value(const char* type, const char* text, std::initializer_list<int> operands, Binding binding) {
  Recorder& recorder = Recorder::current();
  const int value = recorder.add(Line::Kind::value, type, text, operands, binding);
  const bool adds_nothing =
      text == std::string_view("$0 + $1") && recorder.recording().lines[operands.begin()[1]].text == "0L";
  return adds_nothing ? *operands.begin() : value;
}

int record_assignment(int before, int line) { return before == line ? line : Recorder::current().assigned(line); }

int record_literal(const char* type, double value) { return Recorder::current().literal(type, value); }
int record_literal(const char* type, std::int64_t value) { return Recorder::current().literal(type, value); }

}  // namespace meanfree::opencl
