// The arithmetic by which the host prepares copies for the device. It needs no GPU.

#include <gtest/gtest.h>

#include <layoutbench/layouts/detail/copy/conversion_builder.hpp>
#include <layoutbench/layouts/detail/copy/transposition.hpp>
#include <layoutbench/layouts/detail/copy/wire.hpp>
#include <layoutbench/layouts/detail/memory/storage.hpp>

#include "tests/support/cases.hpp"
#include "tests/support/drawn_mix.hpp"

namespace cases {
namespace {

using Builder = ConversionBuilder<256>;

using BytePairs = std::vector<std::pair<const std::byte*, const std::byte*>>;

/// From where to where the kernel will move each byte of a record, and that it can in such words.
BytePairs moved_bytes(const Conversion<256>& job, Index record) {
  BytePairs moved;
  for (const ConvertMove& move : std::span(job.moves, job.move_count)) {
    for (unsigned word = 0; word < move.words; ++word) {
      const std::byte* const from =
          word_address(job.from, move.from, record, word, move.word_bytes);
      const std::byte* const to = word_address(job.to, move.to, record, word, move.word_bytes);
      EXPECT_EQ((std::bit_cast<Index>(from) | std::bit_cast<Index>(to)) % move.word_bytes, 0U);
      for (unsigned byte = 0; byte < move.word_bytes; ++byte) {
        moved.emplace_back(from + byte, to + byte);
      }
    }
  }
  return moved;
}

void expect_images_apart(const Builder& built) {
  const auto& job = built.job();
  Index end = 0;
  for (const auto* side : {&job.from, &job.to}) {
    for (const PlaneRun& run : std::span(side->runs, side->run_count)) {
      EXPECT_GE(run.image_bytes, end);
      EXPECT_EQ(run.image_bytes % vector_bytes, 0U);
      end = run.image_bytes + staged_stride(run.stride_bytes) * job.tile_records * run.planes;
      // The kernel finds the plane of the last chunk by a shift.
      EXPECT_EQ((run.items - 1U) >> run.plane_bits, run.planes - 1);
    }
  }
  EXPECT_LE(end, built.shared_bytes());
  EXPECT_LE(built.shared_bytes(), shared_limit_bytes);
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
      ASSERT_EQ(built.columns(), selected.size());
      const Index i = random.below(100);
      BytePairs expected;
      for (const Index c : selected) {
        for (Index byte = 0; byte < record.info.columns[c].bytes; ++byte) {
          expected.emplace_back(from.mapping().address(c, i) + byte,
                                to.mapping().address(c, first + i) + byte);
        }
      }
      ASSERT_TRUE(moved_bytes(job, i) == expected) << record.name;
      if (job.staged) {
        expect_images_apart(built);
      }
    }
  }
}

