#pragma once

// What LAYOUTBENCH_RECORD says about a struct.

#include <array>  // With std::min, max, equal and fill, for which <algorithm> is slow to compile.
#include <layoutbench/layouts/detail/basics.hpp>
#include <layoutbench/layouts/detail/record/aggregate.hpp>
#include <string_view>

/// Brings the global namespace into argument-dependent lookup, so that a record can be described
/// there as well as in its own namespace.
template <class Record>
struct LayoutbenchLookup {};

namespace layoutbench::detail {

template <class Pointer>
struct MemberPointer;

template <class T, class Class>
struct MemberPointer<T Class::*> {
  using Type = std::remove_cv_t<T>;
  using Owner = Class;
};

template <auto Pointer>
using MemberType = typename MemberPointer<decltype(Pointer)>::Type;

struct MemberInfo {
  const char* name;
  Index offset_bytes;
  Index bytes;
  Index alignment;
  /// Of the class that declares the member, which may be a base.
  Index owner_alignment;
  bool inherited;
  Index elements;
};

template <auto Pointer>
struct Member {
  MemberInfo info;
};

template <class Record, auto Pointer>
constexpr Member<Pointer> member(const char* name, Index offset_bytes, Index alignment) {
  using Type = MemberType<Pointer>;
  using Owner = typename MemberPointer<decltype(Pointer)>::Owner;
  constexpr Index bytes = sizeof(Type);
  constexpr Index element_bytes = sizeof(std::remove_all_extents_t<Type>);
  return {{name, offset_bytes, bytes, alignment, alignof(Owner), !std::is_same_v<Owner, Record>,
           bytes / element_bytes}};
}

/// A listed member that unlisted bytes follow.
struct Slack {
  /// The initialisers that come before its own.
  Index position = 0;
  Index bytes = 0;
  Index alignment = 0;
  /// From its start to the next listed member; 0 if no bytes are between them.
  Index room_bytes = 0;
};

template <auto... Pointers>
struct Description {
  const char* name;
  std::array<MemberInfo, sizeof...(Pointers)> members;

  [[nodiscard]] constexpr Index elements() const {
    Index sum = 0;
    for (const MemberInfo& each : members) {
      sum += each.elements;
    }
    return sum;
  }

  /// How many listed members hold the byte at this offset.
  [[nodiscard]] constexpr Index members_at(Index offset_bytes) const {
    Index sum = 0;
    for (const MemberInfo& each : members) {
      sum += each.offset_bytes <= offset_bytes && offset_bytes < each.offset_bytes + each.bytes;
    }
    return sum;
  }

  [[nodiscard]] constexpr bool starts_at_zero() const { return members_at(0) > 0; }

  /// Whether another listed member shares the bytes of the one at this offset.
  [[nodiscard]] constexpr bool overlaps(Index offset_bytes) const {
    return members_at(offset_bytes) > 1;
  }

  /// Whether more bytes follow the member at this offset than alignment explains.
  [[nodiscard]] constexpr bool gap_after(Index offset_bytes, Index record_bytes,
                                         Index record_alignment) const {
    Index end = 0;
    Index next = record_bytes;
    Index alignment = record_alignment;
    Index base_alignment = 1;
    for (const MemberInfo& each : members) {
      if (each.offset_bytes == offset_bytes) {
        end = std::max(end, offset_bytes + each.bytes);
        base_alignment = each.inherited ? each.owner_alignment : 1;
      } else if (each.offset_bytes > offset_bytes && each.offset_bytes < next) {
        next = each.offset_bytes;
        alignment = each.inherited ? each.owner_alignment : each.alignment;
      }
    }
    return next > round_up(end, std::max(alignment, base_alignment));
  }

  [[nodiscard]] constexpr Slack slack_after(Index offset_bytes, Index record_bytes) const {
    Slack slack{.room_bytes = record_bytes - offset_bytes};
    for (const MemberInfo& each : members) {
      if (each.offset_bytes < offset_bytes) {
        slack.position += each.elements;
      } else if (each.offset_bytes == offset_bytes) {
        slack.bytes = each.bytes;
        slack.alignment = each.alignment;
      } else {
        slack.room_bytes = std::min(slack.room_bytes, each.offset_bytes - offset_bytes);
      }
    }
    return slack.room_bytes > slack.bytes ? slack : Slack{};
  }
};

template <auto... Pointers>
constexpr Description<Pointers...> describe(const char* name, Member<Pointers>... members) {
  return {name, {members.info...}};
}

constexpr bool closes_its_brackets(std::string_view type) {
  return type.find('<') == std::string_view::npos || type.find('>') != std::string_view::npos;
}

/// Whether a byte copy gives a whole value. `std::is_trivially_copyable` would refuse `__half2`
/// and every struct whose copy constructor only copies.
template <class T>
inline constexpr bool plain_data =
    std::is_trivially_destructible_v<T> && !std::is_polymorphic_v<std::remove_all_extents_t<T>>;

template <class T>
concept Described = requires {
  layoutbench_describe(Tag<T>{}, LayoutbenchLookup<T>{});
};

template <Described Record>
inline constexpr auto description = layoutbench_describe(Tag<Record>{},
                                                         LayoutbenchLookup<Record>{});

}  // namespace layoutbench::detail
