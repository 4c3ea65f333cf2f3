#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <chrono>
#include <cstdint>
#include <string>

namespace indexlint::engine {

struct WorkerLimits {
  uint32_t jobs = 1;
  std::chrono::seconds time{300};
  uint32_t memoryMiB = 4096;
};

/// Runs in a fork of this process, on a stack of 512 MiB.
using Task = llvm::function_ref<llvm::Expected<std::string>(size_t index)>;

/// Runs in this process. The error is the task's own, or says how its worker ended.
using TaskReceiver = llvm::function_ref<void(size_t index, llvm::Expected<std::string> result)>;

/// Runs each of `count` tasks in a process of its own, so that one which crashes, hangs or grows
/// without bound costs nothing else. Results arrive in any order. Call it with only one thread.
void runInWorkers(size_t count, const WorkerLimits &limits, Task task, TaskReceiver receive);

} // namespace indexlint::engine
