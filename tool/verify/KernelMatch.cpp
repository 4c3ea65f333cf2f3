#include "tool/verify/KernelMatch.h"

#include "runtime-verify/record/Names.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::verify {

KernelMatcher::KernelMatcher(llvm::MutableArrayRef<engine::Unit> units) {
  for (engine::Unit &unit : units)
    for (const engine::KernelInstance &kernel : unit.report.instances)
      byShortName[kernel.name].push_back({&unit, &kernel});
}

bool KernelMatcher::knowsName(const Replay &recorded) const {
  return byShortName.contains(record::shortNameOf(recorded.kernelLinkName));
}

llvm::Expected<KernelMatcher::Match> KernelMatcher::find(const Replay &recorded) const {
  const std::string plain = record::plainNameOf(recorded.kernelLinkName);
  const std::string loose = record::withoutLambdaNumbers(plain);
  std::vector<Match> matches = byShortName.lookup(record::shortNameOf(recorded.kernelLinkName));
  const auto nameOf = [](const Match &match) {
    return record::plainNameOf(match.kernel->linkName);
  };
  llvm::erase_if(matches, [&](const Match &match) {
    return record::withoutLambdaNumbers(nameOf(match)) != loose ||
           !std::ranges::equal(match.kernel->parameters, recorded.arguments, {},
                               &Replay::Argument::bytes, &Replay::Argument::bytes);
  });
  if (matches.empty())
    return llvm::createStringError("its signature has changed since it was recorded, or the "
                                   "sources do not instantiate it so");
  const auto isExact = [&](const Match &match) { return nameOf(match) == plain; };
  if (llvm::any_of(matches, isExact))
    llvm::erase_if(matches, std::not_fn(isExact));
  if (llvm::any_of(matches, [&](const Match &match) {
        return match.kernel->place != matches[0].kernel->place ||
               match.kernel->linkName != matches[0].kernel->linkName;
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
