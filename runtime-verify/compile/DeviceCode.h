#pragma once

#include "checks/frontend/build/Compilation.h"
#include "checks/model/result/Replay.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <optional>

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace indexlint::runtime {

/// A module with the context that owns its types.
struct OwnedModule {
  OwnedModule();
  OwnedModule(OwnedModule &&) noexcept;
  ~OwnedModule();

  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
};

/// One kernel with all that it calls, as unoptimised NVPTX IR. Only the user's code has line
/// numbers, and a function with a compile error has no body.
struct CompiledKernel {
  OwnedModule code;
  llvm::Function *function = nullptr;
};

using KernelCompiler = llvm::function_ref<llvm::Expected<CompiledKernel>(llvm::StringRef linkName)>;

/// Adds the device functions that the kernel needs of another file.
llvm::Error linkDeviceFunctions(CompiledKernel &kernel, const frontend::Compilation &other);

/// Parses a file once, and calls `use` with the means to compile any of its kernels. Errors
/// elsewhere in the file do not matter to a kernel.
llvm::Error withDeviceCode(const frontend::Compilation &compilation,
                           llvm::function_ref<void(KernelCompiler)> use);

} // namespace indexlint::runtime
