#include "bench/backend/host/body_probe.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "bench/backend/backend.hpp"
#include "bench/backend/recovery.hpp"
#include "bench/backend/time_limit.hpp"

namespace layoutbench::detail {
namespace {

std::vector<std::span<std::byte>>& device_variables() {
  static std::vector<std::span<std::byte>> all;
  return all;
}

struct Attempt {
  enum class End { crashed, called_exit, threw, returned };

  End end = End::crashed;
  std::uint64_t digest = 0;

  bool operator==(const Attempt&) const = default;
};

Attempt attempt_in_child(const std::function<std::uint64_t()>& work) {
  static auto* const shared = static_cast<Attempt*>(
      mmap(nullptr, sizeof(Attempt), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  *shared = {};
  const pid_t child = fork();
  if (child < 0) {
    throw Error(std::string("cannot start a process to try the body in: ") + std::strerror(errno));
  }
  if (child == 0) {
    disarm_restart();
    // Work that never ends must not outlive a parent that is stopped or starts again.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // The handler that was registered last runs first, before any of the parent's can.
    std::atexit([] {
      shared->end = Attempt::End::called_exit;
      std::_Exit(0);
    });
    try {
      *shared = {Attempt::End::returned, work()};
    } catch (...) {
      // The parent meets the same error when it does the work, and reports it.
      shared->end = Attempt::End::threw;
    }
    std::_Exit(0);
  }
  const TimeLimit limit(2);
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  return *shared;
}

}  // namespace

void note_device_variable(std::span<std::byte> stand_in) { device_variables().push_back(stand_in); }

const char* host_obstacle(const std::function<std::uint64_t()>& work) {
  Attempt plain;
  const double seconds = host_seconds([&] { plain = attempt_in_child(work); });
  // That call is all that nvcc leaves of a `__device__` function in the host's code.
  if (plain.end == Attempt::End::called_exit) {
    return device_code_obstacle;
  }
  const auto with_other_values = [&] {
    for (const std::span<std::byte> variable : device_variables()) {
      std::ranges::fill(variable, std::byte{0x3f});
    }
    // Such a value may be the length of a loop.
    alarm(static_cast<unsigned>(5 + 4 * seconds));
    return work();
  };
  // A pointer among them is null.
  if (!device_variables().empty() &&
      (plain.end == Attempt::End::crashed || attempt_in_child(with_other_values) != plain)) {
    return "the body reads a __constant__ or __device__ variable, which has no value on the host "
           "backend";
  }
  return nullptr;
}

}  // namespace layoutbench::detail