TEST(ConversionTables, AreSmallWhereColumnsAreEvenlySpaced) {
  const Storage from(Aos::map<records::Splat>(64), HostMemory{});
  const Storage to(Soa::map<records::Splat>(64), HostMemory{});
  const Selection all = all_columns(record_info<records::Splat>());
  Selection scattered = all;
  std::erase_if(scattered, [](Index column) { return column % 2 == 0; });
  EXPECT_EQ(ConversionBuilder<24>({from.mapping()}, {to.mapping()}, 64, all).job().move_count, 1U);
  EXPECT_EQ(ConversionBuilder<24>({from.mapping()}, {to.mapping()}, 64, scattered).columns(), 24U);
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

/// By its address in the arrays, each byte of a tile's place among the tile's structs.
std::map<const std::byte*, Index> transposed_bytes(const Transposition& job,
                                                   const StripTable<>& table, Index start,
                                                   unsigned records) {
  std::map<Index, Index> struct_chunks;
  for (unsigned chunk = 0; chunk < job.tile_records() * job.struct_bytes / 16; ++chunk) {
    struct_chunks[job.image_chunk(chunk)] = chunk;
  }
  EXPECT_LT(struct_chunks.rbegin()->first * 16, job.shared_bytes());
  std::map<const std::byte*, Index> places;
  for (unsigned number = 0; number < job.items(); ++number) {
    const StripItem item = job.item(number);
    const Strip& strip = table.strips[item.strip];
    const StripChunk chunk = job.locate(strip, item.chunk, start, records);
    EXPECT_EQ(std::bit_cast<Index>(chunk.address) % vector_bytes, 0U);
    for (int byte = 0; byte < std::min(chunk.used_bytes, 16); ++byte) {
      const Index further = (chunk.in_part_bytes + byte) / strip.bytes;
      const Index image =
          chunk.image_bytes + byte + further * (job.image_stride_bytes - strip.bytes);
      places[chunk.address + byte] = struct_chunks.at(image / 16) * 16 + image % 16;
    }
  }
  return places;
}

TEST(Transposition, TakesEachByteOfATileWhereBothMappingsHaveIt) {
  constexpr Index sizes[] = {1, 2, 4, 8, 3, 12, 16, 6};
  std::mt19937_64 random(6);
  for (int trial = 0; trial < 24; ++trial) {
    constexpr Index edges[] = {transpose_max_bytes, 64, 512, 1024, 18, 32, 128, 192, 3, 64};
    const drawn::Mix mix(trial < std::ssize(edges) ? edges[trial] : 40 + random() % 1000,
                         std::span(sizes, 1 + trial % std::size(sizes)), random);
    const Index count = 1 + random() % (60'000 / mix.info().bytes + 200);
    const Storage structs(mix.structs(count), HostMemory{});
    const Storage arrays(mix.arrays(count + 16, trial % 3 == 0 ? 32 : 0), HostMemory{});
    const Index most_shared_bytes = Index{trial % 2 == 0 ? 64U : 227U} * 1024;
    Transposition job{};
    StripTable<> table{};
    ASSERT_TRUE(plan_transposition(job, table, {structs.mapping()}, {arrays.mapping(), 16}, count,
                                   all_columns(mix.info()), most_shared_bytes));
    EXPECT_LE(job.shared_bytes(), most_shared_bytes);
    const Index start = random() % count / job.tile_records() * job.tile_records();
    const unsigned records = std::min<Index>(count - start, job.tile_records());
    std::map<const std::byte*, Index> expected;
    for (Index i = 0; i < records; ++i) {
      for (const Index c : all_columns(mix.info())) {
        const Column& column = mix.info().columns[c];
        for (Index byte = 0; byte < column.bytes; ++byte) {
          expected[arrays.mapping().address(c, 16 + start + i) + byte] =
              i * job.struct_bytes + column.offset_bytes + byte;
        }
      }
    }
    ASSERT_TRUE(transposed_bytes(job, table, start, records) == expected) << trial;
  }
}

TEST(Transposition, LeavesACopyOfNoMemberAlone) {
  constexpr Index sizes[] = {1, 4};
  std::mt19937_64 random(7);
  const drawn::Mix mix(64, sizes, random);
  const Mapping structs = mix.structs(100);
  const Mapping arrays = mix.arrays(100);
  Transposition job{};
  StripTable<> table{};
  EXPECT_FALSE(plan_transposition(job, table, {structs}, {arrays}, 100, {}, shared_limit_bytes));
}

TEST(ChunkDivider, IsExactForEveryChunkOfATile) {
  for (const Index divisor : {1, 2, 3, 12, 191, 3071, 3072, 3073, 700001, 1 << 30}) {
    for (unsigned chunk = 0; chunk < shared_limit_bytes / vector_bytes; ++chunk) {
      ASSERT_EQ(ChunkDivider::by(divisor).quotient(chunk), chunk / divisor);
    }
  }
}

TEST(Shares, GiveEveryItemToOneThread) {
  struct Entry {
    std::uint16_t items;
    Index first;
  };
  Random random(5, 0);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<Entry> entries(1 + random.below(trial % 2 == 0 ? 12 : 100));
    Index items = 0;
    for (Entry& entry : entries) {
      entry = {static_cast<std::uint16_t>(1 + random.below(1 + trial)), items};
      items += entry.items;
    }
    Shares shares;
    share_out(std::span(entries), shares);
    std::vector<int> visits(items);
    for (unsigned thread = 0; thread < convert_threads; ++thread) {
      each_share(entries.data(), shares, thread,
                 [&](Entry entry, unsigned item, unsigned end, unsigned step) {
                   for (; item < end; item += step) {
                     ++visits.at(entry.first + item);
                   }
                 });
    }
    ASSERT_EQ(visits, std::vector<int>(items, 1));
  }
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
