#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "meanfree/base/vec.hpp"

namespace meanfree {

/// The lines of a text, with errors that name them.
class Lines {
 public:
  Lines(std::string_view text, std::string file_name);

  /// Moves on, unless there is no line left.
  bool next();

  std::string_view line() const { return line_; }
  Index bytes_left() const { return std::ssize(rest_); }

  /// Of the line, up to a '#'. They are valid until the next call. The comment is the first word after that.
  std::span<const std::string_view> words(std::string_view separators = " \t");
  std::string_view comment() const;

  [[noreturn]] void fail(std::string_view problem) const;

  /// These two take a leading + and Fortran's D.
  static std::optional<double> to_number(std::string_view word);
  double number(std::string_view word, std::string_view what) const;
  Index whole(std::string_view word, std::string_view what, Index least, Index most) const;

 private:
  std::string_view rest_;
  std::string file_name_;
  std::string_view line_;
  Index number_ = 0;
  std::vector<std::string_view> words_;
};

}  // namespace meanfree
