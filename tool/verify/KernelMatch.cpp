#include "tool/verify/KernelMatch.h"

#include "runtime-verify/record/Names.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::verify {

namespace {

using Match = KernelMatcher::Match;

std::string plainNameOf(const Match &match) { return record::plainNameOf(match.kernel->linkName); }

/// In the order of their lambdas' numbers, each once.
void sortNames(std::vector<std::string> &names) {
  llvm::sort(names, [](llvm::StringRef a, llvm::StringRef b) {
    return std::pair(a.size(), a) < std::pair(b.size(), b);
  });
  names.erase(llvm::unique(names), names.end());
}

/// A name may change, but not move.
bool haveSameSlots(const Signature &old, const Signature &now) {
  std::map<llvm::StringRef, llvm::StringRef> places;
  for (const Signature::Slot &slot : old.slots)
    places.emplace(slot.name, slot.place);
  return std::ranges::equal(old.slots, now.slots, {}, &Signature::Slot::place,
                            &Signature::Slot::place) &&
         llvm::all_of(now.slots, [&](const Signature::Slot &slot) {
           const auto known = places.find(slot.name);
           return slot.name.empty() || known == places.end() || known->second == slot.place;
         });
}

/// Those that still mean the same by their arguments. A lambda may have been edited, unless it
/// could then be taken for another.
std::vector<Match> bySeal(const record::SealedKernel &sealed, std::vector<Match> matches) {
  const auto fits = [&](const Match &match, bool needsSameText) {
    return llvm::any_of(sealed.signatures, [&](const Signature &old) {
      return haveSameSlots(old, match.kernel->signature) &&
             (!needsSameText || old.lambdas == match.kernel->signature.lambdas);
    });
  };
  const auto isUnchanged = [&](const Match &match) { return fits(match, true); };
  const bool needsSameText = sealed.hadTwin || llvm::any_of(matches, isUnchanged);
  llvm::erase_if(matches, [&](const Match &match) { return !fits(match, needsSameText); });
  return matches;
}

/// Whether a recorded pointer lies where the parameter now has a number.
bool hasMovedPointer(const Replay::Argument &argument, const Layout &layout) {
  bool isOnWideNumber = false;
  bool isPointerTaken = false;
  for (const Replay::Scalar &word : argument.contents)
    for (const Layout::Leaf &leaf : layout.leaves) {
      if (leaf.offset - word.offset >= word.bytes)
        continue;
      if (word.buffer && leaf.type.bytes() < kPointer.bytes())
        return true;
      isOnWideNumber |= word.buffer && !leaf.type.isPointer();
      isPointerTaken |= !word.buffer && leaf.type.isPointer() && word.bits != 0;
    }
  return isOnWideNumber && isPointerTaken;
}

} // namespace

KernelMatcher::KernelMatcher(llvm::MutableArrayRef<engine::Unit> units,
                             const record::Recording &recording)
    : recording(recording) {
  for (engine::Unit &unit : units)
    for (const engine::KernelInstance &kernel : unit.report.instances)
      byShortName[kernel.name].push_back({&unit, &kernel});
  for (const record::RecordedLaunch &launch : recording.launches) {
    std::string plain = record::plainNameOf(launch.replay.kernelLinkName);
    recordedNames[record::withoutLambdaNumbers(plain)].push_back(std::move(plain));
  }
  for (auto &entry : recordedNames)
    sortNames(entry.second);
}

bool KernelMatcher::knowsName(const Replay &recorded) const {
  return byShortName.contains(record::shortNameOf(recorded.kernelLinkName));
}

std::vector<Match> KernelMatcher::namesakesOf(const Replay &recorded) const {
  const std::string loose =
      record::withoutLambdaNumbers(record::plainNameOf(recorded.kernelLinkName));
  std::vector<Match> matches = byShortName.lookup(record::shortNameOf(recorded.kernelLinkName));
  llvm::erase_if(matches, [&](const Match &match) {
    return record::withoutLambdaNumbers(plainNameOf(match)) != loose;
  });
  return matches;
}

std::vector<Match> KernelMatcher::byRank(const Replay &recorded,
                                         std::vector<Match> namesakes) const {
  const std::string plain = record::plainNameOf(recorded.kernelLinkName);
  const std::vector<std::string> &before = recordedNames.at(record::withoutLambdaNumbers(plain));
  std::vector<std::string> now;
  llvm::append_range(now, llvm::map_range(namesakes, plainNameOf));
  sortNames(now);
  llvm::erase_if(namesakes, [&](const Match &match) {
    return now.size() != before.size() ||
           plainNameOf(match) != now[llvm::find(before, plain) - before.begin()];
  });
  return namesakes;
}

