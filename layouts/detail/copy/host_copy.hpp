#pragma once

#include <cstring>
#include <layoutbench/layouts/detail/address/mapping.hpp>
#include <layoutbench/layouts/detail/record/selection.hpp>

namespace layoutbench::detail {

/// Records of one mapping, from `first` on. It refers to the mapping, so it lives for one call.
struct Window {
  const Mapping& mapping;
  Index first = 0;
};

template <Index Bytes>
void copy_strided(const std::byte* from, Index from_stride, std::byte* to, Index to_stride,
                  Index count, Index bytes = Bytes) {
  for (Index i = 0; i < count; ++i) {
    std::memcpy(to + i * to_stride, from + i * from_stride, Bytes == 0 ? bytes : Bytes);
  }
}

/// One column of records that lie in one row on both sides.
inline void copy_column_run(Window from, Window to, Index column, Index count) {
  const std::byte* const source = from.mapping.address(column, from.first);
  std::byte* const target = to.mapping.address(column, to.first);
  const Index source_stride = from.mapping.plane_of(column).stride_bytes;
  const Index target_stride = to.mapping.plane_of(column).stride_bytes;
  const Index bytes = from.mapping.record.columns[column].bytes;
  if (source_stride == bytes && target_stride == bytes) {
    std::memcpy(target, source, count * bytes);
    return;
  }
  // A size known at compile time makes each copy one move.
  const auto copy = bytes == 1   ? copy_strided<1>
                    : bytes == 2 ? copy_strided<2>
                    : bytes == 4 ? copy_strided<4>
                    : bytes == 8 ? copy_strided<8>
                                 : copy_strided<0>;
  copy(source, source_stride, target, target_stride, count, bytes);
}

inline void copy_on_host(Window from, Window to, Index count, const Selection& selected) {
  const RecordInfo& record = from.mapping.record;
  if (selected.size() == record.columns.size() && from.mapping.is_plain() &&
      to.mapping.is_plain()) {
    std::memmove(to.mapping.regions[0].base + to.first * record.bytes,
                 from.mapping.regions[0].base + from.first * record.bytes, count * record.bytes);
    return;
  }
  // Few enough records that an array of structs stays in cache while its columns are visited.
  const Index batch = std::max<Index>(32, 32768 / record.bytes);
  const auto left_in_row = [](const Window& side) {
    return side.mapping.row_records - side.first % side.mapping.row_records;
  };
  while (count > 0) {
    const Index run =
        std::min(std::min(count, batch), std::min(left_in_row(from), left_in_row(to)));
    for (const Index column : selected) {
      copy_column_run(from, to, column, run);
    }
    from.first += run;
    to.first += run;
    count -= run;
  }
}

}  // namespace layoutbench::detail
