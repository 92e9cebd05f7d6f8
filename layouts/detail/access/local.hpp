#pragma once

#include <cstring>
#include <layoutbench/layouts/detail/access/runs.hpp>
#include <layoutbench/layouts/detail/access/word.hpp>
#include <layoutbench/layouts/detail/record/selection.hpp>
#ifdef __CUDACC__
#include <layoutbench/layouts/detail/access/image.hpp>
#endif

namespace layoutbench::detail {

// On the device, bytes move in words and scalars; `Image` says why.

template <Index Bytes, Index Alignment>
LAYOUTBENCH_DETAIL_INLINE void load_bytes(void* local, const std::byte* memory) {
#ifdef __CUDA_ARCH__
  Image<Bytes> image;
  image.template load<Bytes, Alignment>(0, memory);
  image.template give<Bytes, grain_bytes(Alignment)>(0, local);
#else
  std::memcpy(local, memory, Bytes);
#endif
}

/// `Alignment` is that of the local variable; the memory takes words of `WordBytes`.
template <Index Bytes, Index Alignment, Index WordBytes = Alignment>
LAYOUTBENCH_DETAIL_INLINE void store_bytes(std::byte* memory, const void* local) {
#ifdef __CUDA_ARCH__
  Image<Bytes> image;
  image.template take<Bytes, grain_bytes(Alignment)>(0, local);
  image.template store<Bytes, WordBytes>(0, memory);
#else
  std::memcpy(memory, local, Bytes);
#endif
}

template <Index Bytes, Index Alignment>
LAYOUTBENCH_DETAIL_INLINE void copy_local(void* to, const void* from) {
#ifdef __CUDA_ARCH__
  constexpr Index grain = grain_bytes(Alignment);
  if constexpr (Bytes / grain >= shortest_run) {
    LAYOUTBENCH_DETAIL_UNROLL
    for (Index done = 0; done < Bytes; done += grain) {
      copy_local<grain, grain>(static_cast<char*>(to) + done,
                               static_cast<const char*>(from) + done);
    }
  } else if constexpr (Bytes > grain) {
    constexpr Index half = Bytes / grain / 2 * grain;
    copy_local<half, grain>(to, from);
    copy_local<Bytes - half, grain>(static_cast<char*>(to) + half,
                                    static_cast<const char*>(from) + half);
  } else {
    Word<grain> scalar;
    memcpy(&scalar, from, grain);
    memcpy(to, &scalar, grain);
  }
#else
  std::memcpy(to, from, Bytes);
#endif
}

/// As integers, since `memcmp` would keep both values out of registers.
template <Index Bytes, Index Alignment>
LAYOUTBENCH_DETAIL_INLINE bool differ(const unsigned char* a, const unsigned char* b) {
  constexpr Index step = grain_bytes(Alignment);
  bool found = false;
  LAYOUTBENCH_DETAIL_UNROLL
  for (Index offset = 0; offset < Bytes; offset += step) {
    Word<step> words[2];
    memcpy(&words[0], a + offset, step);
    memcpy(&words[1], b + offset, step);
    found |= words[0] != words[1];
  }
  return found;
}

/// Whether a column comes straight after one of the same size and alignment.
constexpr bool follows(const Column& column, const Column& earlier) {
  return column.bytes == earlier.bytes && column.alignment == earlier.alignment &&
         column.offset_bytes == earlier.offset_bytes + earlier.bytes;
}

template <class Record>
inline constexpr auto column_runs = find_runs<column_count<Record>>(0, [](Index c) {
  return follows(columns<Record>[c], columns<Record>[c - 1]);
});

/// A record that no constructor has touched. Fields that are not loaded read as zero.
template <class Record>
struct Local {
  alignas(Record) unsigned char bytes[sizeof(Record)] = {};

  LAYOUTBENCH_DETAIL_INLINE Record& operator*() { return *reinterpret_cast<Record*>(bytes); }

  /// Column by column, so that the compiler keeps each in a register.
  LAYOUTBENCH_DETAIL_INLINE void copy_from(const Local& other) {
    copy_runs(other, std::make_integer_sequence<Index, column_runs<Record>.count>{});
  }

 private:
  template <Index... I>
  LAYOUTBENCH_DETAIL_INLINE void copy_runs(const Local& other, ColumnList<I...> /*runs*/) {
    (copy_run<column_runs<Record>.each[I].first, column_runs<Record>.each[I].count>(other), ...);
  }

  template <Index C, Index Count>
  LAYOUTBENCH_DETAIL_INLINE void copy_run(const Local& other) {
    copy_local<Count * column_bytes<Record, C>, column_alignment<Record, C>>(
        bytes + column_offset<Record, C>, other.bytes + column_offset<Record, C>);
  }
};

/// One whose bytes start with no value, where setting them would be real stores to the stack.
template <class Record>
union UnsetLocal {
  Local<Record> value;

  LAYOUTBENCH_DETAIL_INLINE UnsetLocal() {}  // NOLINT(modernize-use-equals-default): deleted
  // NOLINTNEXTLINE(google-explicit-constructor)
  LAYOUTBENCH_DETAIL_INLINE operator Local<Record>&() { return value; }
};

}  // namespace layoutbench::detail
