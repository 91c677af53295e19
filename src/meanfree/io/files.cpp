#include "meanfree/io/files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>

#include "meanfree/base/error.hpp"
#include "meanfree/base/text.hpp"

namespace meanfree {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

std::string read_file(const Path& path, std::size_t most_bytes) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError(fmt::format("{}: cannot be read: {}; check the path", path.string(), error.message()));
  if (size > most_bytes) {
    throw InputError(fmt::format("{}: has {}, and the limit for such a file is {}", path.string(),
                                 format_bytes(static_cast<double>(size)),
                                 format_bytes(static_cast<double>(most_bytes))));
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw InputError(fmt::format("{}: cannot be read: {}", path.string(), last_error()));
  }
  return bytes;
}

OutputFile::OutputFile(Path path) : path_(std::move(path)), file_(std::fopen(path_.c_str(), "wb"), std::fclose) {
  if (!file_) fail();
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
}

void OutputFile::flush() {
  if (std::fflush(file_.get()) != 0) fail();
}

void OutputFile::fail() const {
  throw RunError(fmt::format("{}: cannot be written: {}", path_.string(), last_error()));
}

void write_file(const Path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.flush();
}

}  // namespace meanfree
