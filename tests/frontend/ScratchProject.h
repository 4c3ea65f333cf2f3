#pragma once

#include "checks/frontend/Parse.h"
#include "checks/frontend/build/Project.h"
#include "tests/tool/ScratchFolder.h"

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

namespace indexlint::frontend {

/// The message of a failure, or "no error".
template <typename T> std::string errorOf(llvm::Expected<T> result) {
  return result ? "no error" : toString(result.takeError());
}

/// Throws, failing the test, if there is none.
template <typename T> T valueOf(llvm::Expected<T> result) {
  if (!result)
    throw std::runtime_error(toString(result.takeError()));
  return std::move(*result);
}

/// Each as "file:line: message".
std::vector<std::string> describe(const std::vector<Remark> &remarks);

/// An empty repository that is the working folder, with no toolkit and no cache.
class ScratchProject : public testing::Test {
public:
  ScratchProject();

protected:
  void write(std::string_view path, std::string_view bytes) const { scratch.write(path, bytes); }
  std::string absolute(std::string_view path) const { return scratch.pathOf(path); }

  llvm::Expected<Compilation> compilationOf(llvm::StringRef file) const;
  llvm::Expected<ParseOutcome> tryParse(llvm::StringRef file) const;
  ParseOutcome parsed(llvm::StringRef file) const { return valueOf(tryParse(file)); }
  /// The errors and missing headers.
  std::vector<std::string> faultsOf(llvm::StringRef file) const;

  ProjectOptions options;

private:
  ScratchFolder scratch;
};

} // namespace indexlint::frontend
