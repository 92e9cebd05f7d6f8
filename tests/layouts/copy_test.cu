#include <layoutbench/layouts.hpp>
#include <layoutbench/layouts/detail/memory/bytes.hpp>

#include "tests/support/cases.hpp"
#include "tests/support/drawn_mix.hpp"
#include "tests/support/gpu.hpp"

namespace cases {
namespace {

enum class Where { host, pinned, device };

/// Records in any layout and memory. They are written and read back through the mapping alone, so
/// the copies under test have no part in judging themselves.
class Held {
 public:
  Held(const Layout& layout, Shape shape, Where where, Random& random)
      : where_(where), image_(layout.map(shape), HostMemory{}) {
    for (const Region& region : image_.mapping().regions) {
      for (Index offset = 0; offset < region.span_bytes(); offset += 8) {
        const std::uint64_t bits = random();
        std::memcpy(region.base + offset, &bits, std::min<Index>(8, region.span_bytes() - offset));
      }
    }
#ifdef __CUDACC__
    if (where != Where::host) {
      elsewhere_ = where == Where::device ? Storage(layout.map(shape), DeviceMemory{})
                                          : Storage(layout.map(shape), PinnedMemory{});
      copy_regions(image_.mapping(), elsewhere_.mapping(), nullptr);
      LAYOUTBENCH_DETAIL_CUDA(cudaDeviceSynchronize());
    }
#endif
  }

  [[nodiscard]] bool on_device() const { return where_ == Where::device; }
  [[nodiscard]] const Mapping& mapping() const {
    return (where_ == Where::host ? image_ : elsewhere_).mapping();
  }

  /// The bytes of each column, record after record.
  [[nodiscard]] std::vector<std::string> columns() const {
    const Mapping& image = image_.mapping();
#ifdef __CUDACC__
    if (where_ != Where::host) {
      copy_regions(elsewhere_.mapping(), image, nullptr);
      LAYOUTBENCH_DETAIL_CUDA(cudaDeviceSynchronize());
    }
#endif
    std::vector<std::string> all(image.slots.size());
    for (Index c = 0; c < all.size(); ++c) {
      for (Index i = 0; i < image.count; ++i) {
        all[c].append(reinterpret_cast<char*>(image.address(c, i)), image.record.columns[c].bytes);
      }
    }
    return all;
  }

 private:
  Where where_;
  Storage image_;
  Storage elsewhere_;
};

/// Random bytes go from one layout to another: the selected columns arrive, and all else stays.
void expect_copy(const Layout& from_layout, const Layout& to_layout, Where from_where,
                 Where to_where, Shape shape, bool subset, Random& random) {
  const Held from(from_layout, shape, from_where, random);
  // The two ends may be a grid and a list.
  const Held to(to_layout, random.below(2) == 0 ? shape : shape.count(), to_where, random);
  Selection selected = all_columns(from.mapping().record);
  if (subset) {
    const Index kept = random.below(selected.size());
    std::erase_if(selected, [&](Index c) { return c != kept && random.below(2) == 0; });
  }
  const std::vector<std::string> source = from.columns();
  std::vector<std::string> expected = to.columns();
  for (const Index c : selected) {
    expected[c] = source[c];
  }
  if (!from.on_device() && !to.on_device()) {
    copy_on_host({from.mapping()}, {to.mapping()}, shape.count(), selected);
  } else {
#ifdef __CUDACC__
    copy_with_device({from.mapping()}, from.on_device(), {to.mapping()}, to.on_device(),
                     shape.count(), selected, nullptr);
#endif
  }
  const auto label = testing::Message() << from_layout.name << " to " << to_layout.name << ", "
                                        << shape.count() << (subset ? " in part" : " whole");
  EXPECT_TRUE(to.columns() == expected) << label;
  EXPECT_TRUE(from.columns() == source) << label;
}

struct Way {
  const char* name;
  Where from;
  Where to;

  friend std::ostream& operator<<(std::ostream& out, const Way& way) { return out << way.name; }
};

class EveryWay : public testing::TestWithParam<Way> {
  void SetUp() override {
    if (GetParam().from == Where::device || GetParam().to == Where::device) {
      REQUIRE_GPU();
    }
  }
};

TEST_P(EveryWay, CopiesBetweenEveryPairOfLayoutsBitForBit) {
  const Shape shapes[] = {
      1, 31, 32, 33, 255, 257, 1025, 2049, 4111, 8200, Shape::grid(521, 9), Shape::grid(48, 70)};
  Random random(7, 0);
  for (const Record& record : all_records()) {
    SCOPED_TRACE(record.name);
    for (const Layout& from : record.layouts) {
      for (const Layout& to : record.layouts) {
        Shape shape = shapes[random.below(std::size(shapes))];
        // Wide records make small tiles, so a few of them meet every case.
        shape = shape.count() * record.info.columns.size() > 40000 ? 70 + random.below(70) : shape;
        expect_copy(from, to, GetParam().from, GetParam().to, shape, random.below(3) == 0, random);
      }
    }
  }
}

TEST_P(EveryWay, CopiesDrawnMixesOfMembersBetweenStructsAndArrays) {
  constexpr Index sizes[] = {1, 2, 1, 4, 8, 3, 12, 16, 6};
  Random random(9, 0);
  for (const Index bytes :
       {3, 18, 32, 61, 64, 96, 192, 240, 241, 401, 640, 768, 1024, 1536, 1600}) {
    std::mt19937_64 members(bytes);
    const drawn::Mix mix(bytes, std::span(sizes, 1 + random.below(std::size(sizes))), members);
    const Layout structs{"structs", [&](Shape shape) { return mix.structs(shape.count()); }};
    for (const Index tile : {0, 32}) {
      SCOPED_TRACE(testing::Message() << mix.info().bytes << " B, tiles of " << tile);
      const Layout arrays{"arrays", [&](Shape shape) { return mix.arrays(shape.count(), tile); }};
      const Shape shape = 1 + random.below(200'000 / bytes);
      const auto [name, from, to] = GetParam();
      expect_copy(structs, arrays, from, to, shape, random.below(3) == 0, random);
      expect_copy(arrays, structs, from, to, shape, random.below(3) == 0, random);
    }
  }
}

TEST_P(EveryWay, CopiesMoreThanTheStagingMemoryHolds) {
  Random random(8, 0);
  const auto layouts = record<records::Huge, &records::Huge::id>(TypeList<Aos, Soa>{}).layouts;
  const Index count = has_gpu() ? 25013 : 1013;
  for (const Layout& from : layouts) {
    for (const Layout& to : layouts) {
      expect_copy(from, to, GetParam().from, GetParam().to, count, false, random);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Copy, EveryWay,
                         testing::Values(Way{"Host", Where::host, Where::host},
                                         Way{"Device", Where::device, Where::device},
                                         Way{"Up", Where::host, Where::device},
                                         Way{"Down", Where::device, Where::host},
                                         Way{"PinnedUp", Where::pinned, Where::device},
                                         Way{"PinnedDown", Where::device, Where::pinned}),
                         [](const auto& way) { return way.param.name; });

}  // namespace
}  // namespace cases
