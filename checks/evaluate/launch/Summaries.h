#pragma once

#include "checks/evaluate/calls/Globals.h"
#include "checks/evaluate/launch/Launches.h"

namespace indexlint::evaluate {

/// Holds a call that is too dear to follow against its callee's summary: the launches that the
/// callee makes on unknown arguments, evaluated once.
class Summaries : MachinePart {
public:
  Summaries(Machine &machine, Pointers &pointers, Calls &calls, Globals &globals,
            Launches &launches)
      : MachinePart(machine), pointers(pointers), calls(calls), globals(globals),
        launches(launches) {}

  void checkCall(link::Routine callee, llvm::ArrayRef<Expr> arguments, SourceRange place);
  std::vector<Launch> take() { return std::move(instances); }

private:
  struct Summary {
    std::vector<Expr> parameters;
    std::vector<Launch> launches;
  };

  const Object *wholeAllocationAt(Expr argument);
  Summary summarise(link::Routine callee);
  void instantiate(const Summary &summary, llvm::ArrayRef<Expr> arguments, SourceRange place);

  Pointers &pointers;
  Calls &calls;
  Globals &globals;
  Launches &launches;
  std::map<const Function *, Summary> summaries;
  std::set<std::pair<const Function *, std::vector<uint32_t>>> checked;
  std::vector<Launch> instances;
  bool isSummarising = false;
};

} // namespace indexlint::evaluate
