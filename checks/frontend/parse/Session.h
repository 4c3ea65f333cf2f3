#pragma once

#include "checks/frontend/build/Compilation.h"
#include "checks/frontend/parse/ParseOutcome.h"
#include "checks/frontend/parse/SourceFileSystem.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clang {
class CompilerInvocation;
class FrontendAction;
class SourceManager;
} // namespace clang

namespace indexlint::frontend {

/// Changes with Clang's version and with any source of this layer.
const support::Digest &frontendIdentity();

/// What has been seen of a parse so far.
struct Observations {
  ParseOutcome outcome;
  std::vector<clang::SourceLocation> errorLocations;
  /// The project's `#error`s that were reached.
  std::vector<Place> errorDirectives;
  /// The names that were looked for along the include path.
  std::set<std::string> namesSearchedFor;
  /// Why the parse had to stop, leaving an AST that is of no use.
  std::optional<std::string> failure;
};

/// One run of Clang over one file. It gathers the errors, and goes on past missing headers, first
/// looking for them in the repository.
class Session {
public:
  /// Fails if Clang refuses the flags.
  static llvm::Expected<Session> open(const Compilation &compilation,
                                      llvm::ArrayRef<std::string> extraFlags = {});

  /// These two may be changed before the run.
  clang::CompilerInvocation &invocation() { return *settings; }
  SourceFileSystem &files() { return *fileSystem; }

  /// Whether the flags have headers read ahead of the file.
  bool hasForcedIncludes() const;
  /// Has these system headers, given with their angle brackets, read ahead of the file.
  void readFirst(std::vector<std::string> headers);
  llvm::ArrayRef<std::string> headersReadFirst() const { return firstHeaders; }

  HeaderFolders headerFolders() const;
  const Observations &observations() const { return seen; }

  /// Adds an error, once for each message, that costs no code.
  void noteAbsent(const clang::SourceManager &sources, clang::SourceLocation location,
                  const llvm::Twine &message);

  /// Fails if the file cannot be read or the parse had to stop.
  llvm::Expected<ParseOutcome> run(clang::FrontendAction &action);

private:
  explicit Session(const Compilation &compilation);

  Compilation compilation;
  llvm::IntrusiveRefCntPtr<SourceFileSystem> fileSystem;
  std::shared_ptr<clang::CompilerInvocation> settings;
  std::vector<std::string> firstHeaders;
  Observations seen;
  std::set<std::string> absences;
};

} // namespace indexlint::frontend
