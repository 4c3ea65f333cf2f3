#include "checks/picture/map/MapLaunch.h"

#include "checks/analyses/inspection/Wording.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/picture/draw/Scene.h"
#include "checks/picture/map/FreeSizes.h"
#include "checks/picture/map/MapAccess.h"
#include "checks/picture/map/Spelling.h"
#include "checks/prover/Prover.h"
#include "checks/support/files/FileKinds.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

namespace indexlint::picture {
namespace {

std::optional<prover::Witness> chooseSizes(const Launch &launch, prover::Solver &solver) {
  prover::Prover prover(launch, solver);
  const Expr always = launch.dynamicSharedBytes.pool().boolean(true);
  // A size that a question does not mention would be 1.
  prover::Question ample{always, {}};
  ample.sizes = prover::Sizes::Alike;
  for (const FreeSize &size : freeSizesOf(launch)) {
    if (!size.variable.type().isBool() && !size.variable.has(SymbolKind::Opaque))
      ample.conditions.push_back(size.variable >= 0);
  }
  prover::Question usual = ample;
  usual.conditions.push_back(equal(launch.block.volume() % kWarpSize, 0));
  prover::Question refused = ample;
  refused.assumesValidLaunch = false;
  for (const prover::Question &question :
       {usual, ample, prover::Question{always, {}}, refused, prover::Question{always, {}, false}}) {
    if (std::optional<prover::Witness> witness = prover.findWitness(question))
      return witness;
  }
  return std::nullopt;
}

/// With its template's arguments, which tell the ways to a launch apart.
std::string nameOfInstance(const Function &kernel) {
  const std::string demangled = llvm::demangle(kernel.linkName);
  llvm::StringRef signature = demangled;
  // Only a template's name is mangled with its return type.
  if (!signature.consume_front("void "))
    return kernel.name;
  int depth = 0;
  for (const auto [position, letter] : llvm::enumerate(signature)) {
    depth += letter == '<' ? 1 : 0;
    if (letter == '>' && --depth == 0)
      return signature.take_front(position + 1).str();
  }
  return kernel.name;
}

std::string describeShape(const std::optional<sweep::LaunchShape> &shape) {
  if (!shape)
    return "unknown, since it depends on a value that is not modelled";
  const std::string extents = analyses::text(
      "{0} {1} of {2} {3}", analyses::shapeOf(shape->grid),
      shape->grid == Triple{1, 1, 1} ? "block" : "blocks", analyses::shapeOf(shape->block),
      shape->block == Triple{1, 1, 1} ? "thread" : "threads");
  if (!shape->isRunnable())
    return extents + ", which cannot run";
  return analyses::text("{0} = {1}", extents, analyses::counted(shape->whole().volume(), "thread"));
}

std::string describeSizes(const Launch &fixed, const prover::Witness &sizes,
                          llvm::ArrayRef<NamedValue> settings) {
  std::vector<std::string> parts;
  for (const auto &[name, value] : settings)
    parts.push_back(analyses::text("{0} = {1} (set)", name, value));
  for (const FreeSize &size : freeSizesOf(fixed)) {
    const std::optional<Int> value = sizes.valueOf(size.variable);
    parts.push_back(value ? analyses::text("{0} = {1} (chosen)", size.name, *value)
                          : analyses::text("{0} is unknown", size.name));
  }
  return llvm::join(parts, ", ");
}

std::string countThreads(const Launch &launch, const prover::Witness &sizes,
                         const sweep::LaunchShape &shape) {
  if (!shape.isRunnable())
    return "cannot run";
  std::vector<std::string> chosen;
  const Expr threads = launch.grid.volume() * launch.block.volume();
  for (const FreeSize &size : freeSizesOf(launch))
    if (const std::optional<Int> value = sizes.valueOf(size.variable);
        value && llvm::set_is_subset(symbolsOf(size.variable), symbolsOf(threads)))
      chosen.push_back(analyses::text("{0} = {1}", size.name, *value));
  return analyses::counted(shape.whole().volume(), "thread") +
         (threads.isConstant() ? ""
          : chosen.empty()     ? ", for example"
                               : " at " + llvm::join(chosen, ", "));
}

std::vector<MapEntry> formulasOf(const Launch &launch) {
  Speller speller;
  const auto spell = [&](const auto &extents) {
    llvm::ArrayRef<Expr> axes = extents.axes;
    while (axes.size() > 1 && axes.back().isConstant(1))
      axes = axes.drop_back();
    return llvm::join(llvm::map_range(axes, [&](Expr axis) { return speller.spell(axis); }),
                      " by ");
  };
  return {{"grid", spell(launch.grid)}, {"block", spell(launch.block)}};
}

} // namespace

bool isRequested(const Launch &launch, llvm::ArrayRef<std::string> files,
                 const MapRequest &request) {
  const auto isInFile = [&](SourceRange range) {
    return range.isValid() && support::hostOf(files[range.file]) == request.file;
  };
  if (request.line == 0)
    return isInFile(launch.range) ||
           llvm::any_of(launch.accesses, [&](const Access &each) { return isInFile(each.range); });
  return llvm::any_of(
      std::array{launch.chevrons, launch.range, launch.gridRange, launch.blockRange},
      [&](SourceRange range) {
        return range.line == request.line && files[range.file] == request.file;
      });
}

LaunchMap makeLaunchMap(const Launch &launch, llvm::ArrayRef<std::string> files,
                        prover::Solver &solver, const analyses::LaunchReport &checked,
                        const MapRequest &request) {
  LaunchMap map;
  map.place = placeOf(launch.range, files);
  map.kernel = nameOfInstance(*launch.kernel);
  for (const SourceRange call : launch.calls)
    map.calls.push_back(placeOf(call, files));

  map.configuration = placeOf(launch.chevrons, files);
  if (launch.entry != nullptr)
    map.entry = placeOf(launch.entry->range, files);
  map.formulas = formulasOf(launch);

  llvm::Expected<Launch> fixed = withSettings(launch, request.settings);
  if (!fixed) {
    map.refusal = llvm::toString(fixed.takeError());
    return map;
  }
  const std::optional<prover::Witness> chosen =
      request.settings.empty() && !checked.evidence.empty() ? checked.evidence.front().witness
                                                            : chooseSizes(*fixed, solver);
  if (!chosen) {
    map.refusal = request.settings.empty()
                      ? "no sizes were found at which the host reaches the launch; try --set"
                      : "no run was found in which the host's checks let these values through";
    return map;
  }
  const prover::Witness sizes = sizesOf(*chosen);
  SizedLaunch sized{*fixed, sizes, shapeAt(*fixed, sizes), solver};
  map.isAssumed = launch.is(LaunchKind::Assumed);
  if (map.isAssumed)
    sized.shape.reset();
  map.entries.push_back({"launch", describeShape(sized.shape)});
  if (sized.shape)
    map.threads = countThreads(*fixed, sizes, *sized.shape);
  if (std::string values = describeSizes(*fixed, sizes, request.settings); !values.empty())
    map.entries.push_back({"sizes", std::move(values)});
  if (launch.runsUnseenCode || launch.isTruncated)
    map.entries.push_back({"beware", "not all of the kernel's accesses are in sight"});
  if (sized.shape && !sized.shape->isRunnable())
    sized.shape.reset();

  // All accesses in a macro have one place and no text, so only their offsets tell them apart.
  using Key = std::tuple<SourceRange, BufferId, uint32_t, uint32_t>;
  llvm::MapVector<Key, std::vector<const Access *>, std::map<Key, unsigned>> byPlace;
  for (const Access &access : fixed->accesses)
    byPlace[{access.range, access.buffer, access.width,
             access.text.empty() ? access.offset.id() : 0}]
        .push_back(&access);
  for (const std::vector<const Access *> &forms : llvm::make_second_range(byPlace)) {
    const SourceRange range = forms.front()->range;
    map.accesses.push_back(
        mapAccess(sized, forms, checked.verdicts.at(range), placeOf(range, files)));
  }
  for (const Finding &finding : checked.findings)
    map.findings.push_back(
        {finding.place, analyses::text("{0}: {1} [{2}]", nameOf(finding.severity), finding.message,
                                       finding.rule)});
  return map;
}

} // namespace indexlint::picture
