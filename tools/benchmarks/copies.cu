// Conversions beside a device copy, and an upload with a download beside two `cudaMemcpyAsync`.
//
//     cmake --build build --target check_copies && build/tests/check_copies

#include "side_by_side.hpp"
#include "tests/support/drawn_mix.hpp"

namespace checks {

using namespace layoutbench;

struct Gaussian {
  float position[3], scale[3], rotation[4], opacity, harmonics[48];
};
LAYOUTBENCH_RECORD(Gaussian, position, scale, rotation, opacity, harmonics);

using Geometry = Fields<&Gaussian::position, &Gaussian::scale, &Gaussian::rotation>;

void copy_bytes(const Gaussian* from, Gaussian* to, Index count, Stream stream = nullptr) {
  LAYOUTBENCH_DETAIL_CUDA(
      cudaMemcpyAsync(to, from, count * sizeof(Gaussian), cudaMemcpyDefault, stream));
}

template <class Layout>
bool converts(const std::string& name) {
  constexpr Index count = Index{1} << 22U;
  Buffer<Gaussian, Aos> structs(count), more(count);
  Buffer<Gaussian, Layout> other(count);
  const auto plain = [&] { copy_bytes(structs.view().begin(), more.view().begin(), count); };
  const bool there = within(
      1 / 0.93, ("236 B to " + name).c_str(), [&] { copy(structs, other); }, plain);
  return within(
             1 / 0.93, ("236 B from " + name).c_str(), [&] { copy(other, structs); }, plain) &&
         there;
}

/// Records of up to 1 KB whose members are drawn from `sizes`.
bool converts_drawn(const std::vector<Index>& sizes) {
  using namespace detail;
  constexpr Index all_bytes = Index{1} << 30U;
  std::string name;
  for (const Index size : sizes) {
    name += std::to_string(size) + " ";
  }
  std::mt19937_64 random(sizes.size());
  bool good = true;
  for (const Index most_bytes : {18, 32, 48, 64, 96, 192, 400, 512, 640, 768, 896, 1024}) {
    const drawn::Mix mix(most_bytes, sizes, random);
    const Index count = all_bytes / mix.info().bytes;
    const Storage structs(mix.structs(count), DeviceMemory{});
    const Storage arrays(mix.arrays(count), DeviceMemory{});
    const Storage spare(mix.structs(count), DeviceMemory{});
    const Selection all = all_columns(mix.info());
    // It moves as many bytes, though only the structs have padding.
    const auto plain = [&] {
      LAYOUTBENCH_DETAIL_CUDA(cudaMemcpyAsync(
          spare.mapping().regions[0].base, structs.mapping().regions[0].base,
          count * (mix.info().bytes + mix.info().bytes_of(all)) / 2, cudaMemcpyDefault));
    };
    for (const auto& [from, to] : {std::pair(&structs, &arrays), std::pair(&arrays, &structs)}) {
      const std::string what = name + "in " + std::to_string(mix.info().bytes) + " B " +
                               (to == &arrays ? "to" : "from") + " soa";
      const auto ours = [&, source = from, target = to] {
        copy_on_device({source->mapping()}, {target->mapping()}, count, all, nullptr);
      };
      good &= within(1 / 0.85, what.c_str(), ours, plain);
    }
  }
  return good;
}

bool crosses_both_ways() {
  constexpr Index count = Index{1} << 20U;
  Buffer<Gaussian, Aos, Pinned> sent(count), received(count);
  Buffer<Gaussian, Soa> up(count), down(count);
  Buffer<Gaussian, Aos> plain_up(count), plain_down(count);
  // Blocking streams, so that events in the default stream time both.
  const detail::OwnedStream streams[] = {detail::make_stream(cudaStreamDefault),
                                         detail::make_stream(cudaStreamDefault)};
  const auto ours = [&] {
    copy(sent, up, streams[0].get());
    copy(down, received, streams[1].get());
  };
  const auto plain = [&] {
    copy_bytes(sent.view().begin(), plain_up.view().begin(), count, streams[0].get());
    copy_bytes(plain_down.view().begin(), received.view().begin(), count, streams[1].get());
  };
  return within(1 / 0.9, "up and down together", ours, plain);
}

}  // namespace checks

int main() try {
  using namespace checks;
  bool good = converts<Soa>("soa");
  good &= converts<PerMember>("per_member");
  good &= converts<Groups<Geometry>>("groups");
  for (const std::vector<Index>& sizes : std::vector<std::vector<Index>>{
           {1}, {2}, {4}, {1, 2}, {1, 4}, {4, 8}, {1, 2, 4, 8}, {1, 2, 3, 4, 6, 8, 12, 16}}) {
    good &= converts_drawn(sizes);
  }
  good &= crosses_both_ways();
  return good ? 0 : 1;
} catch (const layoutbench::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
