// Flags, tickets and locks: what a thread learns from them, and when it is only waiting.

#include "checks/execute/machine/Machine.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace indexlint::execute {

HappensBefore::Flag Machine::flagAt(Word address) {
  return {address.bits, memory[regionOf(address.bits)].space == MemorySpace::Shared};
}

void Machine::goBlind(Thread &thread) {
  order.isInUse = thread.knowledge.isBlind = true;
  thread.isBlindUnlessSpinning = false;
}

void Machine::noteRepeat(Thread &thread, const Poll &latest) {
  constexpr size_t kMostPolls = 64;
  const auto before = llvm::find_if(thread.polls, [&](const Poll &each) {
    return each.site == latest.site && each.address == latest.address;
  });
  if (before == thread.polls.end()) {
    if (thread.polls.size() < kMostPolls)
      thread.polls.push_back(latest);
  } else if (std::exchange(before->bits, latest.bits) != latest.bits) {
    thread.repeats = 0;
  } else if (++thread.repeats >= patience) {
    thread.repeats = 0;
    thread.wait = Wait::Change;
    thread.block->spinners.push_back(&thread);
    thread.knowledge.isBlind &= !std::exchange(thread.isBlindUnlessSpinning, false);
  }
}

void Machine::poll(Thread &thread, const Instruction &site, Word address, uint64_t bytes,
                   Shadow::Touch signal, bool takesLock, bool changes) {
  order.poll(thread, flagAt(address), site.node->strength, takesLock);
  if ((site.use & kDecides) == 0)
    return;
  if (signal.thread != 0 && signal.thread != thread.number) {
    thread.knowledge.poll = &site;
    thread.knowledge.signal = signal;
  }
  hasPolled = true;
  if (takesLock)
    thread.lock = address.bits;
  const Word value = memory.load(address.bits, bytes);
  if (changes || !value.isKnown() || thread.isInDoubt())
    return;
  // A wait that passes at once on a made-up value might really have waited for anything.
  if (signal.thread == 0 && (value.marks & kMadeUp) != 0 && !thread.knowledge.isBlind) {
    goBlind(thread);
    thread.isBlindUnlessSpinning = true;
  }
  noteRepeat(thread, {&site, address.bits, static_cast<unsigned>(bytes), value.bits});
}

void Machine::signal(Thread &thread, const Instruction &site, Word address, bool changes) {
  order.signal(thread, flagAt(address), site.node->strength);
  if (changes && thread.lock == address.bits) {
    thread.lock = 0;
    hasUnlocked = true;
  }
}

bool Machine::drawTickets(uint64_t blocks) {
  std::vector<std::pair<uint64_t, Word>> counters;
  for (const auto &[address, drawers] : tickets)
    if (llvm::equal(drawers, llvm::seq<uint32_t>(blocksRun.size())))
      counters.emplace_back(address, memory.load(address, kUInt32.bytes()));
  if (counters.empty())
    return false;
  passOver(grid->kernel, grid->arguments);
  for (const auto &[address, count] : counters)
    memory.store(address, kUInt32.bytes(), {count.bits + blocks, count.marks});
  return true;
}

bool Machine::wakeSpinners(Block &block, bool isRegardless) {
  fuel -= static_cast<int64_t>(block.spinners.size());
  return std::erase_if(block.spinners, [&](Thread *thread) {
           if (!isRegardless && llvm::all_of(thread->polls, [&](const Poll &each) {
                 return memory.load(each.address, each.bytes).bits == each.bits;
               }))
             return false;
           thread->wait = Wait::Nothing;
           block.isStalled = false;
           return true;
         }) != 0;
}

} // namespace indexlint::execute
