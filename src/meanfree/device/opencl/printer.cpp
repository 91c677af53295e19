#include "meanfree/device/opencl/printer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace meanfree::opencl {
namespace {

using Kind = Line::Kind;

constexpr std::size_t longest_inlined = 44;

bool is_marker(char c) { return c == '$' || c == '#'; }

/// How often each line's result appears in the lines that matter.
std::vector<int> count_uses(const std::vector<Line>& lines) {
  std::multimap<int, int> assignments;
  std::vector<int> uses(lines.size());
  std::vector<int> pending;
  const auto use = [&](int line) {
    if (uses[line]++ == 0) pending.push_back(line);
  };
  for (int n = 0; n < std::ssize(lines); ++n) {
    if (lines[n].kind == Kind::assignment) assignments.emplace(lines[n].operands[0], n);
    if (lines[n].kind > Kind::assignment) use(n);
  }
  while (!pending.empty()) {
    const int n = pending.back();
    pending.pop_back();
    const std::string& text = lines[n].text;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (is_marker(text[at])) use(lines[n].operands[text[at + 1] - '0']);
    }
    for (auto [entry, end] = assignments.equal_range(n); entry != end; ++entry) use(entry->second);
  }
  return uses;
}

class Printer {
 public:
  explicit Printer(const Recording& recording)
      : lines_(recording.lines), uses_(count_uses(lines_)), expressions_(lines_.size()) {
    for (const Recording::Array& array : recording.arrays) taken_.insert(array.name);
    for (const Line& line : lines_) {
      if (line.kind == Kind::leaf) taken_.insert(line.text);
    }
  }

  std::string body() {
    for (std::size_t n = 0; n < lines_.size(); ++n) {
      if (uses_[n] > 0) print(lines_[n], uses_[n], expressions_[n]);
    }
    return std::move(text_);
  }

 private:
  struct Expression {
    std::string text;
    Binding binding = Binding::whole;
  };

  void print(const Line& line, int uses, Expression& result) {
    const std::string text = with_operands(line);
    const bool is_inlined =
        line.kind == Kind::value && uses == 1 && line.name.empty() && text.size() <= longest_inlined;
    if (line.kind == Kind::leaf || is_inlined) {
      result = {text, line.binding};
    } else if (line.kind <= Kind::variable) {
      result.text = new_name(line);
      write(fmt::format("{}{} {} = {};", line.kind == Kind::variable ? "" : "const ", line.type, result.text, text));
    } else if (line.kind == Kind::open) {
      write(text + " {");
      ++depth_;
    } else if (line.kind == Kind::close) {
      --depth_;
      write("}");
    } else if (line.kind == Kind::comment) {
      if (!text_.empty() && !text_.ends_with("{\n")) text_ += '\n';
      write("// " + text);
    } else {
      write(text + ";");
    }
  }

  std::string with_operands(const Line& line) const {
    std::string text;
    for (std::size_t at = 0; at < line.text.size(); ++at) {
      if (!is_marker(line.text[at])) {
        text += line.text[at];
        continue;
      }
      const bool is_leftmost = at == 0;
      const bool is_operand_of_sign = line.text[at] == '#';
      const Expression& operand = expressions_[line.operands[line.text[++at] - '0']];
      const bool chains = is_leftmost && operand.binding == line.binding && line.binding != Binding::loose;
      const bool is_bare = is_operand_of_sign
                               ? operand.binding == Binding::whole
                               : line.binding == Binding::whole || operand.binding < line.binding || chains;
      text += is_bare ? operand.text : fmt::format("({})", operand.text);
    }
    return text;
  }

  std::string new_name(const Line& line) {
    if (line.name.empty()) return fmt::format("t{}", ++temporaries_);
    std::string name = line.name;
    for (int version = 2; !taken_.insert(name).second; ++version) name = fmt::format("{}_{}", line.name, version);
    return name;
  }

  void write(const std::string& line) { text_ += std::string(2 * depth_, ' ') + line + '\n'; }

  const std::vector<Line>& lines_;
  std::vector<int> uses_;
  std::vector<Expression> expressions_;
  std::set<std::string> taken_;
  std::string text_;
  std::size_t depth_ = 1;
  int temporaries_ = 0;
};

}  // namespace

std::string print(const Recording& recording) {
  std::vector<std::string> parameters;
  for (const Recording::Array& array : recording.arrays) {
    for (Index piece = 0; piece < array.pieces; ++piece) {
      parameters.push_back(fmt::format("__global {}{}* restrict {}{}", array.is_written ? "" : "const ", array.type,
                                       array.name, array.pieces > 1 ? fmt::format("_{}", piece) : ""));
    }
  }
  parameters.insert(parameters.end(), recording.parameters.begin(), recording.parameters.end());
  std::string text = fmt::format("\n// {}\n__kernel void run_{}(\n    {}) {{\n", recording.label,
                                 identifier(recording.label), fmt::join(parameters, ",\n    "));
  for (const std::string& declaration : recording.declarations) text += "  " + declaration + ";\n";
  return text + Printer(recording).body() + "}\n";
}

}  // namespace meanfree::opencl
