#pragma once

#include <layoutbench/layouts/buffer.hpp>
#include <layoutbench/layouts/detail/copy/host_copy.hpp>
#include <ranges>
#ifdef __CUDACC__
#include <layoutbench/layouts/detail/copy/bus_copy.hpp>
#endif

namespace layoutbench {
namespace detail {

/// One end of a copy: a contiguous range of structs on the host, or a buffer.
template <class Range>
struct CopyEnd {
  using Record = std::ranges::range_value_t<Range>;
  static constexpr bool on_device = false;
  static constexpr bool writable =
      !std::is_const_v<std::remove_reference_t<std::ranges::range_reference_t<Range>>>;

  static Mapping mapping(const Range& range) {
    static_assert(std::ranges::contiguous_range<Range>, "copy takes a Buffer, vector or span");
    return plain_mapping(record_info<Record>(), std::ranges::size(range), std::ranges::data(range));
  }
};

template <class R, class Layout, class Space>
struct CopyEnd<const Buffer<R, Layout, Space>> {
  using Record = R;
  static constexpr bool on_device = Space::on_device;
  static constexpr bool writable = false;

  static const Mapping& mapping(const Buffer<R, Layout, Space>& buffer) {
    return BufferAccess::mapping(buffer);
  }
};

template <class R, class Layout, class Space>
struct CopyEnd<Buffer<R, Layout, Space>> : CopyEnd<const Buffer<R, Layout, Space>> {
  static constexpr bool writable = true;
};

}  // namespace detail

/// Copies records between any two layouts, on the host, on the device or across the bus. Each end
/// is a `Buffer`, or a `std::vector`, `std::span` or array of the struct on the host. With
/// `copy<Fields<...>>` only those fields travel, and the destination keeps its others.
///
/// A copy that involves the device is ordered in `stream`. It returns at once if the host's end is
/// pinned and holds plain structs or the device's layout; otherwise it returns when it is done.
/// Throws `Error` if the ends differ in length, before anything is written.
template <class Subset = detail::AllFields, class From, class To>
void copy(const From& from, To&& to, [[maybe_unused]] Stream stream = nullptr) {
  using Source = detail::CopyEnd<const From>;
  using Target = detail::CopyEnd<std::remove_reference_t<To>>;
  using Record = typename Source::Record;
  static_assert(std::is_same_v<Record, typename Target::Record>, "both ends need the same record");
  static_assert(Target::writable, "the destination of copy(from, to) is const");

  const detail::Mapping& source = Source::mapping(from);
  const detail::Mapping& target = Target::mapping(to);
  if (source.count != target.count) {
    throw Error("cannot copy " + std::to_string(source.count) + " records of " +
                detail::description<Record>.name + " into " + std::to_string(target.count) +
                "; give both ends the same length");
  }
  const detail::Selection selected = detail::selection<Record, Subset>();
  if (source.count == 0 || selected.empty() || source.regions[0].base == target.regions[0].base) {
    return;
  }
  if constexpr (Source::on_device || Target::on_device) {
    // Unqualified, since the function exists only where there are device buffers.
    copy_with_device(detail::Window{source}, Source::on_device, detail::Window{target},
                     Target::on_device, source.count, selected, stream);
  } else {
    detail::copy_on_host({source}, {target}, source.count, selected);
  }
}

}  // namespace layoutbench
