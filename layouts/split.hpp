#pragma once

#include <layoutbench/layouts/detail/address/layout.hpp>
#include <layoutbench/layouts/detail/record/selection.hpp>

namespace layoutbench {

/// Two arrays of structs: the fields in `Hot`, and the rest. It keeps a record's used fields
/// together without dragging the others along. The layout is `Split::By<Fields<...>>`.
struct Split {
  template <class Hot>
  struct By : detail::LayoutBase<By<Hot>> {
    static constexpr const char* name = "split";
    using FirstGroup = Hot;

    template <class Record>
    static constexpr auto scheme() {
      return detail::Scheme<Record>()
          .add_group(detail::column_mask<Record, Hot>)
          .add_group(detail::column_mask<Record, detail::Except<Hot>>);
    }
  };
};

}  // namespace layoutbench
