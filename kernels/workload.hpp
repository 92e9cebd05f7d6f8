#pragma once

// The types that a workload's body and parameters can use.

#include <layoutbench/layouts/record.hpp>

// nvcc only warns of a constexpr host function in device code, such as `std::min`, and leaves the
// kernel empty. As an error, its message names the flag that makes the call work.
#if defined(__NVCC__) && !defined(__CUDACC_RELAXED_CONSTEXPR__)
#pragma nv_diag_error 20013, 20015
#endif

namespace layoutbench {

namespace detail {
struct TableAccess;
}

/// Where the body's record is. A list is one row.
struct Place {
  Index index;
  Index count;
  Index row;
  Index column;
  Index width;
  Index height;
};

/// A read-only side array in `Params`, such as a neighbour list. Only the pointer takes the route.
template <class T>
struct Array {
  const T* data = nullptr;
  Index size = 0;

  LAYOUTBENCH_DETAIL_INLINE const T& operator[](Index i) const {
    return detail::in_global_memory(data)[i];
  }
};

/// A table that travels inside `Params`. The host fills it with `table[i]`; the body reads it with
/// `at.table(p.table)[i]`, so that the route supplies the read.
template <class T, Index Size>
class alignas(detail::widest_word(sizeof(T))) Table {
  static_assert(sizeof(T) % 4 == 0, "the entries of a Table are multiples of 4 bytes");

 public:
  static constexpr Index size = Size;

  T& operator[](Index i) { return entries_[i]; }

 private:
  friend detail::TableAccess;

  T entries_[Size]{};
};

/// `at.template get<Member>(j...)` without the `template` that a generic `at` would need:
/// `get<&Body::x>(at, j)`, or `get<&Splat::harmonics>(at, j, k)` for an array's element.
template <auto Member, class At, class... Indices>
requires std::is_base_of_v<Place, At> LAYOUTBENCH_DETAIL_INLINE auto get(const At& at,
                                                                         Indices... indices) {
  return at.template get<Member>(static_cast<Index>(indices)...);
}

namespace detail {

struct TableAccess {
  template <class T, Index Size>
  LAYOUTBENCH_DETAIL_INLINE static const T* entries(const Table<T, Size>& table) {
    return table.entries_;
  }
};

/// Reads a table where the route has put the parameters.
struct DirectTables {
  template <class T, Index Size>
  LAYOUTBENCH_DETAIL_INLINE const T* operator()(const Table<T, Size>& table,
                                                const void* /*params*/) const {
    return TableAccess::entries(table);
  }
};

}  // namespace detail
}  // namespace layoutbench
