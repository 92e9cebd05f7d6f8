#pragma once

#include <string>

namespace layoutbench::detail {

/// What a range covers. Each phase has a colour of its own.
enum class Phase { cell, set_up, upload, check, samples, transfer };

void push_range(const std::string& name, Phase phase);
void pop_range();

/// An NVTX range in the domain `layoutbench`.
class NvtxRange {
 public:
  NvtxRange(const std::string& name, Phase phase) { push_range(name, phase); }
  NvtxRange(const NvtxRange&) = delete;
  NvtxRange& operator=(const NvtxRange&) = delete;
  ~NvtxRange() { pop_range(); }
};

}  // namespace layoutbench::detail
