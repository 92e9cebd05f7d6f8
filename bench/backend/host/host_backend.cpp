// The CPU as a device: the same layouts, loops and checks, with no bus and no routes.

#include <unistd.h>

#include <fstream>
#include <layoutbench/layouts/detail/memory/bytes.hpp>

#include "bench/backend/backend.hpp"
#include "bench/backend/digest.hpp"

namespace layoutbench::detail {
namespace {

std::string processor_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    if (line.starts_with("model name") && line.find(": ") != std::string::npos) {
      return line.substr(line.find(": ") + 2);
    }
  }
  return "CPU";
}

class HostBackend final : public Backend {
 public:
  HostBackend(std::string note, bool profile) : profile_(profile) {
    info_.backend = "host";
    info_.note = std::move(note);
    info_.name = processor_name();
    info_.memory_bytes = static_cast<Index>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    // Some virtual machines report none.
    info_.l2_bytes = static_cast<Index>(std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 256L * 1024));
    flush_ = Bytes(2 * info_.l2_bytes, memory_);
  }

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] const Memory& memory() const override { return memory_; }
  [[nodiscard]] Index free_bytes() const override { return available_host_bytes(); }
  [[nodiscard]] Stream stream() const override { return nullptr; }
  void synchronize() override {}
  [[nodiscard]] bool alive() override { return true; }

  void copy(End from, End to, Index count) override {
    copy_on_host({from.mapping, from.first}, {to.mapping, to.first}, count,
                 all_columns(from.mapping.record));
  }

  void fill(std::byte* start, Index bytes, std::byte value) override {
    std::memset(start, static_cast<int>(value), bytes);
  }

  void launch(const KernelInfo& kernel, Channel& channel, Index blocks) override {
    kernel.run_on_host(channel.frame(), blocks);
  }

  void scan(const std::byte* start, Index bytes, Index stride_bytes, std::byte value) override {
    const std::uint64_t expected = 0x0101010101010101U * static_cast<std::uint64_t>(value);
    Index count = 0;
    for (Index offset = 0; offset < bytes; offset += stride_bytes) {
      std::uint64_t halves[2];
      std::memcpy(halves, start + offset, sizeof(halves));
      count += ((halves[0] ^ expected) | (halves[1] ^ expected)) != 0 ? 1 : 0;
    }
    count_ += count;
  }

  void scan(const Stripes& stripes, std::byte value) override {
    for (Index row = 0; row < stripes.rows; ++row) {
      const std::byte* const start = stripes.start + row * stripes.pitch_bytes;
      count_ += stripes.row_bytes - std::count(start, start + stripes.row_bytes, value);
    }
  }

  [[nodiscard]] Index take_count() override { return std::exchange(count_, 0); }

  [[nodiscard]] Digest digest(const Mapping& mapping) override { return digest_on_host(mapping); }

  [[nodiscard]] double time(const Work& work, Cache cache) override {
    if (cache == Cache::cold && !profile_) {
      fill(flush_.data(), flush_.size(), std::byte{1});
    }
    return host_seconds(work);
  }

  [[nodiscard]] double resolution_seconds() const override { return 50e-9; }
  [[nodiscard]] std::vector<std::string> disturbances() override { return {}; }

  [[nodiscard]] std::optional<Resources> resources(const void* /*kernel*/,
                                                   unsigned /*threads*/) const override {
    return std::nullopt;
  }

 private:
  DeviceInfo info_;
  HostMemory memory_;
  Bytes flush_;
  bool profile_;
  Index count_ = 0;
};

}  // namespace

std::unique_ptr<Backend> open_host_backend(std::string note, bool profile) {
  return std::make_unique<HostBackend>(std::move(note), profile);
}

}  // namespace layoutbench::detail
