#pragma once

// In a class with a constructor, a small member that is not listed may look like padding to every
// constant expression. GCC can still tell the two apart when the program runs.

#include <cstring>
#include <layoutbench/layouts/detail/record/selection.hpp>
#include <layoutbench/layouts/error.hpp>
#include <string>

namespace layoutbench::detail {

/// `image` is a record whose only bytes that are not zero are those of its members.
inline void require_covered(const char* name, const RecordInfo& record, unsigned char* image) {
  for (const Column& column : record.columns) {
    std::memset(image + column.offset_bytes, 0, column.bytes);
  }
  for (Index offset = 0; offset < record.bytes; ++offset) {
    if (image[offset] != 0) {
      throw Error(std::string("record ") + name + ": the member at byte " + std::to_string(offset) +
                  " is missing from LAYOUTBENCH_RECORD; list every member");
    }
  }
}

/// Throws `Error` if a layout would lose a member.
template <class Record>
void require_all_listed() {
#if __has_builtin(__builtin_clear_padding) && !defined(__CUDA_ARCH__)
  if constexpr (selected_bytes<Record, AllFields> < sizeof(Record)) {
    union Unset {
      Unset() {}  // NOLINT(modernize-use-equals-default): that would construct the record
      Record record;
    } image;
    std::memset(static_cast<void*>(&image), 0xff, sizeof(image));
    __builtin_clear_padding(&image);
    require_covered(description<Record>.name, record_info<Record>(),
                    reinterpret_cast<unsigned char*>(&image));
  }
#endif
}

}  // namespace layoutbench::detail
