// For drawn records, layouts and ways to write an address, a rewritten access goes where `Mapping`
// says. The kernel copies from the array to a plain one, or back.

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "application.hpp"
#include "bench/model/errors.hpp"

namespace ptx_addresses_test {

using namespace simulated;

constexpr Index lanes = 6;

std::shared_ptr<RecordType> drawn_record(Random& random) {
  std::vector<ScalarField> fields;
  const Index widest = Index{1} << random.below(5);
  const Index bytes = widest * (1 + random.below(random.below(8) == 0 ? 200 : 7));
  for (Index offset = 0; offset < bytes; offset += fields.back().bytes) {
    const Index width = std::gcd(offset, std::min(widest, Index{1} << random.below(5)));
    fields.push_back({fmt::format("f{}", offset), offset, width, Kind::opaque});
  }
  const auto type = record_of("T", bytes, fields);
  add_drawn_layouts(*type, random);
  return type;
}

/// Each makes `%rd9` from the array in `%rd1`, the index in `%r2` and `%rd4`, and the size `{0}`.
constexpr const char* spellings[] = {
    "mul.wide.s32 %rd8, %r2, {0}; add.s64 %rd9, %rd1, %rd8;",
    "mul.lo.s64 %rd8, %rd4, {0}; add.s64 %rd9, %rd8, %rd1;",
    "mad.wide.u32 %rd7, %r2, {0}, %rd1; cvta.to.global.u64 %rd9, %rd7;",
    "mov.b64 %rd7, {0}; mad.lo.s64 %rd9, %rd4, %rd7, %rd1;",
    // The offset is no product that the text shows.
    "mov.b64 %rd7, {0}; mul.lo.s64 %rd9, %rd4, %rd7; cvta.to.global.u64 %rd6, %rd1;"
    "add.s64 %rd9, %rd6, %rd9;",
    // The index changes before the access.
    "mul.wide.u32 %rd8, %r2, {0}; mov.b32 %r2, 0; add.s64 %rd9, %rd1, %rd8; mov.b64 %rd1, 0;",
    // The pointer is before the array for a while, and between its records.
    "add.s64 %rd7, %rd1, -1000003; mad.lo.s64 %rd7, %rd4, {0}, %rd7; add.s64 %rd9, %rd7, 1000003;",
    "sub.s64 %rd4, %rd4, 3; mad.lo.s64 %rd9, %rd4, {0}, %rd1; mov.b32 %r3, 0;"
    "again: add.s64 %rd9, %rd9, {0}; add.s32 %r3, %r3, 1; setp.lt.s32 %p1, %r3, 3; @%p1 bra again;",
    "mad.lo.s64 %rd9, %rd4, {0}, %rd1; add.s64 %rd9, %rd9, -1; add.s64 %rd9, %rd9, 1;",
    // Only some lanes make a write.
    "setp.lt.u32 %p1, %r1, 3; @%p1 sub.s64 %rd4, %rd4, 1; mad.lo.s64 %rd9, %rd4, {0}, %rd1;"
    "@%p1 add.s64 %rd9, %rd9, {0};",
    "setp.lt.u32 %p1, %r1, 3; selp.b32 %r3, %r2, 0, %p1; mul.wide.s32 %rd8, %r2, {0};"
    "@%p1 mul.wide.s32 %rd8, %r3, {0}; add.s64 %rd9, %rd1, %rd8;",
    "mad.lo.s64 %rd9, %rd4, {0}, %rd1; {{ .reg .b64 %rd9; mov.b64 %rd9, 5; }}",
    "{{ .reg .b64 t; mul.lo.u64 t, %rd4, {0}; add.u64 t, t, %rd1; mov.b64 %rd9, t; }}",
};

/// One access in each lane, at `offsets` in an array of `count` records.
struct Drawn {
  std::shared_ptr<RecordType> type;
  Index count;
  Index bytes;
  bool is_store;
  std::vector<Index> offsets{};
  std::string body{};
};

Drawn draw(Random& random) {
  const Index element_bytes = Index{1} << random.below(4);
  const Index elements = std::min(Index{1} << random.below(3), 16 / element_bytes);
  const Index counts[] = {128, 1000 + random.below(1000), most_records};
  Drawn drawn{drawn_record(random), counts[random.below(3)], elements * element_bytes,
              random.below(2) == 0};
  const Index record_bytes = drawn.type->record.bytes;
  // Either all lanes are at one field, or each adds some bytes of its own.
  const bool is_chosen = random.below(3) == 0 || record_bytes % drawn.bytes != 0;
  const Index field =
      is_chosen ? 0 : random.below(divide_up(record_bytes, drawn.bytes)) * drawn.bytes;
  const Index slots = drawn.count * record_bytes / drawn.bytes;
  for (Index lane = 0; lane < lanes; ++lane) {
    const Index share = lane * (slots / lanes) + random.below(slots / lanes);
    const Index record =
        lane == lanes - 1 ? drawn.count - 1 : lane * (drawn.count / lanes) + random.below(9);
    drawn.offsets.push_back(is_chosen ? share * drawn.bytes : record * record_bytes + field);
  }
  const auto immediate =
      static_cast<std::int64_t>(random.below(3) == 0 ? random() : random.below(300));
  const auto shift = static_cast<std::int32_t>(immediate) / 2;
  std::vector<std::string> registers;
  registers.reserve(elements);
  for (Index k = 0; k < elements; ++k) {
    registers.push_back(fmt::format("%rd{}", 12 + k));
  }
  const std::string type =
      fmt::format("{}.u{}", elements > 1 ? fmt::format(".v{}", elements) : "", 8 * element_bytes);
  const std::string data = fmt::format("{{{}}}", fmt::join(registers, ", "));
  const std::string ends[] = {fmt::format("[%rd10+{}]", shift), "[%rd3]"};
  drawn.body = fmt::format(
      "mad.wide.u32 %rd2, %r1, 16, %rd2; mad.wide.u32 %rd3, %r1, 16, %rd3;"
      "ld.global.v2.u64 {{%rd4, %rd5}}, [%rd2]; cvt.u32.u64 %r2, %rd4;\n{}\n"
      "{} add.s64 %rd10, %rd9, {};\n ld{} {}, {}; st{} {}, {};",
      fmt::format(fmt::runtime(spellings[random.below(std::size(spellings))]), record_bytes),
      is_chosen ? "add.s64 %rd9, %rd9, %rd5;" : "", static_cast<std::int64_t>(field) - shift, type,
      data, ends[drawn.is_store ? 1 : 0], type, ends[drawn.is_store ? 0 : 1], data);
  return drawn;
}

void expect_mapped(const Drawn& drawn, Random& random) {
  const Index record_bytes = drawn.type->record.bytes;
  Application app(module_with(drawn.body), "k");
  std::vector<Word> places;
  for (const Index offset : drawn.offsets) {
    places.insert(places.end(), {offset / record_bytes, offset % record_bytes});
  }
  app.launch.lanes = lanes;
  app.launch.arguments = {app.add_array(drawn.count * record_bytes), app.add_array(places),
                          app.add_array(16 * lanes)};
  app.arrays[0].record_bytes = random.below(2) * record_bytes;
  const Profile seen = app.profile();
  for (const LayoutInfo& layout : drawn.type->layouts) {
    SparseMemory memory = app.memory;
    const Target target(0, app.arrays[0], layout.scheme);
    const Word base = memory.allocate(target.mapping.bytes());
    std::vector<std::array<Word, 3>> copies;
    for (Index b = 0; b < lanes * drawn.bytes; ++b) {
      const Word mapped =
          new_address(target, base, drawn.offsets[b / drawn.bytes] + b % drawn.bytes);
      const Word plain = app.arrays[2].base + b / drawn.bytes * 16 + b % drawn.bytes;
      copies.push_back({drawn.is_store ? plain : mapped, drawn.is_store ? mapped : plain,
                        1 + random.below(255)});
      memory[copies.back()[0]] = copies.back()[2];
    }
    ASSERT_NO_THROW(app.run_rewritten(seen, {&target, 1}, {&base, 1}, memory)) << layout.name;
    for (const auto& [from, to, value] : copies) {
      ASSERT_EQ(memory[to], value) << layout.name;
    }
  }
}

TEST(PtxAddresses, AreThoseOfTheMapping) {
  for (Index seed = 0; seed < 150 && !HasFailure(); ++seed) {
    Random random(24, seed);
    const Drawn drawn = draw(random);
    SCOPED_TRACE(fmt::format("seed {}, {} records of {} B:\n{}", seed, drawn.count,
                             drawn.type->record.bytes, drawn.body));
    expect_mapped(drawn, random);
  }
}

}  // namespace ptx_addresses_test
