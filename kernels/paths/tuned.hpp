#pragma once

#include <bit>
#include <layoutbench/kernels/loops/direct.hpp>
#include <layoutbench/kernels/loops/pairs.hpp>
#include <layoutbench/kernels/loops/vector.hpp>
#ifdef __CUDACC__
#include <layoutbench/kernels/loops/staged.hpp>
#include <layoutbench/kernels/loops/tiled_pairs.hpp>
#endif

namespace layoutbench::detail {

/// As many records of this size as fit the budget, as a power of two from 1 to `most`.
constexpr Index records_within(Index budget_bytes, Index record_bytes, Index most) {
  return std::clamp<Index>(std::bit_floor(budget_bytes / std::max<Index>(record_bytes, 1)), 1,
                           most);
}

/// The groups that hold the fields which a body touches.
struct TouchedGroups {
  /// Whether the elements of each are one word, which is used whole.
  bool like_columns = true;
  /// The widest word that divides one of their strides.
  Index word_bytes = 1;
  /// The strides, summed, of those that are more than one column.
  Index struct_bytes = 0;
};

template <class W, class Layout>
inline constexpr TouchedGroups touched_groups = [] {
  constexpr const SchemeInfo& scheme = scheme_of<Layout, RecordOf<W>>;
  constexpr auto& touched = grouped_columns<Layout, RecordOf<W>, Touched<W>>;
  TouchedGroups found;
  for (Index i = 0; i < touched.count; ++i) {
    const ColumnGroup& group = scheme.groups[touched.groups[i]];
    const Index used_bytes = scheme.record.bytes_of(
        {touched.columns + touched.starts[i], touched.columns + touched.starts[i + 1]});
    const bool whole = used_bytes == group.stride_bytes;
    const Index word_bytes = widest_word(group.stride_bytes);
    found.like_columns &= whole && word_bytes == group.stride_bytes;
    found.word_bytes = std::max(found.word_bytes, word_bytes);
    found.struct_bytes += whole && group.columns == 1 ? 0 : group.stride_bytes;
  }
  return found;
}();

/// The best general code for each kind of layout.
struct Tuned {
  static constexpr const char* name = "tuned";

  template <class W, class Layout, bool OnDevice>
  static constexpr auto choose() {
    using View = typename Layout::template View<RecordOf<W>>::Widened;
    if constexpr (Pairwise<W>) {
      return pairs<W, View, OnDevice>();
    } else if constexpr (width<W, View>() > 1) {
      return Tag<VectorLoop<W, View, width<W, View>()>>{};
#ifdef __CUDACC__
    } else if constexpr (OnDevice && stages<W, View>()) {
      constexpr Index stride = staging<W, typename View::Layout>.record_bytes;
      constexpr Index records =
          records_within(48, stride, std::min<Index>(16, View::side_by_side / warp_threads));
      constexpr Index warps = records_within(Index{24} * 1024, warp_threads * records * stride, 8);
      return Tag<StagedLoop<W, View, records, warps * warp_threads>>{};
#endif
    } else {
      // Threads that gather from each other's records share more of them in a larger block.
      constexpr unsigned threads = ReadsAround<W> && !OnGrid<W> && depth<W, View>() > 1 ? 512 : 256;
      return Tag<DirectLoop<W, View, depth<W, View>(), threads>>{};
    }
  }

 private:
  /// Records that give the widest group 16 bytes, as long as they take at most 32 registers.
  template <class W, class View>
  static constexpr Index width() {
    constexpr TouchedGroups groups = touched_groups<W, typename View::Layout>;
    if (!groups.like_columns || ReadsAround<W> || Returns<W> || OnColumns<W>) {
      return 1;
    }
    return records_within(128, field_bytes<W, Touched<W>>,
                          std::min(vector_bytes / groups.word_bytes, View::side_by_side));
  }

  /// Records for each thread. More of them hide latency until the loads in flight cover it; past
  /// that they only spread a warp over more lines, and a long body pays for them in registers.
  template <class W, class View>
  static constexpr Index depth() {
    constexpr Index touched_bytes = field_bytes<W, Touched<W>>;
    if constexpr (OnColumns<W>) {
      return 1;
    } else if constexpr (ReadsAround<W> && !OnGrid<W>) {
      return field_bytes<W, Stored<W>> == 0 ? records_within(64, touched_bytes, 2) : 1;
    } else {
      constexpr Index struct_bytes = touched_groups<W, typename View::Layout>.struct_bytes;
      return std::min(records_within(OnGrid<W> ? 32 : 16, struct_bytes, 4),
                      records_within(64, touched_bytes, 4));
    }
  }

#ifdef __CUDACC__
  /// The staged loop takes one record after the other, so it must stage most of what they touch.
  template <class W, class View>
  static constexpr bool stages() {
    if constexpr (OnColumns<W> || View::by_rows || View::side_by_side < warp_threads) {
      return false;
    } else {
      constexpr auto& plan = staging<W, typename View::Layout>;
      constexpr Index room_bytes = shared_limit_bytes - (Returns<W> ? result_tile_bytes : 0);
      return plan.record_bytes > 0 && 2 * plan.touched_bytes >= field_bytes<W, Touched<W>> &&
             warp_threads * plan.record_bytes <= room_bytes;
    }
  }
#endif

  template <class W, class View, bool OnDevice>
  static constexpr auto pairs() {
#ifdef __CUDACC__
    constexpr Index warp_bytes = warp_threads * pair_bytes<W>;
    if constexpr (OnDevice && warp_bytes > 0 && warp_bytes <= shared_limit_bytes) {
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
