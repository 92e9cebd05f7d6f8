#pragma once

// What C++ would let a line do with a view, though it would not mean what it means on a pointer.
// Each is an assertion and not a deleted function, so that its message can name the fix.

#include <layoutbench/layouts/detail/address/layout.hpp>

namespace layoutbench::detail {

template <class>
inline constexpr bool never = false;

/// `auto b = view[i];` calls no constructor, so no class can refuse it. In this layout `view[i]` is
/// a reference, whose copy does call one. Code that uses it is compiled and never run.
struct CopyCheck : LayoutBase<CopyCheck> {
  template <class Record>
  static constexpr auto scheme() {
    return Scheme<Record>().add_rest_singly();
  }
};

/// CMake's `layoutbench_check_views` compiles a target a second time with that macro.
template <class Layout>
inline constexpr bool checks_copies =
#ifdef LAYOUTBENCH_CHECK_VIEWS
    true;
#else
    std::is_same_v<Layout, CopyCheck>;
#endif

/// An argument of the type of `view[i]`, for the errors that the compiler words itself.
struct for_a_real_struct_call_layoutbench_hold;  // NOLINT(readability-identifier-naming)

// Thrust and CUB copy reference objects in two places, both harmless:
// - A zip iterator keeps a tuple of each iterator's `reference`. So that type has this argument in
//   place of the one above, and may be copied.
// - A sort or a scan hands on `*(it + n)` by value, to fill its last tile. So the check of copies
//   lets that expression through, and a variable that it has made may be read and copied again.
struct KeptInTuples;

#ifdef __CUDACC__
inline constexpr bool serves_cub = true;
#else
inline constexpr bool serves_cub = false;
#endif

template <class T>
LAYOUTBENCH_HD void refuse_copy() {
  static_assert(never<T>,
                "outside Aos, 'auto' or a template parameter cannot copy a record of a view. Name "
                "the struct, as in 'Particle b = v[i];', or refer to the record with 'auto&'. In "
                "an algorithm, make the initial value and the functor's parameters such structs");
}

template <class T>
[[noreturn]] LAYOUTBENCH_HD void refuse_reference() {
  static_assert(
      never<T>,
      "outside Aos there is no struct in memory for a 'T&' to refer to. Write 'auto&', or "
      "add 'auto [r] = layoutbench::hold(v[i]);' and use r. For a copy, write 'T(v[i])'");
  __builtin_unreachable();
}

template <class T>
[[noreturn]] LAYOUTBENCH_HD void refuse_pointer() {
  static_assert(never<T>,
                "outside Aos there is no struct or array in memory for a 'T*' to point to. Write "
                "'auto' for the pointer's type, or add 'auto [r] = layoutbench::hold(v[i]);' and "
                "point into r");
  __builtin_unreachable();
}

template <class T>
[[noreturn]] LAYOUTBENCH_HD void refuse_member_pointer() {
  static_assert(never<T>,
                "outside Aos a pointer to a member cannot reach into a record of a view. Write a "
                "lambda, such as '[](const auto& r) { return r.id; }'");
  __builtin_unreachable();
}

}  // namespace layoutbench::detail
