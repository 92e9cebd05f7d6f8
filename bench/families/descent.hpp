#pragma once

// Which cells of a program to measure next. The product of all layouts is too large, so the presets
// start from all-aos and all-soa, and change one thing at a time in the best so far.

#include <layoutbench/bench/model/program_info.hpp>
#include <map>

#include "bench/measure/cell.hpp"

namespace layoutbench::detail {

class Descent {
 public:
  /// Makes a cell known: the whole step, with a cold cache.
  void add(const Key& cell, const StepCode& code) { codes_[cell.name()] = &code; }
  /// Null for a cell that was not added.
  [[nodiscard]] const StepCode* code_of(const Key& cell) const;

  /// Whether a cell differs from the best so far in one record type, or in the route.
  [[nodiscard]] bool is_next(const Key& cell, std::span<const Pilot> pilots) const;

 private:
  /// Of the cells that tie with the fastest, the one that changes least; null if there is none.
  [[nodiscard]] const StepCode* best(std::span<const Pilot> pilots, bool on_main_route) const;

  std::map<std::string, const StepCode*> codes_;
};

}  // namespace layoutbench::detail
