#pragma once

#include "tool/engine/sources/FunctionScan.h"
#include "tool/engine/sources/Inputs.h"

#include <map>
#include <set>
#include <string>

namespace indexlint::engine {

/// Which of the inputs and their repositories' sources include which. Only a file's own name is
/// compared, so it has too many edges rather than too few. Paths are canonical.
class IncludeGraph {
public:
  /// Also looks for included files in `folders`.
  IncludeGraph(const Inputs &inputs, const std::set<std::string> &folders);

  const std::set<std::string> &files() const { return sources; }
  std::set<std::string> includedNames() const;
  bool isIncluded(llvm::StringRef file) const;
  /// The files, with all that include them or that they include, directly or not.
  std::set<std::string> withIncluders(std::set<std::string> start) const;
  std::set<std::string> withIncluded(const std::set<std::string> &start) const;

private:
  using Lists = std::map<std::string, std::vector<std::string>>;

  std::set<std::string> sources;
  Lists includersByName;
  Lists namesByIncluder;
};

/// Code that other files may use.
struct SharedCode {
  std::set<std::string> files;
  std::set<NameHash> functions;
};

/// The inputs whose analysis may come upon that code: by including it or by calling it, directly or
/// through other device code. Judged from the text, and generously, since too many cost only time.
std::set<std::string> inputsReaching(const SharedCode &code, const Inputs &inputs);

} // namespace indexlint::engine
