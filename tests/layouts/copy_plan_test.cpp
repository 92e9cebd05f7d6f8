// The arithmetic by which the host prepares copies for the device. It needs no GPU.

#include <gtest/gtest.h>

#include <layoutbench/layouts/detail/copy/conversion_builder.hpp>
#include <layoutbench/layouts/detail/copy/wire.hpp>
#include <layoutbench/layouts/detail/memory/storage.hpp>

#include "tests/support/cases.hpp"

namespace cases {
namespace {

using Builder = ConversionBuilder<256>;

/// Where the kernel will look for a column of a record.
std::byte* table_address(const ConvertSide<256>& side, const ConvertEnd& end, Index record) {
  const Index index = side.first + record;
  const Position at = side.one_row ? Position{index, 0, index} : side.rows.split(index);
  const ConvertPlane& plane = side.planes[end.plane];
  return plane.base + at.row * plane.pitch_bytes + at.column * plane.stride_bytes +
         end.offset_bytes;
}

void expect_images_apart(const Builder& built) {
  const auto& job = built.job();
  Index end = 0;
  for (const auto* side : {&job.from, &job.to}) {
    for (const ConvertPlane& plane : std::span(side->planes, side->plane_count)) {
      EXPECT_GE(plane.image_bytes, end);
      EXPECT_EQ(plane.image_bytes % vector_bytes, 0U);
      end = plane.image_bytes + job.tile_records * staged_stride(plane.stride_bytes);
    }
  }
  EXPECT_LE(end, built.shared_bytes());
  EXPECT_LE(built.shared_bytes(), shared_limit_bytes);
  // The kernel moves two records at a time for each lane.
  EXPECT_EQ(job.tile_records % (2U << job.move_lane_bits), 0U);
}

TEST(ConversionTables, NameTheAddressesOfBothMappingsInAlignedWords) {
  Random random(3, 0);
  for (const Record& record : all_records()) {
    for (int trial = 0; trial < 20; ++trial) {
      const auto draw = [&] {
        const Shape shape = random.below(2) == 0 ? Shape(140) : Shape::grid(35, 4);
        return Storage(record.layouts[random.below(record.layouts.size())].map(shape),
                       HostMemory{});
      };
      const Storage from = draw();
      const Storage to = draw();
      const Index first = 16 * random.below(3);
      Selection selected = all_columns(record.info);
      selected.resize(1 + random.below(std::min<Index>(selected.size(), 256)));
      const Builder built({from.mapping()}, {to.mapping(), first}, 100, selected);
      const auto& job = built.job();
      ASSERT_EQ(job.move_count, selected.size());
      for (const Index c : selected) {
        const ConvertMove& move = job.moves[c];
        const Index i = random.below(100);
        const std::byte* const source = from.mapping().address(c, i);
        const std::byte* const target = to.mapping().address(c, first + i);
        ASSERT_EQ(table_address(job.from, move.from, i), source) << record.name;
        ASSERT_EQ(table_address(job.to, move.to, i), target) << record.name;
        const auto bits = std::bit_cast<Index>(source) | std::bit_cast<Index>(target) | move.bytes;
        ASSERT_EQ(bits % move.word_bytes, 0U) << record.name;
      }
      if (job.staged) {
        expect_images_apart(built);
      }
    }
  }
}

Backdrop backdrop(Mapping (*to)(Shape), const Selection& selected) {
  const Storage source(Soa::map<records::Tagged>(64), HostMemory{});
  const Storage target(to(64), HostMemory{});
  return Builder({source.mapping()}, {target.mapping()}, 64, selected).job().backdrop;
}

TEST(ConversionTables, KeepWhatACopyOfSomeFieldsLeavesAndZeroPadding) {
  using records::Tagged;
  EXPECT_EQ(backdrop(Aosoa32::map<Tagged>, {1}), Backdrop::nothing);
  EXPECT_EQ(backdrop(Aos::map<Tagged>, {0, 1}), Backdrop::zeros);
  EXPECT_EQ(backdrop(Aos::map<Tagged>, {1}), Backdrop::destination);
}

TEST(ConversionTables, StageOnlyWhatIsAlignedAndFits) {
  const auto staged = []<class R>(Tag<R>, Index first) {
    const Storage from(Aos::map<R>(64), HostMemory{});
    const Storage to(Soa::map<R>(64), HostMemory{});
    return Builder({from.mapping(), first}, {to.mapping()}, 32, all_columns(record_info<R>()))
        .job()
        .staged;
  };
  EXPECT_TRUE(staged(Tag<records::Splat>{}, 4));
  EXPECT_FALSE(staged(Tag<records::Splat>{}, 1));
  EXPECT_FALSE(staged(Tag<records::Huge>{}, 0));
}

TEST(Wire, CutsAllRecordsIntoChunksThatFit) {
  constexpr Index chunk_bytes = 1U << 17U;
  Random random(4, 0);
  for (const Record& record : all_records()) {
    for (const Layout& layout : record.layouts) {
      const Index count = 1 + random.below(100000);
      Selection selected = all_columns(record.info);
      selected.resize(random.below(2) == 0 ? selected.size() : 1 + random.below(selected.size()));
      const Wire wire(layout.map(count), count, selected, chunk_bytes);
      const std::vector<std::byte> memory(chunk_bytes);
      const Mapping form = wire.at(memory.data());
      Index next = 0;
      for (Index chunk = 0; chunk < wire.chunks(); next += wire.records(chunk++)) {
        ASSERT_EQ(wire.first(chunk), next);
        ASSERT_LE(wire.bytes(chunk), chunk_bytes);
        const Index last = selected.back();
        ASSERT_LE(form.address(last, wire.records(chunk) - 1) + record.info.columns[last].bytes,
                  memory.data() + wire.bytes(chunk));
      }
      EXPECT_EQ(next, count) << record.name << ' ' << layout.name;
    }
  }
}

TEST(Wire, RefusesARecordOfWhichTooFewFitAChunk) {
  EXPECT_THROW(Wire(Aos::map<records::Huge>(1), 1, {0, 1}, 4096), TooLarge);
}

}  // namespace
}  // namespace cases
