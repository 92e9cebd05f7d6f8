#include "bench/backend/host/body_probe.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "bench/backend/recovery.hpp"

namespace layoutbench::detail {

bool calls_exit(const std::function<void()>& work) {
  constexpr int called_exit = 77;
  const pid_t child = fork();
  if (child == 0) {
    disarm_restart();
    // The handler that was registered last runs first, before any of the parent's can.
    std::atexit([] { std::_Exit(called_exit); });
    try {
      work();
    } catch (...) {
      // The parent meets the same error when it does the work, and reports it.
      std::_Exit(1);
    }
    std::_Exit(0);
  }
  int status = 0;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) && WEXITSTATUS(status) == called_exit;
}

}  // namespace layoutbench::detail
