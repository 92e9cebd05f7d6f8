#pragma once

#include <bit>
#include <layoutbench/layouts/detail/address/mapping.hpp>
#include <layoutbench/layouts/detail/copy/conversion.hpp>
#include <layoutbench/layouts/detail/record/selection.hpp>

namespace layoutbench::detail {

/// How records are cut into chunks, and the form in which a chunk crosses the bus: as structs if
/// that is how the host has them, and otherwise as an array for each selected column.
class Wire {
 public:
  Wire(const Mapping& host, Index count, const Selection& selected, Index chunk_bytes)
      : count_(count), plain_(host.is_plain() && selected.size() == host.slots.size()) {
    for (const Index column : selected) {
      record_bytes_ += host.record.columns[column].bytes;
    }
    record_bytes_ = plain_ ? host.record.bytes : record_bytes_;
    if (record_bytes_ * convert_min_records > chunk_bytes) {
      throw TooLarge("a record of " + std::to_string(record_bytes_) +
                     " bytes passes the limit of " +
                     std::to_string(chunk_bytes / convert_min_records) + " for this copy");
    }
    // Whole tiles of the conversion kernel, where that many fit.
    const Index fitting = chunk_bytes / record_bytes_;
    const Index unit = std::min<Index>(std::bit_floor(fitting), 4096);
    chunk_records_ = std::min(fitting / unit * unit, round_up(count, convert_min_records));
    form_ = plain_ ? struct_mapping(host.record, chunk_records_, record_bytes_)
                   : column_mapping(host.record, chunk_records_, chunk_records_, chunk_records_);
    if (!plain_) {
      Index offset_bytes = 0;
      for (const Index column : selected) {
        form_.planes[column].offset_bytes = offset_bytes;
        offset_bytes += chunk_records_ * form_.planes[column].stride_bytes;
      }
    }
  }

  [[nodiscard]] Index chunks() const { return divide_up(count_, chunk_records_); }
  [[nodiscard]] Index first(Index chunk) const { return chunk * chunk_records_; }
  [[nodiscard]] Index records(Index chunk) const {
    return std::min(chunk_records_, count_ - first(chunk));
  }
  [[nodiscard]] Index bytes(Index chunk) const {
    return (plain_ ? records(chunk) : chunk_records_) * record_bytes_;
  }
  [[nodiscard]] Mapping at(const std::byte* memory) const { return placed_at(form_, memory); }

 private:
  Index count_;
  bool plain_;
  Index record_bytes_ = 0;
  Index chunk_records_ = 0;
  Mapping form_;
};

}  // namespace layoutbench::detail
