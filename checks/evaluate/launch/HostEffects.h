#pragma once

#include "checks/evaluate/launch/HostCopies.h"
#include "checks/model/symbolic/Entry.h"

namespace indexlint::evaluate {

/// Writes down what an entry point does to its callers' memory other than by kernels.
class HostEffects : MachinePart {
public:
  HostEffects(Machine &machine, Pointers &pointers, Recorder &recorder, Tensors &tensors,
              HostCopies &copies, Entry &entry)
      : MachinePart(machine), pointers(pointers), recorder(recorder), tensors(tensors),
        copies(copies), entry(entry) {}

  void noteTransfer(const Node &node, llvm::ArrayRef<Expr> area);
  /// `callee` is null for a pointer of unknown value.
  void noteUnseenCall(const Node &node, const Function *callee, llvm::ArrayRef<Expr> arguments);
  /// `isByRuntime` if a transfer may have told of it already.
  void noteStore(Expr pointer, bool isByRuntime);
  /// Puts the transfers in terms of all that is known of tensors in the end.
  void finish();

private:
  bool isActive() const { return running == nullptr && machine.isRecording() && state.isLive; }
  bool isOfCaller(ObjectId object);

  Pointers &pointers;
  Recorder &recorder;
  Tensors &tensors;
  HostCopies &copies;
  Entry &entry;
};

} // namespace indexlint::evaluate
