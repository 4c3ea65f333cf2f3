#pragma once

#include "checks/evaluate/Evaluator.h"

namespace indexlint::evaluate {

/// Shares out the work on the host among a file's entry points.
class HostBudget {
public:
  explicit HostBudget(size_t home) : home(home) {}

  bool isSpent(link::Routine entry) { return leftFor(entry) == 0; }

  void spend(FileRecord &file, link::Routine entry, llvm::function_ref<void(Evaluator &)> run) {
    Evaluator evaluator(file);
    evaluator.hostWorkLimit = std::max(kLeast, leftFor(entry) / 2);
    run(evaluator);
    leftFor(entry) -= std::min(leftFor(entry), evaluator.hostWork);
  }

private:
  static constexpr uint64_t kLeast = 200'000;

  uint64_t &leftFor(link::Routine entry) { return entry.unit == home ? own : joined; }

  size_t home;
  uint64_t own = 30'000'000;
  /// Callers in other files only refine what the launcher shows by itself.
  uint64_t joined = 3'000'000;
};

} // namespace indexlint::evaluate
