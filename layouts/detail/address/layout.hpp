#pragma once

#include <concepts>
#include <layoutbench/layouts/detail/address/mapping.hpp>
#include <layoutbench/layouts/detail/address/position.hpp>

namespace layoutbench::detail {

/// A layout says twice where the columns of a record lie: as a `Mapping` for the host, and as a
/// `View`, the few words from which a kernel computes addresses.
///
/// `view.address<C, Step>(position, k)` is the address of column `C + k * Step`, where `k` counts
/// the elements of an array member. A view with `by_rows` uses the position's row and column; any
/// other uses its index. Unless the view is interleaved, 16 records from a multiple of 16 in a row
/// are contiguous and aligned to 16 bytes in every column.
template <class L, class Record>
concept LayoutOf = Described<Record> && requires(Shape shape, Mapping mapping, Position position,
                                                 typename L::template View<Record> view) {
  { L::name } -> std::convertible_to<const char*>;
  { L::template map<Record>(shape) } -> std::same_as<Mapping>;
  { view.of(mapping) } -> std::same_as<decltype(view)>;
  { view.by_rows } -> std::convertible_to<bool>;
  { view.template address<0, 0>(position, 0) } -> std::same_as<std::byte*>;
};

/// `bytes_before` for column `C + k * Step`.
template <class Record, Index C, Index Step>
LAYOUTBENCH_DETAIL_INLINE Index bytes_before_element(Index k) {
  return bytes_before<Record, C> + k * (bytes_before<Record, C + Step> - bytes_before<Record, C>);
}

}  // namespace layoutbench::detail
