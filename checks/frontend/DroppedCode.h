#pragma once

#include "checks/frontend/build/Reading.h"
#include "checks/frontend/parse/Session.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace indexlint::frontend {

/// What the preprocessor has dropped of a file, once that has been read to its end.
class DroppedCode {
public:
  DroppedCode(const Compilation &compilation, Session &session,
              const clang::Preprocessor &preprocessor)
      : compilation(compilation), session(session), preprocessor(preprocessor) {}

  /// The launches in a file's text that are under a condition which does not hold, each with it.
  std::vector<Remark> launchesIn(llvm::StringRef file) const;
  std::vector<Remark> kernelsIn(llvm::StringRef file) const;

  /// One that keeps the code at a place.
  std::optional<Reading> readingFor(const Place &place) const;
  /// One that gets past an `#error`, such as that a macro must be defined.
  std::optional<Reading> readingPastError() const;

private:
  std::optional<Reading> readingWhere(const Place &place, bool isKept) const;
  std::vector<Remark> find(llvm::StringRef file, bool wantsKernels) const;

  const Compilation &compilation;
  Session &session;
  const clang::Preprocessor &preprocessor;
};

} // namespace indexlint::frontend
