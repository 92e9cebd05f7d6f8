#pragma once

// POSIX threads, since <thread> takes nvcc longer than all of an empty file.

#include <pthread.h>
#include <sched.h>

#include <exception>
#include <layoutbench/layouts/detail/basics.hpp>
#include <vector>

namespace layoutbench::detail {

/// The cores that the calling thread, and so any that it starts, may run on.
inline Index allowed_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
}

/// Calls `work(0)` to `work(count - 1)`, each in a thread of its own; the caller takes the first,
/// and any for which the system has no thread. When all are done, it throws what the first threw.
template <class Work>
void run_in_threads(Index count, const Work& work) {
  struct Task {
    const Work* work;
    Index number;
    bool in_thread;
    pthread_t thread;
    std::exception_ptr error;
  };
  const auto run = [](void* argument) -> void* {
    Task& task = *static_cast<Task*>(argument);
    try {
      (*task.work)(task.number);
    } catch (...) {
      task.error = std::current_exception();
    }
    return nullptr;
  };
  std::vector<Task> tasks(count);
  for (Index number = 0; number < count; ++number) {
    Task& task = tasks[number];
    task.work = &work;
    task.number = number;
    task.in_thread = number > 0 && pthread_create(&task.thread, nullptr, run, &task) == 0;
  }
  for (Task& task : tasks) {
    if (task.in_thread) {
      pthread_join(task.thread, nullptr);
    } else {
      run(&task);
    }
  }
  for (const Task& task : tasks) {
    if (task.error) {
      std::rethrow_exception(task.error);
    }
  }
}

}  // namespace layoutbench::detail
