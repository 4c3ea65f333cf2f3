#pragma once

#include "checks/frontend/parse/Dependencies.h"
#include "checks/frontend/parse/Session.h"
#include "checks/support/files/CacheFolder.h"

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace clang {
class CompilerInstance;
class Decl;
} // namespace clang

namespace indexlint::frontend {

/// What must be known of a precompiled header to use it in place of its includes.
struct PrecompiledFacts {
  Dependencies dependencies;
  /// The names that it looked for along the include path.
  std::vector<std::string> namesSearchedFor;
  std::vector<Place> launchTokens;
  /// For each include, the sorted hashes of the identifiers and files that it was the first to
  /// meet.
  std::vector<std::vector<uint64_t>> novelties;
  /// Clang's numbers for the project's declarations at the top level.
  std::vector<uint64_t> declarations;

  /// The first include that meets an identifier, or a file by its canonical path.
  std::optional<size_t> firstToMeet(llvm::StringRef name) const;

  auto fields() {
    return std::tie(dependencies, namesSearchedFor, launchTokens, novelties, declarations);
  }
};

/// The text that is precompiled, and the file that it appears as.
struct PrecompiledSource {
  std::string path;
  std::string text;
  /// How many of its first includes are told apart in `novelties`.
  size_t includeCount = 1;
};

/// One of a chain, each of which is built on top of the one before.
struct PrecompiledHeader {
  /// Its bulk is what Clang reads: empty if the includes have errors, which only a plain parse can
  /// report.
  support::CacheEntry entry;
  PrecompiledFacts facts;
  PrecompiledSource source;
};

/// Has a session begin with a chain, which must outlive its run.
void startFrom(llvm::ArrayRef<PrecompiledHeader> chain, Session &session);

/// Precompiles on top of the chain that `builder` starts from, and stores the result.
void buildPrecompiled(Session &builder, const PrecompiledSource &source,
                      const support::CacheFolder &cache, const support::Digest &key);

/// The project's declarations at the top level of the chain that a compiler started from, in order.
std::vector<clang::Decl *> precompiledDeclarations(llvm::ArrayRef<PrecompiledHeader> chain,
                                                   clang::CompilerInstance &compiler);

} // namespace indexlint::frontend
