#pragma once

// What LAYOUTBENCH_RECORD expands to: a function that describes the record, and checks the list.

#include <cstddef>
#include <layoutbench/layouts/detail/record/preprocessor.hpp>
#include <layoutbench/layouts/detail/record/unlisted.hpp>

// clang-format off

// `Type` comes in parentheses. The function is a template only so that a bad member fails an
// assertion that names it, where it would otherwise be a syntax error.
#define LAYOUTBENCH_DETAIL_DEFINE(Type, Name, ...)                                                 \
  static_assert(::layoutbench::detail::closes_its_brackets(Name), "record " Name ", ...: put a "   \
                "type with commas in parentheses, as in LAYOUTBENCH_RECORD((Pair<A, B>), a, b)");  \
  LAYOUTBENCH_DETAIL_ALLOW_OFFSETOF                                                                \
  template <class LayoutbenchSelf>                                                                 \
  constexpr auto LAYOUTBENCH_DETAIL_SIGNATURE Type {                                               \
    LAYOUTBENCH_DETAIL_IF(LAYOUTBENCH_DETAIL_PAST_256(__VA_ARGS__), LAYOUTBENCH_DETAIL_REFUSE,     \
                          LAYOUTBENCH_DETAIL_CHECK_AND_DESCRIBE)(Name, __VA_ARGS__)                \
  }                                                                                                \
  LAYOUTBENCH_DETAIL_NAME_MEMBERS(Type, __VA_ARGS__)                                               \
  LAYOUTBENCH_DETAIL_RESTORE_OFFSETOF                                                              \
  static_assert(::layoutbench::detail::Described<LAYOUTBENCH_DETAIL_BARE Type>)

// For views: a struct with the record's member names, and whatever types the caller gives them.
#define LAYOUTBENCH_DETAIL_NAME_MEMBERS(Type, ...)                                                 \
  template <class LayoutbenchTypes>                                                                \
  LAYOUTBENCH_HD auto layoutbench_names(::layoutbench::detail::Tag<LAYOUTBENCH_DETAIL_BARE Type>,  \
                                        ::LayoutbenchLookup<LayoutbenchTypes>) {                   \
    constexpr int layoutbench_first = __COUNTER__ + 1;                                             \
    struct LayoutbenchMembers {                                                                    \
      LAYOUTBENCH_DETAIL_EACH(LAYOUTBENCH_DETAIL_NAME_MEMBER, , __VA_ARGS__)                       \
    };                                                                                             \
    return ::layoutbench::detail::Tag<LayoutbenchMembers>{};                                       \
  }

#define LAYOUTBENCH_DETAIL_NAME_MEMBER(Name, field)                                                \
  typename LayoutbenchTypes::template Nth<__COUNTER__ - layoutbench_first> field;

#define LAYOUTBENCH_DETAIL_SIGNATURE(...)                                                          \
  layoutbench_describe(::layoutbench::detail::Tag<__VA_ARGS__>,                                    \
                       ::LayoutbenchLookup<LayoutbenchSelf>)

#define LAYOUTBENCH_DETAIL_REFUSE(Name, ...)                                                       \
  static_assert(sizeof(LayoutbenchSelf) == 0,                                                      \
                "record " Name " has more than the limit of 256 members; "                         \
                "gather some in an array, or in a struct with its own LAYOUTBENCH_RECORD");        \
  return ::layoutbench::detail::describe(Name);

#define LAYOUTBENCH_DETAIL_CHECK_AND_DESCRIBE(Name, ...)                                           \
  if constexpr (std::is_polymorphic_v<LayoutbenchSelf>) {                                          \
    static_assert(!std::is_polymorphic_v<LayoutbenchSelf>,                                         \
                  "record " Name " has virtual members, and a "                                    \
                  "table of host functions cannot be copied to the device; remove 'virtual'");     \
    return ::layoutbench::detail::describe(Name);                                                  \
  } else LAYOUTBENCH_DETAIL_EACH(LAYOUTBENCH_DETAIL_UNLESS_UNUSABLE, Name, __VA_ARGS__) {          \
    constexpr auto listed = LAYOUTBENCH_DETAIL_DESCRIBE(Name, __VA_ARGS__);                        \
    LAYOUTBENCH_DETAIL_ASSERT_WHOLE(Name, __VA_ARGS__)                                             \
    return listed;                                                                                 \
  }

