#include "meanfree/io/shared_file.hpp"

namespace meanfree {

SharedFile::SharedFile(const Ranks& ranks, const Path& path, bool checks_itself) : ranks_(ranks) {
  ranks.together([&] {
    if (ranks.is_first()) layout_ = hdf5::Object::create_file(path, checks_itself);
  });
  file_ = std::make_unique<OutputFile>(path, -1);
}

void SharedFile::describe(const std::function<void(const hdf5::Object&)>& describe) const {
  if (layout_) describe(*layout_);
}

SharedFile::Array SharedFile::add(const std::string& name, hdf5::Type type, const hdf5::Shape& shape) const {
  const Index offset = layout_ ? layout_->create_dataset(name, type, shape) : 0;
  return {*file_, ranks_.max(offset), hdf5::bytes_of(type)};
}

void SharedFile::close(bool syncs) {
  ranks_.together([&] {
    // Closing would not tell of a failure.
    if (layout_) layout_->flush();
    layout_.reset();
    if (syncs) file_->sync();
    file_.reset();
  });
}

}  // namespace meanfree
