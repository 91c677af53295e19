#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace meanfree {

using Path = std::filesystem::path;

/// All bytes of a file. Throws an InputError if it cannot be read or has more than `most_bytes`.
std::string read_file(const Path& path, std::size_t most_bytes);

/// A new file. Every failure is a RunError that names it.
class OutputFile {
 public:
  explicit OutputFile(Path path);

  void write(std::string_view bytes);
  void flush();

 private:
  [[noreturn]] void fail() const;

  Path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

void write_file(const Path& path, std::string_view bytes);

}  // namespace meanfree
