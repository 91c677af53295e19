// Words and numbers for messages.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "meanfree/base/vec.hpp"

namespace meanfree {

using Words = std::vector<std::string>;

inline constexpr std::array<const char*, 3> axis_names = {"x", "y", "z"};

std::string lower_case(std::string_view text);

/// Of any bytes. Checkpoints hold such hashes, so it must stay as it is.
std::uint64_t hash_text(std::string_view text);

/// The word of `known` that the fewest edits turn `word` into. `known` is not empty.
const std::string& nearest_word(std::string_view word, const Words& known);

/// "a, b or c"
std::string alternatives(const Words& words);

/// "(0.5, 2)"
std::string format_point(const Point& point, int dimensions);

/// "1.5 GiB"
std::string format_bytes(double bytes);

/// "3 min 20 s"
std::string format_duration(double seconds);

}  // namespace meanfree
