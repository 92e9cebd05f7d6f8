#pragma once

#include <layoutbench/layouts/detail/view/operations.hpp>
#include <utility>

namespace layoutbench {
namespace detail {

/// A real `T` for as long as it lives. With no `Spot`, it is the caller's own.
template <class T, Index First = 0, class Spot = void>
class Held {
  using Value = std::remove_const_t<T>;

 public:
  LAYOUTBENCH_DETAIL_INLINE explicit Held(const Spot& spot) : spot_(spot) {
    ValueAt<Value, First, Spot>::read(spot, before_);
    now_.copy_from(before_);
  }
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;

  LAYOUTBENCH_DETAIL_INLINE ~Held() {
    if constexpr (!std::is_const_v<T>) {
      ValueAt<Value, First, Spot>::write_changed(spot_, now_, before_);
    }
  }

  template <std::size_t>
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE T& get() const {
    return *now_;
  }

 private:
  Spot spot_;
  Local<Value> before_;
  mutable Local<Value> now_;
};

template <class T>
struct Held<T, 0, void> {
  T& value;

  template <std::size_t>
  [[nodiscard]] LAYOUTBENCH_DETAIL_INLINE T& get() const {
    return value;
  }
};

template <class T>
concept Real = !InView<T>;

}  // namespace detail

/// After `auto [r] = hold(view[i]);`, `r` is a `Record&`, for a member function or a helper. In
/// `Aos` it is the record itself. Elsewhere it is a copy, whose changed columns are stored at the
/// end of the scope. It also takes a member, such as `view[i].position`.
template <class T, Index First, class Spot, class Hint>
[[nodiscard]] LAYOUTBENCH_DETAIL_INLINE detail::Held<T, First, Spot> hold(
    const detail::StructReference<T, First, Spot, Hint>& record) {
  return detail::Held<T, First, Spot>(record.layoutbench_spot);
}

template <class T, Index First, class Spot>
[[nodiscard]] LAYOUTBENCH_DETAIL_INLINE detail::Held<T, First, Spot> hold(
    const detail::ArrayReference<T, First, Spot>& array) {
  return detail::Held<T, First, Spot>(array.layoutbench_spot);
}

template <detail::Real T>
[[nodiscard]] LAYOUTBENCH_DETAIL_INLINE detail::Held<T> hold(T& real) {
  return {real};
}

}  // namespace layoutbench

// With a binding, the one spelling is right in every layout. Were `hold` to return the reference,
// `auto r = hold(view[i]);` would copy in `Aos` and lose the changes.
// NOLINTBEGIN(bugprone-std-namespace-modification): the types are ours
template <class T, layoutbench::Index First, class Spot>
struct std::tuple_size<layoutbench::detail::Held<T, First, Spot>>
    : std::integral_constant<std::size_t, 1> {};

template <class T, layoutbench::Index First, class Spot>
struct std::tuple_element<0, layoutbench::detail::Held<T, First, Spot>> : std::type_identity<T&> {};
// NOLINTEND(bugprone-std-namespace-modification)
