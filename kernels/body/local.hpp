#pragma once

#include <layoutbench/kernels/body/image.hpp>
#include <layoutbench/layouts/detail/record/selection.hpp>

namespace layoutbench::detail {

template <Index Bytes, Index Grain>
LAYOUTBENCH_DETAIL_INLINE void copy_scalars(void* to, const void* from) {
  Image<Bytes> image;
  image.template take<Bytes, Grain>(0, from);
  image.template give<Bytes, Grain>(0, to);
}

/// A record that no constructor has touched. Fields that are not loaded read as zero.
template <class Record>
struct Local {
  alignas(Record) unsigned char bytes[sizeof(Record)] = {};

  LAYOUTBENCH_DETAIL_INLINE Record& operator*() { return *reinterpret_cast<Record*>(bytes); }

  /// On the device, scalar by scalar; see `Image` for why.
  LAYOUTBENCH_DETAIL_INLINE void copy_from(const Local& other) {
#ifdef __CUDA_ARCH__
    copy_columns(other, std::make_integer_sequence<Index, column_count<Record>>{});
#else
    *this = other;
#endif
  }

 private:
  template <Index... C>
  LAYOUTBENCH_DETAIL_INLINE void copy_columns(const Local& other, ColumnList<C...> /*columns*/) {
    (copy_scalars<column_bytes<Record, C>, grain_bytes(column_alignment<Record, C>)>(
         bytes + column_offset<Record, C>, other.bytes + column_offset<Record, C>),
     ...);
  }
};

/// nvcc would copy to or from a byte pointer a byte at a time, so memory is accessed in words.
template <Index Bytes, Index Alignment>
LAYOUTBENCH_DETAIL_INLINE void load_bytes(void* local, const std::byte* memory) {
  Image<Bytes> image;
  image.template load<Bytes, Alignment>(0, memory);
  image.template give<Bytes, grain_bytes(Alignment)>(0, local);
}

template <Index WordBytes, class T>
LAYOUTBENCH_DETAIL_INLINE void store_value(std::byte* memory, const T& value) {
  Image<sizeof(T)> image;
  image.template take<sizeof(T), grain_bytes(alignof(T))>(0, &value);
  image.template store<sizeof(T), WordBytes>(0, memory);
}

}  // namespace layoutbench::detail
