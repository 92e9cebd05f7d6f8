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
  unsigned long long last_stream = 0;
};

/// The places of one kernel, or those that all kernels share, on one device.
using FramePlaces = std::list<FramePlace>;

/// One that the stream with this id need not wait for.
inline FramePlace& free_place(FramePlaces& places, unsigned long long stream) {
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

__attribute__((noinline)) inline Grid linear_grid(Index blocks, unsigned threads, Stream stream) {
  return {block_count(blocks), threads, 0, stream};
}

/// Where a route has one variable for all streams, their launches take turns. It is not inlined,
/// since a program calls it from hundreds of places.
LAYOUTBENCH_DETAIL_OWN_RUNTIME __attribute__((noinline)) inline void dispatch(
    const RouteInfo& route, const RouteCode& code, const FrameInfo& info, const void* frame,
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
  const unsigned long long id = stream_id(stream);
  FramePlace& place = route.stream_safe || places.empty() ? free_place(places, id) : places.front();
  if (place.channel == nullptr || !route.stream_safe) {
    place.channel = code.open(info);
  }
  place.last_stream = id;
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
LAYOUTBENCH_DETAIL_OWN_RUNTIME __attribute__((noinline)) inline void dispatch_call(
    const RouteInfo& route, const RouteCode& code, const FrameInfo& info,
    std::span<const ObjectBytes> parts, Index count, const Grid& grid) {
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
