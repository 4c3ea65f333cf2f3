#pragma once

#include "runtime-verify/monitor/Monitor.h"
#include "runtime-verify/monitor/Platform.h"

namespace indexlint::monitor {

/// Stops the run if the block makes no progress meanwhile.
template <typename Condition> void waitUntil(Thread &thread, uint32_t site, Condition isOver) {
  constexpr uint32_t kPollsBetweenChecks = kIdlePolls < 64 ? 1 : 64;
  uint32_t progress = add(thread.block->progress, 1U) + 1;
  uint32_t idlePolls = 0;
  while (!thread.isHalted && !isOver()) {
    pause();
    thread.work += kPollWork;
    if (++idlePolls % kPollsBetweenChecks != 0)
      continue;
    noticeStop(thread);
    if (const uint32_t now = load(thread.block->progress); now != progress) {
      progress = now;
      idlePolls = 0;
    } else if (idlePolls >= kIdlePolls) {
      stopRun(thread, Stop::Deadlock, site);
    }
  }
  fenceBlock();
}

} // namespace indexlint::monitor
