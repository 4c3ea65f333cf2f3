#pragma once

#include "checks/execute/machine/Thread.h"

#include <map>

namespace indexlint::execute {

/// A barrier that counts arrivals.
struct Gate {
  int64_t expected = 0;
  int64_t missing = 0;
  int64_t missingBytes = 0;
  uint32_t phase = 0;
  /// What the arrivals bring, and what they had brought when the last phase ended.
  Knowledge arrived = {};
  Knowledge passed = {};
  std::vector<Flight> flights = {};
  std::vector<Thread *> waiters = {};
};

struct Cluster;

/// A block that has begun and not ended.
struct Block {
  Cluster *cluster = nullptr;
  /// Its number among all that the launch has run, from 0.
  uint32_t ordinal = 0;
  uint32_t lastBarrier = 0;
  /// Whether code that is not followed may have ordered its threads.
  bool mayBeOrdered = false;
  /// Whether its threads all wait for what is outside it.
  bool isStalled = false;
  /// By rank; null for those that have ended.
  std::vector<Thread *> living = {};
  size_t alive = 0;
  std::vector<Thread *> spinners = {};
  /// By the machine's numbers of shared variables; 0 until one is met.
  std::vector<RegionId> shared = {};
  std::map<uint64_t, Gate> namedBarriers = {};
};

/// Blocks that run together. In most launches that is one.
struct Cluster {
  std::vector<Block> blocks;
  /// Shared memory is used again, so what touched it before this time was another block.
  uint32_t start = 0;
  Gate barrier;
  /// Those in its shared memory, by address.
  std::map<uint64_t, Gate> gates;
};

} // namespace indexlint::execute
