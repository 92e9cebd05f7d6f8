#pragma once

// A kernel that crashes takes the CUDA context with it, or on the host the process. Either way the
// program starts itself again, learns which cell was to blame, and resumes from its result file.

#include <csignal>
#include <optional>
#include <string>
#include <vector>

namespace layoutbench::detail {

/// While one lives, a crash is put down to this cell or group.
class CrashScope {
 public:
  static CrashScope cell(const std::string& name);
  static CrashScope group(const std::string& name);
  /// Blames the enclosing group, for a step that every one of its cells would repeat.
  static CrashScope shared_step(const std::string& step);

  CrashScope(const CrashScope&) = delete;
  CrashScope& operator=(const CrashScope&) = delete;
  ~CrashScope();

 private:
  explicit CrashScope(std::string blame);

  std::string previous_;
};

enum class Ending { crashed, out_of_time };

struct Crash {
  Ending ending;
  /// The name of a cell or of a group.
  std::string culprit;
  std::string message;
  /// The file that holds the finished groups.
  std::string journal;
};

/// What ended the process that started this one, if one did.
std::optional<Crash> earlier_crash();

/// From now on a crash restarts the program with these arguments.
void arm_restart(const char* const* argv, const std::string& journal);

/// While one lives, a crash of its thread is caught even where the stack has overflowed.
class SpareStack {
 public:
  SpareStack();
  SpareStack(const SpareStack&) = delete;
  SpareStack& operator=(const SpareStack&) = delete;
  ~SpareStack();

 private:
  std::vector<char> bytes_;
  stack_t previous_{};
};

/// Turns restarts off. A child process must not restart in its parent's place.
void disarm_restart();

[[noreturn]] void restart_after(const std::string& message, Ending ending = Ending::crashed);

}  // namespace layoutbench::detail