// A message cannot be computed, but compilers print a template's arguments beside it. So where one
// member is missing and a structured binding can reach it, its address becomes such an argument.
#define LAYOUTBENCH_DETAIL_ASSERT_WHOLE(Name, ...)                                                 \
  constexpr auto types_of = [](const auto& layoutbench_whole) {                                    \
    auto& [__VA_ARGS__, layoutbench_last] = layoutbench_whole;                                     \
    return ::layoutbench::detail::types_of(__VA_ARGS__, layoutbench_last);                         \
  };                                                                                               \
  constexpr auto address_of = []<class LayoutbenchOwner, int LayoutbenchWanted>(                   \
      ::layoutbench::detail::Tag<LayoutbenchOwner>,                                                \
      std::integral_constant<int, LayoutbenchWanted>) {                                            \
    auto& [__VA_ARGS__, layoutbench_last] =                                                        \
        ::layoutbench::detail::specimen<LayoutbenchOwner>.member;                                  \
    constexpr int layoutbench_wanted = __COUNTER__ + 1 + LayoutbenchWanted;                        \
    LAYOUTBENCH_DETAIL_EACH(LAYOUTBENCH_DETAIL_RETURN_IF_WANTED, Name, __VA_ARGS__)                \
    return ::layoutbench::detail::address_of(layoutbench_last);                                    \
  };                                                                                               \
  constexpr auto unlisted = ::layoutbench::detail::find_unlisted<LayoutbenchSelf>(                 \
      types_of, address_of, [] { return LAYOUTBENCH_DETAIL_DESCRIBE(Name, __VA_ARGS__); });        \
  if constexpr (unlisted.found) {                                                                  \
    []<auto missing>(::layoutbench::detail::Unlisted<missing>) {                                   \
      static_assert(sizeof(missing) == 0, "record " Name ": a member is missing from "             \
                    "LAYOUTBENCH_RECORD; list the one that the compiler shows as 'missing'");      \
    }(unlisted);                                                                                   \
  } else {                                                                                         \
    static_assert(listed.starts_at_zero(), "record " Name ": its first member is missing from "    \
                  "LAYOUTBENCH_RECORD; list every member");                                        \
    LAYOUTBENCH_DETAIL_EACH(LAYOUTBENCH_DETAIL_ASSERT_PLACED, Name, __VA_ARGS__)                   \
    static_assert(                                                                                 \
        !::layoutbench::detail::hides_member<LayoutbenchSelf, listed.elements()>(listed),          \
        "record " Name ": a small member between or after (" #__VA_ARGS__ ") is "                  \
        "missing from LAYOUTBENCH_RECORD; list every member");                                     \
  }

// nvcc prints a wrong name if more than one of the bindings is used.
#define LAYOUTBENCH_DETAIL_RETURN_IF_WANTED(Name, field)                                           \
  if constexpr (__COUNTER__ == layoutbench_wanted) {                                               \
    return ::layoutbench::detail::address_of(field);                                               \
  } else

#define LAYOUTBENCH_DETAIL_DESCRIBE(Name, ...)                                                     \
  ::layoutbench::detail::describe(                                                                 \
      Name LAYOUTBENCH_DETAIL_EACH(LAYOUTBENCH_DETAIL_MEMBER, Name, __VA_ARGS__))

#define LAYOUTBENCH_DETAIL_USABLE(field)                                                           \
  (requires {                                                                                      \
    typename ::layoutbench::detail::MemberPointer<decltype(&LayoutbenchSelf::field)>::Type;        \
  })

#define LAYOUTBENCH_DETAIL_UNLESS_UNUSABLE(Name, field)                                            \
  if constexpr (!LAYOUTBENCH_DETAIL_USABLE(field)) {                                               \
    static_assert(LAYOUTBENCH_DETAIL_USABLE(field), "record " Name ": '" #field "' is a "          \
                  "bit-field, private, or no data member; use a whole integer, put "               \
                  "LAYOUTBENCH_FRIEND(" Name "); inside the class, or check the name");            \
    return ::layoutbench::detail::describe(Name);                                                  \
  } else

#define LAYOUTBENCH_DETAIL_OFFSET(field) offsetof(LayoutbenchSelf, field)

#define LAYOUTBENCH_DETAIL_MEMBER(Name, field)                                                     \
  , ::layoutbench::detail::member<LayoutbenchSelf, &LayoutbenchSelf::field>(                       \
        #field, LAYOUTBENCH_DETAIL_OFFSET(field), __alignof__(LayoutbenchSelf::field))

#define LAYOUTBENCH_DETAIL_ASSERT_PLACED(Name, field)                                              \
  static_assert(::layoutbench::detail::plain_data<decltype(LayoutbenchSelf::field)>,               \
                "record " Name ": '" #field "' has a destructor or virtual members, so its "       \
                "bytes cannot be copied");                                                         \
  static_assert(!listed.overlaps(LAYOUTBENCH_DETAIL_OFFSET(field)),                                \
                "record " Name ": '" #field "' is listed twice or shares its bytes; list a "       \
                "union once, by its largest member");                                              \
  static_assert(!listed.gap_after(LAYOUTBENCH_DETAIL_OFFSET(field), sizeof(LayoutbenchSelf),       \
                                  alignof(LayoutbenchSelf)),                                       \
                "record " Name ": the member after '" #field "' is missing from "                  \
                "LAYOUTBENCH_RECORD; list every member");                                          \
  static_assert(!::layoutbench::detail::in_larger_union<LayoutbenchSelf, listed.slack_after(       \
                    LAYOUTBENCH_DETAIL_OFFSET(field), sizeof(LayoutbenchSelf))>(),                 \
                "record " Name ": '" #field "' is not the largest member of its union, whose "     \
                "other bytes would be lost; list the union by its largest member");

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
// clang-format on
