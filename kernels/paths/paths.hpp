#pragma once

// Which loop each path takes for a workload in a layout.

#include <bit>
#include <layoutbench/kernels/loops/direct.hpp>
#include <layoutbench/kernels/loops/pairs.hpp>
#include <layoutbench/kernels/loops/vector.hpp>
#include <layoutbench/layouts/detail/address/interleaved_view.hpp>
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
  return std::clamp<Index>(std::bit_floor(budget_bytes / std::max<Index>(record_bytes, 1)), 1,
                           most);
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
  /// Records that give the widest column 16 bytes, as long as they take at most 32 registers.
  template <class W>
  static constexpr Index width() {
    Index widest = 1;
    for (const Index c : selected_columns<RecordOf<W>, Touched<W>>) {
      widest = std::max(widest, widest_word(columns<RecordOf<W>>[c].bytes));
    }
    return records_within(128, field_bytes<W, Touched<W>>, vector_bytes / widest);
  }

  /// Records for each thread. More of them hide latency until the loads in flight cover it; past
  /// that they only spread a warp over more lines, and a long body pays for them in registers.
  template <class W, class View>
  static constexpr Index depth() {
    if constexpr (OnColumns<W>) {
      return 1;
    } else if constexpr (ReadsAround<W> && !OnGrid<W>) {
      return field_bytes<W, Stored<W>> == 0 ? records_within(64, field_bytes<W, Touched<W>>, 2) : 1;
    } else if constexpr (Interleaved<View>) {
      return records_within(OnGrid<W> ? 32 : 16, View::template stride_bytes<0>, 4);
    } else {
      return records_within(64, field_bytes<W, Touched<W>>, 4);
    }
  }

  template <class W, class View>
  static constexpr auto direct() {
    // Threads that gather from each other's records share more of them in a larger block.
    constexpr unsigned threads = ReadsAround<W> && !OnGrid<W> && depth<W, View>() > 1 ? 512 : 256;
    return Tag<DirectLoop<W, View, depth<W, View>(), threads>>{};
  }

#ifdef __CUDACC__
  template <class W, class Layout, class View>
  static constexpr bool stages() {
    constexpr Index stride = View::template stride_bytes<0>;
    // Direct accesses to a record of one or two whole words are as wide as staged ones, and L1
    // serves those to any record within a sector as fast as shared memory would.
    constexpr bool small =
        stride <= sector_bytes && (std::has_single_bit(stride) || ReadsAround<W>);
    if constexpr (small || OnColumns<W> ||
                  warp_threads * staged_stride(stride) > shared_limit_bytes) {
      return false;
    } else {
      // A body that reads other records may never read its own, so only its stores count.
      using Own = std::conditional_t<ReadsAround<W>, Stored<W>, Touched<W>>;
      return fills_sectors<Layout, RecordOf<W>, Own>() &&
             fills_sectors<Layout, RecordOf<W>, Touched<W>>();
    }
  }
#endif

  template <class W, class Layout, class View, bool OnDevice>
  static constexpr auto interleaved() {
#ifdef __CUDACC__
    if constexpr (OnDevice && stages<W, Layout, View>()) {
      constexpr Index stride = staged_stride(View::template stride_bytes<0>);
      constexpr Index records = records_within(48, stride, 16);
      constexpr Index warps = records_within(Index{24} * 1024, warp_threads * records * stride, 8);
      constexpr bool write_back = fills_sectors<Layout, RecordOf<W>, Stored<W>>();
      return Tag<StagedLoop<W, View, records, write_back, warps * warp_threads>>{};
    } else
#endif
    {
      return direct<W, View>();
    }
  }

  template <class W, class View, bool OnDevice>
  static constexpr auto pairs() {
#ifdef __CUDACC__
    constexpr Index warp_bytes = warp_threads * pair_bytes<W>;
    if constexpr (OnDevice && warp_bytes <= shared_limit_bytes) {
      constexpr Index selves = records_within(64, field_bytes<W, Touched<W>>, 2);
      constexpr Index warps = records_within(shared_limit_bytes, warp_bytes, 8);
      return Tag<TiledPairsLoop<W, View, selves, warps * warp_threads>>{};
    } else
#endif
    {
      return Tag<PairsLoop<W, View>>{};
    }
  }
};

}  // namespace layoutbench::detail
