#pragma once

#include <cstddef>
#include <layoutbench/layouts/detail/record/unlisted.hpp>

namespace layoutbench {

/// Some members of a record: `Fields<&Body::x, &Body::y>`.
template <auto... Members>
struct Fields {};

}  // namespace layoutbench

/// Describes a struct by listing all its members: `LAYOUTBENCH_RECORD(Body, x, y, vx, vy, m);`.
/// It stands in the struct's namespace or the global one, after those of its members' types.
///
/// The function is a template only so that a bad member fails an assertion that names it, where
/// it would otherwise be a syntax error.
// clang-format off
#define LAYOUTBENCH_RECORD(Type, ...)                                                              \
  LAYOUTBENCH_DETAIL_ALLOW_OFFSETOF                                                                \
  template <class Self = Type>                                                                     \
  constexpr auto layoutbench_describe(::layoutbench::detail::Tag<Type>, ::LayoutbenchLookup) {     \
    static_assert(!std::is_polymorphic_v<Self>, "record " #Type " has virtual members, and a "     \
                  "table of host functions cannot be copied to the device; remove 'virtual'");     \
    LAYOUTBENCH_DETAIL_EACH(LAYOUTBENCH_DETAIL_ASSERT_USABLE, Type, __VA_ARGS__)                   \
    if constexpr (!std::is_polymorphic_v<Self>                                                     \
                  LAYOUTBENCH_DETAIL_EACH(LAYOUTBENCH_DETAIL_AND_USABLE, Type, __VA_ARGS__)) {     \
      constexpr auto listed = LAYOUTBENCH_DETAIL_DESCRIBE(Type, __VA_ARGS__);                      \
      LAYOUTBENCH_DETAIL_ASSERT_WHOLE(Type, __VA_ARGS__)                                           \
      return listed;                                                                               \
    } else {                                                                                       \
      return ::layoutbench::detail::describe(#Type);                                               \
    }                                                                                              \
  }                                                                                                \
  LAYOUTBENCH_DETAIL_RESTORE_OFFSETOF                                                              \
  static_assert(::layoutbench::detail::Described<Type>)

// A message cannot be computed, but compilers print a template's arguments beside it. So where one
// member is missing and a structured binding can reach it, its address becomes such an argument.
#define LAYOUTBENCH_DETAIL_ASSERT_WHOLE(Type, ...)                                                 \
  constexpr auto types_of = [](const auto& layoutbench_whole) {                                    \
    auto& [__VA_ARGS__, layoutbench_last] = layoutbench_whole;                                     \
    return ::layoutbench::detail::types_of(__VA_ARGS__, layoutbench_last);                         \
  };                                                                                               \
  constexpr auto address_of = []<class Owner, int Wanted>(::layoutbench::detail::Tag<Owner>,       \
                                                          std::integral_constant<int, Wanted>) {   \
    auto& [__VA_ARGS__, layoutbench_last] = ::layoutbench::detail::specimen<Owner>.member;         \
    constexpr int layoutbench_wanted = __COUNTER__ + 1 + Wanted;                                   \
    LAYOUTBENCH_DETAIL_EACH(LAYOUTBENCH_DETAIL_RETURN_IF_WANTED, Type, __VA_ARGS__)                \
    return ::layoutbench::detail::address_of(layoutbench_last);                                    \
  };                                                                                               \
  constexpr auto unlisted = ::layoutbench::detail::find_unlisted<Self>(types_of, address_of,       \
      [] { return LAYOUTBENCH_DETAIL_DESCRIBE(Type, __VA_ARGS__); });                              \
  if constexpr (unlisted.found) {                                                                  \
    []<auto missing>(::layoutbench::detail::Unlisted<missing>) {                                   \
      static_assert(sizeof(missing) == 0, "record " #Type ": a member is missing from "            \
                    "LAYOUTBENCH_RECORD; list the one that the compiler shows as 'missing'");      \
    }(unlisted);                                                                                   \
  } else {                                                                                         \
    static_assert(listed.starts_at_zero(), "record " #Type ": its first member is missing from "   \
                  "LAYOUTBENCH_RECORD; list every member");                                        \
    LAYOUTBENCH_DETAIL_EACH(LAYOUTBENCH_DETAIL_ASSERT_PLACED, Type, __VA_ARGS__)                   \
    static_assert(!::layoutbench::detail::hides_member<Self, listed.elements()>(listed),           \
                  "record " #Type ": a small member between or after (" #__VA_ARGS__ ") is "       \
                  "missing from LAYOUTBENCH_RECORD; list every member");                           \
  }

// nvcc prints a wrong name if more than one of the bindings is used.
#define LAYOUTBENCH_DETAIL_RETURN_IF_WANTED(Type, field)                                           \
  if constexpr (__COUNTER__ == layoutbench_wanted) {                                               \
    return ::layoutbench::detail::address_of(field);                                               \
  } else

#define LAYOUTBENCH_DETAIL_DESCRIBE(Type, ...)                                                     \
  ::layoutbench::detail::describe(                                                                 \
      #Type LAYOUTBENCH_DETAIL_EACH(LAYOUTBENCH_DETAIL_MEMBER, Type, __VA_ARGS__))

#define LAYOUTBENCH_DETAIL_USABLE(field)                                                           \
  (requires { typename ::layoutbench::detail::MemberPointer<decltype(&Self::field)>::Type; })

#define LAYOUTBENCH_DETAIL_AND_USABLE(Type, field) && LAYOUTBENCH_DETAIL_USABLE(field)

#define LAYOUTBENCH_DETAIL_ASSERT_USABLE(Type, field)                                              \
  static_assert(LAYOUTBENCH_DETAIL_USABLE(field), "record " #Type ": '" #field "' is a "           \
                "bit-field, or not a public data member; use a whole integer, or check the name");

#define LAYOUTBENCH_DETAIL_MEMBER(Type, field)                                                     \
  , ::layoutbench::detail::member<Self, &Self::field>(#field, offsetof(Self, field),               \
                                                      __alignof__(Self::field))

#define LAYOUTBENCH_DETAIL_ASSERT_PLACED(Type, field)                                              \
  static_assert(::layoutbench::detail::plain_data<decltype(Self::field)>, "record " #Type ": '"    \
                #field "' has a destructor or virtual members, so its bytes cannot be copied");    \
  static_assert(!listed.overlaps(offsetof(Self, field)), "record " #Type ": '" #field "' is "      \
                "listed twice or shares its bytes; list a union once, by its largest member");     \
  static_assert(!listed.gap_after(offsetof(Self, field), sizeof(Self), alignof(Self)),             \
                "record " #Type ": the member after '" #field "' is missing from "                 \
                "LAYOUTBENCH_RECORD; list every member");

// offsetof is well defined in GCC, Clang and nvcc for any class without virtual bases.
#ifdef __NVCC__
#define LAYOUTBENCH_DETAIL_NVCC_PRAGMA(text) _Pragma(text)
#else
#define LAYOUTBENCH_DETAIL_NVCC_PRAGMA(text)
#endif
#define LAYOUTBENCH_DETAIL_ALLOW_OFFSETOF                                                          \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Winvalid-offsetof\"")          \
  LAYOUTBENCH_DETAIL_NVCC_PRAGMA("nv_diagnostic push")                                             \
  LAYOUTBENCH_DETAIL_NVCC_PRAGMA("nv_diag_suppress 1427")
#define LAYOUTBENCH_DETAIL_RESTORE_OFFSETOF                                                        \
  LAYOUTBENCH_DETAIL_NVCC_PRAGMA("nv_diagnostic pop") _Pragma("GCC diagnostic pop")

// Applies a macro to each field. The rescans bound a list to 256 fields.
#define LAYOUTBENCH_DETAIL_EACH(macro, Type, ...)                                                  \
  LAYOUTBENCH_DETAIL_SCAN256(LAYOUTBENCH_DETAIL_STEP(macro, Type, __VA_ARGS__))
#define LAYOUTBENCH_DETAIL_STEP(macro, Type, field, ...)                                           \
  macro(Type, field)                                                                               \
  __VA_OPT__(LAYOUTBENCH_DETAIL_AGAIN LAYOUTBENCH_DETAIL_PARENS(macro, Type, __VA_ARGS__))
#define LAYOUTBENCH_DETAIL_AGAIN() LAYOUTBENCH_DETAIL_STEP
#define LAYOUTBENCH_DETAIL_PARENS ()
#define LAYOUTBENCH_DETAIL_SCAN1(...) __VA_ARGS__
#define LAYOUTBENCH_DETAIL_SCAN4(...) LAYOUTBENCH_DETAIL_SCAN1(LAYOUTBENCH_DETAIL_SCAN1(           \
  LAYOUTBENCH_DETAIL_SCAN1(LAYOUTBENCH_DETAIL_SCAN1(__VA_ARGS__))))
#define LAYOUTBENCH_DETAIL_SCAN16(...) LAYOUTBENCH_DETAIL_SCAN4(LAYOUTBENCH_DETAIL_SCAN4(          \
  LAYOUTBENCH_DETAIL_SCAN4(LAYOUTBENCH_DETAIL_SCAN4(__VA_ARGS__))))
#define LAYOUTBENCH_DETAIL_SCAN64(...) LAYOUTBENCH_DETAIL_SCAN16(LAYOUTBENCH_DETAIL_SCAN16(        \
  LAYOUTBENCH_DETAIL_SCAN16(LAYOUTBENCH_DETAIL_SCAN16(__VA_ARGS__))))
#define LAYOUTBENCH_DETAIL_SCAN256(...) LAYOUTBENCH_DETAIL_SCAN64(LAYOUTBENCH_DETAIL_SCAN64(       \
  LAYOUTBENCH_DETAIL_SCAN64(__VA_ARGS__)))
// clang-format on
