#pragma once

#include <utility>

namespace layoutbench::detail {

/// The one owner of a handle, which it passes to `Release` at the end. `std::unique_ptr` would do,
/// but <memory> takes nvcc nearly as long as all of an empty file.
template <class Handle, class Release>
class Unique {
 public:
  Unique() = default;
  explicit Unique(Handle handle) : handle_(handle) {}
  Unique(Handle handle, Release release) : handle_(handle), release_(release) {}
  Unique(Unique&& other) noexcept
      : handle_(std::exchange(other.handle_, {})), release_(other.release_) {}

  Unique& operator=(Unique&& other) noexcept {
    reset(std::exchange(other.handle_, {}));
    release_ = other.release_;
    return *this;
  }

  ~Unique() { reset(); }

  [[nodiscard]] Handle get() const { return handle_; }

  void reset(Handle handle = {}) {
    if (const Handle old = std::exchange(handle_, handle)) {
      release_(old);
    }
  }

 private:
  Handle handle_{};
  Release release_{};
};

}  // namespace layoutbench::detail