record::Seal KernelMatcher::seal() const {
  record::Seal made{recording.events, {}};
  for (const record::RecordedLaunch &launch : recording.launches) {
    const std::string &name = launch.replay.kernelLinkName;
    if (made.kernels.contains(name))
      continue;
    const std::vector<Match> namesakes = namesakesOf(launch.replay);
    std::vector<Match> own = byRank(launch.replay, namesakes);
    if (own.empty())
      llvm::copy_if(namesakes, std::back_inserter(own), [&](const Match &match) {
        return plainNameOf(match) == record::plainNameOf(name);
      });
    for (const Match &match : own) {
      const Signature &signature = match.kernel->signature;
      made.kernels[name].signatures.push_back(signature);
      made.kernels[name].hadTwin |= llvm::any_of(namesakes, [&](const Match &other) {
        return other.kernel->signature.lambdas != signature.lambdas &&
               haveSameSlots(signature, other.kernel->signature);
      });
    }
  }
  return made;
}

llvm::Expected<Match> KernelMatcher::find(const Replay &recorded) const {
  const auto hasOtherSizes = [&](const Match &match) {
    return !std::ranges::equal(match.kernel->parameters, recorded.arguments, {},
                               &Replay::Argument::bytes, &Replay::Argument::bytes);
  };
  std::vector<Match> matches = namesakesOf(recorded);
  if (llvm::all_of(matches, hasOtherSizes))
    return llvm::createStringError("its signature has changed since it was recorded, or the "
                                   "sources do not instantiate it so");
  const auto sealed = recording.kernels.find(recorded.kernelLinkName);
  matches = sealed != recording.kernels.end() ? bySeal(sealed->second, std::move(matches))
                                              : byRank(recorded, std::move(matches));
  llvm::erase_if(matches, [&](const Match &match) {
    return hasOtherSizes(match) || !std::ranges::equal(recorded.arguments, match.kernel->layouts,
                                                       std::not_fn(hasMovedPointer));
  });
  if (matches.empty())
    return llvm::createStringError("its parameters, their members or its lambdas may not be those "
                                   "that were recorded; record it again");
  // Two lambdas with one text and the same captures are the same code.
  const engine::KernelInstance &first = *matches.front().kernel;
  if (llvm::any_of(matches, [&](const Match &match) {
        return match.kernel->place != first.place ||
               (first.signature.lambdas.empty()
                    ? match.kernel->linkName != first.linkName
                    : match.kernel->signature.lambdas != first.signature.lambdas);
      }))
    return llvm::createStringError("several kernels of the sources fit it; name only the files "
                                   "that the recorded program was built from");
  return matches.front();
}

Replay named(Replay recorded, const KernelMatcher::Match &match) {
  const engine::KernelInstance &kernel = *match.kernel;
  recorded.unit = match.unit->file;
  recorded.helperUnits = kernel.helperUnits;
  recorded.kernelName = kernel.name;
  recorded.kernelLinkName = kernel.linkName;
  recorded.launch = kernel.place;
  // The driver is told of no block for a kernel that states its own, and of a grid of clusters.
  if (kernel.block && recorded.block == Triple{1, 1, 1} &&
      !llvm::equal(*kernel.block, recorded.block)) {
    llvm::copy(*kernel.block, recorded.block.begin());
    for (unsigned axis = 0; axis < kAxes && kernel.cluster; ++axis)
      recorded.grid[axis] *= (*kernel.cluster)[axis];
  }
  const auto nameTargets = [&](llvm::ArrayRef<Replay::Scalar> contents, const std::string &holder,
                               bool isPointer) {
    for (const Replay::Scalar &scalar : contents)
      if (scalar.buffer && recorded.buffers[*scalar.buffer].name.empty())
        recorded.buffers[*scalar.buffer].name =
            isPointer ? holder : "(" + holder + " at byte " + std::to_string(scalar.offset) + ")";
  };
  for (Replay::Buffer &buffer : recorded.buffers)
    if (!buffer.linkName.empty())
      buffer.name = record::shortNameOf(buffer.linkName);
  for (auto [argument, parameter] : llvm::zip_equal(recorded.arguments, kernel.parameters)) {
    argument.name = parameter.name;
    nameTargets(argument.contents, parameter.name, argument.contents.size() == 1);
  }
  // A buffer comes after the one through which it was found.
  for (const Replay::Buffer &buffer : recorded.buffers)
    nameTargets(buffer.contents, buffer.name, false);
  return recorded;
}

} // namespace indexlint::verify
