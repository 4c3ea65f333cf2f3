#pragma once

#include "checks/model/SourceRange.h"

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <map>
#include <tuple>

namespace indexlint {

/// Shares out the prover's work over one file, in which a kernel may come up hundreds of times:
/// once for each instantiation and caller. It counts work, not time, so that results repeat.
class Budget {
public:
  /// What a question is about, whichever instantiation it is asked of.
  struct Topic {
    llvm::StringRef rule;
    SourceRange first;
    SourceRange second;

    bool operator<(const Topic &other) const {
      return std::tie(first, second, rule) < std::tie(other.first, other.second, other.rule);
    }
  };

  /// How much one rule may spend on the next launch of this kernel.
  int64_t shareOf(SourceRange kernel) const;
  void charge(SourceRange kernel, int64_t work) { workByKernel[kernel] += work; }

  /// Whether earlier questions on this have used up their work with no answer.
  bool isHopeless(const Topic &topic) const;
  void noteWasted(const Topic &topic, int64_t work) { wastedByTopic[topic] += work; }

private:
  std::map<SourceRange, int64_t> workByKernel;
  std::map<Topic, int64_t> wastedByTopic;
};

} // namespace indexlint
