#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <layoutbench/layouts/detail/address/mapping.hpp>

/// Every value of an allocated mapping is aligned, inside its region, and apart from the others.
inline void expect_apart_and_aligned(const layoutbench::detail::Mapping& mapping) {
  using namespace layoutbench;
  using namespace layoutbench::detail;
  std::vector<std::pair<const std::byte*, const std::byte*>> extents;
  for (Index c = 0; c < mapping.slots.size(); ++c) {
    const Column& column = mapping.record.columns[c];
    const Region& region = mapping.regions[mapping.plane_of(c).region];
    for (Index i = 0; i < mapping.count; ++i) {
      const std::byte* const start = mapping.address(c, i);
      ASSERT_EQ(reinterpret_cast<std::uintptr_t>(start) % column.alignment, 0U);
      ASSERT_TRUE(start >= region.base &&
                  start + column.bytes <= region.base + region.span_bytes());
      extents.emplace_back(start, start + column.bytes);
    }
  }
  std::sort(extents.begin(), extents.end());
  const auto overlap = [](const auto& a, const auto& b) { return a.second > b.first; };
  EXPECT_EQ(std::adjacent_find(extents.begin(), extents.end(), overlap), extents.end());
}
