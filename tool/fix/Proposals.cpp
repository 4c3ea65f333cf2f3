#include "tool/fix/Proposals.h"

#include "tool/fix/rewrites/Rewrites.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace indexlint::fix {
namespace {

using Kind = EditMark::Kind;

class Proposer {
public:
  Proposer(const Finding &finding, const Patch &patch, Sources &sources)
      : finding(finding), patch(patch), sources(sources) {}

  std::vector<Proposal> propose() && {
    for (const Remedy &remedy : finding.remedies) {
      switch (remedy.kind) {
      case Remedy::Kind::InsertBarrier:
        proposeBarrier(remedy);
        break;
      case Remedy::Kind::EncloseWrites:
      case Remedy::Kind::InsertGuard:
        proposeGuard(remedy);
        break;
      case Remedy::Kind::TightenComparison:
        proposeAtEach(remedy.places, tightenComparison, Kind::Strictness,
                      "keep the index below the limit");
        break;
      case Remedy::Kind::SwapArguments:
        proposeSwap(remedy);
        break;
      case Remedy::Kind::RoundUp:
        proposeAtEach(remedy.places, roundUp, Kind::RoundUp, "round the grid up");
        break;
      case Remedy::Kind::Widen:
        proposeAtEach(remedy.places, widen, Kind::Widen, "compute the index in 64 bits");
        break;
      }
    }
    return std::move(proposals);
  }

private:
  using Rewrite = std::optional<Replacements> (*)(const frontend::Tokens &, Anchor);

  /// The first place alone, which is the smaller change, and then all together.
  void proposeAtEach(llvm::ArrayRef<Place> places, Rewrite rewrite, Kind kind,
                     const std::string &title) {
    std::vector<Proposal> steps;
    for (const Place &place : places) {
      const std::optional<Anchor> anchor = sources.anchorOf(place, patch);
      const SourceFile *file = sources.open(place.file);
      const auto replacements = anchor ? rewrite(file->tokens, *anchor) : std::nullopt;
      Proposal step = steps.empty() ? Proposal{{}, title, {}} : steps.back();
      if (auto both =
              replacements ? combined(step.patch, {{file->path, *replacements}}) : std::nullopt) {
        step.patch = std::move(*both);
        const size_t begin = file->tokens.begin(anchor->first);
        // A cast is only inserted, while a variable's type is replaced.
        const bool isRetyped =
            kind == Kind::Widen && llvm::any_of(*replacements, std::mem_fn(&Replacement::length));
        step.marks.push_back({isRetyped ? Kind::Retype : kind, file->path, begin, begin + 1});
        steps.push_back(std::move(step));
      }
    }
    if (!steps.empty())
      proposals.push_back(steps.front());
    if (!steps.empty() && steps.back().patch != steps.front().patch)
      proposals.push_back(steps.back());
  }

  void add(const SourceFile &file, Replacements replacements, Kind kind, std::string title) {
    Proposal &proposal = proposals.emplace_back(Patch(), std::move(title));
    for (const Replacement &each : replacements)
      if (!llvm::StringRef(each.text).trim(" \t\n{};").empty())
        proposal.marks.push_back({kind, file.path, each.offset, each.end()});
    proposal.patch[file.path] = std::move(replacements);
  }

  /// Those of the places that are in the file.
  std::vector<size_t> tokensAt(llvm::ArrayRef<Place> places, const SourceFile &file) {
    std::vector<size_t> tokens;
    for (const Place &place : places)
      if (const auto anchor = sources.anchorOf(place, patch);
          anchor && sources.open(place.file) == &file)
        tokens.push_back(anchor->first);
    return tokens;
  }

  /// The file that holds all of a remedy's places.
  const SourceFile *fileOf(const Remedy &remedy) {
    const SourceFile *file = remedy.places.empty() ? nullptr : sources.open(remedy.places[0].file);
    return file != nullptr && tokensAt(remedy.places, *file).size() == remedy.places.size()
               ? file
               : nullptr;
  }

  void proposeGuard(const Remedy &remedy) {
    const SourceFile *file = fileOf(remedy);
    if (file == nullptr)
      return;
    std::vector<Place> faults{finding.place};
    for (const Remark &note : finding.related)
      faults.push_back(note.place);
    std::vector<std::string> bounds;
    bounds.reserve(remedy.bounds.size());
    for (const Remedy::Bound &bound : remedy.bounds)
      bounds.push_back("'" + bound.position + "' by '" + bound.extent + "'");
    // The rule advises a `return` at the position itself only where threads never meet.
    const bool mayLeaveAtOnce =
        finding.help && llvm::any_of(finding.remedies, [&](const Remedy &each) {
          return llvm::is_contained(each.places, finding.help->place);
        });
    const GuardRequest request{remedy.bounds,
                               std::ranges::max(tokensAt(remedy.places, *file)),
                               tokensAt(faults, *file),
                               !mayLeaveAtOnce,
                               tokensAt(remedy.obstacles, *file),
                               remedy.kind == Remedy::Kind::EncloseWrites};
    if (const auto replacements = insertGuard(file->tokens, request))
      add(*file, *replacements, Kind::Guard, "bound " + llvm::join(bounds, " and "));
  }

  void proposeBarrier(const Remedy &remedy) {
    const SourceFile *file = fileOf(remedy);
    if (file == nullptr)
      return;
    const std::vector<size_t> accesses = tokensAt(remedy.places, *file);
    const std::vector<size_t> partings = tokensAt(remedy.obstacles, *file);
    if (partings.size() == remedy.obstacles.size())
      for (Replacements &choice : insertBarrier(file->tokens, accesses[0], accesses[1], partings))
        add(*file, std::move(choice), Kind::Barrier, "add a barrier");
  }

  void proposeSwap(const Remedy &remedy) {
    const SourceFile *file = fileOf(remedy);
    if (file == nullptr)
      return;
    const std::vector<size_t> arguments = tokensAt(remedy.places, *file);
    if (const auto replacements = swapArguments(file->tokens, arguments.front(), arguments.back()))
      add(*file, *replacements, Kind::Swap, "swap the grid and the block");
  }

  const Finding &finding;
  const Patch &patch;
  Sources &sources;
  std::vector<Proposal> proposals;
};

} // namespace

std::vector<Proposal> proposalsFor(const Finding &finding, const Patch &patch, Sources &sources) {
  return Proposer(finding, patch, sources).propose();
}

} // namespace indexlint::fix
