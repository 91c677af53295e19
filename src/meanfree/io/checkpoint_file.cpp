#include "meanfree/io/checkpoint_file.hpp"

#include <fmt/format.h>

#include "meanfree/base/hash.hpp"

namespace meanfree {
namespace {

constexpr const char* if_damaged =
    "is damaged, or no checkpoint; put a good copy in its place, or start again with --overwrite";

template <class Word>
std::uint64_t sum_words(std::uint64_t key, Range range, const void* values) {
  std::uint64_t sum = 0;
  for (Index i = 0; i < range.size(); ++i) {
    Word word = 0;
    std::memcpy(&word, static_cast<const std::byte*>(values) + i * sizeof word, sizeof word);
    sum += scramble<std::uint64_t>(key + static_cast<std::uint64_t>(range.begin + i) * 0x9e3779b97f4a7c15U + word);
  }
  return sum;
}

/// A sum over the values, so that it does not matter who writes or reads which.
std::uint64_t checksum_of(std::uint64_t key, Index element_bytes, Range range, const void* values) {
  const auto sum = element_bytes == 8   ? sum_words<std::uint64_t>
                   : element_bytes == 4 ? sum_words<std::uint32_t>
                   : element_bytes == 2 ? sum_words<std::uint16_t>
                                        : sum_words<std::uint8_t>;
  return sum(key, range, values);
}

}  // namespace

CheckpointWriter::Array::Array(CheckpointWriter& writer, const std::string& name, hdf5::Type type, Index size)
    : array_(writer.file_.add(name, type, {size})), key_(hash_text(name)), checksum_(writer.checksum_) {}

void CheckpointWriter::Array::write(Range range, const void* values) const {
  checksum_ += checksum_of(key_, array_.element_bytes, range, values);
  array_.write(range, values);
}

CheckpointWriter::CheckpointWriter(const Ranks& ranks, Path draft)
    : draft_(std::move(draft)), file_(ranks, draft_, true) {}

CheckpointWriter::~CheckpointWriter() {
  std::error_code ignored;
  if (ranks().is_first()) std::filesystem::remove(draft_, ignored);
}

void CheckpointWriter::finish(const Path& path) {
  const auto checksum = static_cast<Index>(ranks().sum(checksum_));
  file_.describe([&](const hdf5::Object& root) {
    root.set_attribute("program", "meanfree " MEANFREE_VERSION);
    root.set_attribute("format_version", std::array{checkpoint_format});
    root.set_attribute("checksum", std::array{checksum});
  });
  file_.close(true);
  if (ranks().is_first()) replace_file(draft_, path);
}

CheckpointReader::CheckpointReader(const Ranks& ranks, const Path& path)
    : path_(path), file_(hdf5::Object::open_file(path, if_damaged)) {
  if (const Index format = file_.integer_attribute("format_version"); format != checkpoint_format) {
    throw InputError(
        fmt::format("{}: has format {}, and this version reads format {}; resume with the version that wrote it",
                    path.string(), format, checkpoint_format));
  }
  std::uint64_t checksum = 0;
  std::vector<std::byte> values(1 << 20);
  for (const std::string& name : file_.members()) {
    const hdf5::Object& array = arrays_.emplace(name, file_.open_dataset(name)).first->second;
    const Index element_bytes = array.element_bytes();
    require(element_bytes >= 1 && element_bytes <= 8, name);
    const Range share = ranks.share(array.size());
    for (Index first = share.begin, at_once = std::ssize(values) / element_bytes; first < share.end; first += at_once) {
      const Range some = Range{first, first + at_once}.clipped(share);
      array.read(some, values.data());
      checksum += checksum_of(hash_text(name), element_bytes, some, values.data());
    }
  }
  if (static_cast<Index>(ranks.sum(checksum)) != file_.integer_attribute("checksum")) {
    throw InputError(fmt::format("{}: fails its checksum, so it {}", path.string(), if_damaged));
  }
}

void CheckpointReader::require(bool fits, const std::string& name) const {
  if (fits) return;
  throw InputError(
      fmt::format("{}: its '{}' does not fit this case; start again with --overwrite", path_.string(), name));
}

const hdf5::Object& CheckpointReader::array(const std::string& name) const {
  require(has(name), name);
  return arrays_.at(name);
}

void CheckpointReader::read(const std::string& name, hdf5::Type type, Range range, void* to) const {
  const hdf5::Object& found = array(name);
  require(found.element_bytes() == hdf5::bytes_of(type) && range.begin >= 0 && range.end <= found.size(), name);
  found.read(range, to);
}

std::string CheckpointReader::text(const std::string& name) const {
  const std::vector<char> letters = get<char>(name);
  return {letters.begin(), letters.end()};
}

}  // namespace meanfree
