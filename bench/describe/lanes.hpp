#pragma once

// Finds the numbers inside a type that nobody has described, from what C++ can tell about it.

#include <algorithm>
#include <layoutbench/bench/model/lane.hpp>
#include <layoutbench/layouts/detail/access/local.hpp>
#include <vector>

namespace layoutbench::detail {

template <class T>
std::vector<Lane> lanes_of();

/// Appends the lanes of `count` values of `bytes` each, from `offset_bytes` on.
void append_lanes(std::vector<Lane>& to, const std::vector<Lane>& lanes, Index offset_bytes,
                  Index count = 1, Index bytes = 0);

/// `count` lanes of one kind, side by side.
std::vector<Lane> even_lanes(Kind kind, Index bytes, Index count, bool guessed = false);

/// The members of an aggregate so far, each at its natural alignment.
struct MemberTrail {
  std::vector<Lane> lanes;
  Index end_bytes = 0;
};

/// Initialises any one member of `Owner`, and notes its type.
template <class Owner>
struct MemberSpy {
  MemberTrail* trail;

  template <class T>
  requires(!std::is_same_v<T, Owner> && std::is_copy_constructible_v<T>)
  operator T() {  // NOLINT(google-explicit-constructor)
    const Index offset_bytes = round_up(trail->end_bytes, alignof(T));
    append_lanes(trail->lanes, lanes_of<T>(), offset_bytes);
    trail->end_bytes = offset_bytes + (std::is_empty_v<T> ? 0 : sizeof(T));
    return *Local<T>{};
  }
};

template <class T, std::size_t... Count>
constexpr std::size_t most_initializers(std::index_sequence<Count...> /*counts*/) {
  return std::max({(takes_initializers<T, MemberSpy<T>, Count>() ? Count : 0)...});
}

/// No lanes unless the members add up to the type, which they do not with bit-fields.
template <class T, std::size_t... I>
std::vector<Lane> member_lanes(std::index_sequence<I...> /*members*/) {
  MemberTrail trail;
  if constexpr (sizeof...(I) > 0) {
    [[maybe_unused]] const T sample{(static_cast<void>(I), MemberSpy<T>{&trail})...};
  }
  return round_up(trail.end_bytes, alignof(T)) == sizeof(T) ? trail.lanes : std::vector<Lane>{};
}

/// The most values of exactly this type that a constructor takes, if they fill the class.
template <class T, class Number, std::size_t... I>
constexpr Index constructor_numbers(std::index_sequence<I...> /*numbers*/) {
  constexpr Index count = sizeof...(I);
  if constexpr (count == 0 || round_up(count * sizeof(Number), alignof(T)) != sizeof(T)) {
    return 0;
  } else if constexpr (requires { T(nth_probe<OnlyMember<Number>, I>()...); }) {
    return count;
  } else {
    return constructor_numbers<T, Number>(std::make_index_sequence<count - 1>{});
  }
}

template <class T, class Number>
inline constexpr Index constructed_from = constructor_numbers<T, Number>(
    std::make_index_sequence<std::min<std::size_t>(sizeof(T) / sizeof(Number), 16)>{});

/// For a class that hides its members, or a union.
template <class T>
std::vector<Lane> guessed_lanes() {
  constexpr Index word = std::min<Index>(alignof(T), 8);
  if constexpr (word < 4) {
    return even_lanes(Kind::opaque, sizeof(T), 1);
  } else if constexpr (std::has_unique_object_representations_v<T>) {
    // Only a type with no floating point and no padding has that property.
    return even_lanes(Kind::integer, word, sizeof(T) / word);
  } else if constexpr (constructed_from<T, float> > 0) {
    return even_lanes(Kind::float32, 4, constructed_from<T, float>, true);
  } else if constexpr (word == 8 && constructed_from<T, double> > 0) {
    return even_lanes(Kind::float64, 8, constructed_from<T, double>, true);
  } else {
    return even_lanes(word == 8 ? Kind::float64 : Kind::float32, word, sizeof(T) / word, true);
  }
}

template <class T, class Each>
concept ArrayOf = !std::is_same_v<T, Each> && sizeof(T) % sizeof(Each) == 0;

template <class T, class Each>
std::vector<Lane> element_lanes() {
  std::vector<Lane> lanes;
  append_lanes(lanes, lanes_of<std::remove_cv_t<Each>>(), 0, sizeof(T) / sizeof(Each),
               sizeof(Each));
  return lanes;
}

template <class T>
std::vector<Lane> class_lanes() {
  if constexpr (std::is_aggregate_v<T> && !std::is_union_v<T>) {
    constexpr std::size_t most_members = std::min<std::size_t>(sizeof(T), 64);
    constexpr auto count = most_initializers<T>(std::make_index_sequence<most_members + 1>{});
    if (auto lanes = member_lanes<T>(std::make_index_sequence<count>{}); !lanes.empty()) {
      return lanes;
    }
  }
  // Eigen names its element `Scalar`; glm, Thrust and the standard library say `value_type`.
  if constexpr (requires { requires ArrayOf<T, typename T::Scalar>; }) {
    return element_lanes<T, typename T::Scalar>();
  } else if constexpr (requires { requires ArrayOf<T, typename T::value_type>; }) {
    return element_lanes<T, typename T::value_type>();
  } else {
    return guessed_lanes<T>();
  }
}

template <class T>
std::vector<Lane> lanes_of() {
  if constexpr (std::is_array_v<T>) {
    return element_lanes<T, std::remove_extent_t<T>>();
  } else if constexpr (Described<T>) {
    std::vector<Lane> lanes;
    each_member(description<T>, [&]<class M>(Tag<M>, Index, const MemberInfo& info) {
      append_lanes(lanes, lanes_of<M>(), info.offset_bytes);
    });
    return lanes;
  } else if constexpr (constexpr Kind kind = kind_of<T>(); float_bytes(kind) > 0) {
    return even_lanes(kind, float_bytes(kind), sizeof(T) / float_bytes(kind));
  } else if constexpr (std::is_class_v<T> || std::is_union_v<T>) {
    return class_lanes<T>();
  } else {
    return even_lanes(kind, sizeof(T), 1);
  }
}

}  // namespace layoutbench::detail
