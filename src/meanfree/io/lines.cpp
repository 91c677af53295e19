#include "meanfree/io/lines.hpp"

#include <fmt/format.h>

#include <charconv>

#include "meanfree/base/error.hpp"

namespace meanfree {

Lines::Lines(std::string_view text, std::string file_name) : rest_(text), file_name_(std::move(file_name)) {
  if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
  if (rest_.substr(0, 64).find('\0') != std::string_view::npos) {
    throw InputError(file_name_ + ": is binary, compressed or UTF-16; save it as plain text in UTF-8");
  }
}

bool Lines::next() {
  if (rest_.empty()) return false;
  const std::size_t end = std::min(rest_.find_first_of("\r\n"), rest_.size());
  line_ = rest_.substr(0, end);
  rest_.remove_prefix(std::min(end + (rest_.substr(end).starts_with("\r\n") ? 2 : 1), rest_.size()));
  ++number_;
  return true;
}

std::span<const std::string_view> Lines::words(std::string_view separators) {
  words_.clear();
  const std::string_view text = line_.substr(0, line_.find('#'));
  for (std::size_t first = text.find_first_not_of(separators); first < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, first), text.size());
    words_.push_back(text.substr(first, end - first));
    first = text.find_first_not_of(separators, end);
  }
  return words_;
}

std::string_view Lines::comment() const {
  const std::string_view text = line_.substr(std::min(line_.find('#'), line_.size()));
  const std::string_view word = text.substr(std::min(text.find_first_not_of("# \t"), text.size()));
  return word.substr(0, word.find_first_of(" \t"));
}

void Lines::fail(std::string_view problem) const {
  throw InputError(fmt::format("{}:{}: {}", file_name_, number_, problem));
}

std::optional<double> Lines::to_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || !std::isfinite(value)) return std::nullopt;
  if (end == word.data() + word.size()) return value;
  if (*end != 'D' && *end != 'd') return std::nullopt;
  std::string usual(word);
  usual[end - word.data()] = 'e';
  return to_number(usual);
}

double Lines::number(std::string_view word, std::string_view what) const {
  const std::optional<double> value = to_number(word);
  if (!value) fail(fmt::format("{} is '{:.40}'; give a finite number, with a point for decimals", what, word));
  return *value;
}

Index Lines::whole(std::string_view word, std::string_view what, Index least, Index most) const {
  const double value = to_number(word).value_or(0.5);
  if (value != std::floor(value) || value < static_cast<double>(least) || value > static_cast<double>(most)) {
    fail(fmt::format("{} is '{:.40}'; give a whole number from {} to {}", what, word, least, most));
  }
  return static_cast<Index>(value);
}

}  // namespace meanfree
