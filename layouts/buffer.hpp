#pragma once

#include <layoutbench/layouts/detail/memory/storage.hpp>
#include <layoutbench/layouts/view.hpp>
#ifdef __CUDACC__
#include <layoutbench/layouts/detail/memory/cuda_memory.hpp>
#endif

namespace layoutbench {

/// Ordinary, pageable host memory.
struct Host {
  using Allocator = detail::HostMemory;
  static constexpr bool on_device = false;
};

#ifdef __CUDACC__
/// Page-locked host memory, which the GPU can read at the speed of the bus.
struct Pinned {
  using Allocator = detail::PinnedMemory;
  static constexpr bool on_device = false;
};

/// Memory of the current device.
struct Device {
  using Allocator = detail::DeviceMemory;
  static constexpr bool on_device = true;
};
#endif

namespace detail {

// A `Buffer<Record, Layout>` is on the device in a CUDA file and on the host in any other, so a
// class that holds one would be two classes with one name. The linker refuses a symbol that is
// thread-local in one file and not in the next, and prints its name.
#ifdef __CUDACC__
using SpaceOfFile = Device;
template <class Record, class Layout>
inline thread_local char a_cu_and_a_cpp_file_share_this_buffer_so_name_Device_or_Host;  // NOLINT
#else
using SpaceOfFile = Host;
template <class Record, class Layout>
inline char a_cu_and_a_cpp_file_share_this_buffer_so_name_Device_or_Host;  // NOLINT
#endif

template <class Record, class Layout>
struct DefaultSpace {
  using Type = SpaceOfFile;

  __attribute__((used)) static void* mark() {
    return &a_cu_and_a_cpp_file_share_this_buffer_so_name_Device_or_Host<Record, Layout>;
  }
  static constexpr auto marked = &mark;
  static_assert(marked == &mark);
};

struct BufferAccess;

}  // namespace detail

/// Owns records in a layout. They start as zero bytes; `copy`, `for_each` and views reach them.
template <class Record, class Layout,
          class Space = typename detail::DefaultSpace<Record, Layout>::Type>
class Buffer {
  static_assert(detail::Described<Record>,
                "describe the record first, with LAYOUTBENCH_RECORD(Type, fields...)");
  static_assert(!detail::Described<Record> || detail::LayoutOf<Layout, Record>,
                "the second argument of Buffer is a layout, such as Soa or Split::By<Fields<...>>");

 public:
  /// Empty, and with no call to CUDA, so it may be a global. Assign it another to give it a size.
  Buffer() = default;

  /// Throws `TooLarge` if the records do not fit.
  explicit Buffer(Shape shape)
      : shape_(shape), storage_(Layout::template map<Record>(shape), typename Space::Allocator{}) {}

  /// A buffer that was moved from is empty.
  [[nodiscard]] Index size() const { return storage_.mapping().count; }
  [[nodiscard]] Shape shape() const { return size() == 0 ? Shape(0) : shape_; }

  /// A view is valid as long as the records are, also after the buffer has been moved.
  [[nodiscard]] View<Record, Layout> view() & { return {storage_.mapping(), shape()}; }
  [[nodiscard]] View<const Record, Layout> view() const& { return {storage_.mapping(), shape()}; }
  /// It would outlive the records.
  void view() && = delete;

 private:
  friend detail::BufferAccess;

  Shape shape_{0};
  detail::Storage storage_;
};

namespace detail {

struct BufferAccess {
  template <class Record, class Layout, class Space>
  static const Mapping& mapping(const Buffer<Record, Layout, Space>& buffer) {
    return buffer.storage_.mapping();
  }
};

}  // namespace detail
}  // namespace layoutbench
