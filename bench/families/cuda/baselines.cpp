// What people use today to turn records of floats into SoA: a transpose in cuBLAS, or a strided
// `cudaMemcpy2D` for each field.

#include <fmt/format.h>

#include <climits>
#include <layoutbench/layouts/detail/memory/cuda_handles.hpp>

#include "bench/backend/cuda/shared_library.hpp"
#include "bench/families/cuda/bus.hpp"
#include "bench/model/errors.hpp"

namespace layoutbench::detail {
namespace {

/// Loaded on first use: it is hundreds of megabytes, and need not be installed.
const SharedLibrary& cublas() {
  static const SharedLibrary library(fmt::format("libcublas.so.{}", CUDART_VERSION / 1000));
  return library;
}

Mover cublas_transpose(Workspace& workspace) {
  if (!cublas().loaded()) {
    throw Skip("cuBLAS is not installed, or not on the library path");
  }
  if (workspace.problem.count() > INT_MAX / 2) {
    throw Skip("cublasSgeam takes 32-bit sizes");
  }
  const auto require = [](bool succeeded) {
    if (!succeeded) {
      throw Error("a cuBLAS call failed");
    }
  };
  void* created = nullptr;
  require(cublas().call("cublasCreate_v2", &created));
  const std::shared_ptr<void> handle(created,
                                     [](void* h) { cublas().call("cublasDestroy_v2", h); });
  require(cublas().call("cublasSetStream_v2", handle.get(), workspace.backend.stream()));
  return [handle, require](End from, End to) {
    // In column-major terms AoS is a matrix of fields x records, and SoA its transpose.
    const auto fields = static_cast<int>(from.mapping.slots.size());
    const auto records = static_cast<int>(from.mapping.count);
    const auto leading = [&](const Mapping& side) {
      return side.is_plain() ? fields
                             : static_cast<int>(side.planes[1].offset_bytes / sizeof(float));
    };
    const bool to_aos = to.mapping.is_plain();
    const float one = 1;
    const float zero = 0;
    constexpr int as_it_is = 0;
    constexpr int transposed = 1;
    std::byte* const target = to.mapping.regions[0].base;
    require(cublas().call("cublasSgeam", handle.get(), transposed, as_it_is,
                          to_aos ? fields : records, to_aos ? records : fields, &one,
                          from.mapping.regions[0].base, leading(from.mapping), &zero, target,
                          leading(to.mapping), target, leading(to.mapping)));
  };
}

Mover strided_copies(Workspace& workspace) {
  return [stream = workspace.backend.stream()](End from, End to) {
    for (Index c = 0; c < from.mapping.slots.size(); ++c) {
      LAYOUTBENCH_DETAIL_CUDA(
          cudaMemcpy2DAsync(to.mapping.address(c, 0), to.mapping.plane_of(c).stride_bytes,
                            from.mapping.address(c, 0), from.mapping.plane_of(c).stride_bytes,
                            sizeof(float), from.mapping.count, cudaMemcpyDeviceToDevice, stream));
    }
  };
}

}  // namespace

void add_conversion_baselines(Group& group, const Payload& payload) {
  const RecordType& type = payload.type();
  const auto is_float = [](const Column& c) { return c.kind == Kind::float32 && c.bytes == 4; };
  const auto& columns = type.record.columns;
  const auto before = [](const Column& a, const Column& b) {
    return a.offset_bytes < b.offset_bytes;
  };
  if (columns.size() < 2 || type.record.bytes != columns.size() * sizeof(float) ||
      !std::ranges::all_of(columns, is_float) || !std::ranges::is_sorted(columns, before)) {
    return;
  }
  const Site aos{{&type.layout("aos")}};
  const Site soa{{&type.layout("soa")}};
  for (const auto& [method, make] :
       {std::pair{"cublas", &cublas_transpose}, std::pair{"memcpy2d", &strided_copies}}) {
    for (const Move& move : {Move{aos, soa, make}, Move{soa, aos, make}}) {
      group.cells.push_back(
          {conversion_key(group, move, method), Reach::full, move_trial(payload.workspace, move)});
    }
  }
}

}  // namespace layoutbench::detail
