#pragma once

#include "tool/engine/sources/FunctionScan.h"
#include "tool/engine/sources/Inputs.h"

#include <set>
#include <string>

namespace indexlint::engine {

/// Code that other files may use.
struct SharedCode {
  std::set<std::string> files;
  std::set<NameHash> functions;
};

/// The inputs whose analysis may come upon that code: by including it or by calling it, directly or
/// through other device code. Judged from the text, and generously, since too many cost only time.
std::set<std::string> inputsReaching(const SharedCode &code, const Inputs &inputs);

} // namespace indexlint::engine
