#pragma once

#include <layoutbench/kernels/body/frame.hpp>
#include <layoutbench/layouts/error.hpp>
#include <memory>
#include <vector>

namespace layoutbench::detail {

/// A launch cannot be made by this route or on this backend. A benchmark skips its cell.
class Unsupported : public Error {
 public:
  using Error::Error;
};

/// Where the parts of a `Frame` lie, for code that is not a template.
struct FrameInfo {
  Index bytes = 0;
  Index job_offset = 0;
  Index params_offset = 0;
  Index params_bytes = 0;
};

template <class View, class Params>
constexpr FrameInfo frame_info() {
  constexpr Index job_offset = round_up(sizeof(View), alignof(Job<Params>));
  return {sizeof(Frame<View, Params>), job_offset,
          job_offset + round_up(sizeof(Task), alignof(Params)), sizeof(Params)};
}

/// The host's side of a route: it holds a frame and gets it to where the kernel looks.
class Channel {
 public:
  explicit Channel(const FrameInfo& info) : info_(info), frame_(divide_up(info.bytes, 16)) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  virtual ~Channel() = default;

  [[nodiscard]] const FrameInfo& info() const { return info_; }
  [[nodiscard]] std::byte* frame() { return reinterpret_cast<std::byte*>(frame_.data()); }

  /// Queues the frame's way to the device. The frame may change as soon as this returns: CUDA
  /// stages a copy from pageable memory before it does.
  virtual void upload(Stream /*stream*/) {}

  /// The kernel's arguments, as `cudaLaunchKernel` takes them. By default, the frame by value.
  [[nodiscard]] virtual void** arguments() { return pass(frame()); }

 protected:
  void** pass(void* first, void* second = nullptr) {
    arguments_[0] = first;
    arguments_[1] = second;
    return arguments_;
  }

 private:
  struct alignas(16) Chunk {
    std::byte bytes[16];
  };

  FrameInfo info_;
  std::vector<Chunk> frame_;
  void* arguments_[2] = {};
};

/// For a route through a variable.
class VariableChannel final : public Channel {
 public:
  using Upload = void (*)(const std::byte* frame, Index bytes, Stream stream);

  VariableChannel(const FrameInfo& info, Upload send) : Channel(info), send_(send) {}

  /// Not inlined, since there is an `Upload` for each type of frame.
  __attribute__((noinline)) static std::unique_ptr<Channel> open(const FrameInfo& info,
                                                                 Upload send) {
    return std::make_unique<VariableChannel>(info, send);
  }

  void upload(Stream stream) override { send_(frame(), info().bytes, stream); }

 private:
  Upload send_;
};

/// One compiled kernel with its route, or the reason why there is none.
struct RouteCode {
  const void* function = nullptr;
  std::unique_ptr<Channel> (*open)(const FrameInfo&) = nullptr;
  /// A reason in which `{}` stands for the frame's bytes.
  const char* obstacle = nullptr;
};

template <class C>
std::unique_ptr<Channel> open_channel(const FrameInfo& info) {
  return std::make_unique<C>(info);
}

template <class C, class... Parameters>
RouteCode route_code(void (*function)(Parameters...)) {
  return {reinterpret_cast<const void*>(function), open_channel<C>};
}

template <VariableChannel::Upload Send>
std::unique_ptr<Channel> open_variable(const FrameInfo& info) {
  return VariableChannel::open(info, Send);
}

/// `Send` is static, so each file gets a channel to its own variable.
template <VariableChannel::Upload Send, class... Parameters>
RouteCode variable_code(void (*function)(Parameters...)) {
  return {reinterpret_cast<const void*>(function), open_variable<Send>};
}

inline RouteCode ruled_out(const char* obstacle) { return {nullptr, nullptr, obstacle}; }

struct RouteInfo {
  const char* name;
  /// Whether a graph's node holds a copy of the parameters, which an update must replace.
  bool by_value;
  /// Whether two streams can each have parameters of their own.
  bool stream_safe;
  /// Whether anything is copied to the device ahead of the launch.
  bool uploads = true;
};

/// A route is how a kernel gets its frame: a `__global__` function, and a `Channel` for the host.
///
/// The function stands in `layoutbench_kernels`, a namespace that holds nothing else. nvcc writes a
/// launch stub there, in which a member pointer such as `&Slot::x` has lost its leading `::`. In
/// `layoutbench::detail` that would find our `Slot` in place of the user's.
///
/// `code` is always inlined, so that each shared library names its own copy of the function.
template <class R, class Kernel>
concept RouteOf = requires {
  { R::info } -> std::convertible_to<RouteInfo>;
  { R::template code<Kernel>() } -> std::same_as<RouteCode>;
};

inline constexpr Index argument_limit_bytes = 32764;
inline constexpr const char* past_argument_limit =
    "view and parameters take {} bytes, and kernel arguments are limited to 32,764";

/// Room for a `T` with no constructor, as a variable on the device needs.
template <class T, Index Bytes = sizeof(T)>
struct alignas(T) Raw {
  unsigned char bytes[Bytes];
};

}  // namespace layoutbench::detail
