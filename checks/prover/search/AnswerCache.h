#pragma once

#include "checks/prover/search/Domains.h"

#include <array>
#include <cstdint>
#include <map>
#include <optional>

namespace indexlint::prover {

/// Equal for values that differ only in which unknowns they use.
using QuestionKey = std::array<uint64_t, 2>;

/// Takes the keys of one launch's questions.
class QuestionKeys {
public:
  enum class Method : uint8_t { Algebra, AnySize, Search };

  explicit QuestionKeys(const Domains &domains) : domains(domains) {}

  /// `variant` tells apart the ways in which the method can be applied.
  QuestionKey of(llvm::ArrayRef<Expr> conditions, Method method, unsigned variant = 0);

private:
  /// Unknowns are numbered as they are met.
  struct Known {
    llvm::DenseMap<Expr, QuestionKey> values;
    uint64_t symbols = 0;
  };

  QuestionKey of(Expr value);

  const Domains &domains;
  /// The host's values recur in every question, and those of threads are numbered anew for each.
  Known ofHost;
  Known ofThreads;
};

/// How earlier questions of a file ended. A kernel's instantiations and callers mostly raise the
/// same ones, with other unknowns in the same places.
class AnswerCache {
public:
  /// Whether the conditions were shown to be impossible; nothing if it is worth trying.
  std::optional<bool> find(const QuestionKey &question, int64_t effort) const;
  void note(const QuestionKey &question, int64_t effort, bool isImpossible) {
    known[question] = {effort, isImpossible};
  }

private:
  struct Outcome {
    int64_t effort;
    bool isImpossible;
  };

  std::map<QuestionKey, Outcome> known;
};

} // namespace indexlint::prover
