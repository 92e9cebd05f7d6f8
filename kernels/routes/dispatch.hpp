#pragma once

// Launches one kernel by its route, for callers in any thread and stream.

#include <cstring>
#include <layoutbench/kernels/routes/channel.hpp>
#include <layoutbench/layouts/detail/memory/per_device.hpp>
#include <list>
#include <map>
#include <span>

namespace layoutbench::detail {

/// A place on the device for a frame, which one launch uses at a time.
struct FramePlace {
  std::unique_ptr<Channel> channel;
  OwnedEvent free = make_event();
  Stream last_stream = nullptr;
};

/// The places of one kernel, or those that all kernels share, on one device.
using FramePlaces = std::list<FramePlace>;

/// One that `stream` need not wait for.
inline FramePlace& free_place(FramePlaces& places, Stream stream) {
  for (FramePlace& place : places) {
    if (place.last_stream == stream || cudaEventQuery(place.free.get()) == cudaSuccess) {
      return place;
    }
  }
  return places.emplace_back();
}

inline void require_usable(const RouteInfo& route, const RouteCode& code, Index frame_bytes,
                           Stream stream) {
  const auto cannot = [&] { return std::string("cannot take the route '") + route.name + "': "; };
  if (code.obstacle != nullptr) {
    std::string reason = code.obstacle;
    if (const Index gap = reason.find("{}"); gap != std::string::npos) {
      reason.replace(gap, 2, std::to_string(frame_bytes));
    }
    throw Unsupported(cannot() + reason + "; routes::DeviceStruct takes any parameters");
  }
  if (route.uploads && is_capturing(stream)) {
    throw Error(cannot() +
                "the stream is being captured, and a graph would not keep the uploaded " +
                "parameters; use routes::Argument or routes::GridConstant there");
  }
}

/// What stands between `<<<` and `>>>`.
struct Grid {
  dim3 blocks;
  dim3 threads;
  Index shared_bytes;
  Stream stream;
};

__attribute__((noinline)) inline Grid linear_grid(Index blocks, unsigned threads, Stream stream) {
  return {block_count(blocks), threads, 0, stream};
}

inline void launch_grid(const void* kernel, const Grid& grid, void** arguments) {
  if (grid.shared_bytes > 0) {
    // The caller cannot name the kernel, and so cannot raise its limit.
    LAYOUTBENCH_DETAIL_CUDA(cudaFuncSetAttribute(
        kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(grid.shared_bytes)));
  }
  LAYOUTBENCH_DETAIL_CUDA(cudaLaunchKernel(kernel, grid.blocks, grid.threads, arguments,
                                           grid.shared_bytes, grid.stream));
}

/// Where a route has one variable for all streams, their launches take turns. It is not inlined,
/// since a program calls it from hundreds of places.
__attribute__((noinline)) inline void dispatch(const RouteInfo& route, const RouteCode& code,
                                               const FrameInfo& info, const void* frame,
                                               const Grid& grid) {
  auto* const stream = grid.stream;
  require_usable(route, code, info.bytes, stream);
  if (!route.uploads) {
    void* arguments[] = {const_cast<void*>(frame)};
    launch_grid(code.function, grid, arguments);
    return;
  }
  const PerDevice<std::map<const void*, FramePlaces>> all{};
  FramePlaces& places = (*all)[route.stream_safe ? code.function : nullptr];
  FramePlace& place =
      route.stream_safe || places.empty() ? free_place(places, stream) : places.front();
  if (place.channel == nullptr || !route.stream_safe) {
    place.channel = code.open(info);
  }
  place.last_stream = stream;
  // Also for the same stream, whose handle may be that of another thread's default stream.
  LAYOUTBENCH_DETAIL_CUDA(cudaStreamWaitEvent(stream, place.free.get()));
  std::memcpy(place.channel->frame(), frame, info.bytes);
  place.channel->upload(stream);
  launch_grid(code.function, grid, place.channel->arguments());
  LAYOUTBENCH_DETAIL_CUDA(cudaEventRecord(place.free.get(), stream));
}

/// An object, as bytes.
struct ObjectBytes {
  const void* start;
  Index bytes;
  Index alignment;
};

/// Puts the frame of a `CallKernel` together from its body and then its arguments. Done with their
/// types, that would take a fifth of the time in which a program compiles.
__attribute__((noinline)) inline void dispatch_call(const RouteInfo& route, const RouteCode& code,
                                                    const FrameInfo& info,
                                                    std::span<const ObjectBytes> parts, Index count,
                                                    const Grid& grid) {
  Channel room(info);
  std::byte* const frame = room.frame();
  Index offset = 0;
  for (const ObjectBytes& argument : parts.subspan(1)) {
    offset = round_up(offset, argument.alignment);
    std::memcpy(frame + offset, argument.start, argument.bytes);
    offset += argument.bytes;
  }
  Task task{};
  task.sweep.count = count;
  std::memcpy(frame + info.job_offset, &task, sizeof(task));
  std::memcpy(frame + info.params_offset, parts[0].start, parts[0].bytes);
  dispatch(route, code, info, frame, grid);
}

}  // namespace layoutbench::detail
