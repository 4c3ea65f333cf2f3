#pragma once

#include "checks/evaluate/calls/Calls.h"
#include "checks/evaluate/launch/Traces.h"
#include "checks/evaluate/memory/Assumptions.h"
#include "checks/evaluate/memory/Recorder.h"

namespace indexlint::evaluate {

/// Turns each launch that the host reaches into a `Launch`, by running its kernel.
class Launches : MachinePart {
public:
  Launches(Machine &machine, Pointers &pointers, Recorder &recorder, Calls &calls, Tensors &tensors,
           const Assumptions &assumptions)
      : MachinePart(machine), pointers(pointers), recorder(recorder), calls(calls),
        tensors(tensors), assumptions(assumptions) {}

  void launch(const Node &node);
  void optIn(const Node &node);
  Expr mostThreads(const Node &node);
  /// Runs a kernel under a launch that stands for any.
  void assumeLaunch(link::Routine kernel, LaunchKind kind);
  /// The host copies the whole of the buffer, as the last launch that wrote it has left it.
  void noteReadBack(ObjectId buffer, SourceRange place);

  std::vector<Launch> take();
  /// Keeps the launches that `run` makes apart from the others.
  std::vector<Launch> collect(llvm::function_ref<void()> run);

private:
  /// Given nothing for a pointer of unknown value.
  using KernelAction =
      llvm::function_ref<void(std::optional<link::Routine>, std::vector<Expr> arguments)>;

  Dim3 readExtent(Expr address, const Node &source);
  std::vector<Expr> unpackArguments(link::Routine kernel, Expr array, const Node &source);
  /// What the kernel's attributes and the host's requests add to the launch.
  void applyAttributes(link::Routine kernel, Launch &launch);
  void skipWrappers(link::Routine kernel, Launch &launch);

  void launchKernel(const Node &node, link::Routine kernel, Launch launch,
                    std::vector<Expr> arguments);
  std::optional<std::string> reasonToSkip(link::Routine kernel, size_t argumentCount) const;
  void bindArguments(link::Routine kernel, Launch &launch, std::vector<Expr> &arguments);
  void adoptParentThread(Launch &launch, std::vector<Expr> &arguments);
  void runKernel(link::Routine kernel, Launch &launch, llvm::ArrayRef<Expr> arguments);

  /// What a kernel with these arguments may be able to write.
  Objects deviceMemoryFrom(llvm::ArrayRef<Expr> arguments);
  void forgetWhatItWrites(const Launch &launch, const Objects &reachable,
                          llvm::function_ref<void(KernelAction)> forEachKernel);

  /// Forgets the data that the launch may have changed. `done` is null if it was not recorded.
  void forgetData(const Launch *done, const Objects &reachable);

  Pointers &pointers;
  Recorder &recorder;
  Calls &calls;
  Tensors &tensors;
  const Assumptions &assumptions;
  Traces traces{machine, recorder};
  std::vector<Launch> launches;
  std::vector<size_t> readBacksBefore;
  /// By kernel, or null for one that is not known.
  std::map<std::pair<KernelLimit, const Function *>, Expr> optIns;
};

} // namespace indexlint::evaluate
