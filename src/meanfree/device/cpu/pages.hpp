#pragma once

#include <cstddef>

namespace meanfree::cpu {

/// Zeroed memory for a large array, on huge pages where the system allows. Each page is placed when first touched.
class Pages {
 public:
  explicit Pages(std::size_t bytes);
  ~Pages();
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;

  template <class T>
  T* as() const {
    return static_cast<T*>(data_);
  }

 private:
  std::size_t bytes_;
  void* mapping_;
  void* data_;
};

}  // namespace meanfree::cpu
