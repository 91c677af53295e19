#pragma once

#include <map>
#include <string>
#include <vector>

#include "meanfree/device/device.hpp"

namespace meanfree::opencl {

/// How tightly an expression holds together, in falling order.
enum class Binding : std::uint8_t { whole, unary, product, sum, loose };

/// One step of a kernel. In `text`, $0, $1 and $2 stand for the operands. In a text that binds as a whole, one
/// that stands beside a sign is written #0, and gets the parentheses that it needs.
struct Line {
  enum class Kind : std::uint8_t {
    alias,       ///< Stands for its operand, but only within its own scope.
    leaf,        ///< A literal, or a name that is declared elsewhere.
    value,       ///< Depends on its operands alone, so it may be shared and moved.
    load,        ///< Must be computed where it stands.
    variable,    ///< Starts as its operand.
    assignment,  ///< Of operand 1 to the variable that is operand 0.
    statement,
    open,  ///< A statement that begins a scope.
    close,
    comment
  };

  Kind kind;
  std::string type;
  std::string text;
  std::vector<int> operands;
  Binding binding = Binding::whole;
  std::string name;
  int scope = 0;
};

/// A kernel as it was recorded.
struct Recording {
  struct Array {
    const Memory* memory;
    std::string name;
    std::string type;
    Index pieces;
    bool is_written = false;
  };

  std::string label;
  std::vector<Array> arrays;
  std::vector<std::string> parameters;    ///< Their declarations. They follow the arrays.
  std::vector<std::string> declarations;  ///< Of shared memory.
  std::vector<Line> lines;
};

/// While one exists, operations on symbols append to its recording.
class Recorder {
 public:
  explicit Recorder(std::string label);
  ~Recorder();
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  static Recorder& current();

  const Recording& recording() const { return recording_; }

  /// Each returns the line's number. A value that was computed before is not added again.
  int add(Line::Kind kind, const char* type, std::string text, std::initializer_list<int> operands = {},
          Binding binding = Binding::whole);
  int literal(const char* type, double value);
  int literal(const char* type, std::int64_t value);
  int parameter(const char* type, const char* name);

  /// What a symbol holds once it is assigned this line. Unless `when` or `repeat` makes it a variable, it cannot be
  /// used after the scope of the assignment.
  int assigned(int line);
  int resolved(int line) const;

  /// Keeps the first name that a line is given.
  void name(int line, const std::string& name);

  /// The number of an array among the kernel's.
  int use(const Recording::Array& array);
  Recording::Array& array(int number) { return recording_.arrays[number]; }
  void declare(std::string declaration) { recording_.declarations.push_back(std::move(declaration)); }

 private:
  Recording recording_;
  std::vector<int> open_scopes_ = {0};
  std::map<std::tuple<std::string, std::string, std::vector<int>>, int> known_;
};

/// A C name for a label or a buffer.
std::string identifier(std::string_view text);

/// Word i of `names`, or if that is one word, it and i.
std::string name_in_array(std::string_view names, std::size_t i);

/// Shorthands for the current recorder, which keep the code that templates expand to small.
int record_value(const char* type, const char* text, std::initializer_list<int> operands, Binding binding);
int record_assignment(int before, int line);
int record_literal(const char* type, double value);
int record_literal(const char* type, std::int64_t value);

}  // namespace meanfree::opencl
