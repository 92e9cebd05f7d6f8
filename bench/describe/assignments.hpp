#pragma once

// The combinations of layouts for which a program's step is compiled. All of them would be 8^k
// for k record types, and nvcc takes a tenth of a second for each kernel.

#include <array>
#include <layoutbench/layouts/detail/basics.hpp>

namespace layoutbench::detail {

inline constexpr Index most_record_types = 6;

/// An `Assignment` that can be a constant.
using CompiledLayouts = std::array<std::uint8_t, most_record_types>;

struct Compiled {
  CompiledLayouts layouts;
  /// Whether it is compiled for every route, or only for `argument`.
  bool all_routes;
};

/// Calls `add(Compiled)` for each combination. Type `t` has `counts[t]` layouts, among which `aos`
/// is the first and `soa` has the position `soa`.
///
/// One or two types get every combination. More get those of `aos` and `soa`, and in these any
/// layout for one type; from five types on, only where all the others agree.
template <std::size_t Types, class Add>
constexpr void each_compiled(const std::array<Index, Types>& counts, Index soa, Add add) {
  const auto is_main = [soa](Index layout) { return layout == 0 || layout == soa; };
  if constexpr (Types <= 2) {
    for (Index first = 0; first < counts[0]; ++first) {
      for (Index second = 0; second < (Types == 2 ? counts[Types - 1] : 1); ++second) {
        add(Compiled{{static_cast<std::uint8_t>(first), static_cast<std::uint8_t>(second)},
                     Types == 1 || (is_main(first) && is_main(second))});
      }
    }
  } else {
    constexpr Index all = (Index{1} << Types) - 1;
    for (Index in_soa = 0; in_soa <= all; ++in_soa) {
      CompiledLayouts base{};
      for (Index t = 0; t < Types; ++t) {
        base[t] = static_cast<std::uint8_t>((in_soa >> t & 1U) * soa);
      }
      add(Compiled{base, Types == 3 || in_soa == 0 || in_soa == all});
      for (Index t = 0; t < Types; ++t) {
        const bool others_agree = in_soa == 0 || (in_soa | Index{1} << t) == all;
        for (Index layout = 0; layout < counts[t]; ++layout) {
          if (base[t] == 0 && !is_main(layout) && (Types <= 4 || others_agree)) {
            CompiledLayouts varied = base;
            varied[t] = static_cast<std::uint8_t>(layout);
            add(Compiled{varied, false});
          }
        }
      }
    }
  }
}

template <Index Soa, Index... Counts>
struct CompiledFor {
  static constexpr Index size = [] {
    Index count = 0;
    each_compiled(std::array<Index, sizeof...(Counts)>{Counts...}, Soa,
                  [&count](const Compiled&) { ++count; });
    return count;
  }();

  static constexpr std::array<Compiled, size> list = [] {
    std::array<Compiled, size> all{};
    Index count = 0;
    each_compiled(std::array<Index, sizeof...(Counts)>{Counts...}, Soa,
                  [&](const Compiled& each) { all[count++] = each; });
    return all;
  }();
};

}  // namespace layoutbench::detail
