#pragma once

#include "tool/fix/Sources.h"
#include "tool/outcome/Report.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <map>
#include <optional>
#include <set>
#include <string>

namespace indexlint::fix {

/// Lints `paths`, or the user's own inputs if there are none. The default rules run beside the
/// selected ones and nothing is suppressed, so that no new finding can hide.
using Relint = llvm::function_ref<llvm::Expected<outcome::Report>(const FixedTexts &,
                                                                  llvm::ArrayRef<std::string>)>;

/// What makes a finding the same one before and after a change.
struct Identity {
  std::string rule;
  std::string kernel;
  std::string path;
  uint32_t line = 0;

  auto operator<=>(const Identity &) const = default;
};

/// What the analysis says of some files with a patch.
struct Verdict {
  /// Without notes, which rest on guesses.
  std::map<Identity, Finding> findings;
  Census census;
  size_t problems = 0;
};

bool understandsLess(const Verdict &after, const Verdict &before);

/// The findings that should be gone, or that are new or worse.
std::vector<const Finding *> objectionsTo(const Verdict &after, const Verdict &before,
                                          const std::set<Identity> &targets);

/// A file to lint on its own, or nothing for all of the user's inputs.
using Subject = std::optional<std::string>;

/// Analyses patched texts.
class Trials {
public:
  Trials(Relint relint, Sources &sources) : relint(relint), sources(sources) {}

  /// For a finding in the text with the patch.
  Identity identify(const Finding &finding, const Patch &patch);
  Verdict analyse(const Patch &patch, const Subject &subject);
  const Verdict &unchanged(const Subject &subject);

  /// Why an analysis could not be made.
  std::optional<std::string> failure;

private:
  Relint relint;
  Sources &sources;
  std::map<Subject, Verdict> verdicts;
};

} // namespace indexlint::fix
