#pragma once

// Records whose members are drawn at run time, and their mappings.

#include <layoutbench/layouts/detail/address/run_time_scheme.hpp>
#include <layoutbench/layouts/detail/address/scheme_mapping.hpp>
#include <random>

namespace drawn {

using layoutbench::Index;

/// A struct of at most `most_bytes`. The size of each member is drawn from `sizes`, and its
/// alignment is the largest that the size allows.
class Mix {
 public:
  Mix(Index most_bytes, std::span<const Index> sizes, std::mt19937_64& random) {
    using namespace layoutbench::detail;
    for (Index alignment = 1, end = 0;;) {
      const Index bytes = sizes[random() % sizes.size()];
      const Index offset_bytes = round_up(end, widest_word(bytes));
      alignment = std::max(alignment, widest_word(bytes));
      end = offset_bytes + bytes;
      if (round_up(end, alignment) > most_bytes && !columns_.empty()) {
        return;
      }
      columns_.push_back({offset_bytes, bytes, widest_word(bytes), Kind::opaque, columns_.size()});
      bytes_ = round_up(end, alignment);
    }
  }

  [[nodiscard]] layoutbench::detail::RecordInfo info() const { return {bytes_, columns_}; }

  [[nodiscard]] layoutbench::detail::Mapping structs(Index count) const {
    return struct_mapping(info(), count, bytes_);
  }

  /// An array for each member: for all records, or for each tile of that many.
  [[nodiscard]] layoutbench::detail::Mapping arrays(Index count, Index tile = 0) const {
    using namespace layoutbench::detail;
    return map_scheme(RunTimeScheme(info()).add_rest_singly().cut_into(RowKind::dense, tile).info(),
                      count);
  }

 private:
  std::vector<layoutbench::detail::Column> columns_;
  Index bytes_ = 0;
};

}  // namespace drawn
