#pragma once

#include "checks/evaluate/calls/AbsentCode.h"
#include "checks/evaluate/calls/Globals.h"
#include "checks/evaluate/memory/Recorder.h"

#include <map>

namespace indexlint::evaluate {

/// What a call may do that is not followed: it may write all that has escaped to it.
class UnseenCalls : MachinePart {
public:
  UnseenCalls(Machine &machine, Pointers &pointers, Recorder &recorder, Globals &globals,
              AbsentCode &absentCode)
      : MachinePart(machine), pointers(pointers), recorder(recorder), globals(globals),
        absentCode(absentCode) {}

  /// `callee` is absent for a pointer of unknown value.
  Expr call(const Node &node, std::optional<link::Routine> callee, llvm::ArrayRef<Expr> arguments);
  /// For inline PTX, constructs that are not modelled, and code with errors.
  void unseenCode(const Node &node);
  /// Takes a loop of the host for a call that is given all that it mentions. False, with nothing
  /// done, if it launches or may leave its function.
  bool passOver(const Node &loop);
  /// The number in a text, which is the same each time that the same text is parsed.
  Expr parsedNumber(const Node &node, Expr text);

private:
  struct Call {
    const Node &node;
    const Function *callee;
    llvm::ArrayRef<Expr> arguments;

    bool isLibrary() const {
      return callee != nullptr && callee->definition == Definition::Library;
    }
    bool isOutOfSight() const {
      return callee == nullptr || isLibrary() || callee->definition == Definition::Elsewhere;
    }
    const Parameter *parameter(size_t position) const {
      return callee != nullptr && position < callee->parameters.size()
                 ? &callee->parameters[position]
                 : nullptr;
    }
  };

  void forgetWhatItIsGiven(const Call &call, Filling filling);
  Expr onDevice(const Call &call, llvm::ArrayRef<Expr> numbers);
  /// What `make` gave when last asked with the same key, arguments and memory.
  Expr recall(std::vector<uint64_t> key, llvm::ArrayRef<Expr> arguments,
              llvm::function_ref<Expr()> make);

  Pointers &pointers;
  Recorder &recorder;
  Globals &globals;
  AbsentCode &absentCode;
  std::map<std::vector<uint64_t>, Expr> results;
  /// Counts the calls that may have changed what the program's own queries look at.
  uint64_t changesOutOfSight = 0;
};

} // namespace indexlint::evaluate
