#include "bench/data/side_arrays.hpp"

namespace layoutbench::detail {

SideArrays::SideArrays(Backend& backend, const Setup& setup, std::span<std::byte> owner) {
  for (const Setup::SideArray& array : setup.arrays_) {
    const Index offset = reinterpret_cast<std::uintptr_t>(array.pointer_in_params) -
                         reinterpret_cast<std::uintptr_t>(owner.data());
    if (offset >= owner.size()) {
      throw Error(
          "setup.allocate takes an Array that is a member of Params or of the program, not a copy "
          "of one");
    }
    const Bytes& copy = copies.emplace_back(std::max<Index>(array.bytes, 1), backend.memory());
    bytes += array.bytes;
    if (array.bytes > 0) {
      backend.copy_bytes(copy.data(), array.elements.get(), array.bytes);
    }
    const std::byte* const address = copy.data();
    std::memcpy(owner.data() + offset, &address, sizeof(address));
  }
}

}  // namespace layoutbench::detail
