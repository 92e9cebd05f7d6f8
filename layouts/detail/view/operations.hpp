#pragma once

// Swaps, comparisons and structured bindings of what a view hands out.

#include <layoutbench/layouts/detail/view/references.hpp>
#include <utility>

namespace layoutbench::detail {

/// The struct that a reference object stands for, or any other type itself.
template <class T>
struct Referred {
  using Type = T;
};

template <class T, Index First, class Spot, class Hint>
struct Referred<StructReference<T, First, Spot, Hint>> {
  using Type = std::remove_const_t<T>;
};

template <class T>
using ValueOf = typename Referred<std::remove_cvref_t<T>>::Type;

template <class T>
concept InView = !std::is_same_v<ValueOf<T>, std::remove_cvref_t<T>>;

template <class First, class Second>
LAYOUTBENCH_DETAIL_INLINE void swap_values(First& a, Second& b) {
  const ValueOf<First> held = a;
  a = b;
  b = held;
}

/// More special than `swap(T&, T&)`, which would copy the reference object and not the record.
template <class T, Index First, class Spot, class Hint>
LAYOUTBENCH_DETAIL_INLINE void swap(const StructReference<T, First, Spot, Hint>& a,
                                    const StructReference<T, First, Spot, Hint>& b) noexcept {
  swap_values(a, b);
}

template <class T, Index First, class Spot>
LAYOUTBENCH_DETAIL_INLINE void swap(StructReference<T, First, Spot, KeptInTuples>& a,
                                    StructReference<T, First, Spot, KeptInTuples>& b) noexcept {
  swap_values(a, b);
}

/// With a real struct, or with a record in another layout.
template <class First, class Second>
requires((InView<First> || InView<Second>)&&std::is_same_v<ValueOf<First>, ValueOf<Second>> &&
         !std::is_same_v<std::remove_cvref_t<First>, std::remove_cvref_t<Second>>)
    LAYOUTBENCH_DETAIL_INLINE void swap(First&& a, Second&& b) noexcept {
  swap_values(a, b);
}

template <class T, Index First, class Spot>
LAYOUTBENCH_DETAIL_INLINE void swap(const ArrayReference<T, First, Spot>& a,
                                    const ArrayReference<T, First, Spot>& b) noexcept {
  for (Index k = 0; k < std::extent_v<T>; ++k) {
    auto&& first = a[k];
    auto&& second = b[k];
    if constexpr (std::rank_v < T >> 1) {
      swap(first, second);
    } else {
      swap_values(first, second);
    }
  }
}

// A struct's own operator may be a member or a template, for which C++ tries no conversion. It may
// also be for the host alone, or for the device.
#define LAYOUTBENCH_DETAIL_COMPARE(op)                                                         \
  LAYOUTBENCH_DETAIL_NVCC_PRAGMA("nv_exec_check_disable")                                      \
  template <class First, class Second>                                                         \
  requires(InView<First> || InView<Second>) && requires(ValueOf<First> a, ValueOf<Second> b) { \
    a op b;                                                                                    \
  }                                                                                            \
  LAYOUTBENCH_DETAIL_INLINE bool operator op(const First& first, const Second& second) {       \
    ValueOf<First> a = first;                                                                  \
    ValueOf<Second> b = second;                                                                \
    return a op b;                                                                             \
  }

LAYOUTBENCH_DETAIL_COMPARE(==)
LAYOUTBENCH_DETAIL_COMPARE(!=)
LAYOUTBENCH_DETAIL_COMPARE(<)
LAYOUTBENCH_DETAIL_COMPARE(>)
LAYOUTBENCH_DETAIL_COMPARE(<=)
LAYOUTBENCH_DETAIL_COMPARE(>=)

/// A struct whose structured bindings are its members, in the order of their declaration.
template <class T>
concept BindsMembers = Described<std::remove_const_t<T>> && !requires {
  std::tuple_size<std::remove_const_t<T>>::value;
};

template <std::size_t Position, class T, Index First, class Spot>
struct Binding {
  static constexpr Index member = declared_member<std::remove_const_t<T>, Position>;
  using Type = typename MemberReferences<T, First, Spot>::template To<member>;
};

template <std::size_t Position, class T, Index First, class Spot>
using Bound = typename Binding<Position, T, First, Spot>::Type;

template <std::size_t Position, class T, Index First, class Spot, class Hint>
LAYOUTBENCH_DETAIL_INLINE Bound<Position, T, First, Spot> get(
    const StructReference<T, First, Spot, Hint>& record) {
  constexpr Index n = Binding<Position, T, First, Spot>::member;
  return MemberReferences<T, First, Spot>::template member<n>(record.layoutbench_spot);
}

template <std::size_t Position, class T, Index First, class Spot, class Hint>
LAYOUTBENCH_HD Bound<Position, T, First, Spot> get(StructReference<T, First, Spot, Hint>&& copy) {
  refuse_copy<T>();
  return get<Position>(copy);
}

}  // namespace layoutbench::detail

// NOLINTBEGIN(bugprone-std-namespace-modification): the types are ours
template <layoutbench::detail::BindsMembers T, layoutbench::Index First, class Spot, class Hint>
struct std::tuple_size<layoutbench::detail::StructReference<T, First, Spot, Hint>>
    : std::integral_constant<std::size_t,
                             layoutbench::detail::member_count<std::remove_const_t<T>>> {};

template <std::size_t Position, class T, layoutbench::Index First, class Spot, class Hint>
struct std::tuple_element<Position, layoutbench::detail::StructReference<T, First, Spot, Hint>> {
  using type = layoutbench::detail::Bound<Position, T, First, Spot>;
};
// NOLINTEND(bugprone-std-namespace-modification)

// A call such as `std::swap(v[i], v[j])` looks nowhere else. A Thrust that is included later takes
// the swap of libcu++; before CUDA 13 it has its own, whose copy is refused.
// NOLINTBEGIN(misc-unused-using-decls, bugprone-std-namespace-modification)
namespace std {
using layoutbench::detail::swap;
}

#ifdef __CUDACC__
namespace cuda::std {
using layoutbench::detail::swap;
}
#endif

#ifdef THRUST_NAMESPACE_BEGIN
THRUST_NAMESPACE_BEGIN
using layoutbench::detail::swap;
THRUST_NAMESPACE_END
#endif
// NOLINTEND(misc-unused-using-decls, bugprone-std-namespace-modification)
