#include "meanfree/io/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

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

// Not for reading too, or NFS would write back whole pages, over what another rank has put in them.
OutputFile::OutputFile(Path path, std::int64_t kept)
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (kept == 0 ? O_TRUNC : 0), 0666)) {
  if (descriptor_ < 0 || (kept > 0 && ftruncate(descriptor_, kept) != 0)) fail();
  size_ = lseek(descriptor_, 0, SEEK_END);
}

OutputFile::~OutputFile() { close(descriptor_); }

void OutputFile::write(std::string_view bytes) {
  write_at(size_, bytes);
  size_ += std::ssize(bytes);
}

void OutputFile::write_at(std::int64_t place, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), place);
    if (written < 0) fail();
    bytes.remove_prefix(written);
    place += written;
  }
}

void OutputFile::sync() const {
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail();
}

void OutputFile::fail() const {
  throw RunError(fmt::format("{}: cannot be written: {}", path_.string(), last_error()));
}

void replace_file(const Path& from, const Path& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) {
    throw RunError(fmt::format("{}: cannot be replaced: {}", to.string(), last_error()));
  }
  const int folder = open(std::filesystem::absolute(to).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

void write_file(const Path& path, std::string_view bytes) { OutputFile(path).write(bytes); }

}  // namespace meanfree
