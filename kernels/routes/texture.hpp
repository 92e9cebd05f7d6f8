#pragma once

#include <layoutbench/kernels/body/traits.hpp>
#include <layoutbench/kernels/routes/channel.hpp>
#include <layoutbench/layouts/detail/access/local.hpp>
#include <layoutbench/layouts/detail/memory/bytes.hpp>
#include <layoutbench/layouts/detail/memory/cuda_memory.hpp>

namespace layoutbench::detail {

/// Three textures over a device copy of the parameters, with texels of 4, 8 and 16 bytes, so that
/// a table's entry takes as few fetches as it would take loads.
struct TextureTables {
  cudaTextureObject_t by_width[3];

  template <class T>
  struct Reader {
    static constexpr Index width = widest_word(sizeof(T));
    using Texel =
        std::conditional_t<width == 4, unsigned, std::conditional_t<width == 8, uint2, uint4>>;

    cudaTextureObject_t texture;
    int first;

    LAYOUTBENCH_DETAIL_INLINE T operator[]([[maybe_unused]] Index i) const {
      Local<T> entry;
#ifdef __CUDA_ARCH__
      constexpr int texels = sizeof(T) / width;
#pragma unroll
      for (int t = 0; t < texels; ++t) {
        const auto texel = tex1Dfetch<Texel>(texture, first + static_cast<int>(i) * texels + t);
        memcpy(entry.bytes + t * width, &texel, width);
      }
#endif
      return *entry;
    }
  };

  template <class T, Index Size>
  LAYOUTBENCH_DETAIL_INLINE Reader<T> operator()(const Table<T, Size>& table,
                                                 const void* params) const {
    const auto offset = reinterpret_cast<const char*>(&table) - static_cast<const char*>(params);
    return {by_width[Reader<T>::width / 8], static_cast<int>(offset / Reader<T>::width)};
  }
};

template <auto... Members>
constexpr Index table_bytes(Fields<Members...> /*tables*/) {
  return (Index{0} + ... + sizeof(MemberType<Members>));
}

/// The frame without its tables, which are the last members of its parameters.
template <class K>
using FrameHead = Raw<typename K::KernelFrame, sizeof(typename K::KernelFrame) -
                                                   table_bytes(TablesOf<typename K::Workload>{})>;

}  // namespace layoutbench::detail

namespace layoutbench_kernels {

template <class K>
__global__ void __launch_bounds__(K::threads, K::min_blocks)
    route_texture(const __grid_constant__ layoutbench::detail::FrameHead<K> head,
                  const layoutbench::detail::TextureTables tables) {
  const auto& frame = reinterpret_cast<const typename K::KernelFrame&>(head);
  K::run(frame.view, frame.job, tables);
}

}  // namespace layoutbench_kernels

namespace layoutbench::detail {

/// An argument, with its tables read through texture objects. They serve lanes that read different
/// entries at once, at a longer latency than a load.
struct Texture {
  static constexpr RouteInfo info{.name = "texture", .by_value = true, .stream_safe = true};

  class TextureChannel : public Channel {
   public:
    explicit TextureChannel(const FrameInfo& frame) : Channel(frame) {
      for (int w = 0; w < 3; ++w) {
        cudaResourceDesc resource{};
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear = {
            params_.data(),
            {32, w > 0 ? 32 : 0, w > 1 ? 32 : 0, w > 1 ? 32 : 0, cudaChannelFormatKindUnsigned},
            params_.size()};
        const cudaTextureDesc plain{};
        LAYOUTBENCH_DETAIL_CUDA(
            cudaCreateTextureObject(&tables_.by_width[w], &resource, &plain, nullptr));
        owners_[w].reset(tables_.by_width[w]);
      }
    }

    void upload(Stream stream) override {
      LAYOUTBENCH_DETAIL_CUDA(cudaMemcpyAsync(params_.data(), frame() + info().params_offset,
                                              info().params_bytes, cudaMemcpyHostToDevice, stream));
    }

    void** arguments() override { return pass(frame(), &tables_); }

   private:
    Bytes params_{round_up(info().params_bytes, vector_bytes), DeviceMemory{}};
    TextureTables tables_{};
    Owned<cudaTextureObject_t, cudaDestroyTextureObject> owners_[3];
  };

  /// Whether nothing but padding follows the first table that is not itself a table.
  template <class Params, auto... Members>
  static bool come_last(Fields<Members...> tables) {
    const auto params = std::make_unique<Params>();
    const auto* const start = reinterpret_cast<const char*>(params.get());
    const Index first = std::min({reinterpret_cast<const char*>(&(*params.*Members))...}) - start;
    return sizeof(Params) - first - table_bytes(tables) < alignof(Params);
  }

  template <class K>
  [[gnu::always_inline]] static RouteCode code() {
    using Tables = TablesOf<typename K::Workload>;
    if constexpr (table_bytes(Tables{}) == 0) {
      return ruled_out("the workload lists no Tables to read through a texture");
    } else if constexpr (sizeof(FrameHead<K>) + sizeof(TextureTables) + 8 > argument_limit_bytes) {
      return ruled_out(past_argument_limit);
    } else {
      return come_last<typename K::Params>(Tables{})
                 ? route_code<TextureChannel>(layoutbench_kernels::route_texture<K>)
                 : ruled_out("the Tables must be the last members of Params");
    }
  }
};

}  // namespace layoutbench::detail
