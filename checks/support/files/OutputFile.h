#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace indexlint::support {

/// Makes the file's folder, and fails now rather than after the work if it cannot be written.
/// Refuses a source file, which is what a forgotten file name turns the first PATH into.
llvm::Error prepareOutputFile(llvm::StringRef path);

/// Fails if writing the file would replace one of these, by whatever name.
llvm::Error checkOutputIsNoInput(llvm::StringRef path, llvm::ArrayRef<std::string> inputs);

/// Replaces a regular file atomically. "-" is standard output.
llvm::Error writeOutputFile(llvm::StringRef path,
                            llvm::function_ref<void(llvm::raw_ostream &)> write);

} // namespace indexlint::support
