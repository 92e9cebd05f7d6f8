#pragma once

// Which loop each path takes for a workload in a layout.

#include <bit>
#include <layoutbench/kernels/loops/direct.hpp>
#include <layoutbench/kernels/loops/pairs.hpp>
#include <layoutbench/kernels/loops/vector.hpp>
#include <layoutbench/layouts/detail/interleaved_view.hpp>
#ifdef __CUDACC__
#include <layoutbench/kernels/loops/staged.hpp>
#include <layoutbench/kernels/loops/tiled_pairs.hpp>
#endif

namespace layoutbench::detail {

/// A record per thread, as people first write it.
struct Scalar {
  static constexpr const char* name = "scalar";

  template <class W, class Layout, bool OnDevice>
  static constexpr auto choose() {
    using View = typename Layout::template View<RecordOf<W>>;
    if constexpr (Pairwise<W>) {
      return Tag<PairsLoop<W, View>>{};
    } else {
      return Tag<DirectLoop<W, View>>{};
    }
  }
};

/// As many records of this size as fit the budget, as a power of two from 1 to `most`.
constexpr Index records_within(Index budget_bytes, Index record_bytes, Index most) {
  return std::clamp<Index>(std::bit_floor(budget_bytes / std::max<Index>(record_bytes, 1)), 1, most);
}

/// Whether the fields of `List` lie in the first plane and reach nine in ten of its sectors.
template <class Layout, class Record, class List>
constexpr bool fills_sectors() {
  constexpr auto& packing = packing_of<Layout, Record>;
  constexpr Index stride = packing.stride_bytes[0];
  // After this many records the pattern of sectors repeats.
  constexpr Index period = sector_bytes / std::min(sector_bytes, stride & (~stride + 1));
  std::array<bool, period * stride / sector_bytes> reached{};
  for (const Index c : selected_columns<Record, List>) {
    if (packing.slots[c].plane != 0) {
      return false;
    }
    for (Index r = 0; r < period; ++r) {
      const Index start = r * stride + packing.slots[c].offset_bytes;
      const Index end = divide_up(start + columns<Record>[c].bytes, sector_bytes);
      std::fill(reached.begin() + start / sector_bytes, reached.begin() + end, true);
    }
  }
  return 10 * static_cast<Index>(std::count(reached.begin(), reached.end(), true)) >=
         9 * reached.size();
}

/// The best general code for each kind of layout.
struct Tuned {
  static constexpr const char* name = "tuned";

  template <class W, class Layout, bool OnDevice>
  static constexpr auto choose() {
    using View = typename Layout::template View<RecordOf<W>>;
    if constexpr (Pairwise<W>) {
      return pairs<W, View, OnDevice>();
    } else if constexpr (Interleaved<View>) {
      return interleaved<W, Layout, typename View::Widened, OnDevice>();
    } else if constexpr (width<W>() > 1 && !ReadsAround<W> && !Returns<W> && !OnColumns<W>) {
      return Tag<VectorLoop<W, View, width<W>()>>{};
    } else {
      return direct<W, View>();
    }
  }

 private:
  static constexpr Index shared_limit_bytes = Index{48} * 1024;

  /// Records that give the widest column 16 bytes, as long as they take at most 32 registers.
  template <class W>
  static constexpr Index width() {
    Index widest = 1;
    for (const Index c : selected_columns<RecordOf<W>, Touched<W>>) {
      widest = std::max(widest, widest_word(columns<RecordOf<W>>[c].bytes));
    }
    return records_within(128, field_bytes<W, Touched<W>>, vector_bytes / widest);
  }

  template <class W, class View>
  static constexpr auto direct() {
    constexpr Index depth = OnColumns<W> ? 1 : records_within(64, field_bytes<W, Touched<W>>, 4);
    return Tag<DirectLoop<W, View, depth>>{};
  }

  template <class W, class Layout, class View, bool OnDevice>
  static constexpr auto interleaved() {
#ifdef __CUDACC__
    using Record = RecordOf<W>;
    constexpr Index stride = staged_stride(View::template stride_bytes<0>);
    if constexpr (OnDevice && !OnColumns<W> && warp_threads * stride <= shared_limit_bytes) {
      // A body that reads other records may never read its own, so only its stores count.
      using Own = std::conditional_t<ReadsAround<W>, Stored<W>, Touched<W>>;
      if constexpr (fills_sectors<Layout, Record, Own>() &&
                    fills_sectors<Layout, Record, Touched<W>>()) {
        constexpr Index depth = records_within(96, stride, 16);
        constexpr Index warps = records_within(24 * 1024, warp_threads * depth * stride, 8);
        constexpr bool write_back = fills_sectors<Layout, Record, Stored<W>>();
        return Tag<StagedLoop<W, View, depth, write_back, warps * warp_threads>>{};
      } else {
        return direct<W, View>();
      }
    } else
#endif
    {
      return direct<W, View>();
    }
  }

  template <class W, class View, bool OnDevice>
  static constexpr auto pairs() {
#ifdef __CUDACC__
    constexpr unsigned threads = 128;
    if constexpr (OnDevice && threads * pair_bytes<W> <= shared_limit_bytes) {
      constexpr Index depth = records_within(64, field_bytes<W, Touched<W>>, 2);
      return Tag<TiledPairsLoop<W, View, depth, threads>>{};
    } else
#endif
    {
      return Tag<PairsLoop<W, View>>{};
    }
  }
};

}  // namespace layoutbench::detail
