#pragma once

#include <layoutbench/layouts/copy_ends.hpp>
#include <layoutbench/layouts/detail/copy/host_copy.hpp>
#ifdef __CUDACC__
#include <layoutbench/layouts/detail/copy/bus_copy.hpp>
#endif

namespace layoutbench {

// A program may have files of both kinds, and the linker must not take one's copy for the other's.
#ifdef __CUDACC__
inline namespace with_cuda {
#else
inline namespace without_cuda {
#endif

/// Copies records between any two layouts, on the host, on the device or across the bus. Each end
/// is a `Buffer`, a `View`, or a vector, span or array of the struct in any memory. With
/// `copy<Fields<...>>` only those fields travel, and the destination keeps its others.
///
/// A copy that involves device or pinned memory is ordered in `stream`. It returns at once if it is
/// within the device, or if the host's end is pinned and holds plain structs or the device's
/// layout; otherwise it returns when it is done. Throws `Error` if the ends differ in length or
/// overlap, before anything is written.
template <class Subset = detail::AllFields, class From, class To>
void copy(const From& from, To&& to, [[maybe_unused]] Stream stream = nullptr) {
  using detail::Where;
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
  if (source.count == 0 || selected.empty() ||
      (source.regions[0].base == target.regions[0].base && source.same_layout(target))) {
    return;
  }
#ifdef __CUDACC__
  if constexpr (Source::where != Where::host || Target::where != Where::host) {
    const Where from_where = detail::find_memory(Source::where, source);
    const Where to_where = detail::find_memory(Target::where, target);
    if (from_where == Where::device || to_where == Where::device) {
      detail::require_apart(source, target);
      detail::copy_with_device({source}, from_where == Where::device, {target},
                               to_where == Where::device, source.count, selected, stream);
      return;
    }
    if (from_where == Where::pinned || to_where == Where::pinned) {
      detail::wait_for(stream, "a copy within host memory");
    }
  }
#endif
  // The host moves whole structs as `memmove` does.
  if (selected.size() < source.slots.size() || !source.is_plain() || !target.is_plain()) {
    detail::require_apart(source, target);
  }
  detail::copy_on_host({source}, {target}, source.count, selected);
}

}  // namespace with_cuda, or without_cuda
}  // namespace layoutbench
