#include "checks/analyses/bounds/Hardening.h"

#include "checks/analyses/bounds/Reaches.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::analyses {
namespace {

/// Lower bounds on the memory that the launch needs.
std::vector<Expr> demandsOf(const Launch &launch) {
  Reaches reaches(launch);
  // Each block is taken to have at least a word of its own.
  std::vector<Expr> demands{launch.grid.volume() * kInt32.bytes()};
  for (const Access &access : launch.accesses) {
    const Buffer &buffer = launch.bufferOf(access);
    if (buffer.space != MemorySpace::Global)
      continue;
    if (buffer.bytes)
      demands.push_back(*buffer.bytes);
    else if (const std::optional<Reach> reach = reaches.of(access))
      demands.push_back(reach->end);
  }
  return demands;
}

} // namespace

std::optional<prover::Witness> findFittingWitness(Inspection &inspection,
                                                  prover::Question question) {
  constexpr int kMostAttempts = 3;
  std::vector<Expr> demands;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    std::optional<prover::Witness> witness = inspection.extremeProver().ask(question).witness;
    if (!witness)
      return std::nullopt;
    if (demands.empty())
      demands = demandsOf(inspection.launch);
    const Expr largest =
        std::ranges::max(demands, {}, [&](Expr demand) { return (*witness)[demand]; });
    if ((*witness)[largest] <= inspection.gpuBytes())
      return witness;
    question.conditions.push_back(largest <= inspection.gpuBytes());
  }
  return std::nullopt;
}

void blameLauncher(const Inspection &inspection, Finding &finding) {
  if (const Function *launcher = inspection.launch.launcher)
    finding.cause = text("{0} {1} {2}", finding.rule, finding.replay.launch.file, launcher->name);
}

} // namespace indexlint::analyses
