#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace indexlint::runtime {

enum class Library : uint8_t { GpuMonitor, GpuScreen, CpuScreen };

llvm::Error link(llvm::Module &module, Library library);
/// Takes only what the module calls. The path may be empty if it calls nothing.
llvm::Error linkLibdevice(llvm::Module &module, llvm::StringRef path);

/// Hides the constants and all other functions, and unties them from any model of processor.
void exposeOnly(llvm::Module &module, llvm::ArrayRef<llvm::StringRef> entries);

} // namespace indexlint::runtime
