// Conversions beside a device copy, and an upload with a download beside two `cudaMemcpyAsync`.
//
//     cmake --build build --target check_copies && build/tests/check_copies

#include "side_by_side.hpp"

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
  good &= crosses_both_ways();
  return good ? 0 : 1;
} catch (const layoutbench::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
