#pragma once

#include "checks/model/symbolic/Launch.h"

#include "llvm/Support/raw_ostream.h"

namespace indexlint {

/// One line: the kernel, its place and the calls that lead there. Source ranges index `files`.
void printLaunchHeading(const Launch &launch, llvm::ArrayRef<std::string> files,
                        llvm::raw_ostream &out);

/// That, and then its extents, arguments, facts, buffers, accesses and barriers.
void printLaunch(const Launch &launch, llvm::ArrayRef<std::string> files, llvm::raw_ostream &out);

} // namespace indexlint
