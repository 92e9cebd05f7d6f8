#pragma once

// What `copy` takes as an end.

#include <layoutbench/layouts/buffer.hpp>
#include <layoutbench/layouts/detail/copy/where.hpp>

namespace layoutbench::detail {

/// A `thrust::device_vector` hands out its memory through a pointer class.
template <class Range>
concept HasPointerClass = requires(Range& range) {
  requires std::is_pointer_v<decltype(range.data().get())>;
  range.size();
};

template <class Range>
auto* first_struct(Range& range) {
  if constexpr (HasPointerClass<Range>) {
    return range.data().get();
  } else {
    static_assert(std::ranges::contiguous_range<Range>,
                  "copy takes a Buffer, a View, or a vector, span or array of the struct");
    return std::ranges::data(range);
  }
}

/// A contiguous range of structs.
template <class Range>
struct CopyEnd {
  using Element = std::remove_pointer_t<decltype(first_struct(std::declval<Range&>()))>;
  using Record = std::remove_const_t<Element>;
  static constexpr bool writable = !std::is_const_v<Element>;
  static constexpr Where where =
      std::is_same_v<const Range, const std::vector<Record>> ? Where::host : Where::unknown;

  static Mapping mapping(Range& range) {
    return plain_mapping(record_info<Record>(), std::ranges::size(range), first_struct(range));
  }
};

template <class R, class Layout, class Space>
struct CopyEnd<const Buffer<R, Layout, Space>> {
  using Record = R;
  static constexpr bool writable = false;
  static constexpr Where where = Space::on_device              ? Where::device
                                 : std::is_same_v<Space, Host> ? Where::host
                                                               : Where::pinned;

  static const Mapping& mapping(const Buffer<R, Layout, Space>& buffer) {
    return BufferAccess::mapping(buffer);
  }
};

template <class R, class Layout, class Space>
struct CopyEnd<Buffer<R, Layout, Space>> : CopyEnd<const Buffer<R, Layout, Space>> {
  static constexpr bool writable = true;
};

template <class R, class Layout>
struct CopyEnd<View<R, Layout>> {
  using Record = std::remove_const_t<R>;
  static constexpr bool writable = !std::is_const_v<R>;
  static constexpr Where where = Where::unknown;

  static Mapping mapping(const View<R, Layout>& view) { return ViewAccess::mapping(view); }
};

template <class R, class Layout>
struct CopyEnd<const View<R, Layout>> : CopyEnd<View<R, Layout>> {};

}  // namespace layoutbench::detail
