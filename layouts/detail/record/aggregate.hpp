#pragma once

// What aggregate initialisation can tell about a struct that nobody has described.

#include <cstddef>
#include <type_traits>
#include <utility>

namespace layoutbench::detail {

// NOLINTBEGIN(google-explicit-constructor)

/// Initialises any one member of `Owner`. Arrays and base classes take one for each element.
template <class Owner>
struct AnyMember {
  template <class T>
  requires(!std::is_base_of_v<T, Owner>) operator T() const;
};

template <class Owner>
struct AnyBase {
  template <class T>
  requires(std::is_base_of_v<T, Owner> && !std::is_same_v<T, Owner>) operator T() const;
};

/// Initialises only a member of type `Wanted`.
template <class Wanted>
struct OnlyMember {
  template <class T>
  requires std::is_same_v<T, Wanted>
  operator T() const;
};

// NOLINTEND(google-explicit-constructor)

template <class Probe, std::size_t>
Probe nth_probe();

template <class T, class Probe, class Sequence>
inline constexpr bool takes_sequence = false;

template <class T, class Probe, std::size_t... I>
requires requires { T{nth_probe<Probe, I>()...}; }
inline constexpr bool takes_sequence<T, Probe, std::index_sequence<I...>> = true;

template <class T, class Probe, std::size_t Count>
constexpr bool takes_initializers() {
  if constexpr (std::is_aggregate_v<T> && Count > 0) {
    return takes_sequence<T, Probe, std::make_index_sequence<Count>>;
  } else {
    return false;
  }
}

/// Whether `T` is a `Scalar`, or holds nothing else, as `float3` and `std::array<float, 4>` do.
template <class T, class Scalar>
inline constexpr bool made_of =
    std::is_same_v<T, Scalar> ||
    (sizeof(T) % sizeof(Scalar) == 0 &&
     takes_initializers<T, OnlyMember<Scalar>, sizeof(T) / sizeof(Scalar)>());

}  // namespace layoutbench::detail
