#pragma once

// Finds members of an aggregate that LAYOUTBENCH_RECORD does not list.

#include <layoutbench/layouts/detail/record/description.hpp>

namespace layoutbench::detail {

/// A class with a constructor lets one that derives from it use its last padding.
template <class Record, Index Bytes>
struct Followed : Record {
  char more[Bytes];
};

/// Whether a class has data after its listed members. One whose last member is inherited, or that
/// keeps its padding, cannot tell; `require_all_listed` then does.
template <class Record, Index... Bytes, auto... Pointers>
constexpr bool ends_in_unlisted(const Description<Pointers...>& listed,
                                std::integer_sequence<Index, Bytes...> /*sizes*/) {
  const MemberInfo* last = nullptr;
  for (const MemberInfo& each : listed.members) {
    last = last == nullptr || each.offset_bytes > last->offset_bytes ? &each : last;
  }
  const Index spare = (Index{0} + ... + (sizeof(Followed<Record, Bytes + 1>) == sizeof(Record)));
  return spare > 0 && spare < sizeof...(Bytes) && !last->inherited &&
         last->offset_bytes + last->bytes + spare < sizeof(Record);
}

/// An aggregate that takes more initialisers than were listed has a member in what looks like
/// padding. Where a gap already gives the member away, that is the better message.
template <class Record, Index ListedElements, auto... Pointers>
constexpr bool hides_member(const Description<Pointers...>& description) {
  for (const MemberInfo& each : description.members) {
    if (description.gap_after(each.offset_bytes, sizeof(Record), alignof(Record))) {
      return false;
    }
  }
  if constexpr (std::is_aggregate_v<Record> || std::is_final_v<Record> || std::is_union_v<Record>) {
    return description.starts_at_zero() &&
           takes_initializers<Record, AnyMember<Record>, ListedElements + 1>();
  } else {
    return description.starts_at_zero() &&
           ends_in_unlisted<Record>(description,
                                    std::make_integer_sequence<Index, alignof(Record)>{});
  }
}

/// Initialises only a union that must have a larger member than the listed one.
template <Slack Listed>
struct LargerUnion {
  template <class T>
  requires(std::is_union_v<T> && sizeof(T) <= Listed.room_bytes &&
           (sizeof(T) > round_up(Listed.bytes, alignof(T)) ||
            alignof(T) > std::max(Listed.bytes, Listed.alignment)))
  operator T() const;  // NOLINT(google-explicit-constructor)
};

template <class Record, class Last, std::size_t... I>
constexpr bool takes_after(std::index_sequence<I...> /*earlier*/) {
  return requires { Record{nth_probe<AnyMember<Record>, I>()..., Last{}}; };
}

/// Whether what looks like padding after a member is the rest of an anonymous union.
template <class Record, Slack Listed>
constexpr bool in_larger_union() {
  if constexpr (Listed.room_bytes > 0 && std::is_aggregate_v<Record>) {
    return takes_after<Record, LargerUnion<Listed>>(std::make_index_sequence<Listed.position>{});
  } else {
    return false;
  }
}

template <class T>
struct Specimen {
  T member;
};

/// Never defined. An address in it reads as `specimen<Body>.member.x` in a compiler's message.
template <class T>
extern const Specimen<T> specimen;

template <auto Address>
struct Unlisted {
  static constexpr bool found = !std::is_null_pointer_v<decltype(Address)>;
};

/// The position among all members of the one that is not listed, from their sizes and alignments.
template <class... Types, auto... Pointers>
constexpr Index unlisted_position(TypeList<Types...> /*members*/,
                                  const Description<Pointers...>& listed) {
  Index offset = 0;
  Index position = 0;
  for (const auto& [bytes, alignment] : {std::pair{sizeof(Types), alignof(Types)}...}) {
    // An alignas or a packed struct moves a member, so a listed one says where it really is.
    const MemberInfo* next = nullptr;
    for (const MemberInfo& each : listed.members) {
      if (each.offset_bytes >= offset && (!next || each.offset_bytes < next->offset_bytes)) {
        next = &each;
      }
    }
    if (!next || round_up(offset, alignment) + bytes <= next->offset_bytes) {
      break;
    }
    offset = next->offset_bytes + next->bytes;
    ++position;
  }
  return position;
}

template <class... Types>
constexpr TypeList<Types...> types_of(const Types&... /*members*/) {
  return {};
}

/// For a bit-field, `&` would be an error; this only fails to be a constant.
template <class T>
constexpr const T* address_of(const T& member) {
  return &member;
}

/// The address of the one member that is missing, where an aggregate with no base class lacks just
/// one. Both functions bind all members.
template <class Record, class TypesOf, class AddressOf, class Listed>
constexpr auto find_unlisted(TypesOf /*types_of*/, AddressOf /*address_of*/,
                             Listed /*description*/) {
  constexpr Index listed = Listed{}().elements();
  if constexpr (!takes_initializers<Record, AnyBase<Record>, 1>() &&
                takes_initializers<Record, AnyMember<Record>, listed + 1>() &&
                !takes_initializers<Record, AnyMember<Record>, listed + 2>()) {
    using Types = std::invoke_result_t<TypesOf, const Record&>;
    using Pick = std::integral_constant<int, unlisted_position(Types{}, Listed{}())>;
    if constexpr (requires { typename Unlisted<AddressOf{}(Tag<Record>{}, Pick{})>; }) {
      return Unlisted<AddressOf{}(Tag<Record>{}, Pick{})>{};
    } else {
      return Unlisted<nullptr>{};
    }
  } else {
    return Unlisted<nullptr>{};
  }
}

}  // namespace layoutbench::detail
