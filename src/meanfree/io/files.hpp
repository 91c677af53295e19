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

/// A file to write. Every failure is a RunError that names it.
class OutputFile {
 public:
  /// It starts empty, or with the first `kept` bytes that it has. -1 keeps all.
  explicit OutputFile(Path path, std::int64_t kept = 0);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  std::int64_t size() const { return size_; }

  /// At the end, or at a place. Other programs see the bytes on return.
  void write(std::string_view bytes);
  void write_at(std::int64_t place, std::string_view bytes) const;

  /// Returns once all is on the disk.
  void sync() const;

 private:
  [[noreturn]] void fail() const;

  Path path_;
  int descriptor_;
  std::int64_t size_ = 0;
};

/// Puts a file in the place of another, so that whatever happens, one of the two is there and whole.
void replace_file(const Path& from, const Path& to);

void write_file(const Path& path, std::string_view bytes);

}  // namespace meanfree
