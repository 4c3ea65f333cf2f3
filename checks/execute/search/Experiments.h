#pragma once

#include "checks/execute/ProgramRun.h"

// A run that makes up sizes or data may break a contract that the real ones keep. This file holds
// what is tried, and which faults are then the code's own.

namespace indexlint::execute {

/// A run, and those in which its faults must recur if they are to need no particular size.
struct Experiment {
  Start start;
  std::optional<Start> ample = std::nullopt;
  std::optional<Start> least = std::nullopt;
  /// Its data is full of ties, which only a read of unset memory has to allow for.
  bool isOfZeros = false;
};

Experiment experimentOfDefaults(link::Routine main);
/// With so many arguments, and with files and streams that give sizes and data.
std::vector<Experiment> experimentsOfInputs(link::Routine main, unsigned argumentCount);
/// For a host function that callers out of sight may call.
Experiment experimentOfLauncher(link::Routine entry);
/// For a launch whose host is not run.
std::vector<Experiment> experimentsOfLaunch(const Launch &launch,
                                            llvm::ArrayRef<std::string> files);

/// The same with the other threads first.
Experiment reversalOf(const Experiment &experiment);

bool isOwnRace(const Start &start, const StreamRace &race);
/// Whether nothing that the run has made up can be blamed.
bool isOwnFault(const Experiment &experiment, const ProgramRun::Seen &seen);
/// The runs in which it has to recur. None of them may be absent.
std::vector<const std::optional<Start> *> controlsOf(const Experiment &experiment,
                                                     const Fault &fault);

} // namespace indexlint::execute
