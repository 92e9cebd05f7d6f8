// More of the family `transfer`: the same bytes in many pieces or one, in pitched rows or dense.

#include <layoutbench/layouts/detail/memory/cuda_memory.hpp>

#include "bench/families/cuda/bus.hpp"

namespace layoutbench::detail {
namespace {

struct Pieces {
  std::vector<void*> from;
  std::vector<void*> to;
  std::vector<std::size_t> bytes;

  Pieces(End source, End target, Index count) {
    const Index total = source.mapping.bytes();
    const Index step = round_up(divide_up(total, count), 256);
    for (Index offset = 0; offset < total; offset += step) {
      from.push_back(source.mapping.regions[0].base + offset);
      to.push_back(target.mapping.regions[0].base + offset);
      bytes.push_back(std::min(step, total - offset));
    }
  }
};

using Send = void (*)(Pieces&, Stream);

void send_each(Pieces& pieces, Stream stream) {
  for (std::size_t p = 0; p < pieces.bytes.size(); ++p) {
    LAYOUTBENCH_DETAIL_CUDA(
        cudaMemcpyAsync(pieces.to[p], pieces.from[p], pieces.bytes[p], cudaMemcpyDefault, stream));
  }
}

#if CUDART_VERSION >= 12080
const char* batch_obstacle() {
  // Any 12.x driver runs this program, but only one from 12.8 on has the call. 0 is no driver.
  int driver = 0;
  cudaDriverGetVersion(&driver);
  return driver > 0 && driver < 12080 ? "cudaMemcpyBatchAsync needs a driver for CUDA 12.8" : "";
}

void send_batch(Pieces& pieces, Stream stream) {
  cudaMemcpyAttributes attributes{};
  attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  std::size_t from_first_piece = 0;
#if CUDART_VERSION >= 13000
  LAYOUTBENCH_DETAIL_CUDA(cudaMemcpyBatchAsync(pieces.to.data(), pieces.from.data(),
                                               pieces.bytes.data(), pieces.bytes.size(),
                                               &attributes, &from_first_piece, 1, stream));
#else
  std::size_t failed_piece = 0;
  LAYOUTBENCH_DETAIL_CUDA(cudaMemcpyBatchAsync(
      pieces.to.data(), pieces.from.data(), pieces.bytes.data(), pieces.bytes.size(), &attributes,
      &from_first_piece, 1, &failed_piece, stream));
#endif
}
#else
const char* batch_obstacle() { return "cudaMemcpyBatchAsync needs CUDA 12.8"; }
constexpr Send send_batch = nullptr;
#endif

/// Allocates each piece, copies and frees. For a check, it first passes the bytes on.
template <bool PassOn>
void send_allocating(Pieces& pieces, Stream stream) {
  std::vector<Owned<void*, cudaFree>> owners;
  Pieces up = pieces;
  for (std::size_t p = 0; p < pieces.bytes.size(); ++p) {
    LAYOUTBENCH_DETAIL_CUDA(cudaMalloc(&up.to[p], pieces.bytes[p]));
    owners.emplace_back(up.to[p]);
  }
  send_each(up, stream);
  if (PassOn) {
    pieces.from = up.to;
    send_each(pieces, stream);
  }
  LAYOUTBENCH_DETAIL_CUDA(cudaStreamSynchronize(stream));
}

std::function<Mover(Workspace&)> in_pieces(Send send, Index count) {
  return [=](Workspace& workspace) -> Mover {
    return [=, stream = workspace.backend.stream()](End from, End to) {
      Pieces pieces(from, to, count);
      send(pieces, stream);
    };
  };
}

void add_pieces_group(Catalogue& catalogue, Index count, Index bytes) {
  Group group = bus_group(
      {"transfer", "pieces", {{"pieces", std::to_string(count)}, bytes_part(bytes)}}, bytes);
  group.effort += 3e-6 * static_cast<double>(count);
  const SharedWorkspace workspace =
      share_workspace(plain_words(), bytes / sizeof(double), catalogue.plan().seed);
  const LayoutInfo& plain = layout_named(plain_words(), "aos");
  const auto add = [&](const char* method, Send send, Index pieces, Send checked = nullptr,
                       const char* obstacle = "") {
    Move move{{{&plain}, &pinned_memory()}, {{&plain}}, in_pieces(send, pieces)};
    if (checked != nullptr) {
      move.make_checked_mover = in_pieces(checked, pieces);
    }
    group.cells.push_back({cell_key(group, {{"method", method}}), Reach::quick,
                           move_trial(workspace, move), obstacle});
  };
  add("each", send_each, count);
  add("batch", send_batch, count, nullptr, batch_obstacle());
  add("slab", send_each, 1);
  add("allocate_each", send_allocating<false>, count, send_allocating<true>);
  add("allocate_slab", send_allocating<false>, 1, send_allocating<true>);
  catalogue.add(std::move(group));
}

/// Dense rows on the host to pitched ones on the device, or back.
Mover pitched_rows(Workspace& workspace) {
  return [stream = workspace.backend.stream()](End from, End to) {
    const Region& rows = (from.on_device ? from : to).mapping.regions[0];
    const auto pitch = [&](End end) { return end.on_device ? rows.pitch_bytes : rows.row_bytes; };
    LAYOUTBENCH_DETAIL_CUDA(
        cudaMemcpy2DAsync(to.mapping.regions[0].base, pitch(to), from.mapping.regions[0].base,
                          pitch(from), rows.row_bytes, rows.rows, cudaMemcpyDefault, stream));
  };
}

void add_rows_group(Catalogue& catalogue, Index width_bytes) {
  const Scenario scenario{plain_halfwords().subject, {{"width", std::to_string(width_bytes)}}};
  const Index bytes = round_up(catalogue.transfer_bytes(), width_bytes);
  Group group =
      bus_group(Key{"transfer", "rows", scenario.choices}.with({bytes_part(bytes)}), bytes);
  const SharedWorkspace workspace = share_workspace(scenario, bytes / 2, catalogue.plan().seed);
  const LayoutInfo& dense = layout_named(scenario, "aos");
  const LayoutInfo& pitched = layout_named(scenario, "pitched");
  for (const Direction direction : directions) {
    for (const LayoutInfo* layout : {&dense, &pitched}) {
      Move move = bus_move(direction, {{&dense}, &pinned_memory()}, {{layout}});
      move.make_mover = layout == &dense ? plain_memcpy : pitched_rows;
      const char* const method = layout == &dense ? "dense" : "pitched";
      group.cells.push_back(
          {cell_key(group, {{"method", method}, {"direction", name_of(direction)}}), Reach::quick,
           move_trial(workspace, move)});
    }
  }
  catalogue.add(std::move(group));
}

void add_groups(Catalogue& catalogue) {
  add_pieces_group(catalogue, 5, catalogue.transfer_bytes());
  add_pieces_group(catalogue, 4096, Index{4096} * 4096);
  add_rows_group(catalogue, 1024);
  add_rows_group(catalogue, 1042);
}

[[maybe_unused]] const bool registered = register_family(add_groups, Needs::gpu);

}  // namespace
}  // namespace layoutbench::detail
